"""Put finished drafts into the site. What the order did not ask for stays as it is."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import jinja2
from bs4 import BeautifulSoup

from bookkit.building import overlay
from bookkit.building.order import Order
from bookkit.building.output import Output
from bookkit.source import addresses, files
from bookkit.translation.edition import Edition
from bookkit.translation.messages import SITE


def site(order: Order, editions: Sequence[Edition], drafts: Mapping[str, dict[str, bytes]]) -> None:
    # Without .nojekyll, GitHub Pages drops the folders that start with "_".
    wanted = {"index.html": chooser(order, editions, order.offered).encode(), ".nojekyll": b""}
    for edition in editions:
        draft = drafts[edition.code]
        if order.chapter:
            draft = overlay.over(order.out / edition.code, edition, draft)
        wanted |= {f"{edition.code}/{name}": content for name, content in draft.items()}
    Output(order.out).update(wanted, partial(_obsolete, order))


def _obsolete(order: Order, name: str) -> bool:
    """Whether the order would have made this file again, if the book still had it."""
    code, _, address = name.partition("/")
    if order.chapter or addresses.product(address) not in {"html", *order.products}:
        return False
    if address.startswith(f"{addresses.ORIGINALS}/") or code not in order.project.languages:
        return set(order.offered) <= set(order.languages)  # the other editions' pages lead there
    return code in order.languages


def chooser(order: Order, editions: Sequence[Edition], offered: Sequence[str]) -> str:
    """The page above the languages. One that is not built keeps the title that it has there."""
    project, path = order.project, order.out / "index.html"
    links = BeautifulSoup(path.read_bytes() if path.is_file() else "", "html.parser").select(
        "a[href] > strong"
    )
    titles = {str(link.parent["href"]).partition("/")[0]: link.text for link in links if link.parent}
    title = project.config["title"]
    titles |= {edition.code: edition.labels(SITE).get(title, title) for edition in editions}
    listed = [
        {"code": code, "name": project.languages[code].name, "title": titles.get(code, title)}
        for code in offered
    ]
    template = jinja2.Template(
        files.read(Path(__file__).parents[1] / "site/templates/languages.html"), autoescape=True
    )
    return template.render(editions=listed, home=project.home)
