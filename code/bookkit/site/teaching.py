"""Quiz questions, slides, and the list of downloads."""

from typing import Any, ClassVar
from urllib.parse import quote

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from bookkit.site import state
from bookkit.site.boxes import Block, Box
from bookkit.site.elements import Tag, tag, text_tag
from bookkit.source import addresses
from fairbook.language import t


class Question(Box):
    """A stem, then a numbered list of choices, each with its feedback as a nested bullet."""

    option_spec: ClassVar[dict[str, Any]] = {**Block.option_spec, "answer": directives.positive_int}

    def run(self) -> list[nodes.Node]:
        body = self.body()
        choices: Any = body.children[-1] if body.children else None
        shape = [nodes.paragraph, nodes.bullet_list]
        if not isinstance(choices, nodes.enumerated_list) or any(
            list(map(type, c.children)) != shape for c in choices
        ):
            raise self.error("A question ends in numbered choices, each with a nested bullet of feedback.")
        if self.options.get("answer", 0) not in range(1, len(choices) + 1):
            raise self.error(f"Give the right choice as :answer:, from 1 to {len(choices)}.")
        group = f"question-{self.env.new_serialno('choices')}"
        body.remove(choices)
        stem = tag("div", *body.children, css="stem")
        stem["ids"] = [group]
        items = [self.choice(item, i == self.options["answer"], group) for i, item in enumerate(choices, 1)]
        named: dict[str, Any] = {"role": "radiogroup", "aria-labelledby": group}
        controls = tag(
            "div",
            text_tag("button", t("Check my answer"), type="submit"),
            tag("div", css="result", role="status"),
            css="controls screen-only",
        )
        return self.numbered(
            tag("form", stem, tag("div", *items, css="choices", **named), controls, css="box-body")
        )

    def choice(self, item: Any, right: bool, group: str) -> Tag:
        wording, feedback = item.children
        radio = Tag(tag="input", attributes={"type": "radio", "name": group, "required": ""})
        label = text_tag("label", "", radio, text_tag("span", "", *wording.children, css="wording"))
        verdict = text_tag("strong", t("Right.") if right else t("No."), css="verdict")
        reason = text_tag(
            "p", "", verdict, nodes.Text(" "), *feedback[0][0].children, css="feedback no-search"
        )
        return tag("div", label, reason, css="choice right" if right else "choice")


class Slide(Block):
    """A headline, a few lines, and the figure, table, equation or box of the chapter that :show: names."""

    required_arguments, optional_arguments = 1, 0
    option_spec: ClassVar[dict[str, Any]] = {"show": directives.unchanged_required, "ask": directives.flag}

    def run(self) -> list[nodes.Node]:
        headline = text_tag("p", "", *self.title(), css="box-title")
        css = "slide no-search" + " ask" * ("ask" in self.options)
        shown: dict[str, Any] = {"data-show": self.options.get("show", "")}
        return self.placed(tag("div", headline, self.body(), css=css, **shown))


class Title(nodes.inline):
    """Stands for the title of its `page`, which is known once all the pages are read."""


def write_titles(app: Sphinx, tree: nodes.document, name: str) -> None:
    for place in list(tree.findall(Title)):
        title = app.env.titles[place["page"]].deepcopy()
        for notice in list(title.findall(nodes.inline)):
            if "untranslated" in notice["classes"]:
                notice.parent.remove(notice)
        place.replace_self(title.children)


class Downloads(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        if not state.offered:
            return [nodes.paragraph(text=t("The downloads are made by the command “fairbook build”."))]
        edition, up = state.current(), "../" * self.env.docname.count("/")

        def item(*links: tuple[str | nodes.Node, str]) -> nodes.list_item:
            line = nodes.paragraph()
            for text, address in links:
                link = nodes.reference(refuri=up + quote(address), internal=True)
                line += [nodes.Text(" · " * bool(line.children)), link]
                link += nodes.Text(text) if isinstance(text, str) else text
            return nodes.list_item("", line)

        def notebook(name: str) -> nodes.Node:
            before, _, after = t("Notebook: {page}").partition("{page}")
            return nodes.inline("", before, Title(page=name), nodes.Text(after))

        books = [
            item((t("The book, for students (PDF)"), addresses.book(solutions=False))),
            item((t("The book with solutions, for lecturers (PDF)"), addresses.book(solutions=True))),
        ]
        result: list[nodes.Node] = [nodes.bullet_list("", *books)]
        for chapter in edition.project.chapters:
            kit = [(t("Handout (PDF)"), addresses.handout(chapter))]
            if edition.project.has_slides(chapter):
                kit.insert(0, (t("Slides (PDF)"), addresses.slides(chapter)))
            notebooks = [
                item((notebook(name), addresses.notebook(name)))
                for name in chapter.pages
                if addresses.has_notebook(edition.project.pages[name])
            ]
            result += [
                nodes.rubric("", "", Title(page=chapter.pages[0])),
                nodes.bullet_list("", item(*kit), *notebooks),
            ]
        return result


def setup(app: Sphinx) -> None:
    app.add_directive("question", Question)
    app.add_directive("slide", Slide)
    app.add_directive("downloads", Downloads)
    app.connect("doctree-resolved", write_titles)
