"""Cut a formula into tokens, and word the refusal of one that is not allowed."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from bookkit.source.tex import tables

_LENGTH = rf"\s*([-+]?(?:[0-9]{{1,3}}(?:\.[0-9]{{0,9}})?|\.[0-9]{{1,9}}))\s*({'|'.join(tables.UNITS)})\s*"
_TOKEN = re.compile(
    rf"""\\(?:begin|end|{"|".join(tables.WORDS)})\{{[^{{}}]*\}}
    | \\\\\*?(?:\[[^\]]*\]?)?
    | \\hspace\s*\{{[^{{}}]*\}} | \\m?kern(?:{_LENGTH})
    | \\[A-Za-z]+ | \\. | [0-9]+(?:\.[0-9]+)* | \S""",
    re.S | re.X,
)


class TexError(ValueError):
    pass


class Tokens(list[str]):
    """What is left to read. The next token is the last."""

    def push(self, formula: str) -> None:
        self.extend(reversed([found[0] for found in _TOKEN.finditer(formula)]))

    @property
    def next(self) -> str:
        return self[-1] if self else ""

    def skip(self, token: str) -> bool:
        return self.next == token and bool(self.pop())

    def expect(self, token: str) -> None:
        if not self.skip(token):
            raise TexError(f"The formula lacks {token}{f' before {self.next}' if self else ''}.")

    def single(self) -> str:
        """The next token as an argument, for which TeX takes one digit: x^23 is x²3."""
        if not self:
            raise TexError("The formula ends where an argument is due. Add it, in braces.")
        token = self.pop()
        if token[0].isdigit():
            self.push(token[1:])
            return token[0]
        return token

    def raw(self) -> str:
        """An argument in braces that is not mathematics."""
        self.expect("{")
        text = ""
        while self and self.next != "}":
            text += self.pop()
        self.expect("}")
        return text


def length(text: str) -> float:
    """In eighteenths of an em."""
    if found := re.fullmatch(_LENGTH, text):
        return float(found[1]) * tables.UNITS[found[2]]
    raise TexError(f"“{text}” is not a length. Write one such as 4pt or 0.5em.")


def nearest(name: str, names: Iterable[str]) -> str:
    return next(iter(difflib.get_close_matches(name, sorted(names), n=1, cutoff=0.75)), "")


def unknown_command(name: str) -> TexError:
    if name in tables.ALLOWED:
        return TexError(f"\\{name} is out of place in the formula, or lacks its argument.")
    if name in tables.ADVICE:
        advice = tables.ADVICE[name]
    elif near := nearest(name, tables.ALLOWED):
        advice = f"Did you mean \\{near}?"
    elif name.isalpha():
        advice = f"If it is a macro, write out what it stands for, such as \\operatorname{{{name}}}."
    else:
        advice = r"Leave it out, or write an accented word in \text{…}."
    return TexError(f"\\{name} is not on the allow-list of TeX commands. {advice}")


def unknown_character(character: str) -> TexError:
    plain = unicodedata.normalize("NFKC", character).replace("′", "'")
    script = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0])
    if script:
        advice = f"{script}{{{plain}}}"
    elif character in "#$":
        advice = f"\\{character}"
    else:
        advice = plain if plain != character and plain.isascii() else r"it as a command, or inside \text{…}"
    return TexError(
        f"The character {character} (U+{ord(character):04X}) cannot stand in a formula. Write {advice}."
    )
