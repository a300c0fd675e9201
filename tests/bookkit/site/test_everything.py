"""One page with all that an ordinary author writes, read on the site, in its handout and in its notebook."""

import base64
import shutil
from pathlib import Path

import nbformat
import pypdfium2
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from PIL import Image

DRAWING = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40"><rect width="90" height="40"/></svg>'
)
REFERENCES = """
@book{edited, editor = {Smith, Ann}, title = {Essays}, date = {2000-05-01}}
@misc{site, title = {A site}}
"""
SIZES = {"dot.png": (16, 16), "wide.jpg": (400, 100), "moving.gif": (100, 60)}


def squeezed(text):
    return " ".join(text.split())


def pages_of(path):
    with pypdfium2.PdfDocument(path) as document:
        return [squeezed(page.get_textpage().get_text_range()) for page in document]


@pytest.fixture(scope="module")
def book(new_book, tmp_path_factory):
    book = new_book(tmp_path_factory.mktemp("everything") / "book")
    shutil.copy(Path(__file__).with_name("everything.md"), book.root / "book/one/index.md")
    book.write("book/one/drawing.svg", DRAWING)
    book.write("book/one/rates.csv", "a,b\n")
    book.write("book/references.bib", REFERENCES)
    book.replace("_config.yml", "execute:", "html: {favicon: book/one/dot.png, extra_footer: Mine}\nexecute:")
    for name, size in SIZES.items():
        Image.new("RGB", size, "teal").save(book.root / "book/one" / name)
    assert book.command("build", "--chapter", "one").stderr == ""
    return book


@pytest.fixture(scope="module")
def site(book):
    return BeautifulSoup(book.built("book/one/index.html").read_text(encoding="utf-8"), "html.parser")


@pytest.fixture(scope="module")
def handout(book):
    return " ".join(pages_of(book.built("downloads/handouts/one.pdf")))


@pytest.fixture(scope="module")
def notebook(book):
    found = nbformat.read(book.built("downloads/notebooks/one/index.ipynb"), as_version=4)
    nbformat.validate(found)
    return found


@pytest.fixture(scope="module")
def shown(notebook):
    """The notebook's text, as an independent Markdown parser reads it."""
    text = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return BeautifulSoup(
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text), "html.parser"
    )


@pytest.mark.parametrize(
    ("words", "on_site", "in_print", "in_notebook"),
    [
        ("second verse", "p:has(br)", "First verse second verse", "p:has(br)"),
        ("AUC", "abbr[title^=area]", "AUC (area under the curve)", "abbr[title^=area]"),
        ("Ctrl", "kbd", "Ctrl", "kbd"),
        ("two", "sub", "two", "sub"),
        ("struck", "s", "struck", "s"),
        ("underlined", "u", "underlined", "u"),
        ("linked", "a[href$=raw]", "linked", "a[href$=raw]"),
        ("fourth", "ol[start='3']", "3. third 4. fourth", "ol[start='3']"),
        ("done", "li:has([checked])", "☐ to do ☑ done", "li:-soup-contains('☑')"),
        ("Parity", "dt", "Parity Equal rates. A second paragraph.", "strong"),
        ("the rates", "a[download]", "the rates (rates.csv,", "p:-soup-contains('rates.csv')"),
        ("a listed block", ".footnote li", "First block. • a listed block a coded block", "li"),
        ("George Box", ".epigraph", "All models are wrong. —George Box", "blockquote"),
        ("an unknown language", "pre", "an unknown language", "pre"),
        ("not quite", "pre", "not quite", "pre"),
        ("Proof of the claim", ".proof .box-title", "Proof of the claim. Evident.", "h4"),
        ("A level too deep", "h3", "A level too deep", "h3"),
        ("(A site, n.d.; Smith, 2000)", "p", "(A site, n.d.; Smith, 2000)", "p"),
        ("Sixth level", "h6", "Sixth level", "h6"),
        ("legend", "figcaption", "Figure 1.1 The drawing’s caption. The drawing’s legend.", "p"),
        ("A dropdown’s title", "summary", "A dropdown’s title A dropdown’s body.", "h4"),
        ("A folded admonition", "summary", "A folded admonition The admonition’s body.", "h4"),
        ("A toggle’s body", "details", "Details A toggle’s body.", "p"),
        ("Second tab", "input + label", "First tab First panel. Second tab Second panel.", "h4"),
        ("A raw summary", "summary", "A raw summary A raw body.", "h4"),
        ("A margin’s title", ".margin", "A margin’s title A margin’s body.", "h4"),
        ("A sidebar’s title", ".sidebar", "A sidebar’s title A sidebar’s body.", "h4"),
        (
            "Left card",
            ".sd-card",
            "Card header Left card Left body. Card footer https://example.org/card",
            "h4",
        ),
        ("summary(fit)", ".hll", "Listing 1.1 The listing’s caption. 7 fit <- lm(y ~ x) 8", ".language-r"),
        ("north", "td", "Table 1.1 Without a header. north south east west and beyond", "td"),
        ("Centre", "th.text-center", "Left Centre Right a b c", "th[style$=center]"),
        ("tall", "[rowspan='2']", "Spanning tall upper lower", "[rowspan='2']"),
        ("A line beside its text", "#one-plot figcaption", "Figure 1.2 A line beside its text.", "p"),
        ("Two pictures", "#one-pair figcaption", "Figure 1.3 Two pictures.", "p"),
        ("Rates by group", "#one-frame caption", "Table 1.2 Rates by group. errors fpr fnr sex age", "p"),
    ],
)
def test_all_three_hold_it(site, handout, shown, words, on_site, in_print, in_notebook):
    assert any(words in each.text for each in site.article.select(on_site))
    assert in_print in handout
    assert any(words in each.text for each in shown.select(in_notebook))


