"""The bootstrap, for statistics that have no simple interval."""

from collections.abc import Callable, Hashable

import numpy as np
import pandas as pd

from fairbook._core import roles
from fairbook._core.order import content_order


def bootstrap(
    table: pd.DataFrame,
    statistic: Callable[[pd.DataFrame], float],
    *,
    group: roles.Columns,
    cluster: Hashable | None = None,
    weight: Hashable | None = None,
    draws: int = 1000,
    seed: int = 0,
) -> np.ndarray:
    """The `statistic` of each of `draws` resamples. Their 2.5% and 97.5% quantiles give a 95% interval.

    People are drawn with replacement within each group, so that no group is ever lost. With a `cluster`
    column, whole clusters are drawn instead, and a resample that loses a group is an error.
    `weight` holds counts of identical rows. The statistic always gets a row per person, with a weight of 1.
    The interval is too narrow where a group has few people, or few of some outcome: use `audit` for rates.

    >>> people = pd.DataFrame({"g": list("aaab"), "d": [1, 0, 0, 1]})
    >>> bootstrap(people, lambda rows: (rows.g == "b").sum(), group="g", draws=3).tolist()
    [1.0, 1.0, 1.0]
    """
    if draws < 1:
        raise ValueError(f"`draws` must be at least 1, not {draws}.")
    roles.groups(table, group)
    table = _people(table, weight, labels=[*roles.listed(group), cluster])
    codes, rng = pd.factorize(roles.groups(table, group)[0])[0], np.random.default_rng(seed)
    members = [np.flatnonzero(codes == code) for code in range(codes.max() + 1)]
    unit = None if cluster is None else pd.factorize(roles.levels(table, cluster)[0])[0]
    values = np.empty(draws)
    for draw in range(draws):
        if unit is None:
            rows = np.concatenate([rng.choice(each, len(each)) for each in members])
        else:
            units = unit.max() + 1
            copies = np.bincount(rng.integers(units, size=units), minlength=units)[unit]
            if not all(copies[each].any() for each in members):
                raise ValueError(
                    f"A group of {group!r} is in too few clusters of {cluster!r}: a resample lost it."
                )
            rows = np.repeat(np.arange(len(table)), copies)
        values[draw] = statistic(table.iloc[rows].reset_index(drop=True))
        if np.isnan(values[draw]):
            raise ValueError(
                "The `statistic` is undefined in a resample. A group has too few of some outcome."
            )
    return values


def _people(table: pd.DataFrame, weight: Hashable | None, labels: list[Hashable]) -> pd.DataFrame:
    """A row per person, in an order that depends on what the rows hold. Other columns may have gaps."""
    people = table.iloc[roles.repeated(np.arange(len(table)), roles.weights(table, weight))].copy()
    if weight is not None:
        people[weight] = 1
    seen = {
        i: x.astype(float).to_numpy()
        if roles.holds_numbers(x) and name not in labels
        else pd.Categorical(x.astype(str).to_numpy())
        for i, (name, x) in enumerate(people.items())
    }
    return people.iloc[content_order(pd.DataFrame(seen))]
