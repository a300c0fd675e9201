"""Cells tagged `expensive`. Their results are stored, and shared by the languages if they cannot differ."""

import functools
import io
import pickle
import random
import re
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from babel import Locale
from filelock import FileLock
from joblib.hashing import NumpyHasher

from bookkit.execution.reads import Reads
from bookkit.execution.store import Entry, Store
from bookkit.source import files
from fairbook import language

CODE = (types.ModuleType, types.FunctionType, type)
_CACHED = type(functools.cache(len))


class Refusal(Exception):
    """The page did something that the press does not allow."""


@dataclass(frozen=True)
class Expensive:
    store: Store
    names: dict[str, Any]  # of the page
    reads: Reads  # of the page, so far
    language: str
    labels: dict[str, str]

    def bind(self, cell: dict[str, Any], run: Callable[[], None]) -> None:
        """Bind the cell's names from the store. A first run fills the store, then reads it too."""
        # What the cell is given may hold a label that an earlier cell translated.
        given = _used(compile(cell["source"], "cell", "exec"), self.names)
        shared = files.digest(cell["history"], _Data(self.names).hash(given))
        own = files.digest(shared, self.language, sorted(self.labels.items()))
        with FileLock(self.store.folder / f"{shared}.lock"):
            entry = self.store.get(shared) or self.store.get(own) or self._compute(run, shared, own)
        self.reads.update(entry.reads | self.reads)
        bound, deleted, python_state, numpy_state = pickle.loads(entry.content)
        self.names.update(bound)
        for name in deleted:
            self.names.pop(name, None)
        random.setstate(python_state)
        np.random.set_state(numpy_state)

    def _compute(self, run: Callable[[], None], shared: str, own: str) -> Entry:
        before = {name: value for name, value in self.names.items() if name[:2] != "__"}
        data = {name: value for name, value in before.items() if not isinstance(value, CODE)}
        hashes = {name: _Data().hash(value) for name, value in data.items()}
        key = own if self._uses_language(run) else shared
        if changed := [name for name, value in data.items() if _Data().hash(value) != hashes[name]]:
            raise Refusal(
                f"An expensive cell changed `{changed[0]}` in place, which a cached run would not. "
                "Create or copy it inside the cell."
            )
        bound = {
            k: v for k, v in self.names.items() if k[:2] != "__" and (k not in before or before[k] is not v)
        }
        if code := [name for name, value in bound.items() if isinstance(value, CODE)]:
            raise Refusal(
                f"Import or define `{code[0]}` in an earlier cell: an expensive cell keeps data only."
            )
        deleted = [name for name in before if name not in self.names]
        content = pickle.dumps((bound, deleted, random.getstate(), np.random.get_state()))
        return self.store.put(key, content, dict(self.reads))

    def _uses_language(self, run: Callable[[], None]) -> bool:
        """Run the cell, and tell whether it, or anything that it called, translated or formatted."""
        asked: set[str] = set()

        class Noticing:
            def __getattribute__(self, name: str) -> Any:
                asked.add(name)
                return super().__getattribute__(name)

        language._labels = type("Labels", (Noticing, dict), {})(self.labels)
        language._locale.__class__ = type("Locale", (Noticing, Locale), {})
        run()
        used = bool(asked)
        language.activate(self.language, self.labels)
        return used


def _words(code: types.CodeType) -> Iterator[str]:
    """The names in the code, and in its strings, where `query` and formulas find them."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _words(constant)
        elif isinstance(constant, str):
            yield from re.findall(r"\w+", constant)


def _used(code: types.CodeType, names: dict[str, Any]) -> dict[str, Any]:
    return {word: names[word] for word in _words(code) if word in names}


class _Data(NumpyHasher):
    """Hashes an object's data. Given the page's names, it follows the page's functions to what they use."""

    def __init__(self, names: dict[str, Any] | None = None) -> None:
        super().__init__()
        self.names = names
        self.seen: set[object] = set()

    def save(self, value: Any) -> None:
        if isinstance(value, types.ModuleType):
            value = value.__name__
        elif isinstance(value, io.IOBase):  # left by `with open(...) as file`
            value = type(value).__name__
        elif isinstance(value, types.FunctionType | _CACHED) or (
            isinstance(value, type) and value.__module__ == "page"
        ):
            value = [value.__qualname__, self._inside(value)]
        super().save(value)

    def _inside(self, code: Any) -> Any:
        if self.names is None:
            return id(code)
        if code in self.seen or code.__module__ != "page":
            return None
        self.seen.add(code)
        if isinstance(code, type):
            members = (getattr(each, "__func__", getattr(each, "fget", each)) for each in vars(code).values())
            return [each for each in members if isinstance(each, types.FunctionType | str | list | tuple)]
        if isinstance(code, _CACHED):
            return code.__wrapped__
        enclosed = [each.cell_contents for each in code.__closure__ or ()]
        return [_used(code.__code__, self.names), code.__defaults__, code.__kwdefaults__, enclosed]
