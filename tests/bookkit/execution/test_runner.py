import os
import py_compile
import shutil
import sysconfig
from pathlib import Path

import pytest

import fairbook
from bookkit.execution.runner import Runner
from bookkit.source.files import BookError


def cell(code, tags=""):
    return f"```{{code-cell}} python\n:tags: [{tags}]\n{code}\n```\n\n"


def values(book, code="en", labels=None):
    return list(Runner(book.project, code).run(book.parsed, labels or {}).values.values())


def test_a_number_sees_the_cells_above_it(book):
    book.page(cell("x = 1") + "{num}`x:d`\n\n" + cell("x += 1", "remove-cell") + "{num}`x:d`")
    assert values(book) == [1, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (cell("x = 1\nx / 0"), r"index\.md:7: ZeroDivisionError"),
        (
            cell("assert 1 > 2, 'the gap closes'", "remove-cell"),
            r"index\.md:6: AssertionError: the gap closes",
        ),
        (cell("import numpy\nnumpy.log(0)"), r"index\.md:6: a warning stops the build"),
        (cell("import logging\nlogging.warning('glyph')"), r"index\.md:6: a warning"),
        (cell("raise SystemExit"), r"index\.md:6: SystemExit"),
        (cell("x = 1") + "{num}`y:d`", r"index\.md:9: \{num\}`y`: NameError"),
        (cell("x = float('nan')") + "{num}`x:.1f`", r"index\.md:9: .*not a finite number"),
        (cell("x = 0.5") + "{num}`x:d`", r"index\.md:9: .*is for whole numbers"),
        (cell("x = []") + cell("x.append(1)", "expensive"), r"index\.md:11: .*changed `x` in place"),
        (cell("print(1)", "expensive"), "cannot print"),
        (cell("import pandas") + cell("pandas.set_option('display.precision', 2)", "expensive"), "pandas's"),
        (cell("import numpy") + cell("x = numpy.log(0)", "expensive"), r"index\.md:11: a warning stops"),
        (cell("import warnings\nwarnings.warn('old', DeprecationWarning)"), r":6: a warning(.|\n)*old"),
    ],
)
def test_a_failure_names_its_line_and_is_not_cached(book, text, message):
    book.page(text)
    for _ in range(2):
        with pytest.raises(BookError, match=message):
            values(book)


def test_an_expensive_cell_runs_once_for_all_languages_and_cached_equals_cold(book, tmp_path):
    log = tmp_path / "log"
    book.page(
        cell("import pathlib, numpy as np\nnp.random.seed(0)\nmodel = [lambda: 1]")
        + cell(f"pathlib.Path({str(log)!r}).open('a').write('.');\nx = np.random.random()", "expensive")
        + "{num}`x:.3f` then {num}`np.random.random():.3f`"
    )
    expected = [0.5488135039273248, 0.7151893663724195]  # the first draws of numpy's legacy generator
    assert values(book) == values(book, "fr") == values(book, "zh_CN", {"a": "b"}) == expected
    assert log.read_text() == "."


def test_only_code_and_the_labels_that_it_uses_rerun_a_page(book):
    code = cell("import time\nfrom fairbook.language import t\nnow, label = time.time(), t('a')")
    book.page(code + "At {num}`now:.1f`.")
    first = values(book, "fr", {"a": "b"})
    book.page("New prose.\n\n" + code + "It was {num}`now:.3f`.")
    book.write("book/one/unread.csv", "1")
    assert values(book, "fr", {"a": "b", "another": "label"}) == first
    assert not Runner(book.project, "fr").known(book.parsed, {"a": "c"})
    assert not Runner(book.project, "fr").known(book.parsed, {})


