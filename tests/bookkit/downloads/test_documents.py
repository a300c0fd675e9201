import pickle

import pytest

from bookkit.downloads.documents import Press
from bookkit.source.files import BookError
from bookkit.translation.edition import Edition

SLIDE = '<div class="slide" data-show=""><p>Headline</p><div></div></div>'


def documents(book, one):
    bodies = dict.fromkeys(book.project.pages, '<section id="top"><h1>Title</h1></section>')
    press = Press(Edition(book.project, "en"), bodies | {"book/one/index": one})
    return {each.address.removeprefix("downloads/"): each for each in [*press.books(), *press.decks()]}


def test_only_a_chapter_with_slides_has_a_deck(book):
    made = documents(book, f"<section><h1>One</h1>{SLIDE}</section>")
    assert [name for name in made if "/" in name] == [
        "handouts/one.pdf",
        "handouts/two.pdf",
        "slides/one.pdf",
    ]


def test_a_document_can_be_written_twice_or_in_another_process(book):
    for each in documents(book, f"<section><h1>One</h1>{SLIDE}</section>").values():
        assert pickle.loads(pickle.dumps(each)).text() == each.text() == each.text()


def test_a_link_to_a_page_leads_to_its_title(book):
    made = documents(book, '<section><h1>One</h1><p><a href="../two/index.html">Two</a></p></section>')
    assert '#link(label("book/two/index#top"))' in made["book.pdf"].text()
    assert "#link" not in made["handouts/one.pdf"].text()


def test_the_home_page_is_a_preface_only_if_it_repeats_the_cover(book):
    assert "Preface" not in documents(book, "<h1>One</h1>")["book.pdf"].text()
    book.write("book/index.md", f"# {book.project.config['title']}\n")
    assert "Preface" in documents(book, "<h1>One</h1>")["book.pdf"].text()


def test_a_chapter_needs_a_title(book):
    with pytest.raises(BookError, match=r"one/index\.md:1: this page has no title"):
        documents(book, "<p>Text</p>")
