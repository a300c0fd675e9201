"""Finish each page, and keep a copy of its body, from which the PDFs and notebooks are made."""

import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxRole

from bookkit.site import original, state
from bookkit.site.elements import Tag
from bookkit.source import files, inline
from bookkit.source.inline import FLANK
from fairbook.language import t

LOCATED = (nodes.paragraph, nodes.math_block, nodes.literal_block, nodes.table, Tag)


class Number(SphinxRole):
    """By now the role holds the formatted number."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.inline(self.text, self.text, classes=[self.name])], []


class Untranslated(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        notice = t("(in English: the translation is missing or out of date)")
        return [nodes.inline(notice, notice, classes=["untranslated"])], []


def count_ids_by_kind(app: Sphinx) -> None:
    """With one count for all, each Chinese title would shift the ids of the footnotes and tables below it."""
    app.env.settings["auto_id_prefix"] = "%"


def tidy(app: Sphinx, tree: nodes.document) -> None:
    for text in list(tree.findall(nodes.Text)):
        if FLANK in text:
            text.parent.replace(text, nodes.Text(text.replace(FLANK, "")))
    for image in tree.findall(nodes.image):  # an option is not parsed, but it is written as MyST
        if "alt" in image:
            image["alt"] = re.sub(r"\\([^\w\s]|_)", r"\1", image["alt"])
    # An id made from a title would differ between languages, and the switcher would lose the section.
    for position, section in enumerate(tree.findall(nodes.section)):
        labels = [nodes.make_id(name) for name in section["names"] if tree.nametypes.get(name)]
        section["ids"] = list(dict.fromkeys(labels + section["ids"][1:])) or [f"section-{position}"]
    for node in tree.findall(nodes.Element):
        if isinstance(node, LOCATED) and node.line and not isinstance(node.parent, nodes.list_item):
            node["classes"].append(f"line-{node.line}")


def body_file(doctrees: Path, name: str) -> Path:
    return doctrees / "bodies" / f"{name}.html"


def finish_body(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if name not in state.current().project.pages:
        return
    body = BeautifulSoup(context["body"], "html.parser")
    for label in body.select(".caption-number"):
        label.string = label.text[0].upper() + label.text[1:].rstrip() + " "
    for link in body.select("a.plot, a.image-reference"):
        link.unwrap()
    for entry in body.select(".citation-list > .citation"):
        entry["role"] = "listitem"
    files.write(body_file(Path(app.doctreedir), name), str(body))
    for slide in body.select(".slide"):
        slide.decompose()
    context["original"] = original.link(app, name, body)
    context["body"] = re.sub(r'(?<=[" ])line-\d+(?=[" ])', "", str(body))
    context["left_out"] = not state.current().includes(name)


def setup(app: Sphinx) -> None:
    for name in inline.NUMBER_ROLES:
        app.add_role(name, Number())
    app.add_role("untranslated", Untranslated())
    app.connect("builder-inited", count_ids_by_kind)
    app.connect("doctree-read", tidy, priority=100)  # before Sphinx collects the contents
    app.connect("html-page-context", finish_body, priority=400)
