"""A page's HTML, made ready for print. Searching it is slow, so one pass finds all that is needed."""

import re
from collections.abc import Set
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag
from bs4.element import AttributeValueList

from bookkit.downloads import markup
from bookkit.source import files
from bookkit.source.files import BookError
from bookkit.source.pages import Page

SCREEN_ONLY = {"headerlink", "screen-only", "backrefs", "fn-bracket"}
_LISTING = re.compile(r"(?s)<pre\b.*?</pre>")


class Body:
    def __init__(self, html: str, without: Set[str]) -> None:
        """`without` holds the classes that are left out."""
        self.soup = BeautifulSoup(_LISTING.sub(_uncoloured, html), "html.parser")
        self.links: list[Tag] = []
        self.ids: dict[str, Tag] = {}
        self._classes: dict[str, list[Tag]] = {}
        self._walk(self.soup, SCREEN_ONLY | without)

    def having(self, name: str) -> list[Tag]:
        return self._classes.get(name, [])

    def _walk(self, parent: Tag, without: Set[str]) -> None:
        for tag in [child for child in parent.contents if isinstance(child, Tag)]:
            names = tag.attrs.get("class", ())
            if tag.name == "input" or (names and _unwanted(tag, parent, without)):
                tag.decompose()
                continue
            if "caption" in names and "toctree-wrapper" in markup.classes(parent):
                tag["class"] = AttributeValueList(["rubric"])
            for name in names:
                self._classes.setdefault(name, []).append(tag)
            if "id" in tag.attrs:
                self.ids.setdefault(str(tag["id"]), tag)
            if tag.name == "a" and "href" in tag.attrs:
                self.links.append(tag)
            self._walk(tag, without)


def _uncoloured(listing: re.Match[str]) -> str:
    """Typst colours the code again, and these are half of the tags that there are to parse."""
    return re.sub(r'<span class="\w\w?">([^<]*)</span>', r"\1", listing[0])


def _unwanted(tag: Tag, parent: Tag, without: Set[str]) -> bool:
    names = markup.classes(tag)
    return (
        not without.isdisjoint(names)
        or ("label" in names and "citation" in markup.classes(parent))
        or ("toctree-wrapper" in names and not tag.text.strip())
    )


def aim_links(bodies: dict[str, Body]) -> set[str]:
    """The labels that are linked to. A link to a whole page is turned to the page's title."""
    linked = set()
    for name, body in bodies.items():
        for link in body.links:
            if "external" in markup.classes(link):
                continue
            address = unquote(str(link["href"]))
            page, _, anchor = markup.target(name, address).rpartition("#")
            if not anchor and page in bodies and (top := bodies[page].soup.section):
                anchor = str(top.get("id", ""))
            link["href"] = f"{address.partition('#')[0]}#{anchor}"
            linked.add(f"{page}#{anchor}")
    return linked


def title(html: str, page: Page) -> tuple[str | None, Tag]:
    """The page's number and its bare title, without the cost of parsing the page."""
    if not (found := re.search(r"(?s)<h1\b.*?</h1>", html)):
        raise BookError(files.fault(page.path, 1, "this page has no title. Start it with `# A title`."))
    heading = Body(found[0], {"untranslated", "footnote-reference"})
    numbers = [number.extract().text.strip(". ") for number in heading.having("section-number")]
    return next(iter(numbers), None), heading.soup.select("h1")[0]
