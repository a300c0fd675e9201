"""The cross-fitted one-step estimator of the nine effects, under the Standard Fairness Model."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fairbook._core import roles
from fairbook.causal import _nuisances as nuisances
from fairbook.causal._effects import CONTRASTS, contrasts
from fairbook.causal._margins import margins
from fairbook.causal._nuisances import Nuisances
from fairbook.causal._overlap import require_overlap
from fairbook.causal._sample import Sample, cells, read, two_groups
from fairbook.criteria._rates import share


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The result of `decompose`.

    `effects` has the nine rows, each with its `estimate` between the 95% limits `low` and `high`.

    `overlap` has a row per group: its size `n`; the share of it that is `alone`, with almost nobody
    comparable in the other group; the `largest_weight` given to one person, where the average is 1; and the
    `effective_n` that the most uneven weighting leaves.

    `method` is "plug-in" or "cross-fitted". `residuals` serves `sensitivity`.
    """

    effects: pd.DataFrame
    overlap: pd.DataFrame
    reference: Hashable
    comparison: Hashable
    method: str
    residuals: pd.DataFrame = field(repr=False)

    def __repr__(self) -> str:
        title = f"{self.comparison!r} against the reference {self.reference!r} ({self.method})"
        return "\n".join([title, self.effects.round(4).to_string(), self.overlap.round(3).to_string()])


def decompose(
    table: pd.DataFrame,
    *,
    protected: Hashable,
    reference: Any,
    outcome: Hashable,
    confounders: roles.Columns = (),
    mediators: roles.Columns = (),
    comparison: Any = None,
    positive: Any = None,
    weight: Hashable | None = None,
    learner: Any = None,
    seed: int = 0,
) -> Decomposition:
    """Split the gap in `outcome` between two groups into direct, indirect and spurious effects.

    The effects are causal if the columns have the right roles, and no hidden cause links the mediators to
    the outcome, or either of them to the attribute or the confounders.
    With more than two groups, name the `comparison`; other rows are left out. The outcome is a number, or
    two labels with `positive`. Numeric columns are read as quantities, so make codes categorical first.
    `weight` holds counts of identical rows.

    A table of at most 1,000 combinations of confounders and mediators, each with the people needed for
    comparison, gets the exact plug-in answer. Other tables are cross-fitted with a blend of linear models and
    boosted trees, which needs 25 people a group and takes at most 5,000,000 in all, or fewer with over five
    columns. `learner` replaces both by a scikit-learn estimator or a (regressor, classifier) pair.

    For people with no counterpart in the other group, the intervals allow for any outcome in the range
    observed. If they are over a fifth of a group, there is no overlap, and the call is refused.

    >>> from fairbook.datasets import berkeley
    >>> result = decompose(berkeley(), protected="sex", reference="Male", outcome="admitted",
    ...                    mediators=["department"], weight="count")
    >>> result.effects.estimate[["tv", "ctf_de", "ctf_ie"]].round(3).tolist()
    [-0.142, 0.071, 0.213]
    """
    groups = two_groups(table, protected, reference, comparison)
    z, w = roles.listed(confounders), roles.listed(mediators)
    sample = read(table, protected, groups, outcome, z, w, positive, weight)

    fit, method = nuisances.counted(sample), "plug-in"
    # In a sparse table a cell can lack one group by chance. In a well-filled one, that is a finding.
    if fit and cells(sample.wz).max() < max(4, sample.count.sum() / 20):
        require_overlap(sample, fit.lacking, groups)
    if (
        fit is None
        or np.where(sample.a == 0, fit.r == 0, fit.e == 1).any()
        or (learner is not None and (z or w))
    ):
        sample = sample.individuals()
        fit, method = nuisances.cross_fitted(sample, learner, seed, protected), "cross-fitted"
        require_overlap(sample, fit.lacking, groups)
    if not sample.binary and np.bincount(sample.a, sample.count).min() < 2:
        raise ValueError(f"Column {protected!r} has a group of one, which shows no spread of {outcome!r}.")

    effects = _effects(sample, fit)
    effects.loc[([] if z else ["exp_se_0", "exp_se_1", "ctf_se"]) + ([] if w else ["nie", "ctf_ie"])] = 0.0
    overlap = _overlap(sample, fit).set_axis(pd.Index(groups, name=protected, tupleize_cols=False))
    return Decomposition(effects, overlap, *groups, method, _residuals(sample, fit))


