"""Three data sets have a row per cell. No function reads their rows as people."""

import pandas as pd
import pytest

from fairbook import audit, bias, criteria, datasets, decompose, procedural, uncertainty

COMPAS = datasets.compas().query("race in ['Black', 'White']")
DECIDED = {"group": "race", "decision": "higher_risk", "outcome": "rearrested"}
SCORED = {"group": "race", "score": "decile", "outcome": "rearrested"}
CALLS = [
    lambda t: audit(t, **DECIDED),
    lambda t: criteria.calibration(t, **SCORED),
    lambda t: criteria.threshold_rates(t, **SCORED),
    lambda t: criteria.mutual_information(t, "race", "higher_risk"),
    lambda t: decompose(t, protected="race", reference="White", outcome="higher_risk"),
    lambda t: bias.rate_bounds(t, **DECIDED),
    lambda t: bias.weighted_rates(t.assign(p=1), **DECIDED, probability="p"),
    lambda t: bias.guessed_gaps(t.assign(p=t.decile / 10), decision="rearrested", probability="p"),
    lambda t: bias.proxy_strength(t, protected="race", columns="decile"),
    lambda t: uncertainty.search_subgroups(t, attributes="sex", decision="higher_risk"),
    lambda t: uncertainty.bootstrap(t, len, group="race"),
    lambda t: procedural.split(t, group="race", outcome="rearrested", financial="decile", positive="Black"),
]


@pytest.mark.parametrize("call", CALLS)
def test_each_function_asks_for_the_weight(call):
    with pytest.raises(ValueError, match='weight="count"'):
        call(COMPAS)


@pytest.mark.parametrize(
    ("load", "outcome"),
    [(datasets.berkeley, "admitted"), (datasets.compas, "rearrested"), (datasets.transrisk, "repaid")],
)
def test_cells_are_known_when_renamed_or_saved(load, outcome, tmp_path):
    load().to_csv(tmp_path / "cells.csv")
    renamed = load().rename(columns={outcome: "y"})
    for table in (renamed, pd.read_csv(tmp_path / "cells.csv").assign(y=renamed.y)):
        with pytest.raises(ValueError, match="column 'count'"):
            audit(table, group="race" if "race" in table else "sex", decision="y")


def test_repeated_rows_give_the_published_false_positive_rates():
    people = COMPAS.loc[COMPAS.index.repeat(COMPAS["count"])]
    assert audit(people, **DECIDED).by_group.fpr.tolist() == pytest.approx([0.4485, 0.2345], abs=5e-5)
    few = people.query("sex == 'Female' and decile == 4")
    assert audit(few, **DECIDED).by_group.n.sum() == len(few)


def test_a_column_called_count_in_another_table_is_left_alone():
    table = pd.DataFrame({"g": list("aabb"), "d": [1, 0, 1, 1], "count": [7, 2, 5, 3]})
    assert audit(table, group="g", decision="d").by_group.selection_rate.tolist() == [0.5, 1]
