"""What cannot be set is refused with its line and a remedy, and what common libraries show is set."""

import re
from types import SimpleNamespace

import pypdfium2
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from bookkit.site import outputs, rawhtml

CELL = SimpleNamespace(error=ValueError)


@pytest.mark.parametrize(
    ("bundle", "message"),
    [
        ({"text/html": "<div></div><script>draw()</script>"}, "the element <script>.*matplotlib"),
        ({"text/html": '<iframe src="https://example.org"></iframe>'}, "the element <iframe>"),
        ({"text/html": '<p onclick="go()">a</p>'}, "the attribute onclick"),
        ({"text/html": "<style>p {display: none}</style><p>a</p>"}, "the style “display: none”"),
        ({"text/html": '<p style="background: url(//example.org/a)">a</p>'}, "the style “background"),
        ({"application/vnd.jupyter.widget-view+json": {}}, "widget-view.*print"),
        ({"application/javascript": "go()"}, "application/javascript"),
        ({"text/latex": r"$\nosuchcommand$"}, r"nosuchcommand.*Math\(\)"),
        ({"text/latex": "Let $x$ be"}, r"mixes text and formulas.*Markdown\(\)"),
    ],
)
def test_an_output_that_cannot_be_set_is_not_replaced_by_its_text(bundle, message):
    with pytest.raises(ValueError, match=message):
        outputs.show(CELL, bundle | {"text/plain": "<an object>"})


def test_a_progress_bar_shows_as_in_a_terminal():
    assert outputs.show(CELL, {"text/plain": "start\r\n1/3\r2/3\r3/3\nend"}).astext() == "start\n3/3\nend"


@pytest.mark.parametrize(
    ("pieces", "message"),
    [
        (["<b>", "<i>", "</b>"], "<i> that is not closed"),
        (["<details>"], "<details> that is not closed"),
        (["</div>"], "closes nothing"),
        (["<table><tr><td>a<td>b</tr></table>"], "this <td>"),
        (["<int>"], r"\\<int>"),
        (['<img src="a.png">'], r"!\[what it shows\]"),
        (['<a href="other.html">'], "the link to “other.html”"),
        (['<table><tr><td colspan="all">'], "whole number"),
    ],
)
def test_html_that_print_would_read_otherwise_is_refused(pieces, message):
    checker = rawhtml.Checker()
    with pytest.raises(rawhtml.Unfit, match=message):
        checker.feed("".join(pieces))
        checker.finish()


FAULTS = [
    ("```{code-cell} python\n:caption: Nothing.\nx = 1\n```", "has a caption, but shows nothing"),
    (
        "```{code-cell} python\n:caption: Gone.\n:tags: [remove-output]\n1\n```",
        "has a caption, but shows nothing",
    ),
    ("[A heading](#one-heading)", r"not found: 'one-heading'. .*\(name\)="),
    ("{eq}`lost`", r"Name the equation"),
    ("{cite}`lost`", "bibtex_bibfiles"),
    ("![Lost](lost.png)", "from this page's folder"),
    ("```{exercise}\n:label: a\nAdd.\n```", "Write :name: for :label:"),
    ("```{solution} a\nTwo.\n```", "takes no title or label"),
    ("```{list-table}\n* - a\n  - b\n* - c\n```", "as many cells"),
    ("```{code-block} python\n:emphasize-lines: 9\nx\n```", "Count the lines"),
    ("![A bitmap](a.bmp)", "Save it as PNG, JPEG, SVG or GIF"),
    ("![A false name](false.png)", "cannot be read as PNG"),
    ('<div style="background: url(a.png)">A word.</div>', "the style “background: url"),
]


@pytest.mark.slow
def test_each_fault_names_its_line(book):
    for name, kind in [("a.png", "PNG"), ("a.bmp", "BMP"), ("false.png", "JPEG")]:
        Image.new("RGB", (8, 8)).save(book.root / "book/one" / name, kind)
    book.page("\n\n".join(text for text, _ in FAULTS))
    report, line = book.command("build", "--only", "html").stderr, 4
    for text, message in FAULTS:
        assert re.search(rf"book/one/index\.md:{line}: .*{message}", report), report
        line += text.count("\n") + 2
    assert "Traceback" not in report


LIBRARIES = """
```{code-cell} python
:caption: A regression.
import pandas as pd
import statsmodels.formula.api as smf
import sympy
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

data = pd.DataFrame({"x": [-1, 1] * 15, "y": [2, 6, 3, 7, 4, 8] * 5})
summary = smf.ols("y ~ x", data).fit().summary()
summary
```

```{code-cell} python
:caption: The same, printed.
print(summary)
```

```{code-cell} python
x = sympy.Symbol("x")
display(sympy.Matrix([[sympy.sqrt(x), sympy.exp(x) / 2]]))
display(make_pipeline(LogisticRegression(C=3)))
display(data.head(2).style.background_gradient(), data.iloc[:0], pd.DataFrame())
pd.DataFrame({"sign": ["<b>&amp; $5", "a long text " * 4]})
```
"""


@pytest.mark.slow
def test_what_statsmodels_sympy_and_scikit_learn_show(book):
    book.page(LIBRARIES)
    assert book.command("build", "--chapter", "one").stderr == ""
    site = BeautifulSoup(book.built("book/one/index.html").read_text(encoding="utf-8"), "html.parser").article
    with pypdfium2.PdfDocument(book.built("downloads/handouts/one.pdf")) as handout:
        printed = " ".join(page.get_textpage().get_text_range() for page in handout)
    for text in (" ".join(each.split()) for each in (site.get_text(" "), printed)):
        assert text.count("Intercept 5.0000") == text.count("x 2.0000") == 2  # the groups' means are 3 and 7
        assert "A regression. OLS Regression Results" in text
        assert "Figure 1.1 The same, printed." in text
        assert "'logisticregression', LogisticRegression(C=3)" in text
        assert "<b>&amp; $5" in text
    assert r"\sqrt{x}" in site.select_one("div.math").text
