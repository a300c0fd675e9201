"""Functions that take lists and Series, where the others take a table."""

import numpy as np
import pandas as pd
import pytest

from fairbook import procedural
from fairbook.mitigation import GroupThresholds, PenalisedLogistic, QuantileRepair, reweighing
from fairbook.uncertainty import shrink

PEOPLE = pd.DataFrame(
    {"g": list("aaaabbbb"), "y": [1, 1, 1, 0, 1, 0, 0, 0], "x": [5.0, 6, 7, 1, 8, 2, 3, 4]},
    index=list("stuvwxyz"),
)
CALLS = {
    "reweighing": lambda t, g: reweighing(t.y, group=g),
    "penalty": lambda t, g: PenalisedLogistic().fit(t[["x"]], t.y, group=g).coef_,
    "repair": lambda t, g: QuantileRepair().fit_transform(t[["x"]], group=g),
    "thresholds": lambda t, g: (
        GroupThresholds("demographic_parity").fit(t.x, t.y, group=g).acceptance(t.x, group=g)
    ),
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@each_call
def test_series_are_matched_by_their_index(call):
    np.testing.assert_allclose(call(PEOPLE, PEOPLE.sort_values("x").g), call(PEOPLE, list(PEOPLE.g)))


@each_call
@pytest.mark.parametrize(
    ("table", "group"),
    [
        (PEOPLE, PEOPLE.g.reset_index(drop=True)),
        (PEOPLE, PEOPLE.g.head(7)),
        (PEOPLE.reset_index(drop=True), PEOPLE.reset_index(drop=True).sort_values("x").g),
    ],
)
def test_series_that_may_be_about_other_people_are_refused(call, table, group):
    with pytest.raises(ValueError, match="differ in their index"):
        call(table, group)


@each_call
def test_nan_among_strings_is_not_a_group(call):
    with pytest.raises(ValueError, match="'group' has 2 missing"):
        call(PEOPLE, [*"aaa", np.nan, *"bbb", np.nan])


@each_call
def test_pairs_are_labels(call):
    np.testing.assert_allclose(call(PEOPLE, [(g, "old") for g in PEOPLE.g]), call(PEOPLE, PEOPLE.g))


def test_two_value_counts_in_different_orders():
    people = pd.Series(np.repeat(["a", "b", "c"], [100, 80, 60]))
    selected = pd.Series(np.repeat(["a", "b", "c"], [10, 72, 30]))
    found = shrink(selected.value_counts(), people.value_counts())
    assert found.rate.to_dict() == {"a": 0.1, "b": 0.9, "c": 0.5}


def test_a_baseline_is_matched_by_the_names_of_its_features():
    x, baseline = pd.DataFrame({"u": [1.0], "v": [2.0]}), pd.Series({"v": 1.0, "u": 0.0})
    assert procedural.integrated_gradients(procedural.Model.linear([2, 3]), x, baseline).tolist() == [[2, 3]]
    assert procedural.cec(x, x[["v", "u"]]).tolist() == [0]
