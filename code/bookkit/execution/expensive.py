"""Cells tagged `expensive`. Their results are stored, and shared by the languages if they cannot differ."""

import ast
import functools
import io
import pickle
import random
import re
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from filelock import FileLock
from joblib.hashing import NumpyHasher

from bookkit.execution.reads import LABEL
from bookkit.execution.shell import Shell
from bookkit.execution.store import Entry, Store
from bookkit.execution.wording import Wording
from bookkit.source import files

CODE = (types.ModuleType, types.FunctionType, type)
_PLAIN = {str, int, float, bool, type(None)}
# How to read the settings that packages keep for the whole process.
_SETTINGS: dict[str, Callable[[Any], object]] = {
    "numpy": lambda numpy: numpy.get_printoptions(),
    "pandas": lambda pandas: pandas.options.d,
    "sklearn": lambda sklearn: sklearn.get_config(),
    "matplotlib": lambda matplotlib: dict.copy(matplotlib.rcParams) | {"backend": None},
}
_CACHED = type(functools.cache(len))


class Refusal(Exception):
    """The page did something that the press does not allow."""


@dataclass(frozen=True)
class Expensive:
    store: Store
    shell: Shell
    wording: Wording

    @property
    def names(self) -> dict[str, Any]:
        return {name: self.shell.user_ns[name] for name in self.shell.own_names() if name[:2] != "__"}

    def bind(self, cell: dict[str, Any], run: Callable[[], None]) -> None:
        """Bind the cell's names from the store. A first run fills the store, then reads it too."""
        # What the cell is given may hold a label that an earlier cell translated.
        code = compile(
            self.shell.transform_cell(cell["source"]), "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        )
        given = _used(_words(code), self.names)
        shared = files.digest(cell["history"], _Data(self.names).hash(given))
        own, reads = files.digest(shared, self.wording.code), self.wording.reads
        with FileLock(self.store.folder / f"{shared}.lock"):
            entry = self.store.get(shared) or self.store.get(own) or self._compute(run, shared, own)
        reads.update(entry.reads | reads)
        bound, deleted, python_state, numpy_state = pickle.loads(entry.content)
        self.shell.user_ns.update(bound)
        for name in deleted:
            self.shell.user_ns.pop(name, None)
        random.setstate(python_state)
        np.random.set_state(numpy_state)

    def _compute(self, run: Callable[[], None], shared: str, own: str) -> Entry:
        before = self.names
        data = {name: value for name, value in before.items() if not isinstance(value, CODE)}
        hashes = {name: _Data().hash(value) for name, value in data.items()}
        uses, settings = self.wording.uses, _settings()
        run()
        if altered := [name for name, _ in settings.items() - _settings().items()]:
            raise Refusal(
                f"A cached run would not change {min(altered)}'s settings. Do it in an earlier cell."
            )
        translates = self.wording.uses > uses
        if changed := [name for name, value in data.items() if _Data().hash(value) != hashes[name]]:
            raise Refusal(
                f"An expensive cell changed `{changed[0]}` in place, which a cached run would not. "
                "Create or copy it inside the cell."
            )
        bound = {k: v for k, v in self.names.items() if k not in before or before[k] is not v}
        if code := [name for name, value in bound.items() if isinstance(value, CODE)]:
            raise Refusal(
                f"Import or define `{code[0]}` in an earlier cell: an expensive cell keeps data only."
            )
        deleted = [name for name in before if name not in self.shell.user_ns]
        try:
            content = pickle.dumps((bound, deleted, random.getstate(), np.random.get_state()))
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise Refusal(f"An expensive cell keeps data only, and `del` removes the rest: {error}") from None
        reads = {k: v for k, v in self.wording.reads.items() if translates or not k.startswith(LABEL)}
        return self.store.put(own if translates else shared, content, reads)


def _settings() -> dict[str, str]:
    return {name: repr(read(sys.modules[name])) for name, read in _SETTINGS.items() if name in sys.modules}


def _words(code: types.CodeType) -> Iterator[str]:
    """The names in the code, and in its strings, where `query` and formulas find them."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _words(constant)
        elif isinstance(constant, str):
            yield from re.findall(r"\w+", constant)


def _used(words: Iterable[str], names: dict[str, Any]) -> dict[str, Any]:
    return {word: names[word] for word in words if word in names}


class _Data(NumpyHasher):
    """Hashes an object's data. Given the page's names, it follows the page's functions to what they use."""

    def __init__(self, names: dict[str, Any] | None = None) -> None:
        super().__init__()
        self.names = names
        self.seen: set[object] = set()

    def save(self, value: Any) -> None:
        if isinstance(value, types.ModuleType):
            value = value.__name__
        # One is left by `with open(...) as file`. The other, in each figure, changes whenever it is read.
        elif isinstance(value, io.IOBase) or type(value).__name__ == "CallbackRegistry":
            value = type(value).__name__
        elif type(value) is np.ndarray and value.dtype == object and set(map(type, value.flat)) <= _PLAIN:
            value = ["array", repr(value.tolist())]  # much faster than one label at a time
        elif isinstance(value, types.FunctionType | _CACHED) or (
            isinstance(value, type) and value.__module__ == "__main__"
        ):
            value = [value.__qualname__, self._inside(value)]
        super().save(value)

    def _inside(self, code: Any) -> Any:
        if self.names is None:
            return id(code)
        if code in self.seen or code.__module__ != "__main__":
            return None
        self.seen.add(code)
        if isinstance(code, type):
            members = (getattr(each, "__func__", getattr(each, "fget", each)) for each in vars(code).values())
            return [each for each in members if isinstance(each, types.FunctionType | str | list | tuple)]
        if isinstance(code, _CACHED):
            return code.__wrapped__
        enclosed = [each.cell_contents for each in code.__closure__ or ()]
        return [_used(_words(code.__code__), self.names), code.__defaults__, code.__kwdefaults__, enclosed]
