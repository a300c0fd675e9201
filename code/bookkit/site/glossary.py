"""The glossary: each term of the term lists in every language, with its definition and its section."""

import itertools
import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from bookkit.site import state
from bookkit.site.elements import tag, text_tag
from bookkit.site.search import unaccented
from bookkit.source.project import ENGLISH, Project
from bookkit.translation import checks
from fairbook.language import t


def sections(project: Project) -> dict[str, tuple[str, bool]]:
    """For each term, the first section that sets it in bold, or else has it as a title.

    A section is given by its label, and by whether it is sure to have a number.
    """
    texts = [
        (text, (text.section, chapter.numbered is True))
        for chapter in project.chapters
        for name in chapter.pages
        for text in project.pages[name].texts
    ]
    bold = [(term, place) for text, place in texts for term in re.findall(r"\*\*(.+?)\*\*", text.text)]
    titles = [(text.text, place) for text, place in texts if text.kind == "title"]
    return {_singular(term): place for term, place in reversed(bold + titles)}


def _singular(term: str) -> str:
    return re.sub("ies$", "y", term.lower()).removesuffix("s")


def label(term: str) -> str:
    """
    >>> label("Simpson's paradox")
    'term-simpson-s-paradox'
    """
    return nodes.make_id(f"term-{term}")


class Glossary(SphinxDirective):
    """Its body holds the definitions, each a paragraph under the `label` of its English term."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        project, code = state.current().project, state.current().code
        rows = {each: checks.terms(project, each) for each in list(project.languages)[1:]}
        wordings = {row["en"]: {ENGLISH: row["en"]} for listed in rows.values() for row in listed}
        for each, listed in rows.items():
            for row in filter(lambda row: row["term"], listed):
                # Further forms, such as a feminine or a plural, are there for the translation check.
                forms = row["term"].split(" / ")[: row["en"].count(" / ") + 1]
                wordings[row["en"]][each] = " / ".join(forms)
        spellings = {row["en"]: row.get("sort") or row["term"] for row in rows.get(code, [])}
        keys = {en: unaccented(spellings.get(en) or en).lstrip("«“\"' \u00a0") for en in wordings}

        definitions, places = self.definitions(set(map(label, wordings))), sections(project)
        index, entries = tag("nav", css="letters screen-only", **{"aria-label": t("Letters")}), []
        for letter, terms in itertools.groupby(sorted(keys, key=keys.__getitem__), lambda en: keys[en][:1]):
            index += text_tag("a", letter.upper(), href=f"#letter-{letter}")
            entries.append(tag("div", nodes.Text(letter.upper()), css="rubric"))
            entries[-1]["ids"] = [f"letter-{letter}"]
            for en in terms:
                target, text = definitions.get(label(en)) or (
                    nodes.target(ids=[label(en)]),
                    nodes.paragraph(),
                )
                text[:0] = _heading(wordings[en], code)
                text += self.link(*places.get(_singular(en), ("", False)))
                entries.append(tag("div", target, text, css="entry"))
        return [index, *entries]

    def definitions(self, known: set[str]) -> dict[str, tuple[nodes.target, nodes.paragraph]]:
        body = nodes.Element()
        self.state.nested_parse(self.content, self.content_offset, body)
        found = {}
        for target, text in itertools.zip_longest(body.children[::2], body.children[1::2]):
            if not (isinstance(target, nodes.target) and isinstance(text, nodes.paragraph)):
                start = target.astext() or (text or target).astext()
                raise self.error(f"Give each term one label and one paragraph, near “{start:.50}”.")
            if (name := target["names"][0]) not in known:
                raise self.error(f"The label {name} names no term of a terms.csv. Add the term, or mend it.")
            found[name] = target, text
        return found

    def link(self, section: str, numbered: bool) -> list[nodes.Node]:
        if not section:
            return []
        target = {"refdomain": "std", "reftarget": section, "refdoc": self.env.docname}
        if not numbered:  # then it goes by its title
            title = addnodes.pending_xref("", nodes.inline(), refexplicit=False, reftype="ref", **target)
            return [nodes.Text(" "), title]
        target["reftype"] = "numref"
        number = addnodes.pending_xref("", nodes.inline("", "§\u00a0%s"), refexplicit=True, **target)
        return [nodes.Text(" "), number]


def _heading(wordings: dict[str, str], code: str) -> list[nodes.Node]:
    """The term in this edition's language, or else in English, followed by the other wordings."""
    own = code if code in wordings else ENGLISH
    tags = {each: each.partition("@")[0].replace("_", "-") for each in wordings}
    spans = {each: text_tag("span", word, lang=tags[each]) for each, word in wordings.items()}
    head = nodes.strong("", "", spans.pop(own))
    others = [node for span in spans.values() for node in (nodes.Text(" | "), span)][1:]
    return [head, nodes.Text(" "), text_tag("span", "", *others, css="equivalents"), nodes.Text(" ")]


def setup(app: Sphinx) -> None:
    app.add_directive("terms", Glossary)
