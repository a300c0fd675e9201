"""Audit a table of decisions, group by group."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from fairbook._core import roles
from fairbook.criteria._rates import Estimate, difference_interval, fractions, ratio_interval, share, wilson


@dataclass(frozen=True, eq=False)
class Report:
    """The result of `audit`. Intervals are at 95%, and an undefined rate is NaN.

    `by_group` has a row per group: the counts `n`, `selected`, `tn`, `fp`, `fn` and `tp`; the rates
    `selection_rate`, `base_rate`, `tpr`, `fpr`, `fnr`, `ppv`, `npv` and `accuracy`; and the interval of
    each rate, as `fpr_low`, `fpr_high` and so on. Without an outcome it has only the selection rate.
    If the decision is not `favourable`, `adverse` and `adverse_rate` replace `selected` and `selection_rate`.

    `gaps` has a row per group and rate: the `difference` (group minus `reference`) and the `ratio`
    (group over `reference`), each with its `_low` and `_high`.
    """

    by_group: pd.DataFrame
    gaps: pd.DataFrame
    reference: Hashable
    favourable: bool = True

    def __repr__(self) -> str:
        shown = self.by_group[["n", *self.gaps.index.unique(-1)]]
        return f"Audit against the reference group {self.reference!r}\n{shown.round(3).to_string()}"


def audit(
    table: pd.DataFrame,
    *,
    group: roles.Columns,
    decision: Hashable,
    outcome: Hashable | None = None,
    positive: Any = None,
    weight: Hashable | None = None,
    reference: Hashable | None = None,
    favourable: bool = True,
) -> Report:
    """Count decisions and errors in each group, and compare each group with a reference.

    Roles are column names, and a list of columns as `group` audits their intersections (at most 10,000).
    Booleans and 0/1 are read as they are; other labels need `positive`, one label or a mapping from
    column to label. If that label is a harm, such as a denial, say `favourable=False`.
    `weight` holds counts of identical rows, never survey weights. The default `reference` is the largest
    group, or the first in sorted order of the largest. Intervals assume that people were drawn independently.

    >>> loans = pd.DataFrame({"g": list("aabb"), "lent": [1, 0, 1, 0], "count": [3, 1, 1, 3]})
    >>> report = audit(loans, group="g", decision="lent", weight="count", reference="a")
    >>> report.by_group.selection_rate.to_dict()
    {'a': 0.75, 'b': 0.25}
    >>> float(report.gaps.difference["b", "selection_rate"])
    -0.5
    """
    if favourable not in (True, False):
        raise ValueError(f"`favourable` is True or False, not {favourable!r}. A label goes in `positive`.")
    codes, labels = roles.groups(table, group)
    d, *y = roles.binaries(table, [decision] if outcome is None else [decision, outcome], positive)
    if codes.min() == codes.max():
        raise ValueError(f"Column {group!r} holds a single group, so there is nothing to compare.")
    cell = 4 * codes + 2 * (y[0] if y else 0) + d
    cells = np.bincount(cell, roles.weights(table, weight), minlength=4 * len(labels))
    tn, fp, fn, tp = cells.reshape(-1, 4).T

    decided, rate = ("selected", "selection_rate") if favourable else ("adverse", "adverse_rate")
    counts, others = {"n": tn + fp + fn + tp, decided: fp + tp}, fractions(tn, fp, fn, tp)
    parts = {rate: others.pop("selection_rate")}
    if y:
        counts |= {"tn": tn, "fp": fp, "fn": fn, "tp": tp}
        parts |= others
    columns = {name: count.astype(np.int64) for name, count in counts.items()}
    for name, (k, n) in parts.items():
        columns |= dict(zip([name, f"{name}_low", f"{name}_high"], wilson(k, n), strict=True))

    names = labels.tolist()
    reference = tuple(reference) if isinstance(reference, list) else reference
    if reference is not None and reference not in names:
        raise ValueError(f"The reference {reference!r} is not a group of column {group!r}: see {names[:20]}.")
    if reference is None:
        largest = pd.Series(names)[counts["n"] == counts["n"].max()]
        reference = pd.factorize(largest, sort=True)[1][0]
    position = names.index(reference)
    by_group = pd.DataFrame(columns, index=labels)
    return Report(by_group, _gaps(parts, labels, position), names[position], bool(favourable))


def _gaps(parts: dict[str, tuple[np.ndarray, np.ndarray]], labels: pd.Index, reference: int) -> pd.DataFrame:
    k, n = np.array(list(parts.values())).transpose(1, 2, 0)  # a row per group, a column per rate
    own = wilson(k, n)
    base = Estimate(*(bound[reference] for bound in own))
    # Cross-multiplying the counts keeps 2/3 against 5/6 at exactly 0.8.
    ratio = share(k * n[reference], n * k[reference])
    columns: dict[str, np.ndarray] = {}
    for name, value, (low, high) in (
        ("difference", own.value - base.value, difference_interval(own, base)),
        ("ratio", ratio, ratio_interval(own, base)),
    ):
        low[reference] = high[reference] = value[reference]  # a group does not differ from itself
        columns |= {name: value.ravel(), f"{name}_low": low.ravel(), f"{name}_high": high.ravel()}
    keys = [labels.get_level_values(level).repeat(len(parts)) for level in range(labels.nlevels)]
    rate = pd.Index(list(parts) * len(labels), name="rate")
    return pd.DataFrame(columns, index=pd.MultiIndex.from_arrays([*keys, rate]))


def four_fifths(report: Report) -> pd.DataFrame:
    """Each group's selection rate over the highest one, and whether that ratio is `below` 4/5.

    This rule of thumb comes from the US employment guidelines of 1978. It is evidence, not a verdict.
    Counts are compared exactly. If the audit's decision is not `favourable`, the rule applies to the people
    who escape it: `spared` and `spared_rate` replace `selected` and `selection_rate`.

    >>> hires = pd.DataFrame({"g": list("aabb"), "hired": [1, 0, 1, 0], "count": [2, 1, 5, 1]})
    >>> four_fifths(audit(hires, group="g", decision="hired", weight="count")).loc["a"].to_dict()
    {'n': 3, 'selected': 2, 'selection_rate': 0.6666666666666666, 'impact_ratio': 0.8, 'below': False}
    """
    table = report.by_group[["n"]]
    if report.favourable:
        favoured = report.by_group["selected"]
        table = table.assign(selected=favoured, selection_rate=share(favoured, table.n))
    else:
        favoured = table.n - report.by_group["adverse"]
        table = table.assign(spared=favoured, spared_rate=share(favoured, table.n))
    exact = [Fraction(int(k), int(n)) if n else None for k, n in zip(favoured, table.n, strict=True)]
    highest = max((rate for rate in exact if rate), default=None)
    ratios = [rate / highest if rate is not None and highest else None for rate in exact]
    return table.assign(
        impact_ratio=[np.nan if ratio is None else float(ratio) for ratio in ratios],
        below=pd.array([None if ratio is None else ratio < Fraction(4, 5) for ratio in ratios], "boolean"),
    )
