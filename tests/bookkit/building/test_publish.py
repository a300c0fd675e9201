"""What becomes of the files in the site's folder. The drafts here are made up, so nothing is built."""

import shutil

import pytest

from bookkit.building import output, publish
from bookkit.building.order import Order
from bookkit.building.output import Output
from bookkit.source import files
from bookkit.source.files import BookError
from bookkit.translation.edition import Edition

NOTEBOOK = "downloads/notebooks/one.ipynb"
DRAFT = {
    "numbers.json": b"{}",
    "_static/explorable.js": b"",
    "_original/a.js": b"English",
    "book/old/index.html": b"old",
    "downloads/book.pdf": b"book",
    "downloads/slides/one.pdf": b"slides",
    NOTEBOOK: b"notebook",
}


def put(book, draft, languages=("en",), **options):
    order = Order(book.project, book.root / "pub", languages, **options)
    Output(order.out).check(languages)
    publish.site(order, [Edition(book.project, code) for code in languages], dict.fromkeys(languages, draft))


def site(book, code="en"):
    folder = book.root / "pub" / code
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files.under(folder)}


def without(*names):
    return {name: content for name, content in DRAFT.items() if name not in names}


def test_only_the_presss_own_files_are_replaced_or_removed(book, capsys):
    put(book, DRAFT)
    theirs = {"downloads/my-exam.pdf": b"exam", NOTEBOOK: b"edited", "downloads/slides/one.pdf": b"annotated"}
    for name, content in theirs.items():
        files.write(book.root / "pub/en" / name, content)
    draft = without("book/old/index.html", "downloads/slides/one.pdf") | {"downloads/book.pdf": b"new"}
    for _ in range(2):
        put(book, draft)
        assert site(book) == draft | theirs
        assert "one.ipynb" in capsys.readouterr().out
    assert not (book.root / "pub/en/book").exists()


@pytest.mark.parametrize("name", [NOTEBOOK, "downloads/added.pdf"])
def test_a_file_that_both_changed_stops_the_whole_publication(book, name):
    put(book, DRAFT)
    book.write(f"pub/en/{name}", "theirs")
    before, draft = site(book), DRAFT | {name: b"new", "downloads/book.pdf": b"new"}
    with pytest.raises(BookError, match="Move or delete it"):
        put(book, draft)
    assert site(book) == before
    (book.root / "pub/en" / name).unlink()
    put(book, draft)
    assert site(book) == draft


@pytest.mark.parametrize(
    "names", [["en/notes.txt"], ["en/numbers.json"], ["index.html", "stats/numbers.json"]]
)
def test_someone_elses_folder_is_refused(book, names):
    for name in names:
        book.write(f"pub/{name}", "precious")
    with pytest.raises(BookError, match="was not made by this command"):
        put(book, DRAFT)
    assert site(book, "") == dict.fromkeys(names, b"precious")


@pytest.mark.parametrize("record", [None, '{"en/numbers.js'])
def test_a_site_without_its_record_is_rebuilt_and_loses_nothing(book, record):
    book.translate("fr", {})
    put(book, DRAFT, ["en", "fr"])
    path = book.root / "pub" / output.RECORD
    path.write_text(record) if record else path.unlink()
    for code in ("en", "fr"):
        book.write(f"pub/{code}/exam.pdf", "exam")
        book.write(f"pub/{code}/{NOTEBOOK}", f"edited in {code}")
    for code in ("en", "fr"):
        put(book, {NOTEBOOK: b"new"}, [code], products=["html"])
        put(book, draft := dict.fromkeys(DRAFT, b"new"), [code])
        assert site(book, code) == draft | {"exam.pdf": b"exam"}
        [kept] = book.root.glob(f"pub/.replaced-*/{code}/{NOTEBOOK}")
        assert kept.read_text() == f"edited in {code}"


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("moves", [0, 1, 4])
def test_an_interruption_loses_nothing_and_blocks_nothing(book, monkeypatch, first, moves):
    if not first:
        put(book, DRAFT)
    allowed, move = iter(range(moves)), shutil.move

    def interrupted(*paths):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        move(*paths)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "move", interrupted)
        put(book, dict.fromkeys(["brief.html", *DRAFT], b"second"))
    book.write("pub/en/exam.pdf", "exam")
    put(book, third := dict.fromkeys(DRAFT, b"third"))
    assert site(book) == third | {"exam.pdf": b"exam"}


def test_one_language_or_product_leaves_the_others(book):
    book.translate("fr", {})
    book.write("locales/fr/site.po", 'msgid "Algorithmic Fairness"\nmsgstr "Équité"\n')
    put(book, DRAFT, ["en", "fr"])
    book.write("locales/fr/site.po", "broken")
    put(book, {"numbers.json": b"{}"}, products=["pdf"])
    # The French pages show the English that they were translated from.
    assert set(site(book)) == {"numbers.json", "downloads/slides/one.pdf", "_original/a.js"}
    assert site(book, "fr") == DRAFT
    assert "Équité" in (book.root / "pub/index.html").read_text(encoding="utf-8")


def test_a_language_that_the_book_dropped_leaves_the_site(book):
    book.translate("fr", {})
    put(book, DRAFT, ["en", "fr"])
    shutil.rmtree(book.root / "locales/fr")
    put(book, DRAFT)
    assert not (book.root / "pub/fr").exists()
