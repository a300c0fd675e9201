import contextlib
import html
import json
import os
import re
import shutil
from pathlib import Path

import pytest
import typst
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bookkit.downloads import pdf
from bookkit.source import tex
from bookkit.source.tex import rows, tables

COURSE = Path(__file__).with_name("formulas.txt").read_text(encoding="utf-8").splitlines()
COLUMNS = {"array": "{c}", "alignat": "{1}", "alignat*": "{1}", "alignedat": "{1}"}
SIMPLE = [f"\\{name} a" for name in [*tables.SYMBOLS, *tables.SPACES, *tables.MACROS]]
SIMPLE += [*tables.SIGNS, *tables.TYPED]
EVERYTHING = [
    *COURSE,
    *(" ".join(SIMPLE[start : start + 8]) for start in range(0, len(SIMPLE), 8)),
    *(f"a \\{name} b" for name in [*tables.STYLES, *tables.FONT_SWITCHES]),
    *(f"\\{name}{{Ab1}}{{B}}" for name in [*tables.COMMANDS, *tables.FONTS, *tables.CLASSES, *tables.WORDS]),
    *(f"\\{name}( x" for name in tables.SIZES),
    *(rf"\left{sign} \frac12 \middle{sign} 1 \right{sign} \Big{sign}" for sign in tables.DELIMITERS),
    *(rf"\begin{{{name}}}{COLUMNS.get(name, '')} a \end{{{name}}}" for name in sorted(rows.ENVIRONMENTS)),
    r"a \kern2pt b \mkern-3mu c",
]


def test_the_formulas_use_every_allowed_command():
    assert set(re.findall(r"\\([A-Za-z]+|.)", " ".join(EVERYTHING))) >= tables.ALLOWED


def picture(markup):
    source = f"#set page(width: auto, height: auto, margin: 4pt)\n$ {markup} $"
    return typst.compile(source.encode(), format="png", ignore_system_fonts=True)


@pytest.mark.parametrize(
    ("formula", "by_hand"),
    [
        (r"\frac{a+b}{2} \le x_i^2", "(a+b)/2 <= x_i^2"),
        (r"x^23", "x^2 3"),
        (r"\sum_{r} \hat\mu_r", "sum_r hat(mu)_r"),
        (r"a <- b", "a < -b"),
        (r"\ln x + \Pr(A \perp B)", "ln x + Pr(A perp B)"),
        (r"\arg\max_x f", "arg max_x f"),
        (r"\operatorname*{argmax}_x f", 'op("argmax", limits: #true)_x f'),
        (r"\int\limits_a \sum\nolimits_i", "limits(integral)_a scripts(sum)_i"),
        (r"X \to_p Y", "X scripts(->)_p Y"),
        (r"\sqrt[3]{x} + f''", "root(3, x) + f''"),
        (r"{n \choose k} {a \over b}", "binom(n, k) a/b"),
        (r"\mathbf{x\theta} \bm{\theta}", "upright(bold(x)) theta bold(theta)"),
        (r"a \not\in B", "a in.not B"),
        (r"a{=}b", 'a class("normal", =) b'),
        (r"\text{if $x^2$}", 'text("if ")x^2'),
        (r"α ≤ ℝ", "alpha <= RR"),
        (r"\left( \frac{1}{2} \right)", "(1/2)"),
        (r"\langle \frac{1}{2} \rangle", r"\⟨ 1/2 \⟩"),
        (r"\left. (a) \frac{1}{2} \right)", r'\(a\) lr("" 1/2 \))'),
        (r"\begin{aligned} a &= b \\ cd &= e \\ \end{aligned}", r"a &= b \ c d &= e"),
        (r"\begin{align*} a &= b \\ cd &= e \end{align*}", r"a &= b \ c d &= e"),
        ("a &= b % first }\n\ncd &= e", r"a &= b \ c d &= e"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "mat(column-gap: #1em, 1, 2; 3, 4)"),
        (r"\underbrace{a + b}_{c}", "underbrace(a + b, c)"),
    ],
)
def test_a_formula_looks_like_the_same_one_written_in_typst(formula, by_hand):
    assert picture(tex.to_typst(formula)) == picture(by_hand)


def query(markup, selector):
    compiler = typst.Compiler(markup.encode(), ignore_system_fonts=True)
    return json.loads(compiler.query(selector, field="value"))


