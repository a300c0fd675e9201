"""Pages that end in a line such as `% generated: library` get the rest of their MyST from the library.

The text is added before anything else reads the page, so it is translated and printed like any other.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from bookkit.source import files
from fairbook import language

PACKAGE = Path(language.__file__).parent
MARKER = re.compile(r"^% generated: (data sheets|library)\s*\Z", re.MULTILINE)

Definition = ast.FunctionDef | ast.ClassDef
_tree = cache(ast.parse)


def rest(source: str) -> str:
    found = MARKER.search(source)
    return "\n" + "\n\n".join(_sheets() if found[1] == "data sheets" else _library()) + "\n" if found else ""


def _sheets() -> Iterator[str]:
    for path in sorted(PACKAGE.glob("data/*.md")):
        text = re.sub(r"^#", "##", files.read(path).strip(), flags=re.MULTILINE)
        yield f"(data-{path.stem.replace('_', '-')})=\n" + text.replace("$", r"\$")


def _library() -> Iterator[str]:
    for path in sorted([*PACKAGE.glob("*.py"), *PACKAGE.glob("*/__init__.py")]):
        name = path.parent.name if path.stem == "__init__" else path.stem
        module = _tree(files.read(path))
        names = _tree(files.read(stub)) if (stub := path.with_suffix(".pyi")).exists() else module
        homes = sorted(path.parent.glob("*.py")) if path.stem == "__init__" else [path]
        defined = {
            node.name: node
            for home in homes
            for node in _tree(files.read(home)).body
            if isinstance(node, Definition)
        }
        if name != PACKAGE.name and (public := [each for each in _public(names) if each in defined]):
            yield f"(library-{name})=\n## `fairbook.{name}`"
            yield from _docstring(module)
            for each in public:
                label = each.replace("_", "-") if each.islower() else f"{each.lower()}-class"
                yield f"(library-{name}-{label})=\n### `{each}`"
                yield from _entry(defined[each])


def _public(module: ast.Module) -> list[str]:
    lists = (node for node in module.body if isinstance(node, ast.Assign))
    return next((ast.literal_eval(n.value) for n in lists if ast.unparse(n.targets[0]) == "__all__"), [])


def _entry(node: Definition) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef):
        yield _signature(node.name, node)
        yield from _docstring(node)
        return
    methods = {each.name: each for each in node.body if isinstance(each, ast.FunctionDef)}
    fields = [
        ast.unparse(each.target)
        + (f"={ast.unparse(each.value)}" if isinstance(each.value, ast.Constant) else "")
        for each in node.body
        if isinstance(each, ast.AnnAssign)
    ]
    initial = methods.get("__init__")
    yield _signature(node.name, initial) if initial else _call(f"{node.name}({', '.join(fields)})")
    yield from _docstring(node)
    for name, method in methods.items():
        is_property = "property" in map(ast.unparse, method.decorator_list)
        if not name.startswith("_") and (ast.get_docstring(method) or not is_property):
            full = f"{node.name}.{name}"
            yield _call(full) if is_property else _signature(full, method)
            yield from _docstring(method)


def _signature(name: str, function: ast.FunctionDef) -> str:
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return _call(f"{name}({re.sub(r'^(self|cls)(, |$)', '', ast.unparse(function.args))})")


def _call(text: str) -> str:
    return f"```{{code-block}} python\n{textwrap.fill(text, 80, subsequent_indent='    ')}\n```"


def _docstring(node: Definition | ast.Module) -> Iterator[str]:
    """Its paragraphs, with indented ones and strings set as code. The examples are shown on the site only."""
    prose, mark, examples = (ast.get_docstring(node) or "").partition(">>>")
    for paragraph in filter(str.strip, prose.split("\n\n")):
        if paragraph.startswith("    "):
            yield f"```{{code-block}} text\n{inspect.cleandoc(chr(10) + paragraph)}\n```"
        else:
            yield re.sub(r'"[^"\n]+"', r"`\g<0>`", paragraph).replace("$", r"\$")
    if mark:
        yield f"```{{code-block}} pycon\n:class: screen-only\n{mark}{examples}\n```"
