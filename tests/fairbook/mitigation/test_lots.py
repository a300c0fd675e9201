"""A person's chance does not depend on who is served with them, or on how the scores are stored."""

import pickle

import numpy as np
import pytest

from fairbook.mitigation import GroupThresholds, QuantileRepair

# Group b's scores say nothing, so parity accepts half of it by lot.
SCORES, Y, GROUP = [0.1, 0.2, 0.7, 0.7, 0.3, 0.3, 0.3, 0.3], [0, 0, 1, 1, 0, 1, 0, 1], list("aaaabbbb")


def rule(**options):
    return GroupThresholds("demographic_parity", **options).fit(SCORES, Y, group=GROUP)


def repair(**options):
    return QuantileRepair(**options).fit(np.array(SCORES)[:, None], group=GROUP)


def served(fitted, scores):
    if isinstance(fitted, GroupThresholds):
        return fitted.predict(scores, group=["b"] * len(scores))
    return fitted.transform(np.array(scores)[:, None], group=["b"] * len(scores)).ravel() > 0.4


each_method = pytest.mark.parametrize("fit", [rule, repair])


@each_method
def test_a_seed_gives_the_same_decisions_one_at_a_time_as_in_a_batch(fit):
    fitted = fit(random_state=1)
    singly = np.concatenate([served(fitted, [0.3]) for _ in range(100)])
    assert singly.tolist() == served(fit(random_state=1), [0.3] * 100).tolist()
    assert singly.mean() == pytest.approx(0.5, abs=0.2)


@each_method
def test_without_a_seed_a_saved_rule_does_not_replay_its_lots(fit, monkeypatch):
    """Sixty lots all fall the same way once in 10¹⁷ times."""
    monkeypatch.delenv("FAIRBOOK_SEED", raising=False)
    saved = pickle.dumps(fit())
    assert len({served(pickle.loads(saved), [0.3])[0] for _ in range(60)}) == 2


@each_method
def test_a_build_of_the_book_fixes_the_seed(fit, monkeypatch):
    monkeypatch.setenv("FAIRBOOK_SEED", "1")
    assert served(fit(), [0.3] * 60).tolist() == served(fit(random_state=1), [0.3] * 60).tolist()


@each_method
def test_float32_changes_no_decision(fit):
    found = [
        served(fit(random_state=0), np.full(60, 0.3, dtype)).tolist() for dtype in ("float64", "float32")
    ]
    assert found[0] == found[1]


def test_a_threshold_that_float32_rounds_down_is_still_reached():
    assert np.float32(0.7).item() < 0.7
    assert rule().acceptance(np.float32([0.7, 0.69]), group=list("aa")).tolist() == [1, 0]