def test_code_and_data_beside_the_page_reach_an_expensive_result(book):
    book.write(
        "book/one/model.py",
        "from helper import scale\ndef rate(): return scale * int(open('data.csv').read())",
    )
    book.write("book/one/helper.py", "scale = 2")
    book.write("book/one/data.csv", "3")
    book.page(cell("import model") + cell("x = model.rate()", "expensive") + "{num}`x:d`")
    assert values(book) == [6]
    book.write("book/one/helper.py", "scale = 5")
    assert values(book) == [10 + 5]
    book.write("book/one/data.csv", "4")
    assert values(book) == [20]


@pytest.fixture
def library(book, monkeypatch):
    """The pages import a copy of the library, which lies among the installed packages."""
    packages = Path(sysconfig.get_path("purelib", f"{os.name}_user", {"userbase": book.root / "user"}))
    unused = shutil.ignore_patterns("fonts", "__pycache__", "*.gz")
    shutil.copytree(Path(fairbook.__file__).parent, packages / "fairbook", ignore=unused)
    monkeypatch.setenv("PYTHONUSERBASE", str(book.root / "user"))
    monkeypatch.setenv("PYTHONPATH", str(packages), prepend=os.pathsep)
    return lambda name, old, new: book.replace(packages / "fairbook" / name, old, new)


def test_an_edit_to_the_library_reaches_the_numbers_that_use_it_and_no_others(book, library):
    audit = "x = fairbook.audit(table, group='sex', decision='admitted', weight='count').by_group"
    book.page(
        cell("import fairbook\ntable = fairbook.datasets.berkeley()")
        + cell(f"{audit}\nx = int(x.selected.Male)", "expensive")
        + "{num}`x:d`"
    )
    assert values(book) == values(book, "fr") == [1198]  # French reuses the cell, and never loads `audit`

    def known():
        return [Runner(book.project, code).known(book.parsed, {}) for code in ("en", "fr")]

    library("mitigation/_weights.py", "import", "import ")
    library("criteria/_policies.py", "import", "import ")  # beside the module that `audit` is in
    library("data/boston_hmda.csv", "0", "1")
    assert known() == [True, True]

    doubled = (
        "def audit(table, **roles):\n    return _audit(table.assign(count=2 * table['count']), **roles)\n"
    )
    library("criteria/_report.py", "def audit(", f"{doubled}def _audit(")
    assert known() == [False, False]
    assert values(book, "fr") == [2 * 1198]

    library("data/berkeley.csv", ",512", ",513")
    assert values(book, "fr") == [2 * 1199]


@pytest.mark.slow
@pytest.mark.parametrize(
    "reading",
    [
        "joblib.Parallel(2)([joblib.delayed(Path.read_text)(Path('../two/rate.txt'))])[0]",
        "subprocess.check_output('cat ../two/ra*.txt', shell=True)",
        "__import__('typst').query(b'#metadata(read(\"two/rate.txt\"))<a>', '<a>', 'value', True, "
        "root='..')[1]",
    ],
    ids=["a worker", "a shell", "compiled code"],
)
def test_what_cannot_be_watched_is_taken_to_read_all_the_books_data(book, reading):
    book.write("book/two/rate.txt", "1")
    book.page(cell(f"import joblib, subprocess\nfrom pathlib import Path\nx = int({reading})") + "{num}`x:d`")
    assert values(book) == [1]
    book.write("book/two/index.md", "# Other prose")
    assert Runner(book.project, "en").known(book.parsed, {})
    book.write("book/two/rate.txt", "2")
    assert not Runner(book.project, "en").known(book.parsed, {})


def test_a_deprecation_between_installed_packages_stops_nothing(book):
    warn = "warnings.warn_explicit('old', DeprecationWarning, numpy.__file__, 1)"
    book.page(cell(f"import numpy, warnings\n{warn}\nx = 1") + "{num}`x:d`")
    assert values(book) == [1]


