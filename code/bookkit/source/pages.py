"""Find in a MyST page what is translated and what is run, with the place of each."""

import ast
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

from bookkit.source import files, generated, inline
from bookkit.source.files import BookError

MARKDOWN = create_md_parser(MdParserConfig(enable_extensions={"colon_fence", "dollarmath"}), RendererHTML)

DIRECTIVE = re.compile(r"\{([\w:-]+)\}\s*(.*)")
OPTION = re.compile(r"\s*:([\w-]+):\s*(.*?)\s*$")
TEXT_OPTIONS = {"caption", "alt"}
# The argument of any other directive is a title, and its body is prose.
ARGUMENT_IS_NOT_TEXT = {"code-cell", "code-block", "figure", "image", "literalinclude", "container", "math"}
BODY_IS_NOT_TEXT = {"code-cell", "code-block", "bibliography", "literalinclude", "math"}


@dataclass(frozen=True)
class Text:
    """A unit of translation. Its `kind` is paragraph, title, cell (of a table), caption, alt or math."""

    kind: str
    text: str
    start: int
    end: int
    line: int
    section: str
    cells_above: int


@dataclass(frozen=True)
class Cell:
    source: str
    line: int  # of the first line of code
    options: dict[str, str]
    section: str
    fence_end: int  # the offset at which its opening line ends

    @property
    def tags(self) -> list[str]:
        return re.findall(r"[\w-]+", self.options.get("tags", ""))

    @property
    def answers(self) -> list[str]:
        return re.findall(r"\w+", self.options.get("answer", ""))


@dataclass(frozen=True, eq=False)
class Page:
    path: Path
    source: str
    texts: list[Text]
    cells: list[Cell]
    written: int  # the length of what its author wrote; the rest is generated
    directives: frozenset[str]  # the names of those that it uses
    included: tuple[Path, ...]  # the files whose text it takes in

    def rewrite(self, new: Callable[[Text], str]) -> str:
        """The source with each text replaced and each cell numbered. Blocks stay on their lines."""
        edits = [(text.start, text.end, new(text)) for text in self.texts]
        edits += [(cell.fence_end, cell.fence_end, f" #{i}") for i, cell in enumerate(self.cells)]
        pieces, position, owed = [], 0, 0
        for start, end, replacement in sorted(edits):
            between = self.source[position:start]
            # Lines saved by joining a paragraph are given back where a blank line changes nothing.
            if gap := re.search(r"\n(?=\n|:::+\n)", between):
                between, owed = between[: gap.start()] + "\n" * owed + between[gap.start() :], 0
            pieces += [between, replacement]
            owed += self.source.count("\n", start, end) - replacement.count("\n")
            position = end
        return "".join(pieces) + self.source[position:]


def parse(path: Path) -> Page:
    # The press runs the cells itself, so a notebook header must not send the page to a kernel.
    header = r"\A---\n(?:.*\n)*?(?:jupytext|kernelspec|file_format):(?:.*\n)+?---\n"
    source = re.sub(header, lambda found: "\n" * found[0].count("\n"), files.read(path))
    return _parse(path, source, generated.rest(source))


@cache  # here and elsewhere, so that a preview does not work again on what has not changed
def _parse(path: Path, source: str, rest: str) -> Page:
    whole = source + rest
    reader = _Reader(whole)
    reader.blocks(whole, 0)
    return Page(path, whole, reader.texts, reader.cells, len(source), frozenset(reader.directives), ())


def labels(source: str, path: Path, first_line: int = 1) -> Iterator[tuple[str, int]]:
    """The label and line of each call `t("...")` in Python code."""
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        line = first_line + (error.lineno or 1) - 1
        raise BookError(files.fault(path, line, f"SyntaxError: {error.msg}")) from None
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        label = call.args[0]
        if ast.unparse(call.func).split(".")[-1] == "t" and isinstance(label, ast.Constant):
            yield str(label.value), first_line + call.lineno - 1


class _Reader:
    def __init__(self, source: str) -> None:
        self.lines = source.split("\n")
        self.offsets = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]
        self.texts: list[Text] = []
        self.cells: list[Cell] = []
        self.directives: set[str] = set()
        self.section = ""

    def blocks(self, source: str, shift: int) -> None:
        tokens = MARKDOWN.parse(source)
        column = 0
        for before, token in itertools.pairwise([Token("", "", 0), *tokens]):
            if token.type == "tr_open":
                column = 0
            if not token.map:
                continue
            first, last = token.map[0] + shift, token.map[1] + shift - 1
            if token.type == "myst_target":
                self.section = token.content
            elif token.type in ("fence", "colon_fence"):
                self.directive(token, first)
            elif token.type.startswith("math_block"):
                start = self.offsets[first] + self.lines[first].index("$$") + 2
                self.add("math", start, self.offsets[last] + self.lines[last].rindex("$$"), first)
            elif token.type == "inline" and before.type in ("th_open", "td_open"):
                content = token.content.replace("|", r"\|")
                start = self.lines[first].index(content, column)
                column = start + len(content)
                self.add("cell", self.offsets[first] + start, self.offsets[first] + column, first)
            elif token.type == "inline":
                parts = [part.strip() for part in token.content.split("\n")]
                start = self.offsets[first] + self.lines[first].rindex(parts[0])
                end = self.offsets[last] + self.lines[last].rindex(parts[-1]) + len(parts[-1])
                self.add("title" if before.type == "heading_open" else "paragraph", start, end, first, parts)

    def directive(self, token: Token, first: int) -> None:
        if not (found := DIRECTIVE.match(token.info.strip())):
            return
        name, body = found[1], token.content.split("\n")
        self.directives.add(name)
        options = list(itertools.takewhile(bool, map(OPTION.match, body)))
        values = {option[1]: option[2] for option in options if option}
        content, start = "\n".join(body[len(options) :]), first + 1 + len(options)
        if name == "code-cell":
            blank = len(content) - len(content.lstrip("\n"))
            fence_end = self.offsets[first + 1] - 1
            self.cells.append(
                Cell(content.strip("\n").rstrip(), start + blank + 1, values, self.section, fence_end)
            )
        if name not in ARGUMENT_IS_NOT_TEXT:
            self.end_of_line("title", found[2], first)
        for line, (key, value) in enumerate(values.items(), start=first + 1):
            if key in TEXT_OPTIONS:
                self.end_of_line(key, value, line)
        if name == "math":
            self.add("math", self.offsets[start], self.offsets[first + len(body)] - 1, start)
        elif name not in BODY_IS_NOT_TEXT:
            self.blocks(content, start)

    def end_of_line(self, kind: str, text: str, line: int) -> None:
        start = self.offsets[line] + self.lines[line].rindex(text)
        self.add(kind, start, start + len(text), line)

    def add(self, kind: str, start: int, end: int, line: int, parts: list[str] | None = None) -> None:
        raw = (
            " ".join(parts)
            if parts
            else "\n".join(self.lines[line:])[start - self.offsets[line] :][: end - start]
        )
        if text := inline.squeeze(raw):
            self.texts.append(Text(kind, text, start, end, line + 1, self.section, len(self.cells)))