def size(formula, side):
    """In ems."""
    return query(f"#context metadata(measure($ {tex.to_typst(formula)} $).{side} / 11pt)", "metadata")[0]


@pytest.mark.parametrize(
    ("formula", "without", "side", "more"),
    [
        (r"1 \; = \; 2", "1 = 2", "width", 10 / 18),
        (r"1 \! + \! 2", "1 + 2", "width", -6 / 18),
        (r"\perp\!\!\!\perp", r"\perp\perp", "width", -9 / 18),
        (r"1 \hspace{2em} 2", "1 2", "width", 2),
        (r"1 \phantom{2}", "1 2", "width", 0),
        (r"1 \vphantom{2}", "1", "width", 0),
        (r"\begin{matrix} 1 \\[5pt] 2 \end{matrix}", r"\begin{matrix} 1 \\ 2 \end{matrix}", "height", 0.5),
    ],
)
def test_space_is_added_as_the_texbook_says(formula, without, side, more):
    assert size(formula, side) - size(without, side) == pytest.approx(more, abs=0.01)


def test_everything_that_is_allowed_can_be_printed(printed):
    formulas = [*EVERYTHING, r"\begin{cases} 1 & \text{中文} \\ 0{,}5 & x' \end{cases}"]
    text = printed(
        "".join(
            f'<div class="math line-{line}">\\[{html.escape(formula)}\\]</div>'
            for line, formula in enumerate(formulas, start=1)
        )
    )
    assert not re.search(r"\\[a-z]{2}|\dpt", text)
    assert set("⫫≤∑中") <= set(text)


def test_no_template_hides_a_name_that_formulas_use():
    templates = "".join(path.read_text(encoding="utf-8") for path in Path(pdf.__file__).parent.glob("*.typ"))
    markup = re.sub(r'\\.|"[^"]*"', " ", " ".join(map(tex.to_typst, EVERYTHING)))
    used = set(re.findall(r"(?<![.\w-])[a-z]{2,}(?![\w:-])", markup))
    assert "frac" in used
    assert not used & set(re.findall(r"(?m)^#let ([\w-]+)", templates))


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        (r"\mathbbm{1}", r"Write \one"),
        (r"\newcommand{\x}{y}", "Write out"),
        (r"x \label{a}", "$$ (name)"),
        (r"\Var(X)", r"\operatorname{Var}"),
        (r"\lamda", r"Did you mean \lambda?"),
        (r"\begin{pmatrx} a \end{pmatrx}", "Write pmatrix"),
        (r"x = \begin{align} a \end{align}", "write aligned"),
        (r"\begin{aligned} [a] \end{aligned}", "{[}"),
        (r"a \\[b]", "{[}"),
        (r"\begin{array}{c} a & b \end{array}", "for each column"),
        (r"\begin{matrix} a \end{cases}", r"lacks \end{matrix}"),
        (r"\hat\mathbf{x}", "Put braces"),
        (r"\text{\alpha}", "after the closing brace"),
        (r"\left( a", r"lacks \right"),
        (r"\left a \right)", "a bracket"),
        ("p = 50%", r"Write \%"),
        ("x²", "Write ^{2}"),
        ("é", r"\text"),
        ("#x", r"Write \#"),
        ("{a", "lacks }"),
        ("a}", "out of place"),
        ("x_1_2", "Add braces"),
        (r"\frac{1}", "argument"),
        pytest.param("{" * 5000, "too deeply", id="braces"),
        pytest.param(r"\begin{matrix}" * 500, "too deeply", id="matrices"),
    ],
)
def test_a_refusal_says_what_to_write(formula, advice):
    with pytest.raises(tex.TexError, match=re.escape(advice)):
        tex.to_typst(formula)


PIECES = [*"{}{}^_'&[]()|.x1 +-#$%\"\\/*@\n", "\\\\", r"\text{", "{x}", r"\begin{cases}", r"\end{cases}"]
PIECES += [
    f"\\{name} " for name in [*tables.STRUCTURES.split(), *tables.MACROS, "frac", "boxed", "rm", "big"]
]


@settings(max_examples=100)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=6).map("".join))
def test_any_input_is_either_refused_or_set(formula):
    with contextlib.suppress(tex.TexError):
        assert picture(tex.to_typst(formula))


