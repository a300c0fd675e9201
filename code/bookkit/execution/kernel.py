"""The process in which one page runs. It reads a job on standard input and writes the results to a file.

On a failure it writes a form feed, the page's line and the cause to standard error.
"""

import ast
import contextlib
import io
import json
import logging
import math
import numbers
import sys
import traceback
import types
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from bookkit.execution import reads
from bookkit.execution.expensive import Expensive, Refusal
from bookkit.execution.store import Store
from bookkit.source import files
from fairbook import language

PRESS, LIBRARY = Path(__file__).parents[1], Path(language.__file__).parent
DEPRECATIONS = (DeprecationWarning, PendingDeprecationWarning)


class Stop(SystemExit):
    """Ends the process with the place and cause of a failure."""


class Kernel:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job = job
        self.page = types.ModuleType("page")
        sys.modules["page"] = self.page
        self.names = vars(self.page)
        store = Store(Path(job["cache"]), Path(job["root"]))
        self.reads = reads.Watch(store.root, ignored=[store.folder, PRESS]).reads
        self.expensive = Expensive(store, self.names, self.reads, job["language"], job["labels"])

    def run(self) -> dict[str, Any]:
        language.activate(self.job["language"], self.job["labels"])
        outputs, answers, values = [], [], self.evaluate(0)
        for done, cell in enumerate(self.job["cells"], start=1):
            with self.watch(cell["line"]) as printed:
                shown = _representation((self.stored if cell["history"] else self.execute)(cell))
                answers.append(
                    {name: np.asarray(self.names[name], float).tolist() for name in cell["answers"]}
                )
            text = printed.getvalue().rstrip()
            outputs.append(([{"text/plain": text}] if text else []) + ([shown] if shown else []))
            values |= self.evaluate(done)
        return {"outputs": outputs, "answers": answers, "values": values}

    @contextlib.contextmanager
    def watch(self, line: int, prefix: str = "") -> Iterator[io.StringIO]:
        """Stop at an exception, or at anything on standard error, which is where warnings go."""
        printed, complaints = io.StringIO(), io.StringIO()
        try:
            with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(complaints):
                yield printed
        except Stop:
            raise
        except BaseException as error:
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == self.job["path"]]
            cause = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
            if frames and not prefix:
                line, cause = frames[-1].lineno or line, f"{cause}\n    {frames[-1].line}"
            raise Stop(f"\f{line} {prefix}{cause}") from None
        if complaints.getvalue():
            raise Stop(f"\f{line} {prefix}a warning stops the build:\n{complaints.getvalue()}")

    def execute(self, cell: dict[str, Any]) -> Any:
        """Run a cell as Jupyter does, and give the value of its last line if that is an expression."""
        tree = ast.increment_lineno(ast.parse(cell["source"]), cell["line"] - 1)
        last = tree.body[-1] if tree.body and not cell["source"].endswith(";") else None
        if isinstance(last, ast.Expr):
            tree.body.pop()
        exec(compile(tree, self.job["path"], "exec"), self.names)
        if isinstance(last, ast.Expr):
            return eval(compile(ast.Expression(last.value), self.job["path"], "eval"), self.names)
        return None

    def stored(self, cell: dict[str, Any]) -> None:
        def run() -> None:
            with self.watch(cell["line"]) as printed:  # a warning stops it before it is stored
                shown = self.execute(cell)
            if shown is not None or printed.getvalue():
                raise Refusal("An expensive cell cannot print or show. Show its results in the next cell.")

        self.expensive.bind(cell, run)

    def evaluate(self, cells_above: int) -> dict[str, float]:
        values = {}
        for num in self.job["nums"]:
            if num["cells_above"] == cells_above:
                with self.watch(num["line"], f"{{num}}`{num['expression']}`: "):
                    value = eval(num["expression"], self.names)
                    if not isinstance(value, numbers.Real) or not math.isfinite(value):
                        raise Refusal(f"this is not a finite number, but {value!r:.200}")
                    language.number(float(value), num["spec"])
                    values[num["key"]] = int(value) if isinstance(value, numbers.Integral) else float(value)
        return values


def _representation(value: Any) -> dict[str, Any] | None:
    """What a value shows, by Jupyter's display protocol."""
    if value is None:
        return None
    methods: dict[str, Callable[[Any], dict[str, Any]]] = {
        "_repr_mimebundle_": lambda bundle: bundle,
        "_repr_svg_": lambda svg: {"image/svg+xml": svg},
        "_repr_markdown_": lambda markdown: {"text/markdown": markdown},
    }
    for method, wrap in methods.items():
        if hasattr(value, method):
            return wrap(getattr(value, method)())
    return {"text/plain": repr(value)}


def _show_deprecations() -> None:
    """Python hides them. Those that one package addresses to another stay hidden: no author can mend them."""
    show = warnings.showwarning

    def if_ours(message: Any, category: type[Warning], filename: str, *rest: Any, **options: Any) -> None:
        theirs = filename.startswith("<frozen") or reads.within(filename, [*reads.INSTALLED, str(LIBRARY)])
        if not (theirs and issubclass(category, DEPRECATIONS)):
            show(message, category, filename, *rest, **options)

    warnings.showwarning = if_ours  # type: ignore[assignment]
    for category in DEPRECATIONS:
        warnings.simplefilter("default", category)


def main() -> None:
    # On a new machine matplotlib reports on its font cache, which is no fault of the page.
    logging.getLogger("matplotlib.font_manager").addFilter(lambda note: "font cache" not in note.getMessage())
    _show_deprecations()
    kernel = Kernel(json.load(sys.stdin))
    files.write(Path(sys.argv[1]), json.dumps([kernel.run(), kernel.reads]))


if __name__ == "__main__":
    main()
