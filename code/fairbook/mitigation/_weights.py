"""Before training: weight the rows."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairbook._core import roles
from fairbook._core.arrays import gather


def reweighing(y: ArrayLike, *, group: ArrayLike) -> np.ndarray:
    """Kamiran and Calders's weights P(a)·P(y) / P(a, y), under which the label is independent of the group.

    >>> reweighing([1, 1, 0, 1, 0, 0], group=list("aaabbb")).round(2).tolist()
    [0.75, 0.75, 1.5, 1.5, 0.75, 0.75]
    """
    table = gather(y=y, group=group)
    a, label = (pd.factorize(roles.levels(table, name)[0])[0] for name in ("group", "y"))
    cell, cells = pd.factorize(a * (label.max() + 1) + label)
    if len(cells) < (a.max() + 1) * (label.max() + 1):
        raise ValueError("A `group` has no row with one of the labels of `y`, so no weights can balance it.")
    return np.bincount(a)[a] * np.bincount(label)[label] / (np.bincount(cell)[cell] * len(table))
