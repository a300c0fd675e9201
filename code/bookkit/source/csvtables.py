"""Write a `{csv-table}` as a `{list-table}`, in which a translation or a number may hold a comma."""

import csv

from bookkit.source import edits, syntax
from bookkit.source.files import BookError, Line
from bookkit.source.syntax import Fence

_DIALECT = {"delim": "delimiter", "quote": "quotechar", "escape": "escapechar"}
_NAMED = {"tab": "\t", "space": " "}


def as_list_table(fence: Fence, values: dict[str, str], opening: Line, body: list[Line]) -> list[Line]:
    if "url" in values:
        raise BookError(opening.fault("the build calls no other host. Save the table, and give its :file:."))
    header = [opening.saying(text) for text in values.get("header", "").splitlines()]
    above, rows = _rows(header, values, opening), _rows(body, values, opening)
    kept = {k: v for k, v in values.items() if k not in (*_DIALECT, "header", "keepspace", "encoding")}
    if above and (count := kept.get("header-rows", "0")).isdecimal():
        kept["header-rows"] = str(len(above) + int(count))
    width = max((len(cells) for _, cells in above + rows), default=0)
    items: list[Line] = []
    for line, cells in above + rows:
        for column, cell in enumerate(cells + [""] * (width - len(cells))):
            first, *others = cell.strip().split("\n")
            items += map(line.saying, [f"{' ' if column else '*'} - {first}", *(f"    {x}" for x in others)])
    marker = syntax.marker_around([line.text for line in items], fence.marker[0])
    head = [f":{key}: {edits.quoted(value)}" for key, value in kept.items()]
    start = [f"{marker}{{list-table}} {fence.argument}", *head, ""]
    return [*map(opening.saying, start), *items, opening.saying(marker)]


def _rows(lines: list[Line], values: dict[str, str], opening: Line) -> list[tuple[Line, list[str]]]:
    signs = {name: _NAMED.get(values[key], values[key]) for key, name in _DIALECT.items() if key in values}
    try:
        texts = (f"{line.text}\n" for line in lines)
        reader = csv.reader(texts, skipinitialspace=True, strict=True, **signs)  # type: ignore[arg-type]
        return [(lines[reader.line_num - 1], cells) for cells in reader if cells]
    except (csv.Error, TypeError, ValueError) as error:
        problem = f"this is not valid CSV ({error}). Mend it, or write {{list-table}}."
        raise BookError(opening.fault(problem)) from None
