"""Each page that has code, as a notebook in plain Markdown that any Jupyter can show and run."""

import base64
import json
import mimetypes
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from bs4 import BeautifulSoup, Tag

from bookkit.downloads.notebook_text import markdown
from bookkit.source import addresses, files, starters
from bookkit.source.project import ENGLISH
from bookkit.translation.edition import Edition
from fairbook.language import t

METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
KEPT_TAGS = {"raises-exception", "skip-execution"}  # for programs that run a notebook
_MARK = "\ue000"  # around the number of a cell, in the Markdown


def write(edition: Edition, bodies: dict[str, str], site: Path) -> None:
    for name, page in edition.project.pages.items():
        if name in bodies and edition.includes(name) and addresses.has_notebook(page):
            cells = list(_cells(edition, name, bodies[name]))
            for position, cell in enumerate(cells):
                cell["id"] = f"cell-{position}"
                _attach(cell, site / "_images")
            notebook = nbformat.v4.new_notebook(cells=cells, metadata=METADATA)
            files.write(site / addresses.notebook(name), nbformat.writes(notebook))


def _attach(cell: Any, images: Path) -> None:
    """A notebook is downloaded alone, so it carries its images."""
    for name in (
        re.findall(r'[("]attachment:([^()"]+)[)"]', cell.source) if cell.cell_type == "markdown" else ()
    ):
        if (path := images / unquote(name)).is_file():
            content = {mimetypes.guess_type(path)[0]: base64.b64encode(path.read_bytes()).decode()}
            cell.setdefault("attachments", {})[path.name] = content


def _cells(edition: Edition, name: str, body: str) -> Iterator[Any]:
    page, run = edition.project.pages[name], edition.run(name)
    assert run is not None
    setup = ["from fairbook.exercises import check"] * any(cell.answers for cell in page.cells)
    if edition.code != ENGLISH:
        short = json.dumps(name.removeprefix("book/"), ensure_ascii=False)
        setup = ["from fairbook import language", *setup, "", f'language.use("{edition.code}", {short})']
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
            tags = sorted(KEPT_TAGS & set(cell.tags))
            yield nbformat.v4.new_code_cell(cell.source, metadata={"tags": tags} if tags else {})


def _simplified(body: str) -> BeautifulSoup:
    """The page without solutions, slides and quizzes, and with a mark in place of each cell."""
    soup = BeautifulSoup(body, "html.parser")

    def paragraph(*content: Any) -> Tag:
        element = soup.new_tag("p")
        element.extend(content)
        return element

    for question in soup.select("section > .question"):
        question.parent.extract()  # type: ignore[union-attr]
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
        captions = (
            []
            if cell.has_attr("data-starter")
            else cell.select("figcaption > p, caption:has(.caption-number)")
        )
        cell.replace_with(
            paragraph(f"{_MARK}{cell['data-cell']}{_MARK}"), *(paragraph(*c.contents) for c in captions)
        )
    for caption in soup.select("caption"):
        caption.parent.insert_before(paragraph(*caption.contents))  # type: ignore[union-attr]
        caption.decompose()
    for title in soup.select(".box-title, .admonition-title, .rubric"):
        title.name = "h4" if title.contents else "span"
    for number in soup.select(".linenos"):
        number.string = f"{number.text}  "
    return soup
