import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from fairbook.criteria import mutual_information

levels = st.integers(0, 2)
tables = st.lists(st.tuples(levels, levels, levels), min_size=1, max_size=40).map(
    lambda rows: pd.DataFrame(rows, columns=list("ary"))
)


def test_a_noisy_bit_carries_one_minus_the_entropy_of_its_noise():
    channel = pd.DataFrame({"u": [0, 0, 1, 1], "v": [0, 1, 0, 1], "w": [0.45, 0.05, 0.05, 0.45]})
    expected = 1 + 0.1 * np.log2(0.1) + 0.9 * np.log2(0.9)
    assert mutual_information(channel, "u", "v", weight="w") == pytest.approx(expected)


@given(tables)
def test_agrees_with_scikit_learn_within_each_stratum(table):
    nats = sum(len(rows) * mutual_info_score(rows.a, rows.r) for _, rows in table.groupby("y")) / len(table)
    assert mutual_information(table, "a", "r", given="y") == pytest.approx(nats / np.log(2), abs=1e-9)


@given(tables)
def test_the_chain_rule_ties_the_three_criteria(table):
    left = mutual_information(table, "a", "r") + mutual_information(table, "a", "y", given="r")
    right = mutual_information(table, "a", "y") + mutual_information(table, "a", "r", given="y")
    assert left == pytest.approx(right, abs=1e-9)


def test_a_continuous_score_is_refused_in_any_role():
    table = pd.DataFrame({"g": [0, 1] * 500, "y": [0, 0, 1, 1] * 250, "r": [i / 1000 for i in range(1000)]})
    for roles in [("g", "r", None), ("r", "g", None), ("g", "y", "r")]:
        with pytest.raises(ValueError, match="'r' has 1,000 levels"):
            mutual_information(table, *roles[:2], given=roles[2])
    assert mutual_information(table.assign(r=pd.qcut(table.r, 10)), "g", "r") == pytest.approx(0, abs=1e-12)
