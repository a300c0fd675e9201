"""HTML that a page or a cell writes itself. It is let in only if print can set it too."""

import re
from html.parser import HTMLParser

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from bookkit.source import styles

ALLOWED = re.compile(
    "a|abbr|b|br|cite|code|del|em|i|ins|kbd|mark|s|samp|small|span|strong|sub|sup|tt|u|var"
    "|blockquote|center|d[dlt]|details|div|hr|li|[ou]l|p|pre|summary"
    "|caption|col|colgroup|table|t[dhr]|tbody|tfoot|thead"
)
EMPTY = {"br", "col", "hr"}
PARENTS = {
    "li": "ol ul",
    "td": "tr",
    "th": "tr",
    "tr": "table thead tbody tfoot",
    "summary": "details",
    "caption": "table",
}
INSTEAD = {"img": "![what it shows](file.png)", "font": '<span style="color: …">'}


class Unfit(Exception):
    """What is wrong, as the subject of “cannot be set”, and what to write in a page instead."""


class Checker(HTMLParser):
    """Markdown may stand between an element's tags, so a page's pieces of HTML go through one checker."""

    def __init__(self) -> None:
        super().__init__()
        self.open: list[tuple[str, nodes.Node | None]] = []
        self.node: nodes.Node | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if given.get("class") == "task-list-item-checkbox":
            return
        if not ALLOWED.fullmatch(tag):
            other = INSTEAD.get(tag, rf"it in Markdown, or \<{tag}> if you mean these very signs")
            raise Unfit(f"the element <{tag}>", f"Write {other}.")
        if tag in PARENTS and (not self.open or self.open[-1][0] not in PARENTS[tag].split()):
            raise Unfit(f"this <{tag}>", f"Put it directly in a <{PARENTS[tag].split()[0]}>.")
        for name, value in given.items():
            if name.startswith("on") or name in ("hidden", "bgcolor", "background", "reversed"):
                raise Unfit(f"the attribute {name} of <{tag}>", "Leave it out.")
            if name in ("colspan", "rowspan", "start") and not re.fullmatch(r"[1-9]\d{0,2}", value):
                raise Unfit(f"{name}=“{value}”", "Give a whole number from 1 to 999.")
            if name == "href" and not re.match("https?://|mailto:|#", value):
                raise Unfit(f"the link to “{value}”", "Write [text](address), which is checked.")
        try:
            styles.meaning(given.get("style", ""))
        except ValueError as error:
            raise Unfit(str(error), "Keep to plain colours, bold, italics and alignment.") from None
        if tag not in EMPTY:
            self.open.append((tag, self.node))

    def handle_endtag(self, tag: str) -> None:
        if tag not in EMPTY:
            if not self.open:
                raise Unfit(f"a </{tag}> that closes nothing", "Leave it out.")
            if self.open[-1][0] != tag:
                self.finish()
            self.open.pop()

    def finish(self) -> None:
        if self.open:
            tag, self.node = self.open[-1]
            raise Unfit(f"a <{tag}> that is not closed", f"Add </{tag}>.")


def check_page(app: Sphinx, tree: nodes.document) -> None:
    checker = Checker()
    try:
        for raw in list(tree.findall(nodes.raw)):
            if raw["format"] == "html" and not raw.get("checked"):
                checker.node = raw.parent if isinstance(raw.parent, nodes.TextElement) else raw
                checker.feed(raw.astext())
                marked = re.sub(r"<(table|pre)\b", rf'\g<0> data-line="{raw.line or 1}"', raw.astext())
                raw[:] = [nodes.Text(marked)]
        checker.finish()
    except Unfit as error:
        logging.getLogger(__name__).warning("%s cannot be set. %s", *error.args, location=checker.node)


def of_cell(html: str) -> BeautifulSoup:
    """A cell's HTML, with its style sheets folded into its elements, where they cannot reach the page."""
    soup = BeautifulSoup(html, "html.parser")
    _inline_styles(soup)
    for heading in soup.find_all(re.compile("^h[1-6]$")):  # the page's own outline stays as it is
        heading.name, heading["class"] = "p", "rubric"
    checker = Checker()
    checker.feed(str(soup))
    for table in soup.find_all("table"):
        if "dataframe" in table.get_attribute_list("class") or table.find(class_="data"):
            _align(table)
    for tag in soup.find_all(True):
        kept = {"rubric", "text-left", "text-center", "text-right"} & set(tag.get_attribute_list("class"))
        tag.attrs = {name: tag[name] for name in tag.attrs if name not in ("id", "class", "border")}
        if kept:
            tag["class"] = " ".join(sorted(kept))
    for wrapper in soup.select("div:has(table)"):
        wrapper.unwrap()
    return soup


def _inline_styles(soup: BeautifulSoup) -> None:
    own = {id(tag): str(tag.attrs.pop("style", "")) for tag in soup.find_all(True)}
    by_id = {f"#{tag['id']}": [tag] for tag in soup.find_all(id=True)}  # a Styler has a rule for each cell
    for sheet in soup.find_all("style"):
        rules = re.findall(r"([^{}]+)\{([^{}]*)\}", re.sub(r"(?s)/\*.*?\*/", "", sheet.extract().text))
        for selectors, css in rules:
            for selector in map(str.strip, selectors.split(",")):
                if selector.startswith(".dataframe") or ":hover" in selector:  # pandas's own alignment
                    continue
                try:
                    chosen = by_id.get(selector) or soup.select(selector)
                except Exception:  # noqa: BLE001  soupsieve has several kinds
                    raise Unfit(f"the style rule “{selector}”", "") from None
                for tag in chosen:
                    tag["style"] = f"{tag.get('style', '')};{css}"
    for tag in soup.find_all(True):
        try:
            said = styles.meaning(f"{tag.attrs.pop('style', '')};{own[id(tag)]}")
        except ValueError as error:
            raise Unfit(str(error), "") from None
        if said:
            tag["style"] = "; ".join(f"{name}: {value}" for name, value in said.items())


def _align(table: Tag) -> None:
    """As the book's own tables: a DataFrame's index on the left, and its values on the right."""
    first = table.select_one("tbody > tr")
    levels = len(first.find_all("th")) if first else 0
    for row in table.find_all("tr"):
        del row["style"]
        column, head = 0, row.find_parent("thead")
        for cell in row.find_all(["td", "th"]):
            span = int(str(cell.get("colspan", 1)))
            if column < levels if head else cell.name == "th":
                cell["class"] = "text-left"
            else:
                cell["class"] = "text-center" if span > 1 else "text-right"
            column += span


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", check_page)
