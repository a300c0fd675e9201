"""Match each person with the most similar one in the other group, and with one in their own."""

import numpy as np
import pandas as pd

from fairbook.procedural._people import People

NEIGHBOURS = 32  # among which a control is chosen
TREE_FEATURES = 7  # with more, a search tree is slower than comparing every pair


def twins(
    people: People, *, match_label: bool = True, caliper: float | None = None, seed: int = 0
) -> pd.DataFrame:
    """For each person, the row of their `twin` and of their `control`, each with its `_distance`.

    The twin is the nearest person of the other group on the financial features, with the same label if
    `match_label`. The control is the neighbour in their own group whose distance is closest to the twin's:
    a better match than the twin would make matching error look like a double standard.

    If the twin is farther than `caliper`, both rows are −1. The default is the 95th percentile of the
    distances from each person to their nearest neighbour in their own group.
    The time grows about as the number of people, or as its square with over seven financial features.
    """
    if caliper is not None and not caliper >= 0:
        raise ValueError(f"`caliper` must be at least 0, not {caliper}.")
    x, rng = people.x[:, : people.financial], np.random.default_rng(seed)
    cells = 2 * people.y * match_label + people.group
    rows, distances = np.empty((2, len(x)), dtype=int), np.empty((3, len(x)))
    for cell in np.unique(cells):
        # Shuffled, so that ties are not broken by the order of the rows.
        own, others = (rng.permutation(np.flatnonzero(cells == each)) for each in (cell, cell ^ 1))
        near, nearest = _nearest(x[own], x[others], 1)
        rows[0, own], distances[0, own] = others[nearest[:, 0]], near[:, 0]

        near, neighbours = _nearest(x[own], x[own], min(NEIGHBOURS, len(own)))
        near[own[neighbours] == own[:, None]] = np.inf  # never oneself
        choice = (np.arange(len(own)), np.abs(near - distances[0, own, None]).argmin(axis=1))
        rows[1, own], distances[1, own], distances[2, own] = (
            own[neighbours[choice]],
            near[choice],
            near.min(axis=1),
        )
    rows[:, distances[0] > (np.quantile(distances[2], 0.95) if caliper is None else caliper)] = -1
    return pd.DataFrame(
        {"twin": rows[0], "twin_distance": distances[0], "control": rows[1], "control_distance": distances[1]}
    )


def _nearest(people: np.ndarray, among: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances from each person to the `count` nearest rows of `among`, and those rows."""
    from sklearn.neighbors import NearestNeighbors  # slow to import

    # Identical rows defeat a search tree. So each is asked about once, and offered at most `count` times.
    asked, back = np.unique(people, axis=0, return_inverse=True)
    kept = np.flatnonzero(pd.DataFrame(among).groupby(list(range(among.shape[1]))).cumcount() < count)
    search = NearestNeighbors(algorithm="kd_tree" if among.shape[1] <= TREE_FEATURES else "brute")
    rows = kept[search.fit(among[kept]).kneighbors(asked, count, return_distance=False)]
    distances = np.column_stack([np.linalg.norm(asked - among[each], axis=1) for each in rows.T])
    return distances[back], rows[back]
