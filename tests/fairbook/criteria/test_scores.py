import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_curve

from fairbook.criteria import calibration, threshold_rates

ROLES = {"group": "g", "score": "r", "outcome": "y"}


@pytest.fixture
def people():
    rng = np.random.default_rng(1)
    r = rng.random(600)
    return pd.DataFrame({"g": rng.choice(["a", "b"], 600), "r": r, "y": rng.random(600) < r**2})


def test_calibration_agrees_with_scikit_learn(people):
    ours = calibration(people, bins=np.linspace(0, 1, 6), **ROLES)
    for name, rows in people.groupby("g"):
        rate, score = calibration_curve(rows.y, rows.r, n_bins=5)
        np.testing.assert_allclose(ours.loc[name, ["rate", "mean_score"]].T, [rate, score])


def test_roc_agrees_with_scikit_learn_on_tied_and_weighted_scores(people):
    people = people.assign(r=people.r.round(1), w=np.linspace(0.5, 3, 600))
    ours = threshold_rates(people, weight="w", **ROLES)
    for name, rows in people.groupby("g"):
        fpr, tpr, thresholds = roc_curve(rows.y, rows.r, sample_weight=rows.w, drop_intermediate=False)
        np.testing.assert_allclose(ours.loc[name].loc[thresholds, ["fpr", "tpr"]].T, [fpr, tpr], atol=1e-12)


@pytest.mark.parametrize("function", [calibration, threshold_rates])
def test_ties_do_not_depend_on_row_order(people, function):
    tied = people.assign(r=(4 * people.r).round())
    assert_frame_equal(
        function(tied.sort_values("y"), **ROLES), function(tied.sort_values("y")[::-1], **ROLES)
    )


def test_edges_and_empty_bins():
    table = pd.DataFrame({"g": "a", "r": [0, 0.5, 1], "y": [0, 1, 1]})
    result = calibration(table, bins=[0, 0.25, 0.5, 1], **ROLES)
    assert result.n.tolist() == [1, 0, 2]
    assert result.rate.isna().tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("bins", "message"), [([0, 0.5], "'r' runs from"), ([1, 0], "increasing"), (10, "edges")]
)
def test_bad_bins(people, bins, message):
    with pytest.raises(ValueError, match=message):
        calibration(people, bins=bins, **ROLES)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("steps", [10, 100])
def test_a_score_on_an_edge_is_in_the_bin_above(steps, dtype):
    table = pd.DataFrame({"g": "a", "r": (np.arange(steps) / steps).astype(dtype), "y": 1})
    found = calibration(table, group="g", score="r", outcome="y", bins=np.linspace(0, 1, steps + 1))
    assert found.n.tolist() == [1] * steps
