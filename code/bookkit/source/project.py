"""Where the book's parts are: its contents, its pages and its languages."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from bookkit.source import files, settings
from bookkit.source.files import BookError
from bookkit.source.pages import Page, parse
from bookkit.source.settings import Settings
from fairbook import language

ENGLISH = "en"


@dataclass(frozen=True)
class Chapter:
    """An entry of a part in `_toc.yml`, with the pages under it."""

    part: str
    numbered: bool
    pages: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.pages[0].split("/")[-2]


@dataclass(frozen=True)
class Project:
    root: Path
    work: Path  # for the cache and unpublished output

    @classmethod
    def find(cls) -> "Project":
        """The book that holds the current folder, or else the one that came with the package."""
        here = Path.cwd()
        for folder in [here, *here.parents]:
            if (folder / "_toc.yml").is_file() and (folder / "book").is_dir():
                return cls(folder, folder / "_build")
        return cls(language.SOURCE, here / "_build")

    def _yaml(self, name: str) -> dict[str, Any]:
        try:
            return yaml.safe_load(files.read(self.root / name))
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise BookError(files.fault(self.root / name, line, f"not valid YAML: {error.problem}")) from None

    @cached_property
    def config(self) -> dict[str, Any]:
        return self._yaml("_config.yml")

    @property
    def cell_limit(self) -> float | None:
        """The seconds for which a cell may run, or None if there is no limit."""
        seconds = (self.config.get("execute") or {}).get("timeout", 600)
        if seconds in (None, -1):
            return None
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds > 0:
            raise BookError("_config.yml: `timeout` must be a number of seconds, or -1 for no limit.")
        return seconds

    @cached_property
    def home(self) -> str:
        return self._yaml("_toc.yml")["root"]

    @cached_property
    def contents(self) -> list[Chapter]:
        def names(entry: dict[str, Any]) -> tuple[str, ...]:
            return tuple(item["file"].removesuffix(".md") for item in [entry, *entry.get("sections", [])])

        return [
            Chapter(part.get("caption", ""), bool(part.get("numbered")), names(entry))
            for part in self._yaml("_toc.yml")["parts"]
            for entry in part["chapters"]
        ]

    @property
    def chapters(self) -> list[Chapter]:
        return [chapter for chapter in self.contents if chapter.numbered]

    @cached_property
    def pages(self) -> dict[str, Page]:
        """Every page in reading order, by a name such as "book/criteria/index"."""
        names = [self.home, *(name for chapter in self.contents for name in chapter.pages)]
        return {name: parse(self.root / f"{name}.md") for name in names}

    @cached_property
    def languages(self) -> dict[str, Settings]:
        paths = sorted(self.root.glob("locales/*/settings.toml"))
        return {ENGLISH: Settings()} | {path.parent.name: settings.read(path) for path in paths}

    def locale(self, code: str) -> Path:
        return self.root / "locales" / code
