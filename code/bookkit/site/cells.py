"""Code cells, with what they showed when the page was run."""

import json
import re
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from bookkit.site import state
from bookkit.site.elements import tag, text_tag
from bookkit.source import files, starters
from fairbook.language import t

EXPLORABLE = "application/vnd.fairbook.explorable+json"


class CodeCell(SphinxDirective):
    has_content = True
    required_arguments = 1  # the language, then the number that Page.rewrite adds
    final_argument_whitespace = True
    option_spec: ClassVar[dict[str, Any]] = dict.fromkeys(
        ["tags", "name", "caption", "alt", "answer"], directives.unchanged
    )

    def run(self) -> list[nodes.Node]:
        index = int(self.arguments[0].rpartition("#")[2])
        cell, run = state.current().project.pages[self.env.docname].cells[index], self.env.temp_data["run"]
        place: dict[str, Any] = {"data-cell": str(index)} | ({"data-starter": ""} if cell.answers else {})
        result = tag("div", css="code-cell", **place)
        if "remove-cell" in cell.tags:
            return [result] if cell.answers else []
        code = starters.shown(cell)
        listing = nodes.literal_block(code, code, language="python")
        listing.source, listing.line = self.get_source_info()[0], cell.line
        if "hide-input" in cell.tags:
            result += tag("details", text_tag("summary", t("Show the code")), listing, css="screen-only")
        elif "remove-input" not in cell.tags:
            result += listing
        for output in run.outputs[index] if run else self.placeholder():
            result += self.output(output)
        return [result]

    def placeholder(self) -> list[dict[str, Any]]:
        """In a chapter that is not run, figures and tables keep their labels and their numbers."""
        if "alt" in self.options:
            return [{"image/svg+xml": '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'}]
        return [{"text/markdown": "| … |\n| - |\n| … |"}] if "caption" in self.options else []

    def output(self, bundle: dict[str, Any]) -> nodes.Node:
        if "image/svg+xml" in bundle:
            return self.figure(bundle)
        if "text/markdown" in bundle:
            return self.markdown(bundle["text/markdown"])
        text = bundle["text/plain"]
        listing = nodes.literal_block(text, text, language="none", classes=["printed"])
        self.set_source_info(listing)
        return listing

    def caption(self) -> list[nodes.Node]:
        return list(self.state.inline_text(self.options["caption"], self.lineno)[0])

    def figure(self, bundle: dict[str, Any]) -> nodes.Node:
        if "alt" not in self.options:
            raise self.error("A figure needs :alt: text, for readers who cannot see it.")
        svg = bundle["image/svg+xml"]
        path = Path(self.env.doctreedir, "figures", f"{files.digest(svg)}.svg")
        # A newer date would make Sphinx read again the pages that show it.
        if not path.exists() or path.read_bytes() != svg.encode():
            files.write(path, svg)
        picture: nodes.Element = nodes.image(uri=f"/{path}", alt=self.options["alt"], classes=["plot"])
        if EXPLORABLE in bundle:
            gap = t("Gap in points: {value}") if bundle[EXPLORABLE]["percent"] else t("Gap: {value}")
            data = bundle[EXPLORABLE] | {"gap": gap, "reset": t("Reset")}
            attributes: dict[str, Any] = {"data-explorable": json.dumps(data, separators=(",", ":"))}
            picture = tag("div", picture, css="explorable", **attributes)
        if "caption" not in self.options:
            return tag("div", picture, css="picture")
        figure = nodes.figure("", picture, nodes.caption("", "", *self.caption()))
        self.set_source_info(figure)
        self.add_name(figure)
        return figure

    def markdown(self, text: str) -> nodes.Node:
        holder = tag("div")
        self.state.nested_parse(StringList(text.split("\n")), 0, holder)
        for paragraph in holder.findall(nodes.paragraph):
            if re.search(r"--|\.\.\.", paragraph.astext()):  # in data these are not a dash and an ellipsis
                paragraph["support_smartquotes"] = False
        for table in holder.findall(nodes.table):
            self.set_source_info(table)
            if "caption" in self.options:
                table.insert(0, nodes.title("", "", *self.caption()))
                self.add_name(table)
        return holder


def setup(app: Sphinx) -> None:
    app.add_directive("code-cell", CodeCell, override=True)
