"""A page's results, from the cache or from a run."""

import importlib.metadata
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from bookkit.execution.reads import Reads
from bookkit.execution.store import Entry, Store
from bookkit.source import files, numbers
from bookkit.source.files import BookError
from bookkit.source.pages import Page
from bookkit.source.project import Project
from fairbook import language

# One thread and one hash seed, so that results do not depend on the machine.
ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "PYTHONHASHSEED": "0",
    "FAIRBOOK_SEED": "0",  # lots that a page leaves unseeded are the same in every language
    "PYTHONOPTIMIZE": "",  # the pages' assertions must run
    "PYTHONWARNINGS": "",  # and their warnings must be seen
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
}


@dataclass(frozen=True)
class Run:
    outputs: list[list[dict[str, Any]]]  # for each cell, what it showed, by MIME type
    answers: list[dict[str, Any]]  # for each cell, the values that its :answer: names
    values: dict[str, float]  # by Num.key


@dataclass(frozen=True)
class Runner:
    """It gives one result for a page as long as it lives, so that a build agrees with itself."""

    project: Project
    _entries: dict[str, Entry] = field(default_factory=dict, compare=False, repr=False)

    @property
    def store(self) -> Store:
        return Store(self.project.work / "cache", self.project.root)

    @cached_property
    def fingerprint(self) -> str:
        """The library with its data, any code or data beside the pages, and the installed versions."""
        package = Path(language.__file__).parent
        library = [path for path in files.under(package) if not path.is_relative_to(package / "source")]
        beside = [
            path for path in files.under(self.project.root / "book") if path.suffix not in (".md", ".bib")
        ]
        versions = sorted({f"{each.name} {each.version}" for each in importlib.metadata.distributions()})
        return files.digest(*files.under(Path(__file__).parent), *library, *beside, versions, sys.version)

    @property
    def reads(self) -> Reads:
        """What the pages found on the disk."""
        return {read: found for entry in self._entries.values() for read, found in entry.reads.items()}

    def result_file(self, page: Page, code: str, labels: Mapping[str, str]) -> Path:
        """Its name changes with anything that could change the results. It exists if they are known."""
        key = self._key(page, code, labels)
        return entry.path if (entry := self._known(key)) else self.store.folder / key

    def run(self, page: Page, code: str, labels: Mapping[str, str]) -> Run:
        """The page's results in one language, from the cache if they are there. A failure is never kept."""
        if not page.cells and not numbers.computed(page):
            return Run([], [], {})
        key = self._key(page, code, labels)
        if not self._known(key):
            results, read = self._execute(page, code, labels)
            self._entries[key] = self.store.put(key, json.dumps(results).encode(), read)
        return Run(**json.loads(self._entries[key].content))

    def _known(self, key: str) -> Entry | None:
        if key not in self._entries and (entry := self.store.get(key)):
            self._entries[key] = entry
        return self._entries.get(key)

    def _setting(self, page: Page) -> str:
        return files.digest(self.fingerprint, os.path.relpath(page.path.parent, self.project.root))

    def _key(self, page: Page, code: str, labels: Mapping[str, str]) -> str:
        cells = [(cell.source, "expensive" in cell.tags, cell.answers) for cell in page.cells]
        wanted = sorted({num.key for num in numbers.computed(page)})
        return files.digest(self._setting(page), cells, wanted, code, sorted(labels.items()))

    def _execute(self, page: Page, code: str, labels: Mapping[str, str]) -> tuple[Any, Reads]:
        cells, history = [], self._setting(page)
        for cell in page.cells:
            history = files.digest(history, cell.source)
            key = history if "expensive" in cell.tags else None
            cells.append({"source": cell.source, "line": cell.line, "answers": cell.answers, "history": key})
        nums = [{"key": num.key, **vars(num)} for num in numbers.computed(page)]
        job = {"path": str(page.path), "language": code, "labels": dict(labels), "cells": cells, "nums": nums}
        job |= {"root": str(self.project.root), "cache": str(self.store.folder)}
        self.store.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            result = Path(folder, "result.json")
            process = subprocess.run(
                [sys.executable, "-B", "-m", "bookkit.execution.kernel", str(result)],
                input=json.dumps(job),
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                cwd=page.path.parent,
                env=os.environ | ENVIRONMENT,
            )
            if result.exists() and not process.returncode:
                return json.loads(result.read_bytes())
        line, _, message = process.stderr.rpartition("\f")[2].strip().partition(" ")
        if not line.isdigit():
            line, message = "1", f"Python stopped with status {process.returncode}.\n{process.stderr}"
        raise BookError(files.fault(page.path, int(line), message))
