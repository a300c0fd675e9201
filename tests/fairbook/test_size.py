"""Memory grows with the rows, and what cannot is refused. `benchmarks/size.py` measures every function."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from fairbook import criteria, procedural, worlds
from fairbook.mitigation import GroupThresholds, QuantileRepair

rng = np.random.default_rng(0)
PEOPLE = pd.DataFrame({"g": rng.integers(200, size=20_000), "r": rng.random(20_000)})
PEOPLE["y"] = rng.random(20_000) < PEOPLE.r


@pytest.mark.slow
@pytest.mark.parametrize(
    "call",
    [
        lambda: GroupThresholds().fit(PEOPLE.r, PEOPLE.y, group=PEOPLE.g).predict(PEOPLE.r, group=PEOPLE.g),
        lambda: QuantileRepair().fit_transform(PEOPLE[["r"]], group=PEOPLE.g),
        lambda: procedural.integrated_gradients(
            procedural.Network.random([1, 8], seed=0), PEOPLE[["r"]], [0]
        ),
    ],
)
def test_a_kilobyte_a_row_is_enough(call):
    tracemalloc.start()
    try:
        assert len(call()) == len(PEOPLE)
        assert tracemalloc.get_traced_memory()[1] < 1_000 * len(PEOPLE)
    finally:
        tracemalloc.stop()


def test_a_score_with_too_many_levels_is_refused():
    roles = {"group": "g", "score": "r", "outcome": "y"}
    curves = criteria.threshold_rates(PEOPLE.assign(g=PEOPLE.g % 11), **roles)
    with pytest.raises(ValueError, match="over 200,000 rows"):
        criteria.best_policy(curves, criterion="equalised_odds", break_even=0.5)
    with pytest.raises(ValueError, match="'r' has 20,000 levels"):
        worlds.lending_rounds(
            PEOPLE.assign(g=0), **roles, criterion="unconstrained", break_even=0.5, rise=0, fall=0
        )
