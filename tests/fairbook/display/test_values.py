"""Each value is drawn beside its own label, and inside the axes."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from fairbook import audit, criteria, display

pytestmark = pytest.mark.filterwarnings("error")

PEOPLE = pd.DataFrame(
    {"g": list("aaaabbbb"), "h": list("uv") * 4, "s": [1, 2, 3, 4] * 2, "y": [0, 0, 1, 1, 0, 1, 1, 0]}
)
ROLES = {"score": "s", "outcome": "y"}


def series(drawing):
    """The legend's label for each colour."""
    box = drawing.legends[0]
    colours = [getattr(each, "get_facecolor", None) or each.get_color for each in box.legend_handles]
    return {to_hex(colour()): text.get_text() for colour, text in zip(colours, box.get_texts(), strict=True)}


def traces(drawing, panel=0):
    """The points of each series, as a reader finds them: by the legend's colours."""
    labels = series(drawing)
    lines = [line for line in drawing.axes[panel].lines if to_hex(line.get_color()) in labels]
    return {labels[to_hex(line.get_color())]: line.get_xydata().tolist() for line in lines}


def row_at(drawing, height):
    return drawing.axes[0].get_yticklabels()[round(height)].get_text()


def ordered(labels):
    return pd.CategoricalIndex(labels, categories=sorted(set(labels), reverse=True), ordered=True)


FIRST = pd.DataFrame({"u": [1, 2], "v": [3, 4]}, index=ordered(["a", "b"]))
SECOND = pd.DataFrame({"w": [5, 6, 7], "u": [8, 9, 10]}, index=ordered(["c", "b", "a"]))


def test_bars_of_panels_with_other_rows_and_columns():
    drawing = display.bars({"first": FIRST, "second": SECOND}, spec=",d")
    for axes, frame in zip(drawing.axes, [FIRST, SECOND], strict=True):
        bars = [bar for bar in axes.patches if bar.get_width() > 0]
        read = {
            (
                row_at(drawing, bar.get_center()[1]),
                series(drawing)[to_hex(bar.get_facecolor())],
            ): bar.get_width()
            for bar in bars
        }
        assert read == frame.stack().to_dict()


def test_intervals_of_panels_with_other_rows_and_series():
    tables = [frame.T.stack().to_frame("estimate") for frame in [FIRST, SECOND]]
    drawing = display.intervals(dict(enumerate(tables)))
    for panel, table in enumerate(tables):
        drawn = traces(drawing, panel).items()
        read = {(key, row_at(drawing, y)): x for key, points in drawn for x, y in points if x > 0}
        assert read == table.estimate.to_dict()


def test_lines_over_categories():
    drawing = display.lines({"first": FIRST, "second": SECOND}, x="")
    for panel, frame in enumerate([FIRST, SECOND]):
        ticks = [tick.get_text() for tick in drawing.axes[panel].get_xticklabels()]
        read = {(ticks[int(x)], key): y for key, points in traces(drawing, panel).items() for x, y in points}
        assert read == frame.stack().to_dict()


def test_lines_over_decimals_keep_their_spacing():
    frame = pd.DataFrame({"u": [1, 2]}, [Decimal("0.5"), Decimal(10)])
    assert display.lines(frame, x="").axes[0].lines[0].get_xydata().tolist() == [[0.5, 1], [10, 2]]


def test_lines_over_dates_show_dates():
    drawing = display.lines(pd.DataFrame({"u": [1, 2]}, pd.to_datetime(["2001-01-01", "2009-01-01"])), x="")
    assert "2005" in [tick.get_text() for tick in drawing.axes[0].get_xticklabels()]


def test_lines_average_over_seeds_and_nothing_else():
    index = pd.MultiIndex.from_product([[0, 1], ["b", "a"], [5]], names=["seed", "g", "x"])
    frame = pd.DataFrame({"u": [1, 10, 3, 30]}, index)
    assert traces(display.lines(frame, x="")) == {"b · u": [[5, 2]], "a · u": [[5, 20]]}
    assert traces(display.lines(frame.xs(0), x="")) == {"b · u": [[5, 1]], "a · u": [[5, 10]]}


def test_rows_with_one_label_stay_apart():
    frame = pd.DataFrame({"estimate": [1, 2]}, index=["a", "a"])
    assert [bar.get_width() for bar in display.bars(frame).axes[0].patches] == [1, 2]
    assert display.intervals(frame).axes[0].lines[0].get_xydata().tolist() == [[1, 0], [2, 1]]
    assert display.lines(frame.set_axis([3, 3]), x="").axes[0].lines[0].get_ydata().tolist() == [1, 2]


def test_columns_with_one_label_are_refused():
    with pytest.raises(ValueError, match="Two columns are called 'u'"):
        display.bars(FIRST.set_axis(["u", "u"], axis=1))


