"""Read the columns that play a role (group, decision, outcome, score, weight), refusing what is unsafe."""

import math
from collections.abc import Hashable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from fairbook.datasets import _holds_cells

MAX_GROUPS = 10_000
MAX_PEOPLE = 5_000_000  # for the methods that need a row per person

Columns = Hashable | list[Any]


def listed(names: Columns) -> list[Hashable]:
    return list(names) if isinstance(names, list | tuple | pd.Index) else [names]


def column(table: pd.DataFrame, name: Hashable) -> pd.Series:
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"The table must be a pandas DataFrame, not {type(table).__name__}.")
    if not isinstance(name, Hashable):
        raise ValueError(f"A role is given as the name of a column, not as a {type(name).__name__}.")
    if name not in table.columns:
        raise ValueError(f"Column {name!r} is not in the table, whose columns are {list(table.columns)}.")
    values = table[name]
    if not isinstance(values, pd.Series):
        raise ValueError(f"Column {name!r} appears more than once in the table.")
    if values.empty:
        raise ValueError(f"Column {name!r} is empty: the table has no rows.")
    return values


def refuse_missing(name: Hashable, missing: np.ndarray) -> None:
    if count := int(missing.sum()):
        raise ValueError(
            f"Column {name!r} has {count} missing value{'s' * (count > 1)}. "
            "Drop those rows or fill them in first: either choice can change the result."
        )


def levels(table: pd.DataFrame, name: Hashable) -> tuple[np.ndarray, pd.Index]:
    """A code for each row, and the labels that the codes stand for. Declared categories are all kept."""
    values = column(table, name)
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes, labels = values.cat.codes.to_numpy(dtype=np.intp), values.cat.categories
    else:
        try:
            codes, labels = pd.factorize(values, sort=True)
        except TypeError as error:
            raise ValueError(f"Column {name!r} holds values that cannot serve as labels: {error}.") from None
    refuse_missing(name, codes < 0)
    return codes, pd.Index(labels).set_names([name])


def groups(table: pd.DataFrame, names: Columns) -> tuple[np.ndarray, pd.Index]:
    """Like `levels`, for one column or for every intersection of several."""
    columns = listed(names)
    if not columns or not all(isinstance(name, Hashable) for name in columns):
        raise ValueError("The group is given as the name of a column, or as a list of such names.")
    if len(set(columns)) < len(columns):
        raise ValueError(f"The group names a column twice: {columns}.")
    codes, labels = zip(*(levels(table, name) for name in columns), strict=True)
    shape = [len(each) for each in labels]
    if math.prod(shape) > MAX_GROUPS:
        raise ValueError(
            f"Column {names!r} makes {math.prod(shape):,} groups, and the limit is {MAX_GROUPS:,}. "
            "Cut a continuous attribute into bands first."
        )
    if len(columns) == 1:
        return codes[0], labels[0]
    return np.asarray(np.ravel_multi_index(codes, shape)), pd.MultiIndex.from_product(labels)


def holds_numbers(values: pd.Series) -> bool:
    """Whether the values are quantities, in any storage: a database hands back amounts as Decimal."""
    if values.dtype == object:
        return all(issubclass(kind, Real | Decimal | np.bool_) for kind in set(map(type, values.dropna())))
    return pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_complex_dtype(values)


def numeric(table: pd.DataFrame, name: Hashable) -> np.ndarray:
    values = column(table, name)
    refuse_missing(name, values.isna().to_numpy())
    if not holds_numbers(values.astype(object) if values.dtype == "category" else values):
        raise ValueError(f"Column {name!r} must hold numbers, but its type is {values.dtype}.")
    numbers = values.to_numpy(dtype=float)
    if not np.isfinite(numbers).all():
        raise ValueError(f"Column {name!r} holds infinite values.")
    return numbers


