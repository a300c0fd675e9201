"""A cell gives what it gives in a notebook."""

import time

import nbclient
import nbformat
import psutil
import pytest

from bookkit.execution.runner import Runner
from bookkit.source.files import BookError


def cell(code, tags=""):
    return f"```{{code-cell}} python\n:tags: [{tags}]\n{code}\n```\n\n"


def outputs(book):
    return Runner(book.project, "en").run(book.parsed, {}).outputs


def kind(bundle):
    """An output without what differs between two runs or two picture formats."""
    if any(name.startswith("image/") for name in bundle):
        return "picture"
    return {name: text.strip() for name, text in bundle.items()}


CELLS = [
    "%matplotlib inline\nimport matplotlib.pyplot as plt",
    "import pandas as pd\nfrom IPython import display as rich",
    "plt.plot([1, 2])\nplt.show()",
    "plt.plot([1, 2])\nplt.show()\nprint('between')\nplt.bar([1], [2]);",
    "figure, axes = plt.subplots()\nplt.close()\nfigure",
    "pd.DataFrame({'a': [1.5]})",
    "print('first')\ndisplay(pd.Series([1]), rich.Markdown('*second*'))\nprint('third')\nrich.Math('x^2')",
    "1 + 1;",
    "6 * 7",
    "_ + 1",
    "if __name__ == '__main__':\n    print('main')",
    "%%capture\nprint('hidden')",
    "word = 'shell'\n!echo {word}",
    "%precision 2\n2 / 3",
    "print('gone')\nrich.clear_output()\nprint('kept')",
    "handle = display('old', display_id=True)\nhandle.update('new')",
    "import asyncio\nawait asyncio.sleep(0, 'awaited')",
    "{name: list(range(20)) for name in 'ab'}",
]


def test_the_outputs_are_those_of_a_jupyter_kernel(book):
    book.page("".join(map(cell, CELLS)))
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    nbclient.execute(notebook)
    for source, ours, theirs in zip(CELLS, outputs(book), notebook.cells, strict=True):
        expected = [each.get("data") or {"text/plain": each.text} for each in theirs.outputs]
        assert list(map(kind, ours)) == list(map(kind, expected)), source


def test_tags_and_figures(book):
    book.page(
        cell("from matplotlib.figure import Figure\nFigure().subplots().figure")
        + cell("import matplotlib.pyplot as plt\nfigure, axes = plt.subplots()\nfigure")
        + cell("print('before')\n1 / 0", "raises-exception")
        + cell("1 / 0", "skip-execution")
        + cell("import warnings\nwarnings.warn('known')\nprint('a')\n1", "remove-stdout, remove-stderr")
        + cell("print('10%', end='\\r')\nprint('100%')")
        + cell("%%time\ntotal = sum(range(4))", "expensive, remove-stdout")
        + cell("total")
    )
    texts = ["before", "ZeroDivisionError: division by zero", "1", "100%", "6"]
    before, error, one, done, total = ({"text/plain": text} for text in texts)
    expected = [["picture"], ["picture"], [before, error], [], [one], [done], [], [total]]
    assert [list(map(kind, each)) for each in outputs(book)] == expected


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\nx = (", r":7: SyntaxError"),
        ("%nothing", r":6: UsageError: .*%nothing"),
        ("!exit 3", r":6: .*exit status 3"),
        ("class A:\n    def _repr_html_(self): 1 / 0\nA()", r":7: ZeroDivisionError"),
        ("input()", r":6: EOFError"),
        ("import os\nos._exit(9)", r":6: Python stopped here with status 9"),
    ],
)
def test_a_mistake_is_named(book, code, message):
    book.page(cell(code))
    with pytest.raises(BookError, match=r"index\.md" + message):
        outputs(book)


def test_a_cell_past_the_limit_is_stopped_with_the_programs_that_it_started(book):
    book.write("_config.yml", "title: Short\nexecute:\n  timeout: 1\n")
    endless = "import pathlib, subprocess, sys\n"
    endless += "other = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])\n"
    endless += "pathlib.Path('pid').write_text(str(other.pid))\n"
    endless += "sum(range(10**15))"  # one call into C, which no signal handler of Python could interrupt
    book.page(cell("x = 1") + cell(endless))
    with pytest.raises(BookError, match=r"index\.md:11: this cell was stopped after 1 s.*`timeout`"):
        outputs(book)
    time.sleep(0.1)
    pid = int((book.root / "book/one/pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
