"""Audit a model's reasons: compare each person's explanation with their twin's, and with a control's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairbook._core import roles
from fairbook._core.arrays import gather
from fairbook.procedural._attribution import Explainable, cec, completeness_error, integrated_gradients
from fairbook.procedural._people import People
from fairbook.procedural._twins import twins

REGIMES = ["A", "B", "C", "D"]


@dataclass(frozen=True, eq=False)
class Consistency:
    """The result of `consistency`.

    `pairs` has a row per person with a twin: the `match` and its `distance`, the `cec`, the `unscaled`
    distance between the two attributions, their `completeness` error, whether they got the `same` decision,
    and the `regime`. `control` is the same within groups. A pair is flagged if its CEC exceeds `threshold`:

    - A: same decision, not flagged;
    - B: same decision, flagged;
    - C: different decision, not flagged;
    - D: different decision, flagged.

    `dropped` is the share of people with no twin within the caliper.
    """

    pairs: pd.DataFrame
    control: pd.DataFrame
    threshold: float
    dropped: float

    @property
    def summary(self) -> pd.Series:
        """Means over the pairs. Those with an `undefined` CEC are left out of it and of the regimes."""
        shares = self.pairs["regime"].value_counts(normalize=True)
        means: dict[Any, Any] = {
            "cec": self.pairs["cec"].mean(),
            "control": self.control["cec"].mean(),
            "flagged": shares["B"] + shares["D"],
            **{regime: shares[regime] for regime in REGIMES},
            **self.pairs[["unscaled", "completeness", "distance"]].mean().to_dict(),
            "control_distance": self.control["distance"].mean(),
            "dropped": self.dropped,
            "undefined": self.pairs["cec"].isna().mean(),
        }
        return pd.Series(means)


def consistency(
    model: Explainable,
    people: People,
    *,
    match_label: bool = True,
    caliper: float | None = None,
    threshold: float | None = None,
    decisions: ArrayLike | None = None,
    steps: int = 32,
    seed: int = 0,
) -> Consistency:
    """Counterfactual explanation consistency for any `model` with a `logit` and its `gradient`.

    The `threshold` is by default the 95th percentile of the control's CEC, so about 5% of pairs are flagged
    when the group makes no difference. `decisions` replace the rule "logit > 0". Matching is by `twins`.
    """
    matches = twins(people, match_label=match_label, caliper=caliper, seed=seed)
    if decisions is None:
        accepted = model.logit(people.x) > 0
    else:
        accepted, labels = roles.levels(gather(decisions=decisions), "decisions")
        if len(np.unique(accepted)) > 2:
            raise ValueError(
                f"`decisions` must hold two labels, not {len(labels):,}. Apply a threshold first."
            )
    if accepted.shape != people.y.shape:
        raise ValueError(
            f"There must be one logit or decision per person, not an array of shape {accepted.shape}."
        )

    person = np.flatnonzero(matches["twin"] >= 0)
    if not len(person):
        raise ValueError("Nobody has a twin within the `caliper`. Widen it, or match on fewer features.")

    def explain(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x, baseline = people.x[rows], people.baseline[person]
        phi = integrated_gradients(model, x, baseline, steps=steps)
        return phi, completeness_error(model, x, baseline, phi)

    first, first_error = explain(person)

    def compare(kind: str) -> pd.DataFrame:
        match = matches[kind].to_numpy()[person]
        second, error = explain(match)
        columns = {"match": match, "distance": matches[f"{kind}_distance"].to_numpy()[person]}
        columns |= {"cec": cec(first, second), "unscaled": np.linalg.norm(first - second, axis=1)}
        columns |= {
            "completeness": np.maximum(first_error, error),
            "same": accepted[person] == accepted[match],
        }
        return pd.DataFrame(columns, index=pd.Index(person, name="person"))

    pairs, control = compare("twin"), compare("control")
    delta = float(control["cec"].quantile(0.95)) if threshold is None else threshold
    for table in (pairs, control):
        # The allowance keeps rounding error from flagging identical explanations when the threshold is zero.
        codes = np.where(table["cec"].isna(), -1, 2 * ~table["same"] + (table["cec"] > delta + 1e-9))
        table["regime"] = pd.Categorical.from_codes(codes, pd.Index(REGIMES))
    return Consistency(pairs, control, delta, 1 - len(pairs) / len(matches))
