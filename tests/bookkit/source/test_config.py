from importlib import resources

import pytest
import yaml

from bookkit.source import config
from bookkit.source.files import BookError
from bookkit.source.project import Project
from fairbook import language


@pytest.fixture
def project(tmp_path):
    def make(text):
        (tmp_path / "_config.yml").write_text(text, encoding="utf-8")
        return Project(tmp_path, tmp_path / "_build")

    return make


@pytest.mark.parametrize("text", ["", "title:\nauthor:\nsphinx:\nexecute:\nlatex:\nbibtex_bibfiles:"])
def test_what_is_missing_has_a_default(project, text):
    made = project(text)
    assert (made.config["title"], made.config["author"], made.cell_limit) == (made.root.name, "", 600)


def test_jupyter_books_own_defaults_are_all_taken(project):
    defaults = resources.files("jupyter_book").joinpath("default_config.yml").read_text(encoding="utf-8")
    assert project(defaults).config["title"] == "My Jupyter Book"


def test_jupyter_books_looser_forms_are_taken(project):
    made = project(
        "title: 1984\nexclude_patterns: drafts\nsphinx: {extra_extensions: sphinx.ext.todo}"
    ).config
    assert (made["title"], made["exclude_patterns"]) == ("1984", ["drafts"])
    assert {"sphinx.ext.todo", "bookkit.site"} <= set(made["sphinx"]["config"]["extensions"])


@pytest.mark.parametrize(("written", "limit"), [("30", 30), ("0.5", 0.5), ("-1", None), ("null", None)])
def test_the_limit_on_a_cell(project, written, limit):
    assert project(f"execute:\n  timeout: {written}").cell_limit == limit


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- title", "1: this file takes settings"),
        ("title: A\nauthor: [B, C]", "2: `author` takes text"),
        ("title: A: B", "1: not valid YAML.*quotes"),
        ("execute:\n  timeout: 10 min", "2: `execute: timeout` takes a number"),
        ("execute:\n  timeout: true", "2: `execute: timeout` takes a number"),
        ("execute:\n  timeout: 0", "2: .*or -1 for no limit"),
        ("title: A\nbibtex_bibfiles: [lost.bib]", "2: there is no file lost.bib"),
        ("html:\n  use_issues_button: true", "2: .*repository: {url"),
        ("html:\n  analytics:\n    google_analytics_id: G-1", "3: the site calls no other host"),
        ("html:\n  comments:\n    hypothesis: true", "3: the site calls no other host"),
        ("html:\n  announcement: https://example.org/a.html", "2: the site calls no other host"),
        ("sphinx:\n  config:\n    html_js_files: [a.js, //example.org/b.js]", "3: the site calls no"),
        ("launch_buttons:\n  colab_url: https://example.org", "2: .*repository: {url"),
        ("title: A\nlogo: lost.png", "2: there is no file lost.png"),
        ("sphinx:\n  extra_extensions: [no_such.extension]", "2: no_such.extension is not installed"),
        ("sphinx:\n  config:\n    mathjax3_config: {tex: {macros: {R: x}}}", "3: .*write macros out"),
        ("sphinx:\n  config:\n    language: fr", "3: `language` can only be en"),
        ("execute:\n  exclude_patterns: [slow.md]", "2: .*skip-execution"),
        ("sphinx:\n  config:\n    html_theme_options: 3", "3: .*takes settings"),
    ],
)
def test_a_mistake_is_named_with_its_line(project, text, message):
    with pytest.raises(BookError, match=r"_config\.yml:" + message):
        dict(project(text).config)


def test_plain_jupyter_book_is_given_the_same_settings_as_the_press():
    written = yaml.safe_load((language.SOURCE / "_config.yml").read_text(encoding="utf-8"))["sphinx"][
        "config"
    ]
    assert written["extensions"] == config.EXTENSIONS
    assert config.SPHINX.items() <= written.items()
    assert config.THEME.items() <= written["html_theme_options"].items()
