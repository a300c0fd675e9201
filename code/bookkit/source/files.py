"""Reading and writing files, and naming a place in one."""

import hashlib
import os
import uuid
from collections.abc import Iterable
from pathlib import Path


class BookError(Exception):
    """A fault that the person building the book can mend. It is shown without a traceback."""


def fault(path: Path, line: int, message: str) -> str:
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return f"{shown}:{line}: {message}"


def refuse(faults: Iterable[str]) -> None:
    if found := list(dict.fromkeys(faults)):
        raise BookError("\n".join(found))


def read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BookError(fault(path, line, "this file is not in UTF-8. Save it again as UTF-8.")) from None
    except FileNotFoundError:
        raise BookError(f"{path} is missing.") from None


def write(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that an interruption leaves the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def under(*folders: Path) -> list[Path]:
    """Every file in the folders, but for hidden files and bytecode."""
    found = []
    for folder in folders:
        for parent, children, names in os.walk(folder):
            children[:] = [name for name in children if not name.startswith((".", "__pycache__"))]
            found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(set(found))


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def digest(*parts: object) -> str:
    """A hash of the parts. A path stands for its name and its content."""
    total = hashlib.sha256()
    for part in parts:
        content = part.name.encode() + part.read_bytes() if isinstance(part, Path) else repr(part).encode()
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()[:24]
