"""The book in one language: its pages translated, with their numbers filled in."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from bookkit.execution.runner import Run, Runner
from bookkit.execution.workers import Workers
from bookkit.source import files, inline, numbers
from bookkit.source.inline import FLANK
from bookkit.source.pages import Text
from bookkit.source.project import ENGLISH, Project
from bookkit.translation import catalogues, checks, messages
from bookkit.translation.provenance import Provenance
from fairbook import language
from fairbook.language import t

PENDING = "…"


@dataclass(frozen=True)
class Edition:
    project: Project
    code: str
    chapter: str | None = None  # if set, the other chapters are read for their labels but not run

    @cached_property
    def runner(self) -> Runner:
        return Runner(self.project, self.code)

    @cached_property
    def catalogues(self) -> dict[str, catalogues.Catalogue]:
        found = {} if self.code == ENGLISH else catalogues.load(self.project, self.code)
        files.refuse(fault for catalogue in found.values() for fault in checks.structure(catalogue))
        return found

    def labels(self, *names: str) -> dict[str, str]:
        chosen = [self.catalogues[name] for name in names if name in self.catalogues]
        return {english: label for catalogue in chosen for english, label in catalogue.labels().items()}

    def activate(self) -> None:
        language.activate(self.code, self.labels(messages.SITE))

    def includes(self, name: str) -> bool:
        others = [entry for entry in self.project.chapters if self.chapter not in (None, entry.name)]
        return not any(name in entry.pages for entry in others)

    def must_run(self, name: str) -> bool:
        page, labels = self.project.pages[name], self.labels(messages.LIBRARY, name)
        return self.includes(name) and not self.runner.known(page, labels)

    def run(self, name: str, workers: Workers | None = None) -> Run | None:
        if not self.includes(name):
            return None
        return self.runner.run(self.project.pages[name], self.labels(messages.LIBRARY, name), workers)

    @cached_property
    def stamps(self) -> dict[str, str]:
        """For each page, a hash of what it is made from."""
        return {name: self._stamp(name) for name in self.project.pages}

    def _stamp(self, name: str) -> str:
        page, own = self.project.pages[name], self.catalogues.get(name)
        results = self.includes(name) and self.runner.results(page, self.labels(messages.LIBRARY, name))
        translation = own and (
            own.translations(),
            Provenance.of([own], self.code),
            self.labels(messages.SITE),
        )
        return files.digest(page.source, results and files.checksum(results), translation)

    def numbers(self) -> dict[str, list[tuple[str, float]]]:
        return {
            name: [(num.expression, run.values[num.key]) for num in numbers.computed(page)]
            for name, page in self.project.pages.items()
            if (run := self.run(name))
        }

    def notices(self, names: Iterable[str]) -> list[str]:
        """What a reader of these pages should know of their origin."""
        found = [self.catalogues[name] for name in names if name in self.catalogues]
        return [
            *(Provenance.of(found, self.code).notices() if found else []),
            t("Text under CC BY 4.0, code under the MIT licence, data under their own terms."),
        ]

    def source(self, name: str, run: Run | None) -> str:
        """The MyST that Sphinx reads. The edition must be active."""
        known = self.catalogues[name].translations() if self.catalogues else None
        return self.project.pages[name].rewrite(lambda text: _Passage(text, known, run).render())


@dataclass(frozen=True)
class _Passage:
    text: Text
    translations: dict[tuple[str, str], str] | None  # None in English
    run: Run | None

    def translate(self, english: str) -> str | None:
        if self.translations is None:
            return english
        found = self.translations.get((self.text.section, english), self.translations.get(("", english)))
        return inline.squeeze(found) if found else None

    def render(self) -> str:
        kind, english = self.text.kind, self.text.text
        if kind == "math":
            return self.formula(english)
        translated = self.translate(english) if messages.has_words(english) else english
        if translated and translated != english and kind != "alt":
            translated = inline.running(translated, kind)
        result = inline.MARKUP.sub(self.markup, inline.flank(translated or english))
        if kind == "alt":
            return json.dumps(result.replace(FLANK, ""), ensure_ascii=False)
        if translated is None:
            result += " {untranslated}`en`"
        if kind == "cell":
            return re.sub(r"(?<!\\)\|", r"\\|", result)
        return json.dumps(result, ensure_ascii=False) if kind == "caption" else result

    def markup(self, found: re.Match[str]) -> str:
        if found["math"]:
            return f"${self.formula(found['math'])}$"
        if found["role"] not in inline.NUMBER_ROLES:
            return found[0]
        return self.number(found) if self.text.kind == "alt" else f"{{{found['role']}}}`{self.number(found)}`"

    def number(self, role: re.Match[str]) -> str:
        if role["role"] != "num":
            return language.localise(role["content"])
        num = numbers.Num.read(role["content"], self.text)
        return language.number(self.run.values[num.key], num.spec) if self.run else PENDING

    def formula(self, tex: str) -> str:
        def words(found: re.Match[str]) -> str:
            return found[0][:6] + found[0][6:].replace(found[1], self.translate(found[1]) or found[1], 1)

        signs = str.maketrans(
            {",": "{,}", "%": r"\%", "−": "-", "\u00a0": r"\,", "\u202f": r"\,", PENDING: "?"}
        )
        tex = inline.WORDS_IN_MATH.sub(words, tex)
        return inline.NUMBER_IN_MATH.sub(lambda role: self.number(role).translate(signs), tex)
