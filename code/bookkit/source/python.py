"""Read the code of a cell or a module without running it."""

import ast
import re
from collections.abc import Iterator
from functools import cache

# Magics that run the Python after them, which IPython would turn into a string.
_WRAPPER = re.compile(
    r"^%%(?:time|timeit|capture|prun)\b.*|%(?:time|timeit|prun)(?: +-\w+(?: +\d+)?)* +", re.M
)


@cache
def nodes(source: str) -> list[ast.AST]:
    """Every node of the code. There are none if it is not valid: running it reports that."""
    try:
        return list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        from IPython.core.inputtransformer2 import TransformerManager  # slow to import

    code = _WRAPPER.sub("", source)
    dropped = re.split(r"\S", code, maxsplit=1)[0].count("\n")  # IPython drops blank lines at the top
    try:
        return list(ast.walk(ast.parse("\n" * dropped + TransformerManager().transform_cell(code))))
    except (SyntaxError, ValueError):
        return []


def labels(source: str) -> Iterator[tuple[str, int]]:
    """The label and line of each call `t("...")`."""
    if not re.search(r"\bt\s*\(", source):
        return
    calls = [node for node in nodes(source) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        match call:
            case ast.Call(ast.Name("t") | ast.Attribute(attr="t"), [ast.Constant(label), *_]):
                yield str(label), call.lineno


def bound(node: ast.AST) -> str:
    """The name that the node defines, if any."""
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
    return ""
