"""The processes that run pages, as the build sees them. `worker.py` is what each of them does."""

import contextlib
import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from bookkit.execution import worker
from bookkit.source.files import BookError

# One thread and one hash seed, so that results do not depend on the machine.
ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "PYTHONHASHSEED": "0",
    "FAIRBOOK_SEED": "0",  # lots that a page leaves unseeded are the same in every language
    "PYTHONOPTIMIZE": "",  # the pages' assertions must run
    "PYTHONWARNINGS": "",  # and their warnings must be seen
    "PYTHONUNBUFFERED": "",  # or a signal could cut a long answer short
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "MATPLOTLIBRC": str(Path(__file__).with_name("matplotlibrc")),  # in place of the user's own
    "SOURCE_DATE_EPOCH": "0",  # or each figure would hold the time at which it was drawn
    # Or glibc gives the memory of each temporary array back to the system, which can double a page's time.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(128 * 2**20),
}


class Workers:
    """One starts when a job finds none free. `jobs` is how many to expect."""

    def __init__(self, jobs: int = 1) -> None:
        self._jobs = jobs
        self._all: list[subprocess.Popen[str]] = []
        self._free: list[subprocess.Popen[str]] = []
        self._lock, self._closed = threading.Lock(), False

    def run(self, job: dict[str, Any]) -> dict[str, Any]:
        with self._lock:
            if self._closed:
                raise BookError("The build has stopped.")
            process = self._free.pop() if self._free else self._start()
        assert process.stdin and process.stdout
        print(json.dumps(job), file=process.stdin, flush=True)
        if not (answer := process.stdout.readline()):
            return {"fault": [1, f"Python stopped with status {process.wait()} before the page had run."]}
        self._free.append(process)
        return json.loads(answer)

    def close(self) -> None:
        """Stop them, even in the middle of a page."""
        with self._lock:
            self._closed = True
        for process in self._all:
            worker.kill(process.pid)
            with contextlib.suppress(OSError), process:  # this closes its pipes, and waits for it
                pass

    def _start(self) -> subprocess.Popen[str]:
        program = "import sys, bookkit.execution.worker as worker; worker.main(*sys.argv[1:])"
        command = [sys.executable, "-B", "-P", "-c", program, str(self._jobs)]
        options: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        options["cwd"] = Path(__file__).parent  # matplotlib takes settings from where it is imported
        self._all.append(process := subprocess.Popen(command, env=os.environ | ENVIRONMENT, **options))
        return process
