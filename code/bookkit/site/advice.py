"""Sphinx and docutils say what is wrong. This adds what to write instead."""

import logging
import re
from typing import Any

from sphinx.application import Sphinx

_LABEL = "Write (name)= on the line above a heading, or :name: in a figure, a table or a box"
_PATH = "Give its path from this page's folder, or from the top of the book after a /."
REMEDIES = {
    "cross-reference target not found|local id not found": (
        "Link to a page of _toc.yml by its path. A heading's words change in translation, so they are no "
        "address: write (name)= on the line above the heading, and link to [words](#name)."
    ),
    "unknown document": f"Name a page of _toc.yml. {_PATH}",
    "file not readable": _PATH,
    "undefined label": f"Check its spelling, or make it. {_LABEL}.",
    "equation not found": "Name the equation: $$ … $$ (name).",
    "term not in glossary": "Add it to a {glossary}, or write {term}`your words <the glossary's term>`.",
    "could not find bibtex key": "Add it to a file that `bibtex_bibfiles` lists in _config.yml.",
    "duplicate (label|term)|Duplicate explicit target": "Rename one of the two.",
    "duplicate citation": "Keep one {bibliography} in the book.",
    "Any number is not assigned": (
        "Give a figure or a table a caption, or a heading's part `numbered: true` in _toc.yml. "
        "Or else write {ref}`words <name>`."
    ),
    "A title or caption not found": "Give the link its words: {ref}`words <name>`.",
    r"Unknown option keys: \[.*'label'": "Write :name: for :label:.",
    "Figure caption must be": "Start the figure's text with a sentence.",
    "uniform two-level bullet list": "Give each row as many cells. An empty one is a dash alone.",
    "exactly one table expected": "Put one Markdown table in it, and nothing else.",
    "Content block expected": "Write its text on the lines below, or remove it.",
    r"argument\(s\) required": "Write its title, or its file, after the closing brace.",
    "of a 'tab-(set|item)' should be": "A {tab-set} holds only {tab-item}s, and has a longer fence.",
    "line number spec is out of range": "Count the lines of the code from 1.",
}
# Code that Pygments cannot read only lacks colours, and a heading that skips a level takes the next one.
# A duplicate ID, which has no line, follows a duplicate label, which has.
HARMLESS = re.compile(
    'Pygments lexer name|Lexing literal_block|Non-consecutive header level|Duplicate ID: "equation-'
)


def advise(record: Any) -> bool:
    message = logging.LogRecord.getMessage(record)  # Sphinx's own kind of record would add the place
    if HARMLESS.match(message):
        return False
    if remedy := next((remedy for sign, remedy in REMEDIES.items() if re.search(sign, message)), None):
        problem = re.sub(r" \[[\w.]+\]$", "", message.partition("\n")[0]).rstrip(".")
        record.msg, record.args = f"{problem}. {remedy}", ()
    match getattr(record, "location", None):
        case (str(path), int(line)) if path.endswith((".md", ".ipynb")):  # Sphinx would add .rst
            record.location = f"{path}:{line}"
    return True


def setup(app: Sphinx) -> None:
    for handler in logging.getLogger("sphinx").handlers:
        if handler.level == logging.WARNING:
            handler.filters.insert(0, advise)  # before the filter that counts the warnings
