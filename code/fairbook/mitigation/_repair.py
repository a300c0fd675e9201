"""Before training: give each feature the same distribution in every group."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from fairbook._core import roles
from fairbook._core.arrays import members, paired
from fairbook._core.lots import Lots


class QuantileRepair(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Move each value towards the mean, over the groups, of the values that hold the same rank.

    Groups count in proportion to their size. `amount` runs from 0, which changes nothing, to 1. Tied values
    are ranked by lot. Each column is repaired alone, so columns taken together may still reveal the group.
    Each call draws new lots. To reproduce a run, give a `random_state` and fit again.

    >>> QuantileRepair().fit_transform([[1], [3], [5], [9]], group=list("aabb")).ravel().tolist()
    [3.0, 6.0, 3.0, 6.0]
    """

    def __init__(self, amount: float = 1.0, random_state: int | None = None) -> None:
        self.amount = amount
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None, *, group: ArrayLike) -> Self:
        if not 0 <= self.amount <= 1:
            raise ValueError(f"`amount` must lie between 0 and 1, not {self.amount}.")
        X, group = paired(X=X, group=group).values()
        values = validate_data(self, X, dtype=float)
        self.sorted_ = {name: np.sort(values[rows], axis=0) for name, rows in members(group).items()}
        self._lots = Lots(self.random_state)
        return self

    def transform(self, X: ArrayLike, *, group: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        X, group = paired(X=X, group=group).values()
        values = validate_data(self, X, dtype=float, reset=False)
        rank, lot = np.empty(values.shape), self._lots.draw(values.shape)
        for name, rows in members(group).items():
            if name not in self.sorted_:
                raise ValueError(f"The group {name!r} was not in the data that the repair was fitted to.")
            for j, own in enumerate(self.sorted_[name].T):
                found = roles.snapped(values[rows, j], own)  # a tie is still one in float32
                below, up_to = (np.searchsorted(own, found, side) for side in ("left", "right"))
                place = np.where(up_to - below > 1, lot[rows, j], 0.5)
                rank[rows, j] = (below + place * (up_to - below)) / len(own)
        common = sum(
            len(t) * np.take_along_axis(t, (rank * len(t)).astype(int).clip(max=len(t) - 1), 0)
            for t in self.sorted_.values()
        ) / sum(map(len, self.sorted_.values()))
        # In this form a full repair is exact. Rounding errors would reveal the group.
        return (1 - self.amount) * values + self.amount * common

    def fit_transform(self, X: ArrayLike, y: Any = None, *, group: ArrayLike) -> np.ndarray:
        return self.fit(X, group=group).transform(X, group=group)
