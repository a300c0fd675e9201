"""The Sphinx extension. With it, `jupyter-book build .` runs the pages and gives the English site."""

import json
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from bookkit.execution.reads import look
from bookkit.site import (
    boxes,
    cells,
    citations,
    glossary,
    mathematics,
    pages,
    reading,
    search,
    state,
    teaching,
    theme,
)
from bookkit.source import files, lint
from bookkit.source.files import BookError
from bookkit.source.project import Project
from bookkit.translation.edition import Edition
from fairbook.language import t

SHARED = ""  # stands beside the names of the pages, for what they have in common


def open_edition(app: Sphinx, config: Config) -> None:
    if state.edition is None:
        root = Path(app.srcdir)  # Sphinx's own kind of path has the `replace` of a string
        state.edition = Edition(Project(root, root / "_build"), config.language)
        files.refuse(lint.faults(state.edition.project))
    state.edition.activate()
    config.html_title = config.project = t(config.html_title)
    config.author = t(config.author)


def translate_contents(app: Sphinx, config: Config) -> None:
    for document in config.external_site_map.values():
        for tree in document.subtrees:
            tree.caption = tree.caption and t(tree.caption)


def outdated(app: Sphinx, *_: Any) -> list[str]:
    """Every page, but those that this process has already written, as they are now, without a warning.

    Sphinx goes by the dates of the files, and so would forget its warnings and keep stale numbers.
    """
    edition, written = state.current(), state.written.pop(app.outdir, {})
    state.writing = {name: edition.stamp(name) for name in edition.project.pages}
    changed = [name for name, stamp in state.writing.items() if written.get(name) != stamp]
    builder: Any = app.builder
    write = builder.write

    # The contents' extensions report every page as changed each time, so the builder is told directly.
    def write_changed(*_: Any) -> None:
        state.writing[SHARED] = _shared(app)
        everything = state.writing[SHARED] != written.get(SHARED)
        write(list(edition.project.pages) if everything else state.parsed, [], "specific")

    builder.write, state.parsed = write_changed, []
    return changed


def _shared(app: Sphinx) -> str:
    """What one page shows of the others: their numbering, their titles and the works that they cite."""
    env = app.env
    titles = {name: title.astext() for name, title in env.titles.items()}
    works = [look(f"content {path}", app.srcdir) for path in app.config.bibtex_bibfiles]
    cited = sorted({citation.key for citation in env.domaindata["cite"]["citations"]})
    shared = [env.toc_secnumbers, env.toc_fignumbers, titles, works, cited]
    return files.digest(json.dumps(shared, sort_keys=True))


def read_source(app: Sphinx, name: str, source: list[str]) -> None:
    edition = state.current()
    state.parsed.append(name)
    app.env.temp_data["run"] = run = edition.run(name)
    source[0] = edition.source(name, run)


def note_included(app: Sphinx, env: BuildEnvironment) -> None:
    paths = {app.srcdir / path for page in env.dependencies.values() for path in page}
    reads = [f"content {path}" for path in paths if not path.resolve().is_relative_to(app.doctreedir)]
    state.included = {read: look(read, app.srcdir) for read in reads}


def finish(app: Sphinx, error: Exception | None) -> None:
    state.edition = None
    if not error and app._warncount:
        raise BookError("A warning stops the build.")
    if not error:
        state.written[app.outdir] = state.writing


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", open_edition, priority=100)
    app.connect("config-inited", translate_contents, priority=950)  # the contents are read at 900
    app.connect("env-get-outdated", outdated)
    app.connect("source-read", read_source)
    app.connect("env-updated", note_included)
    app.connect("build-finished", finish, priority=900)
    for part in (boxes, cells, citations, glossary, mathematics, pages, reading, search, teaching, theme):
        part.setup(app)
    return {"parallel_read_safe": False, "parallel_write_safe": False}
