"""The markup inside a paragraph that the press must see: roles, code and mathematics."""

import html
import re
from collections.abc import Collection, Iterator

from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.common.utils import normalizeReference

# Whatever none of these matches is prose.
MARKUP = re.compile(
    rf"""(?=[\\{{`$(\[<h])(?:(?P<escape>\\.)
    | \{{(?P<role>[\w:+-]+)\}}(?P<ticks>`+)(?P<content>.+?)(?P=ticks)
    | (?P<code>(?<!`)(?P<fence>`+)(?!`).+?(?<!`)(?P=fence)(?!`))
    | \$(?P<math>(?:\\.|[^$\\])+)\$
    | (?<=\])(?P<destination>\((?:<[^<>]*>|(?:[^()\s]|\([^()\s]*\))+)(?:\)|(?=\s+["'(])))
    | \[\^[^\]\s]+\] | (?<=\])\[[^\[\]`$]+\](?!\()
    | <[\w+.-]+[:@][^<>\s]+> | (?<![A-Za-z])https?://[A-Za-z0-9!#%&+,./:;=?@_~-]*[A-Za-z0-9/]
    | <!--.*?--> | (?P<tag>{open_tag}|{close_tag}))""",
    re.VERBOSE | re.DOTALL,
)
IMAGE = re.compile(r"(?<![\\`])!\[(?P<alt>(?:[^\[\]`]|`[^`]*`)*)\](?:\((?P<source>[^)\s]*))?")
BREAK = "<br>"  # a hard line break, as translators see it
_IMPLICIT = re.compile(
    MARKUP.pattern + r"| (?P<spaces>\ {2,}\n) | \[(?P<label>[^\[\]`$]+)\](?:\[\])?(?![(\[])", MARKUP.flags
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


def explicit(text: str, references: Collection[str] = ()) -> str:
    r"""The text in a form that can be joined into one line and translated, and still mean the same.

    >>> explicit("A {term}`rate`,\\\nin [Python].", {"PYTHON"})
    'A {term}`rate <rate>`,<br>in [Python][Python].'
    """

    def spelled(found: re.Match[str]) -> str:
        if found["spaces"] or found["escape"] == "\\\n":
            return BREAK
        if found["label"] and normalizeReference(found["label"]) in references:
            return f"[{found['label']}][{found['label']}]"
        if found["role"] == "term" and not found["content"].endswith(">"):
            return f"{{term}}`{found['content']} <{found['content']}>`"
        return f"${uncommented(found['math'])}$" if found["math"] and "\n" in found[0] else found[0]

    return _IMPLICIT.sub(spelled, text)


def uncommented(tex: str) -> str:
    """A formula without its comments, which on one line would take the rest with them."""
    return re.sub(r"(`[^`]*`|\\.|\d%)|%.*", lambda found: found[1] or "", tex)


def prose(text: str, placeholder: str = "\ufffc") -> str:
    """The text with each piece of markup replaced by a placeholder, and each entity by its character."""
    bare = MARKUP.sub(lambda found: found[0][1] if found["escape"] else placeholder, text)
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), bare)


def flank(text: str) -> str:
    """The text with FLANK inside each pair of markers for bold."""
    if "**" not in text:
        return text
    masked = MARKUP.sub(lambda found: "x" * len(found[0]), text)
    for bold in reversed(list(re.finditer(r"\*\*(?=[^\s*])(.+?)(?<=[^\s*])\*\*", masked))):
        start, end = bold.span(1)
        text = text[:start] + FLANK + text[start:end] + FLANK + text[end:]
    return text


def running(text: str, kind: str) -> str:
    r"""A translation, escaped where its first signs are not meant to open a block.

    >>> print(running("25. Dezember", "paragraph"), running("% de femmes", "title"))
    25\. Dezember \% de femmes
    """
    text = re.sub(r"^([0-9]+)([.)])(?= |$)", r"\1\\\2", text)
    return re.sub(r"^(?:%|~(?= ))" if kind == "paragraph" else "^[-+#>%:]", r"\\\g<0>", text)


def formulas(text: str) -> list[str]:
    maths = (found for found in MARKUP.finditer(text) if found["math"] or found["role"] == "math")
    return [found["math"] or found["content"] for found in maths]


def roles(text: str) -> Iterator[tuple[str, str]]:
    """The name and content of each role, those inside formulas included."""
    for found in MARKUP.finditer(text):
        for role in NUMBER_IN_MATH.finditer(found["math"]) if found["math"] else [found]:
            if role["role"]:
                yield role["role"], role["content"]
