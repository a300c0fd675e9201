"""Look for subgroups that are treated differently, and pay for having looked."""

from collections.abc import Hashable
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import hypergeom

from fairbook._core import roles

ANY = "(any)"
MAX_COMBINATIONS = 1_000


def holm(p: ArrayLike) -> np.ndarray:
    """Holm's adjusted p-values. Rejecting those at or under α keeps the family-wise error rate within α.

    >>> holm([0.01, 0.04, 0.03]).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    p = np.asarray(p, dtype=float)
    if p.ndim != 1 or not ((p >= 0) & (p <= 1)).all():
        raise ValueError("`p` must be a list of numbers between 0 and 1.")
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)


def search_subgroups(
    table: pd.DataFrame,
    *,
    attributes: roles.Columns,
    decision: Hashable,
    positive: Any = None,
    weight: Hashable | None = None,
    depth: int = 2,
    smallest: int = 30,
    level: float = 0.05,
) -> pd.DataFrame:
    """Compare with everyone else each subgroup that up to `depth` of the `attributes` define.

    The result has a row per subgroup, strongest evidence first: its size `n`, its `rate`, that of the `rest`,
    their `difference`, the `p` of Fisher's exact test (twice the smaller tail), that value `adjusted` by
    Holm's method, and whether it is `found` at the `level` given. An attribute that a subgroup leaves free
    reads "(any)". A subgroup is tested if it and the rest both have `smallest` people or more.

    If no subgroup truly differs, the chance of finding any is at most `level`. To search an error rate,
    pass only the rows with the outcome concerned. Other arguments are as in `audit`.

    >>> cells = pd.DataFrame({"a": list("xxyy") * 2, "b": list("uv") * 4, "d": [1] * 4 + [0] * 4})
    >>> cells["n"] = [80, 20, 20, 80, 20, 80, 80, 20]
    >>> found = search_subgroups(cells, attributes=["a", "b"], decision="d", weight="n").found
    >>> bool(found["x", "(any)"]), bool(found["x", "u"])
    (False, True)
    """
    names = roles.listed(attributes)
    if not names or decision in names or len(set(names)) < len(names):
        raise ValueError(f"`attributes` must name one column or more, once each, and not {decision!r}.")
    sizes = range(1, min(depth, len(names)) + 1)
    if not 0 < sum(comb(len(names), size) for size in sizes) <= MAX_COMBINATIONS:
        raise ValueError(
            f"`depth` must be at least 1, and give at most {MAX_COMBINATIONS:,} sets of attributes."
        )
    if not 0 < level < 1:
        raise ValueError(f"`level` must lie strictly between 0 and 1, not {level}.")
    for name in names:
        if ANY in roles.levels(table, name)[1].tolist():
            raise ValueError(
                f"Column {name!r} has the label {ANY!r}, which marks a free attribute: rename it."
            )
    (d,), w = roles.binaries(table, [decision], positive), roles.weights(table, weight)
    everyone, selected, counts = w.sum(), w @ d, {}
    for chosen in (list(each) for size in sizes for each in combinations(names, size)):
        codes, labels = roles.groups(table, chosen)
        n, k = (np.bincount(codes, values, minlength=len(labels)) for values in (w, w * d))
        for cell in np.flatnonzero(np.minimum(n, everyone - n) >= max(smallest, 1)).tolist():
            fixed = dict(zip(chosen, labels[cell] if len(chosen) > 1 else [labels[cell]], strict=True))
            counts[tuple(fixed.get(name, ANY) for name in names)] = n[cell], k[cell]
    if not counts:
        raise ValueError(f"No subgroup has {smallest} people, with as many outside it. Lower `smallest`.")

    n, k = np.array(list(counts.values())).T
    law = hypergeom(everyone, selected, n)
    p = (2 * np.minimum(law.cdf(k), law.sf(k - 1))).clip(max=1)
    rate, rest, adjusted = k / n, (selected - k) / (everyone - n), holm(p)
    columns = {"n": n.astype(np.int64), "rate": rate, "rest": rest, "difference": rate - rest}
    columns |= {"p": p, "adjusted": adjusted, "found": adjusted <= level}
    result = pd.DataFrame(columns, index=pd.MultiIndex.from_tuples(list(counts), names=names))
    return result.sort_values("p", kind="stable")
