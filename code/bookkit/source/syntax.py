"""The MyST that pages are written in. The press and Sphinx both parse with these extensions."""

import itertools
import re
from dataclasses import dataclass
from typing import Any

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

EXTENSIONS = {"amsmath", "colon_fence", "deflist", "dollarmath", "linkify", "strikethrough", "tasklist"}
# With fuzzy links, a file's name such as setup.py would become an address in Paraguay.
CONFIG = MdParserConfig(enable_extensions=EXTENSIONS, linkify_fuzzy_links=False)
MARKDOWN = create_md_parser(CONFIG, RendererHTML)
FENCES = ("fence", "colon_fence")


def blocks(lines: list[str], env: dict[str, Any] | None = None) -> list[Token]:
    """The tokens of the blocks. Their inline markup, which takes most of the time, is not parsed."""
    tokens: list[Token] = []
    MARKDOWN.block.parse("\n".join(lines) + "\n", MARKDOWN, {} if env is None else env, tokens)
    return tokens


@dataclass(frozen=True)
class Fence:
    """A fenced block, divided as MyST divides it. Lines are counted from 0."""

    name: str  # of the directive; empty for plain code
    argument: str
    marker: str
    first: int
    content: list[str]
    closed: bool
    head: int  # how many lines of the content hold options

    @classmethod
    def of(cls, token: Token, shift: int = 0) -> "Fence":
        assert token.map
        content = token.content.split("\n")[:-1]
        closed = token.map[1] - token.map[0] == len(content) + 2
        name, argument, head = "container" if token.type == "colon_fence" else "", "", 0
        if found := re.fullmatch(r"\{(\S+)\}(?:\s+(.*))?", token.info.strip()):
            name, argument = found[1], found[2] or ""
            if token.content.startswith("---"):
                ends = (i for i, line in enumerate(content, 1) if i > 1 and line.startswith("---"))
                head = next(ends, len(content))
            elif not (token.type == "colon_fence" and token.content.startswith(":::")):
                head = len(list(itertools.takewhile(lambda line: line.lstrip().startswith(":"), content)))
        return cls(name, argument, token.markup, token.map[0] + shift, content, closed, head)

    @property
    def body(self) -> list[str]:
        return self.content[self.head :]

    @property
    def start(self) -> int:
        """The first line of the body."""
        return self.first + 1 + self.head

    @property
    def last(self) -> int:
        return self.first + 1 + len(self.content)

    @property
    def dashed(self) -> bool:
        """Whether the options stand between two lines of dashes."""
        return bool(self.head) and self.content[0].startswith("---")


def marker_around(lines: list[str], sign: str) -> str:
    """A fence that none of the lines can close."""
    runs = re.findall(f"{sign}{{3,}}", "\n".join(lines))
    return sign * (max(map(len, runs), default=2) + 1)
