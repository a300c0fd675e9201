"""Author-year citations and a bibliography with no English in them."""

import re
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from pybtex.database import Person
from pybtex.plugin import find_plugin, register_plugin
from pybtex.richtext import Text
from pybtex.style.formatting import BaseStyle
from pybtex.style.template import field as entry_field
from pybtex.style.template import first_of, href, join, names, optional, optional_field, sentence, tag, words
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinxcontrib.bibtex import plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle, PersonStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from bookkit.site.search import unaccented
from fairbook.language import t


def _brackets() -> BracketStyle:
    before, _, after = t("({citation})").partition("{citation}")
    between = t("{citation}; {another}", citation="", another="")
    return BracketStyle(left=before, right=after, sep=between, sep2=between, last_sep=between)


def _people() -> PersonStyle:
    both = t("{author} and {another}", author="", another="")
    return PersonStyle(sep2=both, last_sep=both, other=Text(t("{author} et al.", author="")))


@dataclass
class Citations(AuthorYearReferenceStyle):
    bracket_parenthetical: BracketStyle = field(default_factory=_brackets)
    bracket_textual: BracketStyle = field(default_factory=_brackets)
    person: PersonStyle = field(default_factory=_people)
    author_year_sep: Any = field(default_factory=lambda: t("{author}, {year}", author="", year=""))
    text_reference_sep: Any = field(default_factory=lambda: t("{author} {date}", author="", date=""))


def complete(app: Sphinx) -> None:
    """Give each entry the author and the year that it is cited by, as BibTeX's own styles do."""
    for entry in app.env.domaindata["cite"]["bibdata"].data.entries.values():
        fields = entry.fields
        if not entry.persons.get("author"):
            known = (fields[key] for key in ("organization", "institution", "key", "title") if key in fields)
            entry.persons["author"] = entry.persons.get("editor") or [Person(f"{{{next(known, entry.key)}}}")]
        if "year" not in fields:
            fields["year"] = fields.get("date", "")[:4] or t("n.d.")


def _place(entry: Any) -> tuple[list[str], str]:
    """Alphabetical order, in which accents and the braces around an institution do not count."""
    letters = (unaccented(str(person)) for person in entry.persons["author"])
    return [re.sub("[^a-z ]", "", name) for name in letters], entry.fields["year"]


_formatted: dict[tuple[str, ...], Any] = {}


class Entries(BaseStyle):
    def __init__(self) -> None:
        super().__init__(name_style="lastfirst")
        self.sort = partial(sorted, key=_place)

    def __getattr__(self, name: str) -> Any:
        if not name.endswith("_template"):
            raise AttributeError(name)
        return self.template

    def format_entry(self, label: str, entry: Any, *rest: Any) -> Any:
        """Each save of a preview asks again for every work, twice."""
        key = (label, entry.key, repr(entry), t("n.d."))
        if key not in _formatted:
            _formatted[key] = super().format_entry(label, entry, *rest)
        return _formatted[key]

    def template(self, entry: Any) -> Any:
        venues = ["journal", "booktitle", "publisher", "institution", "school", "howpublished"]
        volume = optional[join[entry_field("volume"), optional["(", entry_field("number"), ")"]]]
        pages = optional_field("pages", apply_func=lambda text: Text(str(text).replace("--", "–")))
        doi = join["https://doi.org/", entry_field("doi", raw=True)]
        address = first_of[optional[href[doi, doi]], optional[href[(entry_field("url", raw=True),) * 2]]]
        return join(sep=" ")[
            sentence[words[names("author", sep="; "), join["(", entry_field("year"), ")"]]],
            sentence[optional_field("title")],
            sentence[tag("em")[first_of[[optional_field(name) for name in venues]]], volume, pages],
            address,
        ]


def name_anchors(app: Sphinx, config: Config) -> None:
    """Left to itself, docutils numbers them, and each language's titles shift the count."""
    config.bibtex_cite_id = "cite-{key}"


@cache
def _register() -> None:
    plugin.register_plugin("sphinxcontrib.bibtex.style.referencing", "bookkit", Citations, force=True)
    register_plugin("pybtex.style.formatting", "bookkit", Entries, force=True)
    # pybtex would search every installed package for these, at each citation.
    for kind, name in [("names", "last"), ("names", "lastfirst"), ("labels", "number"), ("sorting", "none")]:
        register_plugin(f"pybtex.style.{kind}", name, find_plugin(f"pybtex.style.{kind}", name), force=True)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", name_anchors)
    app.connect("builder-inited", complete)
    _register()
