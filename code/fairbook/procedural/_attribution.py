"""Integrated gradients, and the distance between two explanations."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairbook.criteria._rates import share

POINTS = 2**12  # the model sees this many points of the paths at a time, which fit in the processor's cache

Function = Callable[[np.ndarray], np.ndarray]


class Explainable(Protocol):
    @property
    def logit(self) -> Function: ...
    @property
    def gradient(self) -> Function: ...


class Model(NamedTuple):
    """Any model that can be audited. Both functions take a row per person; it accepts where `logit` > 0."""

    logit: Function
    gradient: Function

    @classmethod
    def linear(cls, coefficients: ArrayLike, intercept: float = 0) -> "Model":
        slopes = np.asarray(coefficients, dtype=float)
        return cls(lambda x: x @ slopes + intercept, lambda x: np.broadcast_to(slopes, x.shape))


def path(x: np.ndarray, baseline: np.ndarray, steps: int) -> np.ndarray:
    """The midpoints of equal steps from the baseline to x: all the first ones, then all the second ones."""
    if steps < 1:
        raise ValueError(f"`steps` must be at least 1, not {steps}.")
    fractions = ((np.arange(steps) + 0.5) / steps).astype(x.dtype)
    return (baseline + fractions[:, None, None] * (x - baseline)).reshape(-1, x.shape[1])


def integrated_gradients(
    model: Explainable, x: ArrayLike, baseline: ArrayLike, *, steps: int = 32
) -> np.ndarray:
    """φ_j = (x_j − b_j) · the mean of ∂f/∂x_j along the straight line from b to x, for each row of x.

    >>> integrated_gradients(Model.linear([2, 3]), [[1, 2]], [0, 0]).tolist()
    [[2.0, 6.0]]
    """
    rows, start = _rows(x, baseline)
    start, found = np.broadcast_to(start, rows.shape), np.empty(rows.shape)
    size = max(1, POINTS // max(steps, 1))
    for part in (slice(first, first + size) for first in range(0, len(rows), size)):
        slopes = model.gradient(path(rows[part], start[part], steps)).reshape(steps, *rows[part].shape)
        found[part] = (rows[part] - start[part]) * slopes.mean(axis=0)
    return found


def completeness_error(
    model: Explainable, x: ArrayLike, baseline: ArrayLike, attributions: np.ndarray
) -> np.ndarray:
    """How far each row of attributions is from adding up to f(x) − f(b). More steps make it smaller."""
    rows, start = _rows(x, baseline)
    return np.abs(attributions.sum(axis=1) - model.logit(rows) + model.logit(start))


def cec(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """Half the distance between two attributions scaled to length 1: 0 if alike, 1 if opposite, NaN if zero.

    >>> cec([[1, 0], [1, 0], [1, 0]], [[5, 0], [-1, 0], [0, 0]]).tolist()
    [0.0, 1.0, nan]
    """
    pair = (np.asarray(each, dtype=float) for each in (first, _like(first, second)))
    u, v = (share(each, np.linalg.norm(each, axis=-1, keepdims=True)) for each in pair)
    return np.linalg.norm(u - v, axis=-1) / 2


def _rows(x: ArrayLike, baseline: ArrayLike) -> list[np.ndarray]:
    return [np.atleast_2d(np.asarray(each, dtype=float)) for each in (x, _like(x, baseline))]


def _like(first: Any, second: Any) -> Any:
    """The second with its features in the order of the first, where both name them."""
    if not all(isinstance(each, pd.Series | pd.DataFrame) for each in (first, second)):
        return second
    if set(first.keys()) != set(second.keys()):
        raise ValueError(f"The features differ: {list(first.keys())} and {list(second.keys())}.")
    return second[first.keys()]
