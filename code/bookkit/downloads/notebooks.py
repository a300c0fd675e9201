"""Each page that has code, as a notebook in plain Markdown that any Jupyter can show and run."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from bookkit.source import addresses, files, starters, tex
from bookkit.source.project import ENGLISH
from bookkit.translation.edition import Edition
from fairbook.language import t

METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
_BACKSLASH = "\ue001"  # while the other signs are escaped
_MARK = "\ue000"  # around the number of a cell, in the Markdown


class _Markdown(MarkdownConverter):
    def process_tag(self, node: Tag, parent_tags: Any = None) -> str:
        if "math" not in node.get_attribute_list("class"):
            return super().process_tag(node, parent_tags)  # type: ignore[misc]
        number = node.select_one(".eqno")
        tag = rf" \tag{{{number.extract().text.strip('()')}}}" if number else ""
        formula = re.sub(r"\\(?:begin|end)\{split\}", "", node.text.strip()[2:-2]).strip()
        formula = re.sub(r"\\([A-Za-z]+)", lambda found: tex.MACROS.get(found[1], found[0]), formula)
        if node.find_parent("table"):  # a bar would end the cell
            formula = formula.replace("|", r"\vert ")
        return f"${formula}$" if node.name == "span" else f"\n\n$$\n{formula}{tag}\n$$\n\n"

    def escape(self, text: str, parent_tags: Any) -> str:
        text = re.sub(r"[`*_\[\]<>|#~&]|!$", r"\\\g<0>", text.replace("\\", _BACKSLASH))
        # JupyterLab takes a dollar sign for mathematics unless it is escaped twice, and so too `\\(`.
        return text.replace("$", r"\\$").replace(_BACKSLASH, "&#92;")

    def convert_p(self, el: Tag, text: str, parent_tags: Any) -> str:
        text = re.sub(r"(?m)^ *(?:(?=[-+=])|\d+(?=[.)](?:\s|$)))", r"\g<0>\\", text)  # not a list or a rule
        return super().convert_p(el, text, parent_tags)  # type: ignore[misc]

    def convert_code(self, el: Tag, text: str, parent_tags: Any) -> str:
        text = text.replace("|", r"\|") if el.find_parent("table") else text
        return super().convert_code(el, text, parent_tags)  # type: ignore[misc]

    def convert_strong(self, el: Tag, text: str, parent_tags: Any) -> str:
        # CommonMark does not close ** between punctuation and a Chinese character.
        return f"**{text.strip()}**" if text[:1].isalnum() and text[-1:].isalnum() else f"<b>{text}</b>"

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        if "footnote-reference" in el.get_attribute_list("class"):
            return f"<sup>{el.text.strip('[]')}</sup>"
        address = str(el["href"]).translate({ord(sign): f"%{ord(sign):X}" for sign in "() $"})
        return f"[{text}]({address})" if "external" in el.get_attribute_list("class") else text


def markdown(soup: BeautifulSoup) -> str:
    return _Markdown(heading_style="atx", bullets="-").convert_soup(soup)


def write(edition: Edition, bodies: dict[str, str], site: Path) -> None:
    for name, page in edition.project.pages.items():
        if name in bodies and edition.includes(name) and addresses.has_notebook(page):
            cells = list(_cells(edition, name, bodies[name]))
            for position, cell in enumerate(cells):
                cell["id"] = f"cell-{position}"
            notebook = nbformat.v4.new_notebook(cells=cells, metadata=METADATA)
            files.write(site / addresses.notebook(name), nbformat.writes(notebook))


def _cells(edition: Edition, name: str, body: str) -> Iterator[Any]:
    page, run = edition.project.pages[name], edition.run(name)
    assert run is not None
    setup = ["from fairbook.exercises import check"] * any(cell.answers for cell in page.cells)
    if edition.code != ENGLISH:
        setup = ["from fairbook import language", *setup, "", f'language.use("{edition.code}", "{name[5:]}")']
    pieces = markdown(_simplified(body)).split(_MARK)
    for position, piece in enumerate(pieces):
        if position % 2 == 0:
            if piece.strip():
                yield nbformat.v4.new_markdown_cell(re.sub(r"\n{3,}", "\n\n", piece.strip()))
            if position == 0 and setup:
                yield nbformat.v4.new_code_cell("\n".join(setup))
        elif (cell := page.cells[int(piece)]).answers:
            yield from map(nbformat.v4.new_code_cell, starters.starter(cell, run.answers[int(piece)]))
        elif "remove-cell" not in cell.tags:
            yield nbformat.v4.new_code_cell(cell.source)


def _simplified(body: str) -> BeautifulSoup:
    """The page without solutions, slides and quizzes, and with a mark in place of each cell."""
    soup = BeautifulSoup(body, "html.parser")

    def paragraph(*content: Any) -> Tag:
        element = soup.new_tag("p")
        element.extend(content)
        return element

    for quiz in soup.select("section:has(> .question)"):
        quiz.decompose()
    for unwanted in soup.select(".slide, .headerlink, .toctree-wrapper, .backrefs"):
        unwanted.decompose()
    for solution in soup.select(".solution"):
        asked = solution.select(".code-cell[data-starter]")
        if asked:
            solution.insert_before(
                paragraph(t("Complete the next cell, then run the one after it to check."))
            )
        solution.replace_with(*(cell.extract() for cell in asked))
    for cell in soup.select(".code-cell"):
        captions = [] if cell.has_attr("data-starter") else cell.select("figcaption > p, caption")
        cell.replace_with(
            paragraph(f"{_MARK}{cell['data-cell']}{_MARK}"), *(paragraph(*c.contents) for c in captions)
        )
    for caption in soup.select("caption"):
        caption.parent.insert_before(paragraph(*caption.contents))  # type: ignore[union-attr]
        caption.decompose()
    for title in soup.select(".box-title, .admonition-title, .rubric"):
        title.wrap(soup.new_tag("h4")).p.unwrap()  # type: ignore[union-attr]
    return soup
