"""What a translator does: start a language, preview it, and save a paragraph."""

import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import polib
from bs4 import BeautifulSoup

from bookkit import files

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
    command = [Path(sys.executable).with_name("fairbook"), "serve", "--lang", "es", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=book.root, **pipes) as server:
        try:
            news = (line for line in server.stdout if line.startswith(("Ready", "Mend")))
            address = next(news).split()[-1] + "es/book/one/index.html"
            for text, verdict in [("La tasa es {num}`rate:.1%`.", "Ready"), ("La tasa es 50 %.", "Mend")]:
                translate(book, text)
                assert next(news).startswith(verdict)
                assert "44,8" in (page := urlopen(address).read().decode())
                assert "La tasa es <span" in page
        finally:
            server.terminate()
    assert (book.root / "runs.txt").read_text() == "run "
