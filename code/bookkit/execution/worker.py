"""A process that starts a fresh one for each job on its standard input, and stops it if a cell runs too long.

On Linux the fresh process is a copy of this one, which has imported the large packages once for all pages.
"""

import contextlib
import functools
import gc
import importlib
import json
import multiprocessing
import sys
import tempfile
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil

from bookkit.execution.reads import Watch

FORKS = sys.platform == "linux"  # elsewhere a copy is unsafe or impossible
COMMON = """pandas scipy.stats scipy.optimize sklearn.ensemble sklearn.linear_model sklearn.model_selection
    networkx matplotlib.figure matplotlib.backends.backend_svg matplotlib.backends.backend_agg"""


@functools.cache
def _prepared() -> tuple[Any, Watch]:
    watch = Watch(ignored=[Path(__file__).parents[1]])  # first, so that it sees the library being read
    from bookkit.execution.kernel import Shell

    return Shell.start(), watch


def _run(job: dict[str, Any], parent: Connection) -> None:
    shell, watch = _prepared()
    from bookkit.execution.kernel import Kernel, Stop

    outcome: dict[str, Any]
    watch.ignore(job["scratch"])
    watch.ignore(job["cache"])
    try:
        outcome = {"results": Kernel(job, shell, watch, parent.send).run(), "reads": watch.reads}
    except Stop as stop:
        outcome = {"fault": stop.args}
    started = [each.pid for each in psutil.Process().children(recursive=True)]
    parent.send(json.dumps(outcome | {"started": started}, default=str))


def _supervise(job: dict[str, Any]) -> str:
    context: Any = multiprocessing.get_context("fork" if FORKS else "spawn")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_run, args=(job, sender))
    child.start()
    sender.close()
    line, limit = 1, None
    try:
        while receiver.poll(limit):
            if isinstance(news := receiver.recv(), str):
                child.join(2)
                for pid in json.loads(news)["started"]:  # what the page left running
                    kill(pid)
                return news
            line, limit = news or line, news and job["limit"]
        cause = (
            f"this cell was stopped after {limit} s. If it needs longer, raise `timeout` under `execute` "
            "in _config.yml."
        )
    except EOFError:
        child.join()
        said = Path(job["scratch"], "err").read_text(encoding="utf-8", errors="replace")
        cause = f"Python stopped here with status {child.exitcode}, perhaps for lack of memory.\n{said}"
    finally:
        if child.is_alive():
            kill(child.pid)
    return json.dumps({"fault": [line, cause.strip()]})


def kill(pid: int) -> None:
    """End a process and those that it started."""
    with contextlib.suppress(psutil.Error):
        for each in [*psutil.Process(pid).children(recursive=True), psutil.Process(pid)]:
            with contextlib.suppress(psutil.Error):
                each.kill()


def main(jobs: str) -> None:
    if FORKS:
        _prepared()
        for name in COMMON.split() if int(jobs) > 6 else ():  # a few pages may not need them all
            importlib.import_module(name)
        gc.freeze()
    for line in sys.stdin:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "err").touch()
            print(_supervise(json.loads(line) | {"scratch": scratch}), flush=True)
