"""After training: give each group its own threshold, drawn by lot where need be."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull, QhullError
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from fairbook._core import roles
from fairbook._core.arrays import gather, members
from fairbook._core.lots import Lots
from fairbook.criteria import best_policy
from fairbook.criteria._rates import rates

ROUNDING = 1e-6  # float32 keeps about seven digits


class GroupThresholds(BaseEstimator):
    """The best lottery of thresholds that meets a criterion on the scores it is fitted to.

    The parameters are those of `criteria.best_policy`. A `break_even` of one half maximises accuracy.
    Every threshold is considered. `acceptance` gives each person's chance of being accepted, and `predict`
    draws new lots at each call. Both need the group. To reproduce a run, give a `random_state` and fit again.

    >>> scores, y, group = [1, 2, 3, 4], [0, 1, 0, 1], list("aabb")
    >>> GroupThresholds().fit(scores, y, group=group).predict(scores, group=group).tolist()
    [0, 1, 0, 1]
    """

    def __init__(
        self, criterion: str = "equalised_odds", break_even: float = 0.5, random_state: int | None = None
    ) -> None:
        self.criterion = criterion
        self.break_even = break_even
        self.random_state = random_state

    def fit(self, scores: ArrayLike, y: ArrayLike, *, group: ArrayLike) -> Self:
        table = gather(scores=scores, y=y, group=group)
        values, (good,) = roles.numeric(table, "scores"), roles.binaries(table, ["y"], None)
        groups, single = members(table["group"]), self.criterion == "single_threshold"
        pools = [np.arange(len(table))] if single else list(groups.values())
        curves = pd.concat(dict(enumerate(_corners(values[rows], good[rows]) for rows in pools)))
        names = pd.Index(list(groups), name="group", tupleize_cols=False)
        pool, threshold = (curves.index.get_level_values(level) for level in (0, 1))
        curves.index = pd.MultiIndex.from_arrays([names[pool.to_numpy()], threshold])
        curves = curves.assign(**rates(*curves.to_numpy().T)).rename_axis(["group", "threshold"])
        # Among equally good lotteries, prefer one that refuses nobody whatever their score.
        curves.loc[threshold == np.inf, "fp"] = 1e-5
        self.lottery_ = best_policy(curves, criterion=self.criterion, break_even=self.break_even).lottery
        if single:
            everyone = pd.MultiIndex.from_product([names, self.lottery_.index.unique("threshold")])
            self.lottery_ = pd.Series(1.0, everyone, name="probability")
        self._cuts: dict[Any, list[tuple[float, float]]] = {name: [] for name in groups}
        for (name, cut), chance in zip(self.lottery_.index, self.lottery_, strict=True):
            self._cuts[name].append((_lowered(cut, values[groups[name]]), chance))
        self._lots = Lots(self.random_state)
        return self

    def acceptance(self, scores: ArrayLike, *, group: ArrayLike) -> np.ndarray:
        """Each person's probability of being accepted."""
        check_is_fitted(self)
        table = gather(scores=scores, group=group)
        values, chances = roles.numeric(table, "scores"), np.zeros(len(table))
        for name, rows in members(table["group"]).items():
            if name not in self._cuts:
                raise ValueError(
                    f"The group {name!r} was not in the data that the thresholds were fitted to."
                )
            chances[rows] = sum(chance * (values[rows] >= cut) for cut, chance in self._cuts[name])
        return chances

    def predict(self, scores: ArrayLike, *, group: ArrayLike) -> np.ndarray:
        chance = self.acceptance(scores, group=group)
        return (self._lots.draw(len(chance)) < chance).astype(int)


def _corners(scores: np.ndarray, good: np.ndarray) -> pd.DataFrame:
    """The counts at each corner of the ROC curve's convex hull. Lotteries of these reach all the rest."""
    levels, level = np.unique(scores, return_inverse=True)
    fp, tp = (np.bincount(level, kind, len(levels) + 1)[::-1].cumsum()[::-1] for kind in (~good, good))
    try:
        kept = ConvexHull(np.column_stack([fp, tp])).vertices
    except QhullError:  # the curve is a straight line
        kept = np.array([0, len(levels)])
    kept = np.union1d(kept, [len(levels) - 1])  # the top score
    counts = {"tn": fp[0] - fp[kept], "fp": fp[kept], "fn": tp[0] - tp[kept], "tp": tp[kept]}
    return pd.DataFrame(counts, index=np.append(levels, np.inf)[kept])


def _lowered(threshold: float, scores: np.ndarray) -> float:
    """A little under the threshold, so that a score on it still passes once it is rounded to float32."""
    if threshold == np.inf:
        return threshold
    below = scores[scores < threshold].max(initial=-np.inf)
    return max(threshold - ROUNDING * abs(threshold), (threshold + below) / 2, np.nextafter(below, np.inf))
