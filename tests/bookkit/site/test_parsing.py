"""Sphinx finds in a translated page the structure that the press found in the English."""

from types import SimpleNamespace

import nbformat
import pytest
from bs4 import BeautifulSoup
from myst_parser.config.main import MdParserConfig

from bookkit.site import reading
from bookkit.source import syntax
from bookkit.source.files import BookError
from bookkit.translation.passages import Passage

PAGE = r"""
First\
second, ~~wrong~~, by {term}`rate` and [Python].

[python]: https://python.org

```{admonition} Up
Body.
```

- [x] Done

```{include} part.md
```

\begin{equation}
x = 1
\end{equation}

<table><tr><td>About {given}`0.5`</td></tr></table>

```{glossary}
:sorted:
Rate
  A share.

Odds
  A ratio.
```
"""
FRENCH = {
    "First<br>second, ~~wrong~~, by {term}`rate <rate>` and [Python].": (
        "Premier<br>deuxième, ~~faux~~, par {term}`taux <rate>` et [le langage][Python]."
    ),
    "Done": "Fait",
    "Word": "Mot",
    "About {given}`0.5`": "Environ {given}`0.5`",
    "Rate": "Taux",
    "Odds": "Cote",
}


@pytest.mark.slow
def test_a_translated_page_and_a_notebook_reach_the_site(book):
    book.page(PAGE)
    book.write("book/one/part.md", "Word\n: Meaning.\n")
    book.translate("fr", FRENCH)
    (book.root / "book/two/index.md").unlink()
    cells = [nbformat.v4.new_markdown_cell("# Two"), nbformat.v4.new_code_cell("%time x = 6\nprint(x * 7)")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), book.root / "book/two/index.ipynb")
    result = book.command("build", "--lang", "fr", "--only", "html")
    assert result.returncode == 0, result.stderr

    one, two = (
        BeautifulSoup(book.built(f"book/{name}/index.html", "fr").read_text("utf-8"), "html.parser").article
        for name in ("one", "two")
    )
    assert one.br.previous_sibling == "Premier"
    assert one.s.text == "faux"
    assert one.find("a", href="https://python.org").text == "le langage"
    assert one.find("a", href="#term-Rate").text == "taux"
    assert [(term["id"], term.contents[0]) for term in one.select(".glossary dt")] == [
        ("term-Odds", "Cote"),
        ("term-Rate", "Taux"),
    ]
    assert one.select_one(".admonition-title .untranslated")  # a role, in what was a fence of backticks
    assert one.select_one("li:has(input[checked])").text.strip() == "Fait"
    assert one.dt.text == "Mot"
    assert one.td.text == "Environ 0,5"
    assert one.select_one("#equation-book-one-index-1")
    assert "42" in two.text


def test_an_address_and_a_number_in_an_image_survive_translation(book):
    book.page("See https://a.org/b now.\n\n![{given}`0.5`](a.png)")
    chinese = {("", "See https://a.org/b now."): "请见https://a.org/b。"}
    html = syntax.MARKDOWN.render(book.parsed.rewrite(lambda text: Passage(text, chinese, None).render()))
    assert '<a href="https://a.org/b">' in html
    assert 'alt="0.5"' in html


class Settings(SimpleNamespace):
    def __getitem__(self, key):
        return getattr(self, key)


@pytest.mark.parametrize(
    ("key", "value", "named"),
    [("enable_extensions", ["substitution", "fieldlist"], "fieldlist"), ("gfm_only", True, "myst_gfm_only")],
)
def test_a_setting_that_would_change_the_parsing_is_refused(key, value, named):
    values = {name: default for name, default, _ in MdParserConfig().as_triple()} | {key: value}
    with pytest.raises(BookError, match=f"^_config.yml: [^\n]*{named} is not supported[^\n]*$"):
        reading.configure(None, Settings(**{f"myst_{name}": each for name, each in values.items()}))