@given(st.lists(st.sampled_from([*'"()[];#/*`', r"\$", r"\#", r"\{", "#panic()", "//"])).map("".join))
@example('")#panic()#("')
def test_words_never_become_typst(words):
    markup = ""
    for shape in (r"\text{%s}", r"\boxed{\textbf{%s}}", r"\operatorname{%s}", "%s"):
        with contextlib.suppress(tex.TexError):
            markup += f"${tex.to_typst(shape % words)}$"
    assert query(f"{markup} #metadata(1)", "metadata") == [1]


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (r"\(x\)", "x"),
        (r"\(x\ \)", "x\\ "),
        ("\n(1.2)#\\[\nx\n\\]", "x"),
        (r"\[\begin{split}a \\ b\end{split}\]", r"\begin{split}a \\ b\end{split}"),
        (r"\[\begin{split} \sum_{\substack{a \\ b}} \end{split}\]", r"\sum_{\substack{a \\ b}}"),
        (r"\[\begin{split}\begin{align}a \\ b\end{align}\end{split}\]", r"\begin{align}a \\ b\end{align}"),
        (r"\begin{gather}a\end{gather}", r"\begin{gather}a\end{gather}"),
    ],
)
def test_what_sphinx_adds_is_taken_off(text, formula):
    assert tex.unwrap(text) == formula


def test_only_whole_macros_are_expanded():
    assert tex.expanded(r"\E[X] \\E \Eta \hat\E") == r"\mathbb{E}[X] \\E \Eta \hat{\mathbb{E}}"


@pytest.fixture(scope="module")
def site(new_book, tmp_path_factory):
    """Chapter one has every formula, in each way of writing one. Chapter two has a plain one."""
    book = new_book(tmp_path_factory.mktemp("tex") / "book")
    blocks = [f"$$\n{formula}\n$$" for formula in EVERYTHING]
    blocks += [formula for formula in COURSE if re.match(r"\\begin\{(align|gather|mult|eq)(?!ed)", formula)]
    blocks += ["```{math}\na &= b\n\nc &= d % the last\n```", r"So $a \\ b$ and $\bm{x}$."]
    # The book refuses a typed decimal or percentage.
    book.page(re.sub(r"\d+(\.\d+|\{,\}\d+|(?=\\%))", "{given}`1`", "\n\n".join(blocks)))
    book.write("book/two/index.md", "# Two\n\nSo $x^2$.\n")
    result = book.command("build", "--lang", "en", "--only", "html")
    assert result.returncode == 0, result.stderr
    return book.built("")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


FAULTS = """async () => {
    await MathJax.startup.promise.catch(() => {});
    const faulty = (each) => !each.querySelector("mjx-container")
        || each.querySelector("mjx-merror, [mathcolor=red]")
        || /\\\\[a-z%_&]/i.test(each.querySelector("mjx-assistive-mml").textContent);
    return [...document.querySelectorAll("article .math")].filter(faulty).map((each) => each.textContent);
}"""


def visit(browser, path):
    """The faults of a page, and the names of the extensions that it fetched."""
    tab, faults, requests = browser.new_page(), [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("requestfailed", lambda request: faults.append(request.url))
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.route("http*://**", lambda route: route.abort())
    tab.goto(path.as_uri())
    faults += tab.evaluate(FAULTS)
    assert tab.locator("article .math").count() > 0
    tab.close()
    return faults, {Path(url).stem for url in requests if "/tex/extensions/" in url}


@pytest.mark.slow
def test_the_site_renders_everything_that_is_allowed(site, browser):
    copied = {path.stem for path in site.glob("_static/mathjax/input/tex/extensions/*")}
    assert visit(browser, site / "book/one/index.html") == ([], copied)


@pytest.mark.slow
def test_a_page_fetches_no_extension_that_it_does_not_use(site, browser):
    assert visit(browser, site / "book/two/index.html") == ([], set())


@pytest.mark.slow
def test_a_missing_extension_would_be_noticed(site, browser, tmp_path):
    copy = shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns("boldsymbol.js"))
    faults, _ = visit(browser, copy / "book/one/index.html")
    assert any(fault.endswith("boldsymbol.js") for fault in faults)
    assert any(r"\ln" in fault for fault in faults)
