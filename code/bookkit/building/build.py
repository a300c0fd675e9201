"""Build the editions in a draft folder, and publish them only when all have succeeded."""

import multiprocessing
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from functools import partial
from typing import TypeVar

from filelock import FileLock

from bookkit.building import drafts, publish
from bookkit.building.order import Order
from bookkit.building.output import Output
from bookkit.execution.reads import Reads
from bookkit.source import files, lint
from bookkit.source.files import BookError
from bookkit.translation.edition import Edition

Result = TypeVar("Result")


def build(order: Order) -> None:
    project, started = order.project, time.monotonic()
    if any(order.out.is_relative_to(project.work.resolve() / own) for own in ("cache", "draft")):
        raise BookError(f"{order.out} is in a folder that a build empties. Choose another --out.")
    Output(order.out).check(order.languages)
    project.work.mkdir(parents=True, exist_ok=True)
    with FileLock(project.work / "build.lock"):
        editions = _editions(order)
        _run_pages(editions)
        _same_numbers(editions)
        publish.site(order, editions, _drafted(order, editions))
        editions[0].runner.store.prune()
    print(f"Built in {time.monotonic() - started:.0f} s: {order.out / 'index.html'}")


def preview(order: Order, reads: Reads) -> None:
    """Write the HTML in place, and add to `reads` what its pages read or included.

    Called again in the same process, it writes only the pages that changed.
    """
    from bookkit.site import state

    editions = _editions(order)
    try:
        _run_pages(editions)
        for edition in editions:
            doctrees = order.out / ".doctrees" / edition.code
            drafts.html(edition, list(order.languages), order.out / edition.code, doctrees)
    finally:
        for found in [state.included, *(edition.runner.reads for edition in editions)]:
            reads.update(found)
    files.write(order.out / "index.html", publish.chooser(order, editions, order.languages))


def _editions(order: Order) -> list[Edition]:
    files.refuse(lint.faults(order.project))
    return [Edition(order.project, code, order.chapter) for code in order.languages]


def _run_pages(editions: list[Edition]) -> None:
    runs = {
        f"{edition.code}: ran {name}": partial(edition.run, name)
        for edition in editions
        for name in edition.project.pages
        if edition.must_run(name)
    }
    _together(ThreadPoolExecutor(os.cpu_count()), runs)


def _drafted(order: Order, editions: list[Edition]) -> dict[str, dict[str, bytes]]:
    """The files of each edition's site."""
    wanted = {edition.code: drafts.Draft(order, edition) for edition in editions}
    finished = {code: found for code, draft in wanted.items() if (found := draft.finished())}
    names = {code: f"{code}: {', '.join(order.products)} ready" for code in wanted if code not in finished}
    # Each edition takes over 1 GB.
    pool = ProcessPoolExecutor(os.cpu_count(), multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    made = _together(pool, {name: wanted[code].make for code, name in names.items()})
    return finished | {code: made[name] for code, name in names.items()}


def _together(pool: Executor, jobs: Mapping[str, Callable[[], Result]]) -> dict[str, Result]:
    """Run the jobs, printing each one's name as it ends, and stop at the first failure."""
    results = {}
    try:
        names = {pool.submit(job): name for name, job in jobs.items()}
        for count, done in enumerate(as_completed(names), start=1):
            results[names[done]] = done.result()
            print(f"[{count}/{len(jobs)}] {names[done]}", flush=True)
    except BrokenExecutor:
        raise BookError(
            "A process was killed, perhaps for lack of memory. Try one --lang at a time."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
    return results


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
