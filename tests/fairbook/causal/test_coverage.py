"""Tables on which a plain interval fails. With 20 samples, a true 95% misses 5 times about once in 400."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from fairbook import decompose

ROLES = {"protected": "A", "reference": 0, "outcome": "Y"}


def direct(table, **roles):
    return decompose(pd.DataFrame(table), **ROLES, **roles).effects.loc["ctf_de"]


@pytest.mark.slow
def test_forty_people_a_group_show_what_is_planted():
    found = []
    for seed in range(20):
        rng, a = np.random.default_rng(seed), np.repeat([0, 1], 40)
        w = a + rng.normal(size=80)
        found.append(direct({"A": a, "W": w, "Y": a + 2 * w + 0.3 * rng.normal(size=80)}, mediators="W"))
    assert sum(each.low < 1 < each.high for each in found) >= 16
    assert sum(each.low > 0 for each in found) >= 16


def test_a_small_group_that_met_no_rare_event_may_still_have_the_common_rate():
    cells = {"A": [0, 0, 0, 0, 1, 1], "Z": [0, 0, 1, 1, 0, 1], "Y": [0, 1, 0, 1, 0, 0]}
    table = pd.DataFrame(cells | {"n": [4950, 50, 4950, 50, 50, 50]})
    effects = decompose(table, **ROLES, confounders="Z", weight="n").effects
    # By the rule of three, no event among 100 allows a rate of 3%, which is 2 points over the others'.
    assert effects.high[["tv", "ctf_de"]].between(0.02, 0.035).all()


def test_a_confounder_with_many_levels_gives_the_fixed_effects_estimate():
    rng = np.random.default_rng(0)
    branch, level = rng.integers(500, size=5_000), rng.normal(size=500)
    a = (rng.logistic(size=5_000) < level[branch]).astype(int)
    table = pd.DataFrame(
        {"A": a, "branch": branch.astype(str), "Y": level[branch] + rng.normal(0, 0.5, 5_000)}
    )
    within = table.A - table.groupby("branch").A.transform("mean")
    found = direct(table, confounders="branch")
    assert found.low < 0 < found.high
    assert found.estimate == pytest.approx(within @ table.Y / (within @ within), abs=0.03)
    with pytest.raises(ValueError, match="'branch' has 500 levels"):
        direct(table, confounders="branch", learner=LinearRegression())


def test_amounts_stored_as_text_are_refused():
    rng = np.random.default_rng(0)
    table = {"A": rng.integers(2, size=300), "W": rng.normal(size=300).astype(str), "Y": rng.normal(size=300)}
    with pytest.raises(ValueError, match=r"'W' has 300 levels.*pd\.to_numeric"):
        direct(table, mediators="W")


@pytest.mark.parametrize("size", [50, 3_000])
def test_the_interval_holds_whatever_would_befall_people_with_no_counterpart(size):
    """The table is the same whether W = 2 would pay group 1 ten, for an effect of 0, or nothing."""
    rng, a = np.random.default_rng(0), np.repeat([0, 1], size)
    w = np.where(np.arange(2 * size) < 0.16 * size, 2, rng.integers(2, size=2 * size))
    table = {
        "A": a,
        "W": w.astype(str),
        "X": rng.normal(size=2 * size),
        "Y": 10 * (w == 2) + rng.normal(size=2 * size),
    }
    found = direct(table, mediators=["W", "X"])
    assert found.low < -1.6 and found.high > 0
    assert found.estimate == pytest.approx(0, abs=0.5)


def test_a_quantity_needs_two_people_in_each_group():
    with pytest.raises(ValueError, match="'A' has a group of one"):
        direct({"A": [0, 0, 0, 1], "Y": [1.5, 2.5, 4.0, 3.0]})


def test_an_interval_between_rates_stays_within_one():
    assert direct({"A": [0, 0, 1, 1], "Y": [1, 0, 1, 1]}).tolist() == [0.5, -1, 1]
