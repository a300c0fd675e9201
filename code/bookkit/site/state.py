"""What the parts of the extension share. Sphinx pickles its own environment, so this lives outside it."""

from pathlib import Path

from docutils import nodes

from bookkit.edition import Edition
from bookkit.execution.reads import Reads

edition: Edition | None = None
offered: list[str] = []  # the languages in the switcher; none under plain Jupyter Book
writing: dict[str, str] = {}  # the stamp of each page
written: dict[Path, dict[str, str]] = {}  # the same, for the last good build of each folder
parsed: list[str] = []  # the pages read in this build: those that changed, or whose included files did
included: Reads = {}


def current() -> Edition:
    assert edition is not None
    return edition


class Tag(nodes.General, nodes.Element):
    """An HTML element, named by `tag`, with the `attributes` given. Docutils escapes them and the text."""


class InlineTag(Tag, nodes.TextElement):
    """One that holds text."""


def tag(name: str, *children: nodes.Node, css: str = "", **attributes: str) -> Tag:
    return Tag("", *children, tag=name, classes=css.split(), attributes=attributes)


def text_tag(name: str, text: str, *children: nodes.Node, css: str = "", **attributes: str) -> Tag:
    return InlineTag("", text, *children, tag=name, classes=css.split(), attributes=attributes)
