"""Any HTML element, as a docutils node."""

from docutils import nodes


class Tag(nodes.General, nodes.Element):
    """An HTML element, named by `tag`, with the `attributes` given. Docutils escapes them and the text."""


class InlineTag(Tag, nodes.TextElement):
    """One that holds text."""


def tag(name: str, *children: nodes.Node, css: str = "", **attributes: str) -> Tag:
    return Tag("", *children, tag=name, classes=css.split(), attributes=attributes)


def text_tag(name: str, text: str, *children: nodes.Node, css: str = "", **attributes: str) -> Tag:
    return InlineTag("", text, *children, tag=name, classes=css.split(), attributes=attributes)
