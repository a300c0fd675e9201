"""A YAML file that can name the line of each of its settings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from bookkit.source import files
from bookkit.source.files import BookError


class YamlFile:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        try:
            self.node = yaml.compose(text, yaml.SafeLoader)
            files.refuse(self._repeated())
            self.data: Any = self.node and yaml.constructor.SafeConstructor().construct_document(self.node)
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
            remedy = "Indent with spaces, and put quotes around a value that holds a colon or starts with *."
            line = mark.line + 1 if mark else 1
            raise BookError(files.fault(path, line, f"not valid YAML: {problem}. {remedy}")) from None

    def _repeated(self) -> Iterator[str]:
        for mapping in _mappings(self.node):
            keys = [key.value for key, _ in mapping.value]
            for position, (key, _) in enumerate(mapping.value):
                if key.value in keys[:position]:
                    problem = f"this `{key.value}` would hide the one above it. Join them, or add a dash."
                    yield files.fault(self.path, key.start_mark.line + 1, problem)

    def at(self, keys: list[str], problem: str) -> BookError:
        """A fault at the end of a path such as ["parts", "0", "caption"], or as far as it leads."""
        node, line = self.node, 0
        for wanted in keys:
            children = {}
            if isinstance(node, yaml.MappingNode):
                children = {str(key.value): (key, value) for key, value in node.value}
            elif isinstance(node, yaml.SequenceNode):
                children = {str(position): (item, item) for position, item in enumerate(node.value)}
            if wanted in children:
                start, node = children[wanted]
                line = start.start_mark.line
        return BookError(files.fault(self.path, line + 1, problem))

    def entry(self, value: str, problem: str) -> BookError:
        """A fault at the last `root`, `file` or `glob` that has this value."""
        lines = [
            key.start_mark.line
            for mapping in _mappings(self.node)
            for key, found in mapping.value
            if key.value in ("root", "file", "glob") and found.value == value
        ]
        return BookError(files.fault(self.path, max(lines, default=0) + 1, problem))


def _mappings(node: yaml.Node | None) -> Iterator[yaml.MappingNode]:
    if isinstance(node, yaml.MappingNode):
        yield node
        for _, value in node.value:
            yield from _mappings(value)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _mappings(item)