@pytest.mark.parametrize(
    ("words", "on_site", "in_print"),
    [
        ("women", "#one-frame th[rowspan='2']", "women young 0.11 0.12 old 0.21 0.22 men young 0.31"),
        ("0.410000", "td[style*='#ffff00']", "Its own caption"),
        ("1398", ".full-width td", "99 rows × 14 columns"),
        ("failed", ".-Color-Bold-Red", "failed and passed plain"),
        (r"\frac{a}{b}", "div.math", "𝑎 𝑏"),
        ("marked down", "strong", "Some marked down words."),
        ("alarm", "[style*='#ff0000']", "Shown An alarm"),
        ("1059]", ".scroll-output pre", "1058, 1059]"),
        ("folded output", "details:not([open])", "folded output"),
        ("folded cell", "details:not([open])", "folded cell"),
        ("in the margin", ".margin", "in the margin"),
        ("ZeroDivisionError", ".printed", "ZeroDivisionError: division by zero"),
    ],
)
def test_what_a_cell_shows_reaches_the_site_and_print(site, handout, words, on_site, in_print):
    assert any(words in each.text for each in site.article.select(on_site))
    assert in_print in handout


def test_outputs_keep_their_order_and_a_caption_describes_its_figure(site):
    cell = site.find(id="one-plot").parent
    shown = [each.get("alt") or each.text.strip() for each in cell.select(".printed, img")]
    assert shown == ["printed before", "A line beside its text.", "printed after"]
    assert len(site.select("#one-pair img")) == 2


def test_a_picture_with_no_words_is_described_by_its_file_or_as_a_picture(site):
    assert [image["alt"] for image in site.article.select("img")[-2:]] == ["dot", "A picture"]


def test_the_books_own_icon_and_footer_are_shown(site):
    assert [link["href"] for link in site.select("link[rel~=icon]")] == ["../../_static/dot.png"]
    assert site.select_one(".extra_footer").text.strip() == "Mine"


def test_a_notebook_names_the_files_that_it_needs(notebook):
    assert notebook.cells[1].source.endswith("beside it: `dot.png`, `rates.csv`, `wide.jpg`")


def test_a_removed_output_is_nowhere(site, handout):
    assert "removed output" not in site.text + handout


def test_print_loses_nothing_of_a_wide_table_or_a_long_line(handout):
    assert all(f" {100 * column + 98} " in handout for column in range(14))
    assert handout.count(" 96 ") == 2  # the index, in each of its two parts
    assert '"and on again", "to its very end"]' in handout
    assert "z" * 200 in handout.replace(" ", "")


def test_images_have_their_size_and_side_in_print(book):
    with pypdfium2.PdfDocument(book.built("downloads/handouts/one.pdf")) as document:
        images = [each for page in document for each in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]
        boxes = [image.get_bounds() for image in images]
    column, middle = 150 * 72 / 25.4, 105 * 72 / 25.4  # of A4, in points. A pixel is 3/4 of one.
    widths = [12, 300, column / 4, 150, 300, 12, 12]
    assert [box[2] - box[0] for box in boxes] == pytest.approx(widths, abs=0.1)
    assert boxes[2][2] == pytest.approx(middle + column / 2, abs=0.1)
    assert boxes[3][0] == pytest.approx(middle - 75, abs=0.1)


def test_a_notebook_carries_its_images(book, notebook, shown):
    attached = {name: data for cell in notebook.cells for name, data in cell.get("attachments", {}).items()}
    for name in SIZES:
        assert shown.find("img", src=f"attachment:{name}")["alt"]
        (content,) = attached[name].values()
        assert base64.b64decode(content) == (book.root / "book/one" / name).read_bytes()
    kind, content = shown.find("img", alt="A drawing")["src"].split(",")
    assert (kind, base64.b64decode(content).decode()) == ("data:image/svg+xml;base64", DRAWING)


def test_a_notebook_runs_past_an_intended_error(notebook):
    assert [cell.source for cell in notebook.cells if cell.metadata.get("tags") == ["raises-exception"]] == [
        "1 / 0"
    ]


def test_an_image_keeps_its_link(site):
    assert site.find("img", alt="Half a photograph").parent["href"] == "https://example.org/photo"


def test_a_slide_shows_all_of_a_figure_and_of_a_frame(book):
    with pypdfium2.PdfDocument(book.built("downloads/slides/one.pdf")) as deck:
        assert len(list(deck[1].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))) == 2
    assert "men young 0.31 0.32 old 0.41 0.42" in pages_of(book.built("downloads/slides/one.pdf"))[2]


def test_a_plain_page_loads_no_styles_for_tabs_or_terminals(book, site):
    plain = book.built("book/index.html").read_text(encoding="utf-8")
    for asset in ("sphinx-design", "design-tabs", "mystnb"):
        assert asset in str(site.head)
        assert asset not in plain


@pytest.mark.slow
@pytest.mark.parametrize("width", [375, 1280])
def test_folds_and_tabs_open_by_keyboard(book, program, width):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--no-sandbox", "--disable-gpu", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=flags)
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.goto(book.built("book/one/index.html").as_uri())
        page.locator("summary", has_text="A dropdown’s title").focus()
        for body, keys in [
            ("A dropdown’s body.", ["Enter"]),
            ("The admonition’s body.", ["Tab", "Enter"]),
            ("A toggle’s body.", ["Tab", "Space"]),
            ("Second panel.", ["Tab", "ArrowRight"]),
        ]:
            assert not page.get_by_text(body).is_visible()
            for key in keys:
                page.keyboard.press(key)
            page.get_by_text(body).wait_for(timeout=5000)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
