"""The Typst of a chapter's slides."""

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import Tag

from bookkit.downloads import bodies, markup, pictures
from bookkit.downloads.bodies import Body
from bookkit.downloads.markup import Writer, string
from bookkit.source.files import BookError
from bookkit.source.pages import Page


def has_slides(html: str) -> bool:
    return bool(re.search("<div [^>]*data-show=", html))


@dataclass(frozen=True)
class Deck:
    pages: dict[str, Page]  # of the chapter
    html: dict[str, str]
    parsed: dict[str, Body] = field(default_factory=dict)

    def text(self) -> str:
        self.parsed.clear()  # writing a slide takes it apart
        return "\n".join(self.slides())

    def body(self, name: str) -> Body:
        if name not in self.parsed:
            self.parsed[name] = Body(self.html[name], {"solution", "feedback"})
        return self.parsed[name]

    def writer(self, name: str) -> Writer:
        return Writer(name, self.pages[name].path, floating=False)

    def slides(self) -> Iterator[str]:
        for position, (name, page) in enumerate(self.pages.items()):
            number, title = bodies.title(self.html[name], page)
            writer = self.writer(name)
            topic = writer.inside(title)
            if position == 0:
                yield f"#cover({string(number) if number else 'none'}, {topic})"
            for slide in self.body(name).having("slide") if has_slides(self.html[name]) else ():
                yield self.slide(writer, slide, topic)

    def slide(self, writer: Writer, slide: Tag, topic: str) -> str:
        place = writer.place(slide)
        ask = str("ask" in markup.classes(slide)).lower()
        options = [f"ask: {ask}", f"topic: {topic}", f"where: {string(place)}"]
        # One notice at the foot, because one on each line would make the slide overflow.
        notices = [notice.extract() for notice in slide.select(".untranslated")]
        if label := slide["data-show"]:
            shown, home = self.exhibit(str(label), place)
            notices += [notice.extract() for notice in shown.select(".untranslated")]
            if shown.name == "figure":
                options.append(f"drawing: ({pictures.arguments(shown.select('img')[0], home.page)})")
            else:
                options.append(f"exhibit: [{home.one(shown)}]")
        if notices:
            options.append(f"notice: {writer.inside(notices[0])}")
        headline, body = slide.find_all(True, recursive=False)
        text = writer.inside(body) if body.text.strip() or body.img else "none"
        return f"#slide({writer.inside(headline)}, {text}, {', '.join(options)})"

    def exhibit(self, label: str, place: str) -> tuple[Tag, Writer]:
        """A figure, table, equation or box without its caption, and the writer for its page."""
        for name in self.pages:
            ids = self.body(name).ids if label in self.html[name] else {}
            if found := ids.get(label) or ids.get(f"equation-{label}"):
                shown = copy.copy(found)
                for caption in shown.select("caption, :scope > figcaption"):
                    caption.decompose()
                return shown, self.writer(name)
        raise BookError(f"{place}this slide shows {label!r}, which is not a label in its chapter.")
