"""Code, and what a cell printed, as Typst."""

import re

from bs4 import Tag

from bookkit.downloads.calls import array, call, classes, string

PLAIN = {"none", "default", "text", "myst-ansi", "pycon", "doctest"}


def write(pre: Tag) -> str:
    around = {name for holder in [*pre.parents][:2] for name in classes(holder)}
    language = next((name[10:] for name in around if name.startswith("highlight-")), "none")
    language = "python" if language.startswith(("ipython", "python")) else language
    code, marked, first = "", [], None
    for part in pre.descendants:
        if isinstance(part, Tag):
            if "hll" in classes(part):
                marked.append(code.count("\n") + 1)
        elif part.parent and "linenos" in classes(part.parent):
            first = int(part.text) if first is None else first
        else:
            code += part.text
    return call(
        "listing",
        string(code.rstrip()),
        "none" if language in PLAIN else string(language),
        printed="true" if "printed" in around or pre.find_parent(class_="shown") else None,
        tints=_tints(pre) if language == "myst-ansi" else None,
        first=first,
        marked=array(marked) if marked else None,
    )


def _tints(pre: Tag) -> str:
    """myst-nb's lexer gives a terminal's colours as classes, such as -Color-Bold-Red-BGBlue."""
    pieces = []
    for part in pre.children:
        name = max(classes(part), key=len, default="") if isinstance(part, Tag) else ""
        colour, fill = (
            re.search(f"-{ground}([A-Z][a-z]+)", name[6:].replace("-Bold", "")) for ground in ("", "BG")
        )
        text = part.text if part.next_sibling else part.text.rstrip()
        style = {"colour": colour, "fill": fill}
        named = {key: string(found[1].lower()) for key, found in style.items() if found}
        pieces.append(call("tinted", string(text), bold="true" if "-Bold" in name else None, **named))
    return f"[{''.join(pieces)}]"
