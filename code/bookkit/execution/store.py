"""Keep a result under a key and what was read to make it. A damaged entry counts as no entry."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bookkit.execution.reads import LABEL, Reads, look
from bookkit.source import files

KEEP_DAYS = 14


@dataclass(frozen=True)
class Entry:
    path: Path
    content: bytes
    reads: Reads


@dataclass(frozen=True)
class Store:
    """The file `<key>.reads` says where the last run looked. What is there now gives the entry's name."""

    folder: Path
    root: Path  # of the project
    labels: Mapping[str, str] = field(default_factory=dict)

    def get(self, key: str) -> Entry | None:
        if (listed := unseal(self.folder / f"{key}.reads")) is None:
            return None
        reads = {read: self._look(read) for read in json.loads(listed)}
        content = unseal(path := self._path(key, reads))
        return None if content is None else Entry(path, content, reads)

    def put(self, key: str, content: bytes, reads: Reads) -> Entry:
        reads = {
            self._portable(read): found for read, found in reversed(reads.items())
        }  # the first look counts
        seal(path := self._path(key, reads), content)
        seal(self.folder / f"{key}.reads", json.dumps(list(reads)).encode())
        return Entry(path, content, reads)

    def prune(self) -> None:
        for path in self.folder.glob("*"):
            if path.is_file() and path.stat().st_mtime < time.time() - KEEP_DAYS * 86_400:
                path.unlink()

    def _portable(self, read: str) -> str:
        """Relative to the project if it can be, so that a copy of the project looks at its own files."""
        way, _, name = read.partition(" ")
        inside = not read.startswith(LABEL) and Path(name).is_relative_to(root := self.root.resolve())
        return f"{way} {Path(name).relative_to(root)}" if inside else read

    def _look(self, read: str) -> str:
        label = read.removeprefix(LABEL)
        return look(read, self.root) if label == read else self.labels.get(label, label)

    def _path(self, key: str, reads: Reads) -> Path:
        return self.folder / files.digest(key, sorted(reads.items()))


def seal(path: Path, content: bytes) -> None:
    files.write(path, files.checksum(content).encode() + b"\n" + content)


def unseal(path: Path) -> bytes | None:
    if not path.is_file():
        return None
    checksum, _, content = path.read_bytes().partition(b"\n")
    path.touch()  # so that it is not pruned
    return content if checksum == files.checksum(content).encode() else None