# An expression that gives 1, and a file whose new text makes it give 2.
READS = [
    ("int((outside / 'rate.txt').read_text())", "../outside/rate.txt", "2"),
    ("len(list(outside.glob('many/*')))", "../outside/many/b.csv", ""),
    ("1 + (outside / 'absent.txt').exists()", "../outside/absent.txt", ""),
    ("(outside / 'size.txt').stat().st_size", "../outside/size.txt", "22"),
    ("__import__('rates').rate", "../outside/rates.py", "rate = 1 + 1"),
    ("1 + bool(importlib.util.find_spec('optional'))", "../outside/optional.py", ""),
    ("int(subprocess.check_output(['cat', outside / 'cat.txt']))", "../outside/cat.txt", "2"),
    ("int(Path('notes.md').read_text())", "book/one/notes.md", "2"),
]


def test_a_page_and_its_expensive_cell_follow_all_that_they_read(book):
    for name in ["rate.txt", "size.txt", "cat.txt", "many/a.csv"]:
        book.write(f"../outside/{name}", "1")
    book.write("book/one/notes.md", "1")
    book.write("../outside/rates.py", "rate = 1")
    py_compile.compile(book.root / "../outside/rates.py")  # then `import` does not open the source
    setup = "import importlib.util, subprocess, sys\nfrom pathlib import Path\n"
    setup += "outside = Path('../../../outside')\nsys.path.append(str(outside))"
    total = " + ".join(expression for expression, _, _ in READS)
    book.page(cell(setup) + cell(f"x = {total}", "expensive") + "{num}`x:d`")
    assert values(book) == values(book, "fr") == [len(READS)]  # French takes the stored result

    def known():
        return [Runner(book.project, code).known(book.parsed, {}) for code in ("en", "fr")]

    for _, name, text in READS:
        path = book.root / name
        before = path.read_text() if path.exists() else None
        path.write_text(text)
        assert known() == [False, False], name
        path.unlink() if before is None else path.write_text(before)
        assert known() == [True, True], name
    for _, name, text in READS:
        book.write(name, text)
    assert values(book) == [2 * len(READS)]


def test_a_file_saved_while_a_page_runs_is_read_at_the_next_build(book):
    book.write("rate.txt", "1")
    book.page(
        cell("x = int(open('../../rate.txt').read())\nopen('../../rate.txt', 'w').write('2')") + "{num}`x:d`"
    )
    runner = Runner(book.project, "en")
    assert [runner.run(book.parsed, {}).values for _ in range(2)] == [{"1:x": 1}] * 2
    assert values(book) == [2]


def test_a_pages_own_files_and_its_neighbours_prose_rerun_nothing(book):
    book.page(
        cell("""import tempfile, time, pathlib, matplotlib.figure
with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as file:
    pathlib.Path(folder, "a").write_text(open(file.name).read())
now = time.time()""")
        + cell("later = now", "expensive")
        + "{num}`later:.1f`"
    )
    first = values(book)
    book.write("book/one/other.md", "# Other")
    assert values(book) == first


def test_a_damaged_cache_is_made_again(book):
    book.page(cell("x = 12345", "expensive") + "{num}`x:d`")
    assert values(book) == [12345]
    for damage in (lambda content: content[:-5], lambda content: content.replace(b"12345", b"54321")):
        for path in book.root.glob("_build/cache/*"):
            path.write_bytes(damage(path.read_bytes()))
        assert values(book) == [12345]


@pytest.mark.parametrize(
    ("before", "expression", "expected"),
    [
        ("", "t('rate')", ["rate", "taux"]),
        ("", "number(0.5, '.1f')", ["0.5", "0,5"]),
        ("label = t('rate')\ndef named(): return label.upper()", "named()", ["RATE", "TAUX"]),
    ],
)
def test_an_expensive_cell_gives_each_language_its_own_words(book, before, expression, expected):
    imports = "from fairbook.language import number, t\n"
    book.page(cell(imports + before) + cell(f"x = {expression}", "expensive") + cell("print(x)"))
    runs = [
        Runner(book.project, code).run(book.parsed, labels)
        for code, labels in [("en", {}), ("fr", {"rate": "taux"})]
    ]
    assert [run.outputs[2][0]["text/plain"] for run in runs] == expected
