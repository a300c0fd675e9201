"""Make Sphinx parse each page as the press did, whether its file is Markdown or a notebook."""

from typing import Any

from docutils import nodes
from markdown_it.tree import SyntaxTreeNode
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
from myst_parser.parsers.mdit import create_md_parser
from myst_parser.parsers.sphinx_ import MystParser
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.domains import std

from bookkit.site import advice, state
from bookkit.source import files, syntax

# A book may list these, as Jupyter Book does by default: a page that uses one is refused at its line.
REFUSED_IN_PAGES = {"substitution", "html_image", "html_admonition"}
# Any other value would make Sphinx find other texts in a page than those that were checked and translated.
FIXED = [
    *["commonmark_only", "gfm_only", "disable_syntax", "fence_as_directive", "title_to_header"],
    *["dmath_allow_labels", "dmath_allow_space", "dmath_allow_digits", "dmath_double_inline"],
]


def configure(app: Sphinx, config: Config) -> None:
    unknown = set(config.myst_enable_extensions) - syntax.EXTENSIONS - REFUSED_IN_PAGES
    changed = [
        key for key in FIXED if (config[f"myst_{key}"] or None) != (getattr(syntax.CONFIG, key) or None)
    ]
    files.refuse(
        f"_config.yml: {what} is not supported, since the press parses the pages first. Remove it."
        for what in [
            *(f"the MyST extension {name}" for name in sorted(unknown)),
            *(f"myst_{key}" for key in changed),
        ]
    )
    config.myst_enable_extensions = sorted(syntax.EXTENSIONS)
    config.myst_heading_anchors = 0  # they would differ between languages. A link to one is refused.
    config.myst_linkify_fuzzy_links = syntax.CONFIG.linkify_fuzzy_links


class Renderer(SphinxRenderer):
    def _random_label(self) -> str:
        """The anchor of an amsmath equation must be the same in every build and language."""
        return f"{nodes.make_id(self.sphinx_env.docname)}-{self.sphinx_env.new_serialno('amsmath') + 1}"

    def render_s(self, token: SyntaxTreeNode) -> None:
        """MyST warns that only HTML has strikethrough, but print is made from the HTML."""
        self.current_node.append(nodes.raw("", "<s>", format="html"))
        self.render_children(token)
        self.current_node.append(nodes.raw("", "</s>", format="html"))


class Parser(MystParser):
    """It takes the place of myst-nb's, which expects JSON from a notebook and would run the cells."""

    supported = ("myst-nb",)  # type: ignore[misc]  # the stubs of docutils and MyST disagree

    def parse(self, inputstring: str, document: nodes.document) -> None:
        parser = create_md_parser(document.settings.env.myst_config, Renderer)
        parser.options["document"] = document
        parser.render(inputstring)


class Glossary(std.Glossary):
    """Each term comes as `English : wording`, so its anchor and its place are the same in all editions."""

    def run(self) -> list[nodes.Node]:
        result: list[Any] = super().run()
        glossary, entries = result[-1], result[-1][0]
        if glossary["sorted"]:
            entries[:] = sorted(entries, key=lambda entry: entry[0].astext().lower())
            glossary["sorted"] = False
        for term in list(glossary.findall(nodes.term)):
            if isinstance(index := term[-1], addnodes.index) and (wording := index["entries"][0][4]):
                term[:-1] = self.parse_inline(wording, lineno=self.lineno)[0]
        return result


def note_included(app: Sphinx, name: str, source: list[str]) -> None:
    """Sphinx does not open these files itself, but a preview watches what it depends on."""
    for path in state.current().project.pages[name].included:
        app.env.note_dependency(str(path))
        app.env.note_included(str(path))


def setup(app: Sphinx) -> None:
    advice.setup(app)
    app.add_source_parser(Parser, override=True)
    app.add_directive_to_domain("std", "glossary", Glossary, override=True)
    app.connect("config-inited", configure)
    app.connect("source-read", note_included)
