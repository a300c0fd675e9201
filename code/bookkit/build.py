"""Build the editions in a draft folder, and publish them only when all have succeeded."""

import contextlib
import io
import json
import multiprocessing
import os
import re
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock

from bookkit import files, lint, publish
from bookkit.edition import Edition
from bookkit.files import BookError
from bookkit.project import Project

PRODUCTS = ("html", "pdf", "slides")


@dataclass(frozen=True)
class Order:
    """What to build. The HTML is always made, because everything else is made from it."""

    project: Project
    out: Path
    languages: Sequence[str]
    chapter: str | None = None
    products: Sequence[str] = PRODUCTS

    def draft(self, code: str) -> Path:
        return self.project.work / "draft" / code

    @property
    def offered(self) -> list[str]:
        """The languages that the site will have once this order is published."""
        return [
            code for code in self.project.languages if code in self.languages or publish.holds(self.out, code)
        ]


def build(order: Order) -> None:
    project, started = order.project, time.monotonic()
    publish.check_target(order.out, order.languages)
    project.work.mkdir(parents=True, exist_ok=True)
    with FileLock(project.work / "build.lock"):
        editions = _run_pages(order)
        _same_numbers(editions)
        drafts = {
            f"{edition.code}: {', '.join(order.products)} ready": partial(_draft, order, edition.code)
            for edition in editions
            if not _stamp(order, edition).exists()
        }
        # Sphinx and the current language are global, so each edition has a process of its own, of over 1 GB.
        spawn = multiprocessing.get_context("spawn")
        _together(ProcessPoolExecutor(os.cpu_count(), spawn, max_tasks_per_child=1), drafts)
        whole = order.chapter is None and set(order.products) == set(PRODUCTS)
        for edition in editions:
            publish.edition(edition, order.draft(edition.code) / "site", order.out, whole=whole)
        publish.chooser([Edition(project, code) for code in order.offered], order.out)
        editions[0].runner.store.prune()
    print(f"Built in {time.monotonic() - started:.0f} s: {order.out / 'index.html'}")


def preview(order: Order) -> None:
    """Write the HTML in place. Called again in the same process, it writes only the pages that changed."""
    editions = _run_pages(order)
    for edition in editions:
        _html(
            edition, list(order.languages), order.out / edition.code, order.out / ".doctrees" / edition.code
        )
    publish.chooser(editions, order.out)


def _run_pages(order: Order) -> list[Edition]:
    files.refuse(lint.faults(order.project))
    editions = [Edition(order.project, code, order.chapter) for code in order.languages]
    runs = {
        f"{edition.code}: ran {name}": partial(edition.run, name)
        for edition in editions
        for name in order.project.pages
        if edition.must_run(name)
    }
    _together(ThreadPoolExecutor(os.cpu_count()), runs)
    return editions


def _together(pool: Executor, jobs: Mapping[str, Callable[[], object]]) -> None:
    """Run the jobs, printing each one's name as it ends, and stop at the first failure."""
    try:
        names = {pool.submit(job): name for name, job in jobs.items()}
        for count, done in enumerate(as_completed(names), start=1):
            done.result()
            print(f"[{count}/{len(jobs)}] {names[done]}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)


def _same_numbers(editions: list[Edition]) -> None:
    first, *others = (edition.numbers() for edition in editions)
    for edition, numbers in zip(editions[1:], others, strict=True):
        for name, values in numbers.items():
            if differing := [
                ours for ours, theirs in zip(values, first[name], strict=True) if ours != theirs
            ]:
                raise BookError(
                    f"{name}.md: `{differing[0][0]}` differs between {editions[0].code} and {edition.code}. "
                    "Seed the page's randomness, and keep translated labels out of its calculations."
                )


def _stamp(order: Order, edition: Edition) -> Path:
    """The file that marks a finished draft. Its name changes with anything that goes into the edition."""
    project, code = order.project, edition.code
    inputs = files.under(project.root / "book", project.locale(code), Path(__file__).parent)
    inputs += sorted(project.root.glob("locales/*/terms.csv"))  # for the glossary
    settings = [project.root / "_config.yml", project.root / "_toc.yml", project.languages, order.offered]
    name = files.digest(edition.runner.fingerprint, *inputs, *settings, order.chapter, order.products)
    return order.draft(code) / name


def _draft(order: Order, code: str) -> None:
    from bookkit import notebooks  # these are slow to import, and an unchanged book does without them
    from bookkit.paper import documents
    from bookkit.site import pages

    project, folder = order.project, order.draft(code)
    edition = Edition(project, code, order.chapter)
    stamp = _stamp(order, edition)
    shutil.rmtree(folder, ignore_errors=True)
    site, doctrees = folder / "site", folder / "doctrees"
    _html(edition, order.offered, site, doctrees)
    bodies = {name: files.read(pages.body_file(doctrees, name)) for name in project.pages}
    files.write(site / "numbers.json", json.dumps(edition.numbers(), indent=1, ensure_ascii=False))
    notebooks.write(edition, bodies, site)
    press = documents.Press(edition, bodies, folder)
    if "pdf" in order.products:
        press.books()
    if "slides" in order.products:
        press.decks()
    stamp.touch()


def _html(edition: Edition, offered: list[str], site: Path, doctrees: Path) -> None:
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
