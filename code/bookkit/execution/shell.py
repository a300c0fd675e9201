"""IPython inside this process, so that a cell behaves as in a notebook without a kernel's start-up."""

import base64
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import print_figure
from traitlets.config import Config

Bundle = dict[str, Any]  # one output by MIME type, and the "width" of a picture that states one


class Stream:
    """What is written to a file descriptor, whether by Python, compiled code or another program."""

    def __init__(self, stream: Any, path: Path) -> None:
        self._stream = stream
        stream.reconfigure(line_buffering=True)
        with path.open("ab") as file:
            os.dup2(file.fileno(), stream.fileno())
        self._file = path.open(encoding="utf-8", errors="replace", newline="")

    def take(self) -> str:
        """The text since the last call, with only the last state of a line that was written over."""
        self._stream.flush()
        return re.sub(r"(?m)^.*\r(?=[^\r\n])|\r", "", self._file.read()).rstrip()


class _Publisher(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        name = (options.get("transient") or {}).get("display_id")
        self.shell.show(data, metadata, name, update=options.get("update", False))

    def clear_output(self, wait: bool = False) -> None:
        self.shell.take()


class _LastValue(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Bundle, md_dict: Any = None) -> None:
        self.shell.show(format_dict, md_dict)

    def __call__(self, result: Any = None) -> None:
        super().__call__(result)
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot and isinstance(result, pyplot.Figure) and not self.quiet():
            pyplot.close(result)  # or the end of the cell would show it again


class _Compiler(CachingCompiler):
    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"<cell {number}>"


class Shell(InteractiveShell):
    stdout: Stream
    quiet = False  # whether what is printed is left out

    @classmethod
    def start(cls) -> "Shell":
        config = Config()
        config.HistoryManager.enabled = False
        config.InlineBackend.figure_formats = {"svg"}
        parts = {
            "display_pub_class": _Publisher,
            "displayhook_class": _LastValue,
            "compiler_class": _Compiler,
        }
        with tempfile.TemporaryDirectory() as profile:  # and not the user's own
            shell = cls.instance(
                config=config, ipython_dir=profile, colors="nocolor", display_page=True, **parts
            )
        assert shell.display_formatter
        svg = shell.display_formatter.formatters["image/svg+xml"]
        svg.for_type_by_name("matplotlib.figure", "Figure", lambda figure: print_figure(figure, "svg"))
        return shell

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.lines: dict[str, int] = {}  # the first line of each cell in the page, by its name in a traceback
        self._outputs: list[Bundle] = []
        self._named: dict[str, Bundle] = {}
        self._errors: list[BaseException] = []

    def execute(self, source: str, line: int) -> None:
        """Run a cell, and raise its first error, even one that IPython met while showing something."""
        self.lines[f"<cell {self.execution_count}>"], self._errors = line, []
        result = self.run_cell(source, store_history=True)
        if error := next(filter(None, [*self._errors, result.error_before_exec, result.error_in_exec]), None):
            raise error

    def own_names(self) -> Iterator[str]:
        """Those that the page has bound."""
        hidden = self.user_ns_hidden
        return (name for name, value in self.user_ns.items() if hidden.get(name, self) is not value)

    def show(self, data: Bundle, metadata: Any, name: str | None = None, *, update: bool = False) -> None:
        bundle = {k: base64.b64encode(v).decode() if isinstance(v, bytes) else v for k, v in data.items()}
        for kind, facts in (metadata or {}).items():
            if kind.startswith("image/") and "width" in facts:
                bundle["width"] = facts["width"]
        if update:
            self._named.get(name or "", {}).clear()
            self._named.get(name or "", {}).update(bundle)
        elif bundle:
            self._outputs = [*self.take(), bundle]
            self._named |= {name: bundle} if name else {}

    def take(self) -> list[Bundle]:
        """What has been printed and shown since the last call, in order."""
        outputs, self._outputs, printed = self._outputs, [], self.stdout.take()
        return [*outputs, {"text/plain": printed}] if printed and not self.quiet else outputs

    def system(self, command: str) -> None:
        """`!command`. Unlike in a notebook, one that fails is an error."""
        sys.stdout.flush()
        subprocess.run(self.var_expand(command, depth=1), shell=True, check=True)

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        if error := (exc_tuple or sys.exc_info())[1]:
            self._errors.append(error)

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def enable_gui(self, gui: Any = None) -> None:
        if gui:
            raise ValueError("A book has no window to draw in. Write `%matplotlib inline`, or nothing.")