def _effects(sample: Sample, fit: Nuisances) -> pd.DataFrame:
    rows = {}
    slopes = contrasts(lambda *abg: _weights(sample, fit, *abg)[0])  # how far each row's Y moves each effect
    refitted = contrasts(lambda *abg: np.array([_one_step(sample, each, *abg)[0] for each in fit.refits]))
    unknown = {abg: _unknown(sample, fit, *abg) for abg in set().union(*CONTRASTS.values())}
    for name, values in contrasts(lambda *abg: _one_step(sample, fit, *abg)).items():
        estimate, influence = values[0], values[1:]
        unseen = 0 if name == "tv" else fit.unseen  # the gap fits no cell means
        first, second = (unknown[abg] for abg in CONTRASTS[name])
        down, up = (
            margins(sample, fit, influence, slopes[name], unseen, refitted[name]) + first + second[::-1]
        )
        rows[name] = {"estimate": estimate, "low": estimate - down, "high": estimate + up}
    effects = pd.DataFrame(rows).T
    most = np.ptp(sample.y) or 1
    return effects.clip(-most, most) if sample.binary else effects  # two rates differ by 1 at most


def _weights(sample: Sample, fit: Nuisances, a: int, b: int, g: int | None) -> tuple[np.ndarray, ...]:
    """Weights that carry group a to the target's (W, Z), carry group b to its Z, and pick out the target."""
    e, r = (1 - fit.e, fit.e), (1 - fit.r, fit.r)
    member = np.ones(len(sample.a)) if g is None else sample.a == g
    size = np.average(member, weights=sample.count)
    to_z = share(1 if g is None else e[g], e[b]) / size
    to_wz = to_z if a == b else to_z * share(r[b], r[a])
    return np.where(sample.a == a, to_wz, 0), np.where(sample.a == b, to_z, 0), member / size


def _one_step(sample: Sample, fit: Nuisances, a: int, b: int, g: int | None) -> np.ndarray:
    """The estimate of θ(a, b, g), followed by each row's influence on it."""
    first, second, target = _weights(sample, fit, a, b, g)
    mu, nu = fit.mu[a], fit.nu[a, b]
    psi = first * (sample.y - mu) + second * (mu - nu) + target * nu
    theta = np.average(psi, weights=sample.count)
    # The target group's share is estimated too. Forgetting it makes intervals depend on the origin of Y.
    return np.append(theta, psi - theta * target)


def _unknown(sample: Sample, fit: Nuisances, a: int, b: int, g: int | None) -> np.ndarray:
    """How far θ(a, b, g) could be under and over its estimate, given the people with no counterpart.

    All that we suppose of their outcomes in the other group is that they lie in the range that we saw.
    """
    _, second, target = _weights(sample, fit, a, b, g)
    if a == b:
        weight, guess = target * (sample.a != a) * fit.lacking.z, fit.nu[a, a]
    else:
        weight, guess = np.where(sample.a == b, second, target) * fit.lacking.wz, fit.mu[a]
    room = np.array([guess - sample.y.min(), sample.y.max() - guess]).clip(min=0)
    return np.average(weight * room, axis=1, weights=sample.count)


def _overlap(sample: Sample, fit: Nuisances) -> pd.DataFrame:
    rows = []
    for code in (0, 1):
        targets = [(b, g) for a, b, g in set().union(*CONTRASTS.values()) if a == code]
        count = sample.count * (sample.a == code)
        weights = [_weights(sample, fit, code, b, g)[0] for b, g in targets]
        weights = [each / np.average(each, weights=count) for each in weights]
        rows.append(
            {
                "n": int(count.sum()),
                "alone": np.average(fit.lacking.alone, weights=count),
                "largest_weight": np.max(weights),
                "effective_n": min(count.sum() ** 2 / (count @ each**2) for each in weights),
            }
        )
    return pd.DataFrame(rows)


def _residuals(sample: Sample, fit: Nuisances) -> pd.DataFrame:
    """The unexplained variance of the outcome and of the group, without and with the mediators."""
    fitted = {
        "confounders": (np.where(sample.a, fit.nu[1, 1], fit.nu[0, 0]), fit.e),
        "mediators": (np.where(sample.a, fit.mu[1], fit.mu[0]), fit.r),
    }
    squares = {given: [(sample.y - y) ** 2, (sample.a - a) ** 2] for given, (y, a) in fitted.items()}
    variances = {given: np.average(pair, axis=1, weights=sample.count) for given, pair in squares.items()}
    return pd.DataFrame(variances, index=["outcome", "group"]).T
