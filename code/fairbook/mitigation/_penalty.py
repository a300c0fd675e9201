"""During training: penalise a gap."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from fairbook._core import roles
from fairbook._core.arrays import gather, paired
from fairbook._core.odds import odds_penalty

SOFTNESS = 0.25  # in logits: the width of the smooth step that stands for the decision
# The stratum of a person with label 0 and with label 1. Groups are compared within strata 0 and 1.
STRATA = {"demographic_parity": (1, 1), "equal_opportunity": (-1, 1), "equalised_odds": (0, 1)}


class PenalisedLogistic(ClassifierMixin, BaseEstimator):
    """Logistic regression that minimises cross-entropy + `penalty` × the squared gaps between two groups.

    The `criterion` is "demographic_parity", "equal_opportunity" or "equalised_odds". The gaps are those of
    the decision to accept at the probability `break_even`, smoothed so that they have a gradient. The group
    is needed to fit, and not to predict. Labels are 0 and 1. The problem is not convex, and the search
    starts from the ordinary fit.

    >>> x, y, group = [[0], [1], [2], [3]], [0, 0, 1, 1], list("abab")
    >>> PenalisedLogistic(penalty=0).fit(x, y, group=group).predict(x).tolist()
    [0, 0, 1, 1]
    """

    def __init__(
        self, criterion: str = "demographic_parity", penalty: float = 1.0, break_even: float = 0.5
    ) -> None:
        self.criterion = criterion
        self.penalty = penalty
        self.break_even = break_even

    def fit(self, X: ArrayLike, y: ArrayLike, *, group: ArrayLike) -> Self:
        if self.criterion not in STRATA:
            raise ValueError(f"Unknown criterion {self.criterion!r}. Choose from {list(STRATA)}.")
        if not (0 <= self.penalty < np.inf and 0 < self.break_even < 1):
            raise ValueError("`penalty` must be at least 0, and `break_even` strictly between 0 and 1.")
        X, y, group = paired(X=X, y=y, group=group).values()
        values, table = validate_data(self, X, dtype=float), gather(y=y, group=group)
        (good,) = roles.binaries(table, ["y"], None)
        names, a = np.unique(roles.levels(table, "group")[0], return_inverse=True)
        strata = np.array(STRATA[self.criterion])[good.astype(int)]
        if len(names) != 2 or len(set(zip(strata, a, strict=True))) < 2 * len(set(STRATA[self.criterion])):
            raise ValueError(
                "`group` must hold two groups, each with the labels that the criterion compares."
            )
        centre, scale = values.mean(axis=0), np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1)
        x = np.column_stack([np.ones(len(values)), (values - centre) / scale])

        def loss(weights: np.ndarray, penalty: float) -> tuple[float, np.ndarray]:
            score = x @ weights
            accepted = expit((score - logit(self.break_even)) / SOFTNESS)
            gaps, slope = odds_penalty(accepted, strata, group=a)
            pull = (expit(score) - good) / len(x) + penalty * slope * accepted * (1 - accepted) / SOFTNESS
            return -log_expit(np.where(good, score, -score)).mean() + penalty * gaps, pull @ x

        weights = np.zeros(x.shape[1])
        for penalty in (0, self.penalty):
            weights = minimize(loss, weights, args=(penalty,), jac=True, method="BFGS", tol=1e-7).x
        self.classes_, self.coef_ = np.array([0, 1]), weights[None, 1:] / scale
        self.intercept_ = weights[:1] - self.coef_ @ centre
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        p = expit(validate_data(self, X, dtype=float, reset=False) @ self.coef_[0] + self.intercept_)
        return np.column_stack([1 - p, p])

    def predict(self, X: ArrayLike) -> np.ndarray:
        return (self.predict_proba(X)[:, 1] >= self.break_even).astype(int)
