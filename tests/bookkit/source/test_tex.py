import pytest
import typst

from bookkit.source import tex


@pytest.mark.parametrize(
    ("formula", "by_hand"),
    [
        (r"\frac{a+b}{2} \le x_i^2", "(a+b)/2 <= x_i^2"),
        (r"x^23", "x^2 3"),
        (r"\sum_{r} \hat\mu_r", "sum_r hat(mu)_r"),
        (r"a <- b", "a < -b"),
        (r"\left( \frac{1}{2} \right)", "(1/2)"),
        (r"\left. \frac{1}{2} \right)", r"lr(1/2 \))"),
        (r"\begin{aligned} a &= b \\ cd &= e \end{aligned}", r"a &= b \ c d &= e"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "mat(1, 2; 3, 4)"),
        (r"\underbrace{a + b}_{c}", "underbrace(a + b, c)"),
    ],
)
def test_a_formula_looks_like_the_same_one_written_in_typst(formula, by_hand):
    def picture(markup):
        return typst.compile(f"#set page(width: auto, height: auto)\n$ {markup} $".encode(), format="png")

    assert picture(tex.to_typst(formula)) == picture(by_hand)


def test_every_allowed_command_can_be_printed(printed):
    formulas = [f"a \\{name} b" for name in tex.SYMBOLS] + [
        f"\\{name}{{A}}{{B}}" for name in tex.COMMANDS | tex.WORDS
    ]
    formulas += [r"\big( x \Big]", r"\begin{cases} 1 & \text{中文} \\ 0{,}5 & x' \end{cases}"]
    text = printed("".join(f'<p><span class="math">\\({formula}\\)</span></p>' for formula in formulas))
    assert "\\" not in text
    assert set("⫫≤∑中") <= set(text)


@pytest.mark.parametrize(
    "formula",
    [
        r"a\!b",
        r"x = \begin{aligned} a \end{aligned}",
        r"\sqrt[3]{x}",
        r"\begin{aligned} a \\[4pt] b \end{aligned}",
        r"{a",
        r"a}",
        r"a & b",
        r"x_1_2",
        "#x",
        r"\frac{1}",
    ],
)
def test_what_would_print_wrongly_is_refused(formula):
    with pytest.raises(tex.TexError):
        tex.to_typst(formula)


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (r"\(x\)", "x"),
        ("\n(1.2)#\\[\nx\n\\]", "x"),
        (r"\[\begin{split}a \\ b\end{split}\]", r"\begin{split}a \\ b\end{split}"),
        (r"\[\begin{split} \sum_{\substack{a \\ b}} \end{split}\]", r"\sum_{\substack{a \\ b}}"),
        (r"\[\begin{split}\begin{align}a \\ b\end{align}\end{split}\]", r"\begin{align}a \\ b\end{align}"),
        (
            r"\[ \begin{align}\begin{aligned}a\\b\end{aligned}\end{align} \]",
            r"\begin{aligned}a\\b\end{aligned}",
        ),
        (r"\begin{gather}a\end{gather}", r"\begin{gather}a\end{gather}"),
    ],
)
def test_what_sphinx_adds_is_taken_off(text, formula):
    assert tex.unwrap(text) == formula


def test_only_whole_macros_are_expanded():
    assert tex.expanded(r"\E[X] \\E \Eta") == r"\mathbb{E}[X] \\E \Eta"
