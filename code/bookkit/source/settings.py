"""A language's `settings.toml`."""

import tomllib
import unicodedata
from dataclasses import dataclass, fields
from pathlib import Path

from babel import Locale, UnknownLocaleError

from bookkit.source import files
from bookkit.source.files import BookError

TYPOGRAPHIES = ("french", "chinese", "none")
_COUNTERS = set("1aAiIαΑ一壹あいアイא가ㄱ*١۱१১ক①⓵աԱ༡")  # a Typst numbering pattern has one of these
_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl", "devanagari": "Deva", "arabic": "Arab"}


@dataclass(frozen=True)
class Settings:
    """What `locales/<language>/settings.toml` may say. Numbers are written as Babel's locale data has it."""

    name: str = "English"
    typography: str = "none"  # the rules that `translate check` applies
    indent: float = 0  # of a paragraph's first line in print, in ems
    chapter_numerals: str = "1"  # a Typst numbering pattern
    part_numerals: str = "I"


def locale(code: str) -> Locale:
    """Babel's data for a language, in the script that gettext's way of writing the code asks for.

    >>> locale("sr@latin").language_name
    'srpski'
    """
    plain, _, modifier = code.partition("@")
    try:
        found = Locale.parse(plain)
        if modifier in _SCRIPTS:
            found = Locale.parse(f"{found.language}_{_SCRIPTS[modifier]}")
    except (ValueError, UnknownLocaleError):
        raise BookError(f"{code!r} is not a known language code. Write it like es or pt_BR.") from None
    return found


def read(path: Path) -> Settings:
    try:
        locale(path.parent.name.partition("@")[0])
    except BookError as error:
        raise BookError(f"{path} is in a folder that must be named after its language: {error}") from None
    try:
        values = tomllib.loads(unicodedata.normalize("NFC", files.read(path)))
    except tomllib.TOMLDecodeError as error:
        raise BookError(f"{path} is not valid TOML: {error}") from None
    known = {field.name for field in fields(Settings)}
    if unknown := set(values) - known:
        raise BookError(f"{path} has the unknown setting {min(unknown)!r}. Use {sorted(known)}.")
    if isinstance(values.get("typography"), str):
        values["typography"] = values["typography"].strip().lower()
    files.refuse(
        f"{path} has {key} = {value!r}, but {key} must be {need}."
        for key, value in values.items()
        if (need := _unmet(key, value))
    )
    values.setdefault("name", path.parent.name)
    return Settings(**values)


def _unmet(key: str, value: object) -> str | None:
    """What a setting must be, if it is not."""
    if key == "indent":
        number = isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < float("inf")
        return None if number else "a number of ems, from 0 up and without quotes, such as 1.5"
    if key == "typography":
        return None if value in TYPOGRAPHIES else f"one of {', '.join(TYPOGRAPHIES)}"
    if key == "name":
        return None if isinstance(value, str) and value.strip() else "the language's name, between quotes"
    pattern = isinstance(value, str) and _COUNTERS & set(value)
    return None if pattern else 'the first numeral between quotes, such as "1", "I" or "一"'
