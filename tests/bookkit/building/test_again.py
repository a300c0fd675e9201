"""A build after an edit gives what a cold build gives, and leaves alone what the edit cannot affect."""

import os
import shutil

import pytest
from PIL import Image

from bookkit.source import files

ONE = """
```{code-cell} python
:name: chart
:caption: A first caption.
:alt: A square.
from IPython.display import SVG
size = 10
SVG(f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="9"/>')
```

The size is {num}`size:d`.

(claim)=
## A first claim

No term yet.
"""
TWO = (
    "# Two\n\nSee {ref}`claim`, {ref}`chart` and {numref}`chart`.\n\n:::{terms}\n:::\n\n```{downloads}\n```\n"
)
EDITS = [
    [("A first claim", "A second claim"), ("first caption", "second caption")],  # which the other page quotes
    [("No term yet", "A **threshold**"), ("size = 10", "size = 11")],  # the glossary's link, and a picture
    [(":name: chart", ":name: chart\n:tags: [remove-input]")],  # the page has no notebook any more
]


def published(book):
    site = book.root / "_build/site"
    return {path.relative_to(site).as_posix(): path.read_bytes() for path in files.under(site)}


def cold(book, tmp_path, *options):
    copy = type(book)(tmp_path / "copy")
    shutil.rmtree(copy.root)
    shutil.copytree(book.root, copy.root, ignore=shutil.ignore_patterns("_build"))
    assert copy.command("build", *options).stderr == ""
    found = published(copy)
    shutil.rmtree(copy.root)
    return found


def differing(first, second):
    return sorted(name for name in first | second if first.get(name) != second.get(name))


@pytest.mark.slow
def test_each_edit_gives_the_bytes_of_a_cold_build(book, tmp_path):
    book.page(ONE)
    book.write("book/two/index.md", TWO)
    book.translate("fr", {})
    assert book.command("build", "--lang", "en").stderr == ""
    for edit in EDITS:
        for old, new in edit:
            book.replace("book/one/index.md", old, new)
        assert book.command("build", "--lang", "en").stderr == ""
        assert differing(published(book), cold(book, tmp_path, "--lang", "en")) == [], edit


SAVES = "```{code-cell} python\nimport matplotlib.pyplot as plt\nplt.plot([1, 2], 'COLOUR')\n"
SAVES += "plt.savefig('f.svg')\n```\n\n![A line](f.svg)"
LIST = "```{bibliography}\n```"
HISTORIES = {  # the texts of the two chapters, at each build
    "a label moves back": [("", "(x)=\n## X"), ("(x)=\n## X", "{ref}`x`")],
    "the bibliography moves": [("{cite:p}`k`", LIST), (f"{{cite:p}}`k`\n\n{LIST}", "{cite:p}`k`")],
    "two images share a name": [("", "![b](a.png)"), ("![r](a.png)", "![b](a.png)")],
    "a saved picture is reverted": [(SAVES.replace("COLOUR", colour), "") for colour in "rbr"],
}


@pytest.mark.slow
@pytest.mark.parametrize("history", HISTORIES.values(), ids=HISTORIES)
def test_the_history_of_a_book_leaves_no_trace(book, tmp_path, history):
    book.write("book/references.bib", "@misc{k, author={Ann Bee}, title={T}, year={2020}}")
    for folder, colour in [("one", "red"), ("two", "blue")]:
        Image.new("RGB", (9, 9), colour).save(book.root / f"book/{folder}/a.png")
    for one, two in history:
        book.page(one)
        book.write("book/two/index.md", f"# Two\n\n{two}\n")
        assert book.command("build", "--only", "html").stderr == ""
    assert differing(published(book), cold(book, tmp_path, "--only", "html")) == []


@pytest.mark.slow
def test_a_replaced_image_reaches_the_pdf_and_one_chapter_does_not_stand_for_the_book(book, tmp_path):
    book.replace("_toc.yml", "      - file: book/two/index\n", "")
    shutil.rmtree(book.root / "book/two")
    book.page("![A square](a.png)")
    for colour, options in [("red", ["--chapter", "one"]), ("red", []), ("blue", [])]:
        Image.new("RGB", (9, 9), colour).save(book.root / "book/one/a.png")
        os.utime(book.root / "book/one/a.png", (0, 0))  # as when an old file is put in its place
        assert book.command("build", *options).stderr == ""
        assert book.built("downloads/book.pdf").exists() == (not options)
    assert differing(published(book), cold(book, tmp_path)) == []


def test_a_paragraph_is_set_again_only_where_it_stands(book):
    book.page("A paragraph.")
    book.translate("fr", {"A paragraph.": "Un paragraphe."})
    assert book.command("build", "--only", "pdf").stderr == ""

    def dates():
        made = [*book.root.glob("_build/draft/*/site/book/**/*.html"), *book.root.glob("_build/**/main.typ")]
        return {
            path.relative_to(book.root / "_build/draft").as_posix(): path.stat().st_mtime_ns for path in made
        }

    before = dates()
    book.replace("locales/fr/book/one/index.po", "Un paragraphe.", "Un alinéa.")
    assert book.command("build", "--only", "pdf").stderr == ""
    printed = ["book-solutions.pdf", "book.pdf", "handouts/one.pdf"]
    assert differing(before, dates()) == [
        "fr/site/book/one/index.html",
        *(f"fr/typst/downloads/{name}/main.typ" for name in printed),
    ]
    assert "Un alinéa." in book.built("book/one/index.html", "fr").read_text()
