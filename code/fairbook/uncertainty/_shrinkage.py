"""Estimate many small rates together."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import betabinom

from fairbook._core import roles
from fairbook._core.arrays import gather
from fairbook.criteria._rates import share


def shrink(successes: ArrayLike, n: ArrayLike) -> pd.DataFrame:
    """Pull each cell's rate towards the common one: (k + mμ) / (n + m), by empirical Bayes.

    The true rates are taken to come from a beta distribution of mean μ and strength m, fitted by maximum
    likelihood. The result has a row per cell: its observed `rate`, the shrunk `estimate`, the `common` rate
    μ, and the `trust` n / (n + m) put in the cell's own data. It needs at least three cells that are not
    empty.

    >>> shrink([0, 30, 50, 70], [2, 100, 100, 100]).estimate.round(1).tolist()
    [0.4, 0.3, 0.5, 0.7]
    """
    table = gather(successes=successes, n=n)
    k, size = roles.numeric(table, "successes"), roles.numeric(table, "n")
    if np.count_nonzero(size) < 3:
        raise ValueError("`successes` and `n` must have three cells that have people.")
    if not ((k >= 0) & (k <= size) & (k == k.round()) & (size == size.round())).all():
        raise ValueError("`successes` and `n` must be whole counts, with no more successes than people.")

    def surprise(point: np.ndarray) -> float:
        mean, strength = expit(point[0]), np.exp(point[1])
        return -betabinom.logpmf(k, size, strength * mean, strength * (1 - mean)).sum()

    best = minimize(surprise, [0, 2], method="Nelder-Mead", bounds=[(-20, 20), (-5, 15)]).x
    mean, strength = expit(best[0]), np.exp(best[1])
    columns = {"rate": share(k, size), "estimate": (k + strength * mean) / (size + strength)}
    index = next((each.index for each in (successes, n) if isinstance(each, pd.Series)), None)
    return pd.DataFrame(columns | {"common": mean, "trust": size / (size + strength)}, index=index)
