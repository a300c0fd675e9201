"""The student's version of a solution's code."""

import base64
import json
import re
from typing import Any

from bookkit.source.directives import Cell

RULE = "# ---"  # what stands above this line in a solution is given to the student
NOTE = re.compile(r"^# (\w+): .*\n?", re.MULTILINE)  # the order and the unit of the answer that it names


def shown(cell: Cell) -> str:
    return _without_notes(cell).replace(f"{RULE}\n", "")


def starter(cell: Cell, answers: dict[str, Any]) -> tuple[str, str]:
    """A cell to complete, and a cell that checks it. The answers are encoded so as not to catch the eye."""
    given = _without_notes(cell).rpartition(f"{RULE}\n")[0]
    notes = {note[1]: note[0].rstrip() + "\n" for note in NOTE.finditer(cell.source)}
    blanks = [f"{notes.get(name, '')}{name} = ..." for name in answers]
    key = base64.b64encode(json.dumps(answers).encode()).decode()
    arguments = ", ".join(f"{name}={name}" for name in answers)
    return given + "\n".join(blanks), f'check("{key}", {arguments})'


def _without_notes(cell: Cell) -> str:
    return NOTE.sub(lambda note: "" if note[1] in cell.answers else note[0], cell.source)
