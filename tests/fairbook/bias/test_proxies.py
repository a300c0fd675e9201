import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from fairbook import datasets
from fairbook.bias import proxy_strength, rank_proxies
from fairbook.worlds import CreditWorld

rng = np.random.default_rng(0)
PEOPLE = pd.DataFrame({"a": rng.integers(2, size=6_000), "noise": rng.normal(size=6_000), "id": range(6_000)})
PEOPLE["x"] = PEOPLE.a + rng.normal(size=6_000)


@pytest.mark.parametrize("learner", [None, LogisticRegression()])
def test_two_normal_curves_give_the_closed_form(learner):
    found = proxy_strength(PEOPLE, protected="a", columns=["x", "noise"], learner=learner)
    assert found == pytest.approx(norm.cdf(1 / np.sqrt(2)), abs=0.025)


def test_the_postcode_of_the_credit_world():
    people = CreditWorld().sample(10_000, seed=0)
    assert proxy_strength(people, protected="group", columns="postcode") == pytest.approx(0.90, abs=0.015)


def test_memorising_rows_earns_nothing():
    found = proxy_strength(PEOPLE, protected="a", columns=["id", "noise"], learner=DecisionTreeClassifier())
    assert found == pytest.approx(0.5, abs=0.03)


def test_row_order_changes_nothing():
    first, second = (proxy_strength(rows, protected="a", columns="x") for rows in (PEOPLE, PEOPLE[::-1]))
    assert first == second


def test_relationship_gives_sex_away_in_adult():
    people = datasets.adult().head(4_000)
    ranking = rank_proxies(people, protected="sex", columns=["race", "relationship", "hours"])
    assert list(ranking.index) == ["relationship", "hours", "race"]


@pytest.mark.parametrize(
    ("protected", "columns", "message"),
    [
        ("id", "x", "'id' must hold two groups"),
        ("a", ["a", "x"], "other than 'a'"),
        ("a", "y", "'y' is not in"),
    ],
)
def test_refusals(protected, columns, message):
    with pytest.raises(ValueError, match=message):
        proxy_strength(PEOPLE, protected=protected, columns=columns)


@pytest.mark.parametrize("sizes", [(25, 25), (25, 1_000), (40, 1_000)])
def test_a_title_gives_a_small_group_away(sizes):
    people = pd.DataFrame({"sex": np.repeat(["F", "M"], sizes), "title": np.repeat(["Ms", "Mr"], sizes)})
    assert proxy_strength(people, protected="sex", columns="title") == 1
