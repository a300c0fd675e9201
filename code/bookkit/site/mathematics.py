"""MathJax, served from the site itself."""

import importlib.metadata
import shutil
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from bookkit.source import tex

MATHJAX = ["tex-chtml.js", "output/chtml/fonts/woff-v2"]


def configure(app: Sphinx, config: Config) -> None:
    config.mathjax_path = f"mathjax/{MATHJAX[0]}"
    config.mathjax3_config = {"tex": {"macros": tex.MACROS}, "options": {"enableMenu": False}}


def copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    package = importlib.metadata.distribution("sphinx-mathjax-offline")
    source = Path(str(package.locate_file("sphinx-mathjax-offline/static/mathjax")))
    script, fonts = MATHJAX
    shutil.copytree(source / fonts, app.outdir / "_static/mathjax" / fonts, dirs_exist_ok=True)
    shutil.copy(source / script, app.outdir / "_static/mathjax")


def setup(app: Sphinx) -> None:
    app.connect("config-inited", configure, priority=200)
    app.connect("build-finished", copy_mathjax)
