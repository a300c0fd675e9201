"""Preview the site, and write a page again whenever it or its translation is saved."""

import contextlib
import dataclasses
import gc
import sys
import threading
import time
from collections.abc import Iterable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from bookkit.building.build import collect_seldom, preview
from bookkit.building.order import Order
from bookkit.execution.reads import Reads, look, path_of
from bookkit.source import files
from bookkit.source.files import BookError
from bookkit.source.project import Project


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _saved(paths: Iterable[Path]) -> dict[Path, int]:
    times = {}
    for path in paths:
        with contextlib.suppress(OSError):  # editors save by replacing the file
            times[path] = path.stat().st_mtime_ns
    return times


class _Changes:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folders = {root / "book"}  # and every other that has held a page
        self.reads: Reads = {}  # what the pages found, wherever they looked
        self._sources: dict[Path, int] = {}
        self._others: dict[Path, int] = {}

    def any(self) -> bool:
        """Whether anything has changed since the last call."""
        root, reads = self.root, dict(self.reads)
        top = [path for pattern in ("*.yml", "*.md", "*.ipynb") for path in root.glob(pattern)]
        sources = _saved([*files.under(*self.folders, root / "locales", root / "code"), *top])
        others = _saved(path_of(read, root) for read in reads)
        for read in reads:
            if others.get(path := path_of(read, root)) != self._others.get(path):
                self.reads[read] = look(read, root)
        changed = sources != self._sources or reads != self.reads
        self._sources, self._others = sources, others
        return changed


def serve(order: Order, port: int) -> None:
    root = order.project.root
    changes = _Changes(root)
    collect_seldom()
    with contextlib.suppress(BookError):  # the first build reports it
        changes.folders.update(order.project.folders)
    with ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(order.out))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        while True:
            if changes.any():
                started = time.monotonic()
                try:
                    project = Project(root, order.project.work)
                    changes.folders.update(project.folders)
                    preview(dataclasses.replace(order, project=project), changes.reads)
                except BookError as error:
                    print(f"{error}\nMend this and save again.", file=sys.stderr, flush=True)
                else:
                    address = f"http://127.0.0.1:{server.server_port}/"
                    print(f"Ready in {time.monotonic() - started:.1f} s at {address}", flush=True)
                gc.collect()
                if not gc.get_freeze_count():  # the modules and the pages are there to stay
                    gc.freeze()
            time.sleep(0.05)
