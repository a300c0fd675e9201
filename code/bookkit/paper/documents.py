"""Assemble the books, the handouts and the decks from the bodies of the site's pages."""

import copy
import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from bookkit import downloads, files
from bookkit.edition import Edition
from bookkit.files import BookError
from bookkit.paper import markup, pdf
from bookkit.paper.markup import Writer, string
from bookkit.project import Chapter
from fairbook.language import t

SCREEN_ONLY = ".headerlink, .screen-only, .toctree-wrapper, input, .citation > .label, .backrefs, .fn-bracket"


@dataclass(frozen=True)
class Press:
    edition: Edition
    bodies: dict[str, str]
    folder: Path  # holds the edition's site, and takes the Typst sources

    @property
    def chapters(self) -> list[Chapter]:
        return [each for each in self.edition.project.chapters if self.edition.includes(each.pages[0])]

    def books(self) -> None:
        project = self.edition.project
        printed = [
            entry
            for entry in project.contents
            if "```{downloads}" not in project.pages[entry.pages[0]].source
        ]
        for solutions in () if self.edition.chapter else (False, True):
            subtitle = t("With solutions") if solutions else t("A course with code, data and exercises")
            front = f"#front-matter({string(subtitle)})\n"
            text = self.running_text([Chapter("", False, (project.home,)), *printed], solutions=solutions)
            self.compile(
                "book", front + text, downloads.book(solutions=solutions), t(project.config["title"])
            )
        for chapter in self.chapters:
            sources = [
                entry for entry in printed if "```{bibliography}" in project.pages[entry.pages[0]].source
            ]
            text = self.running_text(
                [replace(entry, part="") for entry in [chapter, *sources]], solutions=False
            )
            self.compile("book", text, downloads.handout(chapter), _plain(self.title(chapter.pages[0])))

    def decks(self) -> None:
        for chapter in self.chapters:
            text = "\n".join(self.slides(chapter))
            self.compile("slides", text, downloads.slides(chapter), _plain(self.title(chapter.pages[0])))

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

    def compile(self, template: str, text: str, address: str, title: str) -> None:
        project, code = self.edition.project, self.edition.code
        own = [c.pages for c in self.chapters if address in (downloads.handout(c), downloads.slides(c))]
        settings = asdict(project.languages[code]) | {
            "code": code,
            "title": title,
            "book": t(project.config["title"]),
            "author": t(project.config["author"]),
            "contents": t("Table of contents"),
            "chapter": t("Chapter {number}"),
            "part": t("Part {number}"),
            "ask": t("Question for the room"),
            "notes": self.edition.notices(own[0] if own else project.pages),
        }
        files.write(self.folder / "settings.json", json.dumps(settings))
        for path in Path(__file__).parent.glob("*.typ"):
            shutil.copy(path, self.folder)
        source = self.folder / f"{address.replace('/', '-')}.typ"
        files.write(source, f'#import "{template}.typ": *\n#show: layout-document\n{text}\n')
        sources = [page.path for page in project.pages.values()] + sorted(project.locale(code).rglob("*.po"))
        try:
            files.write(self.folder / "site" / address, pdf.make(source, sources, pdf.MARGINS[template]))
        except BookError as error:
            raise BookError(f"{error}\nThis is in {code}/{address}.") from None


def _plain(title: Tag) -> str:
    """For the PDF's properties, which hold no formula."""
    for formula in title.select(".math"):
        formula.string = formula.text[2:-2]
    return title.text.strip()
