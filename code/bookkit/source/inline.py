"""The markup inside a paragraph that the press must see: roles, code and mathematics."""

import re
from collections.abc import Iterator

# Whatever none of these matches is prose.
MARKUP = re.compile(
    r"""(?P<escape>\\.)
    | \{(?P<role>[\w:+-]+)\}(?P<ticks>`+)(?P<content>.+?)(?P=ticks)
    | (?P<code>(?P<fence>`+).+?(?P=fence))
    | \$(?P<math>(?:\\.|[^$\\])+)\$
    | (?P<address>(?<=\])\([^)\s]+\) | <\w+://[^>\s]+> | \[\^[\w-]+\])""",
    re.VERBOSE | re.DOTALL,
)
NUMBER_ROLES = ("num", "given", "quoted")
NUMBER_IN_MATH = re.compile(r"\{(?P<role>num|given|quoted)\}`(?P<content>[^`]+)`")
WORDS_IN_MATH = re.compile(r"\\text\{\s*([^{}]*?)\s*\}")
FIELD = re.compile(r"\{\w+\}|%s")
# CommonMark does not see **重要：**请 as bold. This goes inside the markers, and is removed after parsing.
FLANK = "\u200b"


def squeeze(text: str) -> str:
    """The text on one line. Non-breaking spaces are kept."""
    return re.sub(r"[ \t\r\n]+", " ", text).strip(" ")


def prose(text: str, placeholder: str = "\ufffc") -> str:
    """The text with each piece of markup replaced by a placeholder."""
    return MARKUP.sub(lambda found: found[0][1] if found["escape"] else placeholder, text)


def flank(text: str) -> str:
    """The text with FLANK inside each pair of markers for bold."""
    markers = [found.start() for found in re.finditer(r"\*\*", MARKUP.sub(lambda m: " " * len(m[0]), text))]
    for order, position in reversed(list(enumerate(markers))):
        inside = position if order % 2 else position + 2
        text = text[:inside] + FLANK + text[inside:]
    return text


def running(text: str, kind: str) -> str:
    r"""A translation, escaped where its first signs are not meant to open a block.

    >>> print(running("25. Dezember", "paragraph"), running("% de femmes", "title"))
    25\. Dezember \% de femmes
    """
    text = re.sub(r"^([0-9]+)([.)])(?= |$)", r"\1\\\2", text)
    return re.sub("^%" if kind == "paragraph" else "^[-+#>%:]", r"\\\g<0>", text)


def formulas(text: str) -> list[str]:
    return [found["math"] for found in MARKUP.finditer(text) if found["math"]]


def roles(text: str) -> Iterator[tuple[str, str]]:
    """The name and content of each role, those inside formulas included."""
    for found in MARKUP.finditer(text):
        for role in NUMBER_IN_MATH.finditer(found["math"]) if found["math"] else [found]:
            if role["role"]:
                yield role["role"], role["content"]