def snapped(values: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """Each value, or the one of the sorted `marks` that it equals but for rounding, as 0.1 + 0.2 does 0.3."""
    with np.errstate(over="ignore", invalid="ignore"):  # marks may be huge or infinite
        near = marks[np.searchsorted(marks[:-1] / 2 + marks[1:] / 2, values)]
        scale = np.abs(marks[np.isfinite(marks)]).max(initial=0)
        same = np.isclose(values, near, rtol=1e-12, atol=1e-15 * scale)
        same |= (values == near.astype(np.float32)) | (values.astype(np.float32) == near)
    return np.where(same, near, values)


def probabilities(table: pd.DataFrame, name: Hashable) -> np.ndarray:
    chances = numeric(table, name)
    if chances.min() < 0 or chances.max() > 1:
        raise ValueError(f"Column {name!r} must hold probabilities, between 0 and 1.")
    return chances


def features(table: pd.DataFrame, names: list[Hashable]) -> pd.DataFrame:
    """Numbers, dates and durations are quantities, and anything else becomes a category."""
    columns: dict[Hashable, Any] = {}
    for name in sorted(names, key=str):
        values = column(table, name)
        refuse_missing(name, values.isna().to_numpy())
        if holds_numbers(values):
            columns[name] = numeric(table, name)
        elif pd.api.types.infer_dtype(values) in {
            "datetime64",
            "datetime",
            "date",
            "timedelta64",
            "timedelta",
        }:
            columns[name] = pd.to_timedelta(values - values.min()).dt.total_seconds().to_numpy()
        else:
            columns[name] = pd.Categorical(levels(table, name)[0])
    return pd.DataFrame(columns, index=range(len(table)))


def weights(table: pd.DataFrame, name: Hashable | None, *, whole: bool = True) -> np.ndarray:
    """How many people each row stands for. Intervals need `whole` counts."""
    if name is None:
        refuse_cells(table)
        return np.ones(len(table))
    counts = numeric(table, name)
    if (counts < 0).any():
        raise ValueError(f"Column {name!r} holds negative weights; a weight is a count of identical rows.")
    if whole and (counts != np.floor(counts)).any():
        raise ValueError(
            f"Column {name!r} holds fractional weights; a weight is a count of identical rows. "
            "Survey weights would give wrong intervals."
        )
    return counts


def refuse_cells(table: pd.DataFrame) -> None:
    """Some of the book's tables have a row per cell. Read as a row per person, they give wrong rates."""
    if _holds_cells(table):
        raise ValueError(
            "Each row of this table stands for the number of people in column 'count'. "
            'Pass weight="count" or, where there is no `weight`, repeat the rows: '
            'table.loc[table.index.repeat(table["count"])]. If they are people already, drop the column.'
        )


def repeated(order: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The positions in `order`, each as many times as its row has people."""
    if counts.sum() > MAX_PEOPLE:
        raise ValueError(f"The table stands for over {MAX_PEOPLE:,} people, the limit here: sample it.")
    return order.repeat(counts[order].astype(int))


def binaries(table: pd.DataFrame, names: list[Hashable], positive: Any) -> list[np.ndarray]:
    """Each named column as booleans. `positive` is one label, or a mapping from column to label."""
    coded = [levels(table, name) for name in names]
    if isinstance(positive, Mapping):
        if unknown := [key for key in positive if key not in names]:
            raise ValueError(f"`positive` names column {unknown[0]!r}, which is not one of {names}.")
        wanted = [positive.get(name) for name in names]
    else:
        # A single label such as "yes" is meant for the columns that need one, if there are any.
        spared = [_is_zero_one(labels) and not _is_zero_one([positive]) for _, labels in coded]
        wanted = [None if spare and not all(spared) else positive for spare in spared]
    return [_binary(name, *each, label) for name, each, label in zip(names, coded, wanted, strict=True)]


def _is_zero_one(labels: Any) -> bool:
    return all(isinstance(label, Hashable) and label in {0, 1} for label in labels)


def _binary(name: Hashable, codes: np.ndarray, labels: pd.Index, positive: Any) -> np.ndarray:
    seen = labels[np.bincount(codes, minlength=len(labels)) > 0].tolist()
    if any(isinstance(label, Real | Decimal) and label % 1 != 0 for label in seen):
        raise ValueError(f"Column {name!r} holds scores, not two labels. Apply a threshold first.")
    if len(seen) > 2:
        raise ValueError(f"Column {name!r} must hold two labels, but has {len(seen)}, such as {seen[:5]}.")
    if positive is None and not _is_zero_one(seen):
        raise ValueError(f"Column {name!r} holds {seen}. Say which label counts as 1 with `positive`.")
    positive = 1 if positive is None else positive
    if not isinstance(positive, Hashable) or (positive not in seen and not _is_zero_one([*seen, positive])):
        raise ValueError(f"The positive label {positive!r} never occurs in column {name!r}: it holds {seen}.")
    return np.array([label == positive for label in labels.tolist()])[codes]
