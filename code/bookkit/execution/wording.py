"""Set a page's language, and notice what the page asks of it."""

from collections.abc import Mapping
from typing import Any

from babel import Locale

from bookkit.execution.reads import LABEL, Reads
from fairbook import language


class Wording:
    """Each label that is looked up joins `reads`, so that a change to any other reruns nothing."""

    def __init__(self, code: str, labels: Mapping[str, str], reads: Reads) -> None:
        self.code, self.reads = code, reads
        self.uses = 0  # how often anything has been translated or formatted
        wording = self

        class Labels(dict[str, str]):
            def get(self, label: str, default: Any = None) -> Any:
                wording.uses += 1
                reads[LABEL + label] = labels.get(label, label)
                return labels.get(label, default)

        class Noticed(Locale):
            def __getattribute__(self, name: str) -> Any:
                wording.uses += 1
                return super().__getattribute__(name)

        language.activate(code, labels)
        language._labels, language._locale.__class__ = Labels(labels), Noticed
