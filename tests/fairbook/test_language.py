import pandas as pd
import pytest

from fairbook import display, language


@pytest.mark.parametrize(
    ("code", "value", "spec", "text"),
    [
        ("en", 0.448, ".1%", "44.8%"),
        ("fr", 0.448, ".1%", "44,8\u00a0%"),
        ("zh_CN", 0.448, ".1%", "44.8%"),
        ("fr", -1234.5, ",.1f", "−1\u202f234,5"),
        ("de", 1234.5, ",.1f", "1.234,5"),
        ("tr", 0.5, ".0%", "%50"),
        ("tr", -0.5, ".0%", "−%50"),
        ("tr", 0.5, "+.0%", "+%50"),
        ("fr", float("nan"), ".0%", "—"),
        ("en", -0.0004, "+.1%", "0.0%"),
        ("en", 7214.0, ",d", "7,214"),
    ],
)
def test_numbers(code, value, spec, text):
    language.activate(code, {})
    assert language.number(value, spec) == text


def test_a_translation_cannot_reach_into_a_field():
    language.activate("fr", {"Group {name}": "{name.__class__} {name}"})
    assert language.t("Group {name}", name=1) == "{name.__class__} 1"


def test_figures_and_tables_follow_the_language():
    language.use("fr")
    frame = pd.DataFrame({"tpr": [0.25, 0.5]}, index=pd.Index([0.5, 1.5], name="x"))
    assert "| TVP |" in display.table(frame).markdown
    assert "0,250" in display.table(frame).markdown
    assert display.lines(frame, x="x").axes[0].xaxis.get_major_formatter()(0.5) == "0,5"


def test_a_figure_keeps_the_language_in_which_it_was_made():
    language.use("fr")
    drawing = display.lines(pd.DataFrame({"tpr": [0.25, 0.5]}), x="x")
    language.use("en")
    assert drawing.axes[0].xaxis.get_major_formatter()(0.5) == "0,5"


@pytest.mark.filterwarnings("error")
def test_chinese_and_dollars_draw_with_no_missing_glyph():
    frame = pd.DataFrame({"校准 $x$ 啰镕": [1, 2], "≥ δ": [2, 1]})
    assert "NotoSansCJKsc" in display.lines(frame, x="阈值 $").figure._repr_svg_()


def test_a_label_stays_text_in_a_table():
    assert r"\<b\>a\|b" in display.table(pd.DataFrame({"<b>a|b": [1]})).markdown


def test_unknown_language():
    with pytest.raises(ValueError, match="zh_CN"):
        language.use("xx")


@pytest.mark.parametrize(
    ("code", "text"),
    [("en", "−1,234.5%"), ("fr", "−1\u202f234,5\u00a0%"), ("de", "−1.234,5\u00a0%"), ("tr", "−%1.234,5")],
)
def test_a_typed_number_is_rewritten(code, text):
    language.activate(code, {})
    assert language.localise("-1,234.5%") == text


@pytest.mark.parametrize("value", [2.5, float("inf")])
def test_only_a_whole_number_is_written_as_one(value):
    with pytest.raises(ValueError, match="whole numbers"):
        language.number(value, ",d")


def test_a_notebook_runs_when_its_page_has_no_catalogue_yet():
    language.use("fr", "new/page")
    assert language.t("Group") == "Groupe"


@pytest.mark.parametrize(
    ("page", "word"), [("one/index", "Un"), ("book/one/index", "Un"), ("mine/index", "Mien"), (None, "Word")]
)
def test_a_page_goes_by_its_full_name_or_without_book(tmp_path, monkeypatch, page, word):
    monkeypatch.setattr(language, "SOURCE", tmp_path)
    catalogues = {
        "library": ("Group", "Groupe"),
        "book/one/index": ("Word", "Un"),
        "mine/index": ("Word", "Mien"),
    }
    for name, (english, french) in catalogues.items():
        path = tmp_path / f"locales/fr/{name}.po"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'msgid "{english}"\nmsgstr "{french}"\n')
    language.use("fr", page)
    assert (language.t("Group"), language.t("Word")) == ("Groupe", word)
