"""Faults in the English pages that can be found without running them."""

import ast
from collections.abc import Iterator
from functools import cache

from bookkit.source import files, inline, numbers, tex
from bookkit.source.pages import Page
from bookkit.source.project import Project

TAGS = {"remove-cell", "remove-input", "hide-input", "expensive"}


def faults(project: Project) -> Iterator[str]:
    for page in project.pages.values():
        yield from _of_page(page)


@cache
def _of_page(page: Page) -> list[str]:
    tags = [
        files.fault(page.path, cell.line, f"unknown tag {tag!r}. Use {sorted(TAGS)}.")
        for cell in page.cells
        for tag in cell.tags
        if tag not in TAGS
    ]
    return [*numbers.faults(page), *_formulas(page), *tags, *_hidden_names(page)]


def _hidden_names(page: Page) -> Iterator[str]:
    """A notebook has no removed cell, so the other cells cannot rely on one."""
    hidden: set[str] = set()
    shown: set[str] = set()
    for cell in page.cells:
        try:
            nodes = list(ast.walk(ast.parse(cell.source)))
        except SyntaxError:  # running the cell reports that
            continue
        if "remove-cell" in cell.tags:
            hidden.update(map(_bound, nodes))
            continue
        shown.update(map(_bound, nodes))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        for name in sorted(used & (hidden - shown)):
            problem = f"`{name}` comes from a removed cell, which the notebook lacks. Define it in another."
            yield files.fault(page.path, cell.line, problem)


def _bound(node: ast.AST) -> str:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.FunctionDef(name=name):
            return name
        case ast.alias():
            return node.asname or node.name
    return ""


def _formulas(page: Page) -> Iterator[str]:
    for text in page.texts:
        for formula in inline.formulas(numbers.marked_up(text)):
            try:
                tex.to_typst(inline.NUMBER_IN_MATH.sub("0", formula))
            except tex.TexError as error:
                yield files.fault(page.path, text.line, str(error))
