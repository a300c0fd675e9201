"""What a reader is told of where a translated text comes from."""

from collections.abc import Sequence
from dataclasses import dataclass

from bookkit.translation import credits
from bookkit.translation.catalogues import Catalogue
from bookkit.translation.merging import is_short
from fairbook.language import t


@dataclass(frozen=True)
class Provenance:
    translated: bool  # any of it
    complete: bool
    reviewed: bool  # all that is translated
    by_model: frozenset[bool]  # holds True if a model wrote some of it, and False if someone else did

    @classmethod
    def of(cls, catalogues: Sequence[Catalogue], code: str) -> "Provenance":
        shown = [entry for catalogue in catalogues for entry in catalogue.approved]
        # A person and a model may well give a title or a label the same translation, so longer texts decide.
        telling = [entry for entry in shown if not is_short(entry.msgid)] or shown
        by_model = {credits.by_model(entry, code) for entry in telling}
        by_model |= {True for entry in shown if credits.signed(entry, credits.MODEL)}
        english = [
            entry
            for catalogue in catalogues
            for entry in catalogue.current
            if entry.fuzzy or not (entry.msgctxt or entry.msgstr.strip())
        ]
        reviewed = all(credits.signed(entry, credits.REVIEWED) for entry in shown)
        return cls(bool(shown), not english, reviewed, frozenset(by_model))

    def notices(self) -> list[str]:
        if not self.translated:
            return [t("This text is in English: its translation is missing or out of date.")]
        if self.reviewed:
            origin = t("Translated from the English, and reviewed by a person.")
        elif self.by_model == {True}:
            origin = t("Model-translated from the English, and not fully reviewed by a person.")
        elif self.by_model == {False}:
            origin = t("Translated from the English, and not fully reviewed.")
        else:
            origin = t("Translated from the English, partly by a model, and not fully reviewed by a person.")
        behind = t("Some passages are in English: their translation is missing or out of date.")
        return [origin] if self.complete else [origin, behind]
