"""Assemble the books, the handouts and the decks from the bodies of the site's pages."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from bs4 import BeautifulSoup, Tag

from bookkit.downloads import markup
from bookkit.downloads.markup import Writer, string
from bookkit.source import addresses
from bookkit.source.files import BookError
from bookkit.source.project import Chapter
from bookkit.translation.edition import Edition
from fairbook.language import t

SCREEN_ONLY = ".headerlink, .screen-only, .toctree-wrapper, input, .citation > .label, .backrefs, .fn-bracket"


@dataclass(frozen=True)
class Document:
    """A PDF. It is set again only if its settings, the contents or the body of one of its pages changes."""

    address: str
    template: str
    pages: Sequence[str]
    settings: dict[str, Any]  # for the template
    text: Callable[[], str]  # gives its Typst, which takes time


@dataclass(frozen=True)
class Press:
    edition: Edition
    bodies: dict[str, str]

    @property
    def chapters(self) -> list[Chapter]:
        return [each for each in self.edition.project.chapters if self.edition.includes(each.pages[0])]

    def books(self) -> Iterator[Document]:
        project = self.edition.project
        printed = [
            entry
            for entry in project.contents
            if "```{downloads}" not in project.pages[entry.pages[0]].source
        ]
        whole = [Chapter("", False, (project.home,)), *printed]
        for solutions in () if self.edition.chapter else (False, True):
            settings = self.settings(t(project.config["title"]), project.pages)
            text = partial(self.book, whole, solutions=solutions)
            yield Document(addresses.book(solutions=solutions), "book", _pages(whole), settings, text)
        sources = [entry for entry in printed if "```{bibliography}" in project.pages[entry.pages[0]].source]
        for chapter in self.chapters:
            entries = [replace(entry, part="") for entry in [chapter, *sources]]
            settings = self.settings(_plain(self.title(chapter.pages[0])), chapter.pages)
            text = partial(self.running_text, entries, solutions=False)
            yield Document(addresses.handout(chapter), "book", _pages(entries), settings, text)

    def decks(self) -> Iterator[Document]:
        for chapter in self.chapters:
            settings = self.settings(_plain(self.title(chapter.pages[0])), chapter.pages)
            text = partial(self.deck, chapter)
            yield Document(addresses.slides(chapter), "slides", chapter.pages, settings, text)

    def book(self, entries: list[Chapter], *, solutions: bool) -> str:
        subtitle = t("With solutions") if solutions else t("A course with code, data and exercises")
        return f"#front-matter({string(subtitle)})\n" + self.running_text(entries, solutions=solutions)

    def deck(self, chapter: Chapter) -> str:
        return "\n".join(self.slides(chapter))

    def soup(self, name: str, without: str) -> BeautifulSoup:
        soup = BeautifulSoup(self.bodies[name], "html.parser")
        for unwanted in soup.select(f"{SCREEN_ONLY}, {without}"):
            unwanted.decompose()
        return soup

    def title(self, name: str) -> Tag:
        return self.soup(name, ".section-number, .untranslated, .footnote-reference").select("h1")[0]

    def running_text(self, entries: list[Chapter], *, solutions: bool) -> str:
        project = self.edition.project
        without = ".slide" if solutions else ".slide, .solution, .feedback"
        soups = {name: self.soup(name, without) for entry in entries for name in entry.pages}
        if project.home in soups:
            soups[project.home].select("h1")[0].string = t("Preface")
        linked = {
            markup.target(name, str(a["href"]))
            for name, soup in soups.items()
            for a in soup.select("a[href]")
        }
        labels = set()
        for name, soup in soups.items():
            for tag in soup.select("[id]:not(.footnote)"):
                if (label := f"{name}#{tag['id']}") in linked:
                    labels.add(label)
                elif "citation" in markup.classes(tag):  # a handout lists only what it cites
                    tag.extract()
        pieces, parts = [], [""]
        for entry in entries:
            pieces.append("#pagebreak(weak: true)")
            if entry.part not in parts:
                parts.append(entry.part)
                pieces.append(
                    f"#part({len(parts) - 1 if entry.numbered else 'none'}, {string(t(entry.part))})"
                )
            for position, name in enumerate(entry.pages):
                level, kind = 1 + bool(entry.part) + bool(position), "section" if position else "chapter"
                floating = not soups[name].select(".exercise")  # a figure stays with its exercise
                writer = Writer(name, project.pages[name].path, frozenset(labels), level, kind, floating)
                pieces.append(self.page(writer, soups[name]))
        return "\n".join(pieces)

    def page(self, writer: Writer, soup: BeautifulSoup) -> str:
        # Footnotes are set where they are called, and looked up from the top of the page.
        for notes in soup.select(".footnote-list"):
            soup.append(notes.extract())
        return writer.all(
            tag
            for tag in soup.children
            if isinstance(tag, Tag) and "footnote-list" not in markup.classes(tag)
        )

    def slides(self, chapter: Chapter) -> Iterator[str]:
        pages = self.edition.project.pages
        soups = {name: self.soup(name, ".solution, .feedback") for name in chapter.pages}
        number = soups[chapter.pages[0]].select("h1 .section-number")[0].text.strip(". ")
        for name, soup in soups.items():
            writer = Writer(name, pages[name].path, floating=False)
            topic = writer.inside(self.title(name))
            if name == chapter.pages[0]:
                yield f"#cover({string(number)}, {topic})"
            for slide in soup.select(".slide"):
                yield self.slide(writer, slide, topic, soups)

    def slide(self, writer: Writer, slide: Tag, topic: str, soups: dict[str, BeautifulSoup]) -> str:
        place = writer.place(slide)
        ask = str("ask" in markup.classes(slide)).lower()
        options = [f"ask: {ask}", f"topic: {topic}", f"where: {string(place)}"]
        # One notice at the foot, because one on each line would make the slide overflow.
        notices = [notice.extract() for notice in slide.select(".untranslated")]
        if label := slide["data-show"]:
            shown, home = self.exhibit(str(label), soups, place)
            notices += [notice.extract() for notice in shown.select(".untranslated")]
            if shown.name == "figure":
                options.append(f"drawing: ({home.image_arguments(shown.select('img')[0])})")
            else:
                options.append(f"exhibit: [{home.one(shown)}]")
        if notices:
            options.append(f"notice: {writer.inside(notices[0])}")
        headline, body = slide.find_all(True, recursive=False)
        text = writer.inside(body) if body.text.strip() else "none"
        return f"#slide({writer.inside(headline)}, {text}, {', '.join(options)})"

    def exhibit(self, label: str, soups: dict[str, BeautifulSoup], place: str) -> tuple[Tag, Writer]:
        """A figure, table, equation or box without its caption, and the writer for its page."""
        for name, soup in soups.items():
            if isinstance(found := soup.find(id=[label, f"equation-{label}"]), Tag):
                shown = copy.copy(found)
                for caption in shown.select("caption, :scope > figcaption"):
                    caption.decompose()
                return shown, Writer(name, self.edition.project.pages[name].path, floating=False)
        raise BookError(f"{place}this slide shows {label!r}, which is not a label in its chapter.")

    def settings(self, title: str, pages: Iterable[str]) -> dict[str, Any]:
        project, code = self.edition.project, self.edition.code
        return asdict(project.languages[code]) | {
            "code": code,
            "title": title,
            "book": t(project.config["title"]),
            "author": t(project.config["author"]),
            "contents": t("Table of contents"),
            "chapter": t("Chapter {number}"),
            "part": t("Part {number}"),
            "ask": t("Question for the room"),
            "notes": self.edition.notices(pages),
        }


def _pages(entries: list[Chapter]) -> list[str]:
    return [name for entry in entries for name in entry.pages]


def _plain(title: Tag) -> str:
    """For the PDF's properties, which hold no formula."""
    for formula in title.select(".math"):
        formula.string = formula.text[2:-2]
    return title.text.strip()
