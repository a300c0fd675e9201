"""Put the text of `{include}`, and the code of a cell's `:load:`, into the page.

From there it is checked, translated and run like the rest. Sphinx would read it only after all that.
"""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from bookkit.source import csvtables, documents, files, inline, options, syntax, vocabulary
from bookkit.source.files import BookError, Line
from bookkit.source.syntax import Fence

_WANTED = re.compile(r"include\}|load:|csv-table\}")
_NUMBERS = ("start-line", "end-line", "heading-offset", "tab-width")
_OPTIONS = (*_NUMBERS, "start-after", "end-before", "relative-images", "relative-docs", "encoding")


def is_literal(fence: Fence, values: dict[str, str]) -> bool:
    """Whether it shows a file as code, which is left to Sphinx."""
    as_code = fence.name == "include" and ("literal" in values or "code" in values)
    return as_code or fence.name == "literalinclude"


@dataclass
class Includer:
    page: Path
    included: list[Path] = field(default_factory=list)

    def expand(self, lines: list[Line], trail: tuple[Path, ...] = ()) -> list[Line]:
        """`trail` holds the files that are being included around these lines."""
        texts = [line.text for line in lines]
        if not any(map(_WANTED.search, texts)):
            return lines
        result, position = [], 0
        for fence in (Fence.of(token) for token in syntax.blocks(texts) if token.type in syntax.FENCES):
            if (new := self.replacement(fence, lines, trail)) is not None:
                # What stands before the fence may be the marker of a list item or of a quotation.
                marker = texts[fence.first].partition(fence.marker)[0]
                indent = re.sub(r"[^>\s]", " ", marker)
                if indent == marker:
                    new.insert(0, lines[fence.first].saying(""))
                result += lines[position : fence.first]
                result += [line.saying((indent if i else marker) + line.text) for i, line in enumerate(new)]
                position = fence.last + fence.closed
        return result + lines[position:]

    def replacement(self, fence: Fence, lines: list[Line], trail: tuple[Path, ...]) -> list[Line] | None:
        opening = lines[fence.first]
        try:
            values = options.read(fence)
        except options.OptionError:  # the reader reports it
            return None
        content = [
            line.saying(text) for line, text in zip(lines[fence.first + 1 :], fence.content, strict=False)
        ]
        head, body = content[: fence.head], content[fence.head :]
        if is_literal(fence, values):
            self.find(fence.argument, opening)
            return None
        if fence.name == "csv-table" and "file" not in values:  # a file is data, which is left to Sphinx
            return csvtables.as_list_table(fence, values, opening, body)
        loads = fence.name == "code-cell" and "load" in values
        if (loads or fence.name == "include") and "".join(fence.body).strip():
            raise BookError(opening.fault("the file would replace what is written in this block. Empty it."))
        if fence.name == "include":
            return [
                *self.text(self.find(fence.argument, opening), values, opening, trail),
                opening.saying(""),
            ]
        if loads:
            path = self.find(values["load"], opening)
            new = documents.numbered(files.read(path), path)
        elif fence.name not in vocabulary.PROSE or (new := self.expand(body, trail)) == body:
            return None
        marker = syntax.marker_around([line.text for line in new], fence.marker[0])
        info = opening.text.partition(fence.marker)[2]
        return [opening.saying(marker + info), *head, opening.saying(""), *new, opening.saying(marker)]

    def find(self, name: str, opening: Line) -> Path:
        """As in Sphinx, a path starts from the page, even in an included file, or after / from the book."""
        folder = self.page.parent
        if name.startswith("/"):
            folder = next((each for each in self.page.parents if (each / "_toc.yml").is_file()), folder)
        path = Path(os.path.normpath(folder / name.lstrip("/")))
        if not path.is_file():
            raise BookError(
                opening.fault(f"there is no file “{name}”. Give its path from {files.shown(folder)}.")
            )
        self.included.append(path)
        return path

    def text(self, path: Path, values: dict[str, str], opening: Line, trail: tuple[Path, ...]) -> list[Line]:
        if path.resolve() in (self.page.resolve(), *trail):
            raise BookError(
                opening.fault(f"{path.name} would include itself for ever. Remove this {{include}}.")
            )
        for key, value in values.items():
            if key not in _OPTIONS:
                remedy = vocabulary.suggest(key, [*_OPTIONS, "literal", "code"])
                raise BookError(opening.fault(f"{{include}} has no option {key!r}. {remedy}"))
            if key in _NUMBERS and not re.fullmatch(
                "[0-5]" if key == "heading-offset" else "-?[0-9]+", value
            ):
                raise BookError(
                    opening.fault(f":{key}: cannot be “{value}”. Give a number of lines or levels.")
                )
        lines = _cut(documents.read(path, values.get("encoding", "utf-8")), values, opening)
        lines = lines[documents.front_matter(lines)[1] :]
        lines = _addressed(lines, values, os.path.relpath(path.parent, self.page.parent))
        lines = _lowered(self.expand(lines, (*trail, path.resolve())), int(values.get("heading-offset", 0)))
        # A comment keeps a list at either end from joining one of the page.
        if (tokens := syntax.blocks([line.text for line in lines])) and "list" in tokens[0].type + tokens[
            -1
        ].type:
            return [opening.saying("%"), *lines, opening.saying(""), opening.saying("%")]
        return lines


def _cut(lines: list[Line], values: dict[str, str], opening: Line) -> list[Line]:
    start, end = (int(values[key]) if key in values else None for key in ("start-line", "end-line"))
    lines = (lines if lines[-1].text else lines[:-1])[start:end]
    for key in ("start-after", "end-before"):
        if mark := values.get(key):
            before, found, after = "\n".join(line.text for line in lines).partition(mark)
            if not found:
                raise BookError(opening.fault(f"the file does not hold “{mark}”. Mend :{key}:."))
            kept = (after if key == "start-after" else before).split("\n")
            places = lines[-len(kept) :] if key == "start-after" else lines
            lines = [line.saying(text) for line, text in zip(places, kept, strict=False)]
    return lines


def _addressed(lines: list[Line], values: dict[str, str], folder: str) -> list[Line]:
    """The lines with their images and links given from the page's folder, if the options ask for that."""

    def moved(found: re.Match[str]) -> str:
        address = (found["destination"] or "")[1:].removesuffix(")")
        image = any(each.start("source") == found.start() + 1 for each in inline.IMAGE.finditer(found.string))
        key = "relative-images" if image else "relative-docs"
        if key not in values or not address.startswith(values[key]) or re.match(r"$|[/#<]|\w+:", address):
            return found[0]
        return found[0].replace(address, Path(os.path.normpath(Path(folder, address))).as_posix(), 1)

    result = list(lines)
    for token in syntax.blocks([line.text for line in lines]):
        box = token.type in syntax.FENCES and Fence.of(token).name in vocabulary.PROSE
        if token.map and (box or token.type == "inline"):
            for i in range(token.map[0], max(token.map[1], token.map[0] + 1)):
                result[i] = lines[i].saying(inline.MARKUP.sub(moved, lines[i].text))
    return result


def _lowered(lines: list[Line], levels: int) -> list[Line]:
    result = list(lines)
    tokens = syntax.blocks([line.text for line in lines]) if levels else []
    for i, token in enumerate(tokens):
        if token.type == "heading_open" and token.map and not token.level:
            first, end = token.map
            title = f"{'#' * min(6, int(token.tag[1]) + levels)} {inline.squeeze(tokens[i + 1].content)}"
            result[first:end] = [
                lines[first].saying(title),
                *(line.saying("") for line in lines[first + 1 : end]),
            ]
    return result