def test_a_series_has_one_colour_in_every_panel():
    frame = pd.DataFrame({"x": [1, 2], "y": [3, 4]}, index=["a", "b"])
    drawing = display.points({"first": frame, "second": frame[::-1]}, x="", y="")
    assert traces(drawing, 0) == traces(drawing, 1) == {"a": [[1, 3]], "b": [[2, 4]]}
    curves = criteria.calibration(PEOPLE, group="g", **ROLES)
    drawing = display.calibration({"both": curves, "one": curves.loc[["b"]]}, x="", y="")
    assert traces(drawing, 1) == {"b": traces(drawing, 0)["b"]}


def test_many_series_look_different_and_leave_the_panel_its_room():
    frame = pd.DataFrame(1, ["row"], [f"a rather long name for the group {i}" for i in range(30)])
    bars = display.bars(frame).axes[0].patches
    assert len({(bar.get_facecolor(), bar.get_hatch()) for bar in bars}) == 30
    drawing = display.points(frame.T.assign(x=1, y=1), x="", y="")
    assert len({(line.get_color(), line.get_marker()) for line in drawing.axes[0].lines}) == 30
    drawing.draw_without_rendering()
    assert drawing.axes[0].bbox.height / drawing.dpi > 1.5


def test_intersections_are_series_of_their_own():
    groups = ["a · u", "a · v", "b · u", "b · v"]
    report = audit(PEOPLE, group=["g", "h"], decision="y")
    curves = criteria.calibration(PEOPLE, group=["g", "h"], **ROLES)
    assert traces(display.calibration(curves, x="", y=""))["b · v"] == [[2, 1], [4, 0]]
    assert list(traces(display.roc(criteria.threshold_rates(PEOPLE, group=["g", "h"], **ROLES)))) == groups
    assert list(traces(display.rates(report.by_group))) == groups
    assert list(traces(display.intervals(report.gaps.rename(columns={"ratio": "estimate"})))) == groups


def test_rates_that_the_table_lacks_are_refused():
    with pytest.raises(ValueError, match="adverse_rate"):
        display.rates(audit(PEOPLE, group="g", decision="y", favourable=False).by_group, ["selection_rate"])


@pytest.mark.parametrize(
    ("points", "limits"),
    [
        ({"b": (0.1, 0.8), "a": (0.2, 0.7)}, (0, 0.45, 0.3, 1)),
        ({"b": (0.9, 0.95), "a": (0.2, 0.7)}, (0, 1, 0, 1)),
        ({"b": (0.05, 0.1), "a": (0.2, 0.7)}, (0, 1, 0, 1)),
        ({"b": (0.1, 0.8)}, (0, 1, 0, 1)),
        ({}, (0, 1, 0, 1)),
    ],
)
def test_roc_shows_every_point_and_every_curve(points, limits):
    curves = criteria.threshold_rates(PEOPLE, group="g", **ROLES)
    rule = pd.DataFrame(list(points.values()), list(points), ["fpr", "tpr"])
    drawing = display.roc(curves, {"rule": rule})
    assert drawing.axes[0].axis() == limits
    whole = {group: curves.xs(group)[["fpr", "tpr"]].to_numpy().tolist() for group in "ab"}
    assert traces(drawing) == whole | {group: [list(point)] for group, point in points.items()}


def test_a_crowd_too_large_to_draw_is_refused():
    counts = pd.DataFrame({"tp": [1_001], "fp": 1, "fn": 1, "tn": 1})
    with pytest.raises(ValueError, match="1,001 people"):
        display.crowd(counts, outcomes=("a", "b"), decisions=("c", "d"))


def explored(compute, **options):
    return display.explorable(compute, {"x": [1, 2]}, start=[1], **options).data


@pytest.mark.parametrize(
    ("spec", "decimals", "value"),
    [(",d", 0, 1234.6), ("d", 0, 12), (".3%", 3, 0.0000123), (".10f", 10, 1e-10), ("+,.2f", 2, -1.25)],
)
def test_an_explorable_keeps_the_digits_of_its_format(spec, decimals, value):
    data = explored(lambda x: pd.DataFrame([[x * value]]), spec=spec, slider_spec=",d")
    assert (data["decimals"], data["percent"]) == (decimals, spec.endswith("%"))
    assert np.ravel(data["grid"]) == pytest.approx([value, 2 * value])


def test_an_explorable_refuses_a_format_that_the_page_cannot_write():
    with pytest.raises(ValueError, match="cannot write the format"):
        explored(lambda x: FIRST, spec=".2e")


@pytest.mark.parametrize(
    ("value", "spec", "limits"), [(0.25, ".0%", [0, 1]), (1.5, ".0%", [0, 3]), (0, ".1f", [0, 1])]
)
def test_an_explorables_bars_fit_their_track(value, spec, limits):
    assert explored(lambda x: pd.DataFrame([[x * value]]), spec=spec)["limits"] == limits


def test_an_explorable_follows_rows_that_change_places():
    grid = explored(lambda x: FIRST if x == 1 else FIRST.iloc[::-1, ::-1])["grid"]
    assert grid == [FIRST.to_numpy().tolist()] * 2
    with pytest.raises(ValueError, match="same rows"):
        explored(lambda x: FIRST if x == 1 else FIRST.set_axis(["a", "z"]))
