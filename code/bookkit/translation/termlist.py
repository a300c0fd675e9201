"""Read a language's `terms.csv` as a person or a spreadsheet saved it, or say what is wrong with it."""

import csv
import io
import itertools
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from bookkit.source import files, inline
from bookkit.source.files import BookError
from bookkit.source.project import Project

_QUOTES = 'Put a quote at each end of the cell, and write a quote inside one as "".'


def terms(project: Project, code: str) -> list[dict[str, str]]:
    path = project.locale(code) / "terms.csv"
    rows = _rows(path)
    line, header = next(rows, (1, []))
    columns = [name.lower() for name in header]
    if any(columns.count(name) != 1 for name in ("en", "term", "avoid")):
        raise BookError(files.fault(path, line, "the first line must be en,term,avoid,note, with commas."))
    found: list[dict[str, str]] = []
    for line, cells in rows:
        if columns[-1] == "note" and len(cells) > len(
            columns
        ):  # a comma in the last column can shift nothing
            cells[len(columns) - 1 :] = [", ".join(cells[len(columns) - 1 :])]
        row = dict(itertools.zip_longest(columns, map(inline.squeeze, cells), fillvalue=""))
        if len(cells) > len(columns):
            problem = "this row has more cells than the first line. Put quotes around a cell with a comma."
        elif any(
            "\n" in cell and "," in cell for name, cell in zip(columns, cells, strict=False) if name != "note"
        ):
            problem = f"a quote in this row is not closed, and takes in the next row. {_QUOTES}"
        elif row["term"] and not row["en"]:
            problem = "this row has no English term in the column en."
        else:
            if row["en"] and row not in found:
                found.append(row)
            continue
        raise BookError(files.fault(path, line, problem))
    return found


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its line, and without the empty cells at its end."""
    reader = csv.reader(
        io.StringIO(unicodedata.normalize("NFC", files.read(path))), skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise BookError(files.fault(path, line, f"a quote in this row is not closed. {_QUOTES}")) from None
