"""How the time of `decompose` grows.

.venv/bin/python benchmarks/decompose.py
"""

import time

from sklearn.ensemble import HistGradientBoostingRegressor

from fairbook import decompose
from fairbook.worlds import promotion_world


def timing(n: int) -> str:
    """The peer is one default fit of the same kind of learner; `decompose` needs 25, and some linear fits."""
    staff, z, w = promotion_world().sample(n, seed=0), ["age", "site"], ["training", "hours", "team"]
    start = time.perf_counter()
    decompose(staff, protected="A", reference=0, outcome="Y", confounders=z, mediators=w)
    middle = time.perf_counter()
    HistGradientBoostingRegressor(random_state=0).fit(staff[["A", *z, *w]], staff.Y)
    ours, theirs = middle - start, time.perf_counter() - middle
    return f"{n:>8,} rows: decompose {ours:5.1f} s, one boosted fit {theirs:4.2f} s"


if __name__ == "__main__":
    for n in (20_000, 80_000, 320_000):
        print(timing(n))
