"""What a translator does: start a language, preview it, and save a paragraph."""

import contextlib
import subprocess
import sys
import threading
from pathlib import Path
from urllib.request import urlopen

import polib
import pytest
from bs4 import BeautifulSoup

from bookkit.source import files

ENGLISH = "The rate is {num}`rate:.1%`."
CHAPTER = f"""
```{{code-cell}} python
rate = 0.448
with open("../../runs.txt", "a") as log:
    log.write("run ")
```

{ENGLISH}

Nobody has translated this.
"""


def translate(book, text):
    catalogue = polib.pofile(str(book.root / "locales/es/book/one/index.po"))
    catalogue.find(ENGLISH).msgstr = text
    files.write(Path(catalogue.fpath), str(catalogue))


@contextlib.contextmanager
def serving(book, *options):
    """The lines in which the server reports on each rebuild. It is ended if it stays silent."""
    command = [Path(sys.executable).with_name("fairbook"), "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=book.root, **pipes) as server:
        (patience := threading.Timer(120, server.terminate)).start()
        try:
            yield (line for line in server.stdout if line.startswith(("Ready", "Mend")))
        finally:
            patience.cancel()
            server.terminate()


def test_a_new_language_builds_partly_translated_and_joins_the_switcher(book):
    book.page(CHAPTER)
    assert book.command("translate", "new", "es").returncode == 0
    translate(book, 'La tasa es {num}`rate:.1%`. #panic("x") @a')
    assert book.command("build").stderr == ""
    english, spanish = (
        BeautifulSoup(book.built("book/one/index.html", code).read_text(), "html.parser")
        for code in ("en", "es")
    )
    assert english.select_one(".switcher a[lang=es]").text == "Español"
    assert spanish.html["lang"] == "es"
    assert "La tasa es 44,8\u00a0%. #panic(" in spanish.article.text
    assert spanish.article.select(".untranslated")[-1].parent.text.startswith("Nobody has translated this.")
    assert "Translated from the English, and not fully reviewed." in spanish.text
    assert "locales/es/book/one/index.po" in spanish.text
    assert book.built("downloads/book.pdf", "es").exists()


def test_a_saved_paragraph_is_served_without_running_a_cell(book):
    book.page(CHAPTER)
    book.command("translate", "new", "es")
    with serving(book, "--lang", "es") as news:
        address = next(news).split()[-1] + "es/book/one/index.html"
        for text, verdict in [("La tasa es {num}`rate:.1%`.", "Ready"), ("La tasa es 50 %.", "Mend")]:
            translate(book, text)
            assert next(news).startswith(verdict)
            assert "44,8" in (page := urlopen(address).read().decode())
            assert "La tasa es <span" in page
    assert (book.root / "runs.txt").read_text() == "run "


@pytest.mark.slow
def test_the_preview_follows_files_outside_the_book(book):
    book.write("rate.txt", "0.25")
    book.write("law.txt", "Allowed")
    cell = "```{code-cell} python\nrate = float(open('../../rate.txt').read())\n```\n\n"
    book.page(cell + ENGLISH + "\n\n```{literalinclude} ../../law.txt\n```\n")
    with serving(book) as news:
        address = next(news).split()[-1] + "en/book/one/index.html"
        for name, text, shown in [("rate.txt", "0.75", "75.0%"), ("law.txt", "Forbidden", "Forbidden")]:
            files.write(book.root / name, text)
            assert next(news).startswith("Ready")
            assert shown in urlopen(address).read().decode()
