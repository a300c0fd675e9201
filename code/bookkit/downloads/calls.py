"""Pieces of Typst's syntax. Text only ever enters Typst inside a string, so it cannot become markup."""

import re
from collections.abc import Iterable

from bs4 import Tag

from bookkit.source import styles

POINTS = {
    "": 0.75,
    "px": 0.75,
    "pt": 1,
    "pc": 12,
    "in": 72,
    "cm": 72 / 2.54,
    "mm": 7.2 / 2.54,
    "em": 11,
    "ex": 5.5,
}


def string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def array(items: Iterable[object]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


def call(function: str, *arguments: str, **named: object) -> str:
    """
    >>> call("image", string("a.png"), width="50%", height=None)
    '#image("a.png", width: 50%)'
    """
    given = [f"{name}: {value}" for name, value in named.items() if value is not None]
    return f"#{function}({', '.join([*arguments, *given])})"


def length(css: str | None) -> str | None:
    """
    >>> length("96px"), length("1in"), length("50%")
    ('72pt', '72pt', '50%')
    """
    if not (found := re.fullmatch(r"(\d*\.?\d+) *([a-z%]*)", css or "")) or not float(found[1]):
        return None
    return f"{float(found[1]):g}%" if found[2] == "%" else f"{float(found[1]) * POINTS.get(found[2], 11):g}pt"


def classes(tag: Tag) -> set[str]:
    names = tag.attrs.get("class", ())
    return set(names.split() if isinstance(names, str) else names)


def styled(tag: Tag, written: str) -> str:
    """What is `written` for the element, in its style. A table sets its cells' fill and alignment itself."""
    style, cell = styles.meaning(str(tag.get("style", ""))), tag.name in ("td", "th")
    if "color" in style:
        written = f"#text(rgb({string(style['color'])}))[{written}]"
    if style.get("font-weight") == "bold":
        written = f"#strong[{written}]"
    if style.get("font-style") == "italic":
        written = f"#emph[{written}]"
    if "background-color" in style and not cell:
        written = f"#highlight(fill: rgb({string(style['background-color'])}))[{written}]"
    if "text-align" in style and tag.name in ("p", "div"):
        written = f"#align({style['text-align']})[{written}]"
    return written
