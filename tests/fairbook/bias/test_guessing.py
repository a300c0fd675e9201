import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairbook.bias import guessed_gaps


def people(counts):
    """From counts by place, group and decision."""
    cells = [(place, a, d) for place in range(len(counts) // 4) for a in (0, 1) for d in (0, 1)]
    table = pd.DataFrame(np.repeat(cells, counts, axis=0), columns=["place", "a", "d"])
    return table.assign(p=table.groupby("place").a.transform("mean"))


def test_closed_forms_when_the_decision_ignores_the_place():
    table = people([36, 54, 7, 3, 8, 12, 56, 24])  # rates of 0.6 and 0.3; the places are 10% and 80% group 1
    found = guessed_gaps(table, decision="d", probability="p")
    assert found.regression == pytest.approx(-0.3)
    assert found.likeliest == pytest.approx(-0.3 * (0.9 + 0.8 - 1))
    assert found.weighted == pytest.approx(-0.3 * table.p.var() / table.a.var())


@given(st.lists(st.integers(0, 9), min_size=8, max_size=8))
def test_the_bounds_hold_the_true_gap(counts):
    table = people([*counts, 1, 0, 0, 0, 0, 0, 0, 1])
    found = guessed_gaps(table, decision="d", probability="p")
    assert found.low - 1e-9 <= table.groupby("a").d.mean().diff()[1] <= found.high + 1e-9


def test_a_perfect_proxy_leaves_no_doubt():
    found = guessed_gaps(people([1, 3, 0, 0, 0, 0, 3, 1]), decision="d", probability="p")
    assert found.tolist() == pytest.approx([-0.5] * 5)


def test_a_useless_proxy_is_refused():
    with pytest.raises(ValueError, match="'p' is the same for everyone"):
        guessed_gaps(people([1, 1, 1, 1]), decision="d", probability="p")


@pytest.mark.parametrize("rates", [(0.6, 0.3), (0, 1)])
def test_the_bounds_hold_the_gap_when_everyone_has_a_probability_of_their_own(rates):
    rng = np.random.default_rng(0)
    p = rng.beta(2, 2, 100_000)
    a = rng.random(len(p)) < p
    table = pd.DataFrame({"p": p, "d": rng.random(len(p)) < np.where(a, rates[1], rates[0])})
    found = guessed_gaps(table, decision="d", probability="p")
    assert found.low <= rates[1] - rates[0] <= found.high + 0.01
    # In the population, the lowest share of group 1 who are selected is E[max(0, P(D | p) + p − 1)].
    local = rates[0] + (rates[1] - rates[0]) * p
    assert found.low == pytest.approx(4 * np.maximum(0, local + p - 1).mean() - 2 * local.mean(), abs=0.04)
