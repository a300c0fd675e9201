"""Make an edition's site and downloads in a folder of their own, unless they are there already."""

import contextlib
import io
import json
import os
import re
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bookkit.building.order import Order
from bookkit.execution.reads import Watch
from bookkit.source import addresses, files
from bookkit.source.files import BookError
from bookkit.translation.edition import Edition


@dataclass(frozen=True)
class Draft:
    order: Order
    edition: Edition

    @property
    def folder(self) -> Path:
        return self.order.project.work / "draft" / self.edition.code

    @cached_property
    def key(self) -> str:
        """A hash of what this process has read. On the disk, a page may since have been saved."""
        order, edition, project = self.order, self.edition, self.order.project
        pages = [(name, edition.stamp(name), edition.run(name)) for name in project.pages]
        catalogues = [str(catalogue.entries) for catalogue in edition.catalogues.values()]
        settings = [project.config, project.contents, project.languages, order.offered, order.products]
        return files.digest(edition.runner.fingerprint, edition.code, pages, catalogues, settings)

    def finished(self) -> dict[str, bytes] | None:
        """The files of the site, if they are all there, whole, and made from the book as it is."""
        entry = self.edition.runner.store.get(self.key)
        if entry is None:
            return None
        checksums = json.loads(entry.content)
        try:
            found = {name: (self.folder / "site" / name).read_bytes() for name in checksums}
        except OSError:
            return None
        return found if all(files.checksum(found[name]) == checksums[name] for name in found) else None

    def make(self) -> dict[str, bytes]:
        """This needs a process of its own: Sphinx, the current language and the watch are global."""
        order, edition, project = self.order, self.edition, self.order.project
        watch = Watch(project.root, ignored=[project.work])  # for included files, images and the press itself

        from bookkit.downloads import (
            documents,
            notebooks,  # these are slow to import, and an unchanged book does without them
            pdf,
        )
        from bookkit.site import pages

        if self.folder.exists():
            shutil.rmtree(self.folder)
        site, doctrees = self.folder / "site", self.folder / "doctrees"
        html(edition, order.offered, site, doctrees)
        bodies = {name: files.read(pages.body_file(doctrees, name)) for name in project.pages}
        files.write(site / "numbers.json", json.dumps(edition.numbers(), indent=1, ensure_ascii=False))
        notebooks.write(edition, bodies, site)
        press = documents.Press(edition, bodies)
        sources = [page.path for page in project.pages.values()]
        sources += sorted(project.locale(edition.code).rglob("*.po"))
        for document in [*press.books(), *press.decks()]:
            if addresses.product(document.address) in order.products:
                files.write(site / document.address, pdf.make(document, self.folder, sources))
        made = {p.relative_to(site).as_posix(): p.read_bytes() for p in site.rglob("*") if p.is_file()}
        checksums = {name: files.checksum(content) for name, content in made.items()}
        edition.runner.store.put(self.key, json.dumps(checksums).encode(), dict(watch.reads))
        return made


def html(edition: Edition, offered: list[str], site: Path, doctrees: Path) -> None:
    from jupyter_book.sphinx import build_sphinx

    from bookkit.site import state

    root, log = edition.project.root, io.StringIO()
    state.edition, state.offered = edition, offered
    overrides = {
        "language": edition.code,
        "external_toc_path": str(root / "_toc.yml"),
        "latex_individualpages": False,
    }
    with contextlib.redirect_stderr(log), contextlib.redirect_stdout(io.StringIO()):
        failure = build_sphinx(
            root,
            site,
            doctreedir=doctrees,
            path_config=str(root / "_config.yml"),
            noconfig=True,
            confoverrides=overrides,
            quiet=True,
        )
    if failure:
        report = re.sub(r"\x1b\[[\d;]*m", "", log.getvalue()).replace(f"{Path.cwd()}{os.sep}", "")
        raise BookError(re.sub(r"\s*Extension error.*\n.*A warning stops.*", "", report).strip())
