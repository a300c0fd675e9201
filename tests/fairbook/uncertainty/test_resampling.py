import numpy as np
import pandas as pd
import pytest

from fairbook.uncertainty import bootstrap

PEOPLE = pd.DataFrame(
    {"g": np.repeat(["a", "b"], [200, 100]), "d": np.repeat([1, 0, 1, 0], [100, 100, 20, 80])}
)


def gap(rows):
    d, b = rows.d.to_numpy(), (rows.g == "b").to_numpy()
    return d[b].mean() - d[~b].mean()


def test_the_spread_is_the_binomial_one_and_copies_of_a_person_do_not_narrow_it():
    error = np.sqrt(0.5 * 0.5 / 200 + 0.2 * 0.8 / 100)
    assert bootstrap(PEOPLE, gap, group="g").std() == pytest.approx(error, rel=0.07)
    copies = pd.concat([PEOPLE.reset_index()] * 4)
    assert bootstrap(copies, gap, group="g").std() == pytest.approx(error / 2, rel=0.07)
    assert bootstrap(copies, gap, group="g", cluster="index").std() == pytest.approx(error, rel=0.07)


def test_a_group_of_one_is_never_lost_silently():
    few = pd.DataFrame({"g": list("aaaaaaaaab"), "d": [1, 0] * 5, "home": range(10)})
    first, second = (bootstrap(few, gap, group="g", draws=50, seed=3) for _ in range(2))
    assert np.isfinite(first).all() and first.tolist() == second.tolist()
    with pytest.raises(ValueError, match="too few clusters"):
        bootstrap(few, gap, group="g", cluster="home")
    with pytest.raises(ValueError, match="undefined"):
        bootstrap(few, lambda rows: np.nan, group="g")


def test_weights_are_repeated_rows():
    cells = PEOPLE.value_counts().rename("n").reset_index()
    assert bootstrap(cells, gap, group="g", weight="n").std() == pytest.approx(np.sqrt(0.00285), rel=0.07)
    assert bootstrap(cells, lambda rows: rows.n.sum(), group="g", weight="n", draws=2).tolist() == [300, 300]
