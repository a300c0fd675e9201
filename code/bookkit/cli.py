"""The `fairbook` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from bookkit import files, serve
from bookkit.build import build
from bookkit.files import BookError
from bookkit.order import PRODUCTS, Order
from bookkit.project import ENGLISH, Project
from bookkit.translation import commands


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="fairbook", description="Build, preview and translate the book.")
    verbs = top.add_subparsers(dest="verb", required=True)
    languages = argparse.ArgumentParser(add_help=False)
    languages.add_argument(
        "--lang", action="append", metavar="L", help="a language, such as fr; may be repeated"
    )
    scope = argparse.ArgumentParser(add_help=False, parents=[languages])
    scope.add_argument("--chapter", metavar="C", help="run only this chapter, named by its folder")

    building = verbs.add_parser("build", parents=[scope], help="build the sites, books, slides and notebooks")
    building.add_argument("--only", choices=PRODUCTS, help="skip the other PDFs; the site is always made")
    building.add_argument(
        "--out", type=Path, metavar="DIR", help="where to put the site (default: _build/site)"
    )
    serving = verbs.add_parser(
        "serve", parents=[scope], help="serve the site on localhost, and rebuild on save"
    )
    serving.add_argument("--port", type=int, default=8000)

    actions = verbs.add_parser("translate", help="the translator's tools").add_subparsers(
        dest="action", required=True
    )
    actions.add_parser("update", parents=[languages], help="bring the catalogues into step with the English")
    actions.add_parser(
        "status", parents=[languages], help="count what is translated, stale, missing and reviewed"
    )
    actions.add_parser("check", parents=[languages], help="list every fault in the translations")
    actions.add_parser("new", help="start a language").add_argument(
        "code", metavar="L", help="such as es or pt_BR"
    )
    signing = actions.add_parser(
        "by-model", help="record that a model made the translations nobody has signed"
    )
    signing.add_argument("model", metavar="NAME", help="the model's name")
    signing.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a catalogue, or a folder of them"
    )
    return top


def _among(wanted: Sequence[str], known: Sequence[str], what: str) -> list[str]:
    files.refuse(
        f"There is no {what} {each!r}. Choose from {', '.join(known)}."
        for each in wanted
        if each not in known
    )
    return [each for each in known if each in wanted]


def run(options: argparse.Namespace) -> None:
    project = Project.find()
    if options.verb == "translate":
        if options.action == "new":
            commands.new(project, options.code)
            return
        if options.action == "by-model":
            commands.by_model(project, options.model, options.paths)
            return
        translations = [code for code in project.languages if code != ENGLISH]
        codes = _among(options.lang or translations, translations, "translation")
        {"update": commands.update, "status": commands.status, "check": commands.check}[options.action](
            project, codes
        )
        return
    if options.chapter:
        _among([options.chapter], [chapter.name for chapter in project.chapters], "chapter")
    everything = list(project.languages)
    if options.verb == "serve":
        codes = _among(options.lang or [ENGLISH], everything, "language")
        serve.serve(Order(project, project.work / "preview", codes, options.chapter, ["html"]), options.port)
    else:
        codes = _among(options.lang or everything, everything, "language")
        out = (options.out or project.work / "site").resolve()
        build(Order(project, out, codes, options.chapter, [options.only] if options.only else PRODUCTS))


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        run(parser().parse_args(arguments))
    except (BookError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
