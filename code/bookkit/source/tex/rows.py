"""TeX's environments: their rows and columns, as Typst."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from bookkit.source.tex.tables import boxed
from bookkit.source.tex.tokens import TexError, Tokens, length, nearest

MATRICES = {"matrix": "#none", "pmatrix": '"("', "bmatrix": '"["', "Bmatrix": '"{"', "vmatrix": '"|"'}
MATRICES |= {"Vmatrix": '"‖"', "smallmatrix": "#none"}
# These must be the whole formula.
DISPLAYS = {
    name + star
    for name in ("equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray")
    for star in ("", "*")
}
ENVIRONMENTS = {*MATRICES, *DISPLAYS, "array", "cases", "split", "aligned", "alignedat", "gathered"}


@dataclass
class Grid:
    rows: list[list[str]] = field(default_factory=list)
    rules: list[int] = field(default_factory=list)  # how many rows stand above each \hline
    gap: float = 0  # in ems. Typst has one gap for all rows, so the widest that is asked for is used.

    def matrix(self, options: str, gap: float, style: str = "{}", sides: str = "") -> str:
        """`sides` has l, c or r for each column."""
        width = max(len(sides), *map(len, self.rows))
        shapes = [{"l": "&{}", "c": "{}", "r": "{}&"}[side].format(style) for side in sides.ljust(width, "c")]
        rows = (", ".join(map(str.format, shapes, row + ['""'] * width)) for row in self.rows)
        return f"mat({options}, row-gap: #{gap + self.gap:.3f}em, {'; '.join(rows)})"


def read(tokens: Tokens, cell: Callable[[], str], closing: str) -> Grid:
    grid = Grid()
    while True:
        while tokens.skip(r"\hline"):
            grid.rules.append(len(grid.rows))
        if grid.rows and tokens.next == closing:
            break
        grid.rows.append([cell()])
        while tokens.skip("&"):
            grid.rows[-1].append(cell())
        if not tokens.next.startswith("\\\\"):
            break
        if gap := tokens.pop().lstrip("\\*"):
            try:
                grid.gap = max(grid.gap, length(gap[1:-1] if gap.endswith("]") else gap) / 18)
            except TexError as error:
                raise TexError(rf"{error} For a row that starts with a bracket, write \\ {{[}}.") from None
    tokens.expect(closing)
    return grid


def environment(name: str, tokens: Tokens, cell: Callable[[], str], first: bool) -> str:
    """What follows the opening of an environment. `first` says that nothing stands before it."""
    if name not in ENVIRONMENTS:
        near = nearest(name, ENVIRONMENTS) or "aligned, cases, array or pmatrix"
        raise TexError(f"The environment {name} is not on the allow-list. Write {near}.")
    if name in ("aligned", "alignedat", "gathered", "array") and tokens.next == "[":
        raise TexError(f"TeX reads [ as an option of {name}. Leave it out, or write {{[}} for a bracket.")
    kind = name.removesuffix("*")
    columns = tokens.raw() if kind in ("array", "alignat", "alignedat") else ""
    grid = read(tokens, cell, rf"\end{{{name}}}")
    whole = first and not tokens
    if name in DISPLAYS and not whole:
        raise TexError(f"The environment {name} must be the whole formula. Inside one, write aligned.")
    if name == "array":
        return _array(grid, columns)
    if grid.rules:
        raise TexError(r"\hline can only stand in an array. Write \begin{array}{cc} … \end{array}.")
    if name == "smallmatrix":
        return grid.matrix("delim: #none, column-gap: #0.3em", 0.1, "script({})")
    if name in MATRICES:
        return grid.matrix(f"delim: {MATRICES[name]}, column-gap: #1em", 0.2)
    if name == "cases":
        rows = ("&quad ".join(row) for row in grid.rows)
        return f"cases(gap: #{0.2 + grid.gap:.3f}em, {', '.join(rows)})"
    if kind in ("alignat", "alignedat") and not (
        re.fullmatch("[1-9]", columns) and max(map(len, grid.rows)) <= 2 * int(columns)
    ):
        raise TexError(rf"Give the number of pairs of columns, as in \begin{{{name}}}{{2}}.")
    return _lines(kind, grid, whole)


def _array(grid: Grid, columns: str) -> str:
    sides = columns.replace("|", "")
    if not re.fullmatch(r"\|?([lcr]\|?)+", columns) or max(map(len, grid.rows)) > len(sides):
        raise TexError(r"Give l, c or r for each column of an array, as in \begin{array}{l|cc}.")
    bars = [len(columns[:at].replace("|", "")) for at, sign in enumerate(columns) if sign == "|"]
    vertical = tuple(bar for bar in bars if 0 < bar < len(sides))
    horizontal = tuple(rule for rule in grid.rules if 0 < rule < len(grid.rows))
    rules = f"augment: #(vline: {vertical}, hline: {horizontal}, stroke: 0.05em)"
    matrix = grid.matrix(f"delim: #none, column-gap: #1em, {rules}", 0.4, sides=sides)
    # Typst's own rules overshoot at the edges.
    edges = {"left": 0 in bars, "right": len(sides) in bars}
    edges |= {"top": 0 in grid.rules, "bottom": len(grid.rows) in grid.rules}
    frame = ", ".join(f"{edge}: 0.05em" for edge in edges if edges[edge])
    return boxed(f"stroke: ({frame}), inset: (x: 0.4em, y: 0.1em)", matrix) if frame else matrix


def _continued(cell: str) -> str:
    """A plus or a minus that opens the rest of an equation has an operand on the line before."""
    return re.sub(r"^(?:std\.h\(#\([^()]*\)\))?(?=\\[+−±])", r'\g<0>""', cell)


def _lines(kind: str, grid: Grid, whole: bool) -> str:
    """Equations, one under the other."""
    if kind == "eqnarray":
        return grid.matrix("delim: #none, column-gap: #0.278em", 0.5, "display({})", "rcl")
    if kind in ("equation", "gather", "gathered", "multline"):
        if max(map(len, grid.rows)) > 1 or (kind == "equation" and len(grid.rows) > 1):
            raise TexError(f"The environment {kind} cannot align rows. Write aligned.")
        if kind == "multline" and len(grid.rows) > 1:
            grid.rows[1:] = [[_continued(row[0])] for row in grid.rows[1:]]
            grid.rows[0][0] += " wide"
            grid.rows[-1][0] = "wide " + grid.rows[-1][0]
    else:
        for row in grid.rows:
            row[1::2] = map(_continued, row[1::2])
            if kind not in ("alignat", "alignedat"):
                row[2::2] = [f"wide {cell}" for cell in row[2::2]]
            row.extend(['""'] * (len(row) == 1))  # a row without & is set flush right
    if whole and not grid.gap:
        return r" \ ".join("&".join(row) for row in grid.rows)
    # Typst aligns at the level of the whole equation, except in a matrix.
    grid.rows = [["&".join(f"display({cell})" for cell in row)] for row in grid.rows]
    return grid.matrix("delim: #none", 0.5)
