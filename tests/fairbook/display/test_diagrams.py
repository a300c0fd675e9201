"""The figures that are not charts of a table, read as a reader would: by position, colour and legend."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.patches import FancyArrowPatch
from scipy.stats import norm

from fairbook import display
from fairbook.worlds import LatentWorld

pytestmark = pytest.mark.filterwarnings("error")


def positions(axes):
    return {text.get_text(): tuple(text.get_position()) for text in axes.texts}


def nodes(axes):
    """The disc under each name."""
    names = {place: name for name, place in positions(axes).items()}
    return {names[tuple(disc.get_offsets()[0])]: disc for disc in axes.collections}


EFFECTS = pd.DataFrame(
    {"estimate": [0.25, -0.5, 0.125, 0.625], "low": [0, -0.75, 0, 0.5], "high": [0.5, -0.375, 0.5, 0.75]},
    index=["ctf_de", "ctf_ie", "ctf_se", "tv"],
)


@pytest.mark.parametrize(
    ("points", "scale", "labels"),
    [(False, 1, "+0.250 +0.500 −0.125 +0.625"), (True, 100, "+25.0 +50.0 −12.5 +62.5")],
)
def test_a_waterfall_stacks_the_parts_up_to_the_gap(points, scale, labels):
    panels = {"with": EFFECTS, "without": EFFECTS.estimate}
    with_intervals, without = display.waterfall(panels, y="Gap", points=points).axes
    for axes in (with_intervals, without):
        ends = np.array([(bar.get_y(), bar.get_y() + bar.get_height()) for bar in axes.patches]) / scale
        assert ends.tolist() == [[0, 0.25], [0.25, 0.75], [0.75, 0.625], [0, 0.625]]
        assert [text.get_text() for text in axes.texts] == labels.split()
    # An interval starts from its bar's foot, and is turned over where its effect is subtracted.
    whiskers = np.array(with_intervals.collections[1].get_segments())[:, :, 1] / scale
    assert whiskers.tolist() == [[0, 0.5], [0.625, 1], [0.25, 0.75], [0.5, 0.75]]
    assert (with_intervals.get_ylabel(), len(without.collections)) == ("Gap", 1)


def test_each_edge_has_the_colours_of_its_paths():
    graph = nx.DiGraph(["SH", "SW", "WH", "ZS", "ZW", "UH"])
    graph.nodes["U"]["latent"] = True
    drawing = display.paths(graph, protected="S", outcome="H", places={"U": (1.5, 0.5)})
    (axes,) = drawing.axes
    drawing.draw_without_rendering()
    where = positions(axes)
    assert (where["S"], where["H"], where["U"]) == ((0, 0), (1, 0), (1.5, 0.5))
    assert where["W"][1] < 0 < where["Z"][1]

    def nearest(point):
        return min(where, key=lambda name: np.hypot(*(point - where[name])))

    families = {to_hex(line.get_color()): line.get_label().split()[0] for line in axes.lines}
    shafts = [arrow for arrow in axes.patches if arrow.get_linewidth()]
    drawn = {
        (
            "".join(map(nearest, arrow.get_path().vertices[[0, -1]])),
            families.get(to_hex(arrow.get_edgecolor())),
        )
        for arrow in shafts
    }
    expected = {"Direct": ["SH"], "Indirect": ["SW", "WH"], "Spurious": ["ZS", "ZW", "WH"], None: ["UH"]}
    assert drawn == {(edge, family) for family, edges in expected.items() for edge in edges}
    assert [name for name, disc in nodes(axes).items() if disc.get_linestyle()[0][1]] == ["U"]


@pytest.mark.parametrize(
    ("chains", "edges", "shaded"),
    [
        (["A-Y-R"], [["A", "Y"], ["Y", "R"]], ["Y"]),
        (["A", ["x-ray", "R"]], [["x-ray", "R"]], []),
    ],
)
def test_a_chain_joins_its_variables_and_shades_the_middle(chains, edges, shaded):
    (axes,) = display.graphs({"title": chains}).axes
    names = {place: name for name, place in positions(axes).items()}
    assert [[names[tuple(end)] for end in line.get_xydata()] for line in axes.lines] == edges
    assert [name for name, disc in nodes(axes).items() if to_hex(disc.get_facecolor()) != "#ffffff"] == shaded


def test_a_crowd_has_a_dot_per_person_under_the_right_headings():
    counts = pd.DataFrame({"tp": [23, 1], "fn": [4, 0], "fp": [11, 2], "tn": [7, 30]}, index=["a", "b"])
    drawing = display.crowd(counts, outcomes=("Fails", "Repays"), decisions=("Refused", "Lent"))
    cells = {
        "tp": ("Repays", "Lent"),
        "fn": ("Repays", "Refused"),
        "fp": ("Fails", "Lent"),
        "tn": ("Fails", "Refused"),
    }

    def heading(axis, place):
        return axis.get_ticklabels()[np.abs(axis.get_ticklocs() - place).argmin()].get_text()

    for axes in drawing.axes:
        dots = {tuple(dot) for cell in axes.collections for dot in cell.get_offsets().tolist()}
        read = [(heading(drawing.axes[0].yaxis, y), heading(axes.xaxis, x)) for x, y in dots]
        assert {cell: read.count(headings) for cell, headings in cells.items()} == dict(
            counts.loc[axes.get_title()]
        )


def test_the_latent_figure_has_the_normal_densities_and_the_cuts():
    for axes, p in zip(display.latent(LatentWorld((0.7, 0.2), signal=2)).axes, [0.7, 0.2], strict=True):
        areas = {area.get_label(): area.get_paths()[0].vertices for area in axes.collections}
        for label, mass, mean in [("Y = 1", p, 1), ("Y = 0", 1 - p, -1)]:
            x, y = areas[label][areas[label][:, 1] > 0].T
            assert (x.min(), x.max()) == (-3, 3)
            assert y == pytest.approx(mass * norm.pdf(x, mean))
        blind, calibrated, median = (line.get_xdata()[0] for line in axes.lines)
        assert (blind, calibrated) == pytest.approx((0, np.log((1 - p) / p) / 2))
        assert p * norm.cdf(median, 1) + (1 - p) * norm.cdf(median, -1) == pytest.approx(0.5)


def test_a_timeline_is_in_order_from_the_top_with_a_lane_for_each_kind():
    drawing = display.timeline([(2016, "EU", "GDPR"), (1964, "US", "Title VII"), (2024, "EU", "AI Act")])
    (axes,) = drawing.axes
    rows = {text: y for text, (_, y) in positions(axes).items()}
    assert axes.yaxis_inverted()
    assert rows == {"1964": 0, "Title VII": 0, "2016": 1, "GDPR": 1, "2024": 2, "AI Act": 2}
    box = drawing.legends[0]
    lanes = {
        to_hex(mark.get_facecolor()): text.get_text()
        for mark, text in zip(box.legend_handles, box.texts, strict=True)
    }
    marks = [(lanes[to_hex(mark.get_facecolor())], *mark.get_offsets()[0]) for mark in axes.collections]
    assert marks == [("US", 1, 0), ("EU", 0, 1), ("EU", 0, 2)]


@pytest.mark.parametrize("arrows", [False, True])
def test_a_card_holds_its_text_and_arrows_join_the_columns(arrows):
    columns = {
        "One": ["A sentence that is too long for one line of a card."],
        "Two": ["公平" * 15],
        "Three": [],
    }
    drawing = display.cards(columns, arrows=arrows)
    drawing.draw_without_rendering()
    (axes,) = drawing.axes
    boxes = [patch for patch in axes.patches if not isinstance(patch, FancyArrowPatch)]
    assert len(axes.patches) - len(boxes) == (2 if arrows else 0)
    for box, text in zip(boxes, axes.texts, strict=True):
        assert box.get_window_extent().count_contains(text.get_window_extent().corners()) == 4
