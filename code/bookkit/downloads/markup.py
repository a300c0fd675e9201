"""Write a page's HTML as Typst. Text only ever enters Typst inside a string, so it cannot become markup."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from bs4 import NavigableString, PageElement, Tag

from bookkit.source import files, tex
from bookkit.source.files import BookError

INLINE = {"strong": "strong", "em": "emph", "sup": "super", "sub": "sub"}
TRANSPARENT = {"div", "span", "section", "form", "label", "details", "aside", "figcaption", "li", "td", "th"}
HEADINGS = {"h1": 0, "h2": 1, "h3": 2, "h4": 3}


def string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def classes(tag: Tag) -> set[str]:
    return set(tag.get_attribute_list("class"))


def target(page: str, address: str) -> str:
    """The label of what a link on `page` points to. Ids repeat across pages, so labels name the page."""
    path, _, anchor = address.partition("#")
    other = posixpath.normpath(posixpath.join(posixpath.dirname(page), path)).removesuffix(".html")
    return f"{other if path else page}#{anchor}"


@dataclass(frozen=True)
class Writer:
    page: str
    source: Path
    labels: frozenset[str] = frozenset()  # of everything in the document; other links become plain text
    level: int = 1  # of the page's title
    kind: str = "section"  # of the page's title
    floating: bool = True

    def all(self, nodes: Iterable[PageElement]) -> str:
        return "".join(self.one(node) for node in nodes)

    def one(self, node: PageElement) -> str:
        if type(node) is NavigableString:
            text = re.sub(r"[ \n]+", " ", node)
            return "" if node.isspace() and "\n" in node else f"#{string(text)}"
        if not isinstance(node, Tag):
            return ""
        written = self.element(node)
        if node.name in HEADINGS:
            node = node.parent or node
        elif node.name == "section":
            return written
        label = f"{self.page}#{node.get('id')}"
        return f"#[{written}#label({string(label)})]" if label in self.labels else written

    def inside(self, tag: Tag | None) -> str:
        return f"[{self.all(tag.children)}]" if tag else "none"

    def place(self, tag: Tag) -> str:
        found = (
            re.search(r"line-(\d+)", " ".join(each.get_attribute_list("class")))
            for each in [tag, *tag.parents]
        )
        return files.fault(self.source, next((int(line[1]) for line in found if line), 1), "")

    def element(self, tag: Tag) -> str:
        names = classes(tag)
        if "math" in names:
            return self.formula(tag)
        if names & {"box", "proof", "solution", "admonition"}:
            return self.box(tag)
        if "choices" in names:
            return f"#choices({', '.join(self.inside(choice) for choice in tag.select('.choice'))})"
        for name in names & {
            "caption-number",
            "untranslated",
            "rubric",
            "citation",
            "feedback",
            "entry",
            "equivalents",
        }:
            return f"#{name}{self.inside(tag)}"
        if tag.name in HEADINGS:
            return self.heading(tag)
        if tag.name in INLINE:
            return f"#{INLINE[tag.name]}{self.inside(tag)}"
        if tag.name in TRANSPARENT:
            return self.all(tag.children)
        if method := getattr(self, f"write_{tag.name}", None):
            return method(tag)
        raise BookError(f"{self.place(tag)}the element <{tag.name}> cannot be set in print.")

    def heading(self, tag: Tag) -> str:
        number = tag.select_one(".section-number")
        digits = string(number.extract().text.strip(". ")) if number else "none"
        depth = HEADINGS[tag.name]
        kind = [self.kind, "subsection", "minor", "minor"][depth]
        return f"#title-of({string(kind)}, {self.level + depth}, {digits}){self.inside(tag)}"

    def formula(self, tag: Tag) -> str:
        source = re.sub(
            r"\\(?:begin|end)\{split\}", "", "".join(tag.find_all(string=True, recursive=False)).strip()[2:-2]
        )
        try:
            arguments = f"{string(source.strip())}, ${tex.to_typst(source)}$"
        except tex.TexError as error:
            raise BookError(f"{self.place(tag)}{error}") from None
        if tag.name == "div":
            number = tag.select_one(".eqno")
            label = string(number.text) if number else "none"
            return f"#displayed({arguments}, {label}, {string(self.place(tag))})"
        before, after = (str(side or " ") for side in (tag.previous_sibling, tag.next_sibling))
        left, right = (
            "#h(0.25em, weak: true)" * (unicodedata.category(c) == "Lo") for c in (before[-1], after[0])
        )
        return f"{left}#formula({arguments}){right}"

    def box(self, tag: Tag) -> str:
        title, *body = tag.find_all(True, recursive=False)
        kind = min(
            classes(tag)
            & {"definition", "theorem", "example", "exercise", "question", "proof", "solution", "dated"},
            default="note",
        )
        content = "".join(
            self.all(part.children) if "box-body" in classes(part) else self.one(part) for part in body
        )
        if kind == "proof":  # the title opens the first paragraph, and the square closes the last
            return f"#proof({self.inside(title)})[{content.strip()}]\n\n"
        return f"#panel({string(kind)}, {self.inside(title)})[{content}]"

    def write_p(self, tag: Tag) -> str:
        text, previous = self.all(tag.children), tag.find_previous_sibling(True)
        if tag.parent and tag.parent.name in ("td", "th", "figcaption"):
            return text
        # What follows a displayed formula continues the same thought, and is not indented.
        continued = (
            previous is not None
            and "math" in classes(previous)
            and tag.parent
            and tag.parent.name == "section"
        )
        return f"#continued[{text}]\n\n" if continued else f"{text}\n\n"

    def write_a(self, tag: Tag) -> str:
        address = str(tag["href"])
        if "footnote-reference" in classes(tag):
            note = [*tag.parents][-1].find(id=address[1:])
            return f"#footnote[{self.all(note.select('p')).strip() if isinstance(note, Tag) else ''}]"
        if "external" in classes(tag):
            return f"#link({string(address)}){self.inside(tag)}"
        label = target(self.page, address)
        return (
            f"#link(label({string(label)})){self.inside(tag)}"
            if label in self.labels
            else self.all(tag.children)
        )

    def write_code(self, tag: Tag) -> str:
        return f"#raw({string(tag.text)})"

    def write_pre(self, tag: Tag) -> str:
        python = "true" if tag.find_parent(class_="highlight-python") else "false"
        return f"#listing({string(tag.text.rstrip())}, {python}, {string(self.place(tag))})"

    def write_ul(self, tag: Tag) -> str:
        items = (f"[{self.all(item.children).strip()}]" for item in tag.find_all("li", recursive=False))
        opening = "list(" if tag.name == "ul" else f"enum(start: {tag.get('start', '1')}, "
        return f"#{opening}{', '.join(items)})"

    write_ol = write_ul

    def write_blockquote(self, tag: Tag) -> str:
        return f"#quote(block: true){self.inside(tag)}"

    def image_arguments(self, tag: Tag) -> str:
        path = posixpath.normpath(posixpath.join("/site", posixpath.dirname(self.page), str(tag["src"])))
        return f"{string(path)}, {string(str(tag.get('alt', '')))}"

    def write_img(self, tag: Tag) -> str:
        return f"#picture({self.image_arguments(tag)})"

    def floats(self, tag: Tag) -> str:
        return (
            "true"
            if self.floating and not tag.find_parent(class_=["box", "solution", "admonition"])
            else "false"
        )

    def write_figure(self, tag: Tag) -> str:
        pictures = self.all(tag.select("img"))
        return f"#illustration([{pictures}], {self.inside(tag.figcaption)}, {self.floats(tag)})"

    def write_table(self, tag: Tag) -> str:
        rows = [row.find_all(["td", "th"]) for row in tag.select("tr")]
        cells = ", ".join(f"({''.join(self.inside(cell) + ', ' for cell in row)})" for row in rows)
        sides = "".join("right, " if "text-right" in classes(cell) else "left, " for cell in rows[0])
        words = "".join(f"{string(_longest_word(column))}, " for column in zip(*rows, strict=True))
        caption = self.inside(tag.caption)
        return f"#tabular(({cells},), ({sides}), ({words}), {caption}, {string(self.place(tag))})"


def _longest_word(cells: Iterable[Tag]) -> str:
    """What sets a column's least width. Chinese can break between any two characters."""
    text = " ".join(re.sub(r"\\\(.*?\\\)", " ", cell.text) for cell in cells)
    return max(re.findall(r"[\u2e80-\uffef]{1,3}|[^ \n\u2e80-\uffef-]+-?", text), key=len, default="")
