"""Let the reader of a translation show the English beside each paragraph.

Every edition of a page has the same paragraphs in the same order, except that the glossary sorts its labelled
ones. The English edition writes its own to a script, which the others load on request: unlike a fetch, that
works on a site opened from disk too.
"""

import json
from pathlib import Path

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from bookkit.site import state
from bookkit.source import addresses, files
from bookkit.source.project import ENGLISH
from bookkit.translation.edition import Edition


def script(edition: Edition, name: str) -> str:
    """Named after the source and its numbers, so that no edition is shown beside an older English."""
    run = edition.run(name)
    version = files.digest(name, edition.project.pages[name].source, run and run.values)
    return f"{addresses.ORIGINALS}/{version}.js"


def link(app: Sphinx, name: str, body: BeautifulSoup) -> str | None:
    """Number the paragraphs of a translated page, and give the address of their English."""
    edition = state.current()
    paragraphs = [p for p in body.select("p, .wording") if not p.find_parent(class_="citation")]
    paragraphs.sort(key=lambda p: str(p["id"]) if p.find_parent(class_="entry") else "")
    if edition.code == ENGLISH:
        english = json.dumps([paragraph.decode_contents() for paragraph in paragraphs], ensure_ascii=False)
        files.write(Path(app.outdir, script(edition, name)), f"showOriginal({english});\n")
    elif ENGLISH in state.offered:
        for position, paragraph in enumerate(paragraphs):
            paragraph["data-original"] = str(position)
        return f"{'../' * name.count('/')}../{ENGLISH}/{script(edition, name)}"
    return None
