import pypdfium2
import pytest
import typst

from bookkit.edition import Edition
from bookkit.files import BookError
from bookkit.paper import tex
from bookkit.paper.documents import Press


def printed(book, html):
    """Set a body of HTML as chapter one, and give the text of its handout."""
    title = '<h1><span class="section-number">1. </span>One</h1>'
    bodies = dict.fromkeys(book.project.pages, f"<section>{title}</section>")
    bodies["book/one/index"] = f"<section>{title}{html}</section>"
    press = Press(Edition(book.project, "en", "one"), bodies, book.root / "_build")
    press.books()
    press.decks()
    with pypdfium2.PdfDocument(book.root / "_build/site/downloads/handouts/one.pdf") as document:
        return "".join(page.get_textpage().get_text_range() for page in document)


def test_text_stays_text(book):
    text = '1. #panic("x") $a$ *b* _c_ @d [e] \\ // f'
    assert text in printed(book, f"<p>{text}</p>")


def test_a_list_keeps_its_numbers(book):
    assert "3. third" in printed(book, '<ol start="3"><li>third</li></ol>')


def slide(body, show=""):
    return f'<div class="slide line-9" data-show="{show}"><p>Title</p><div>{body}</div></div>'


@pytest.mark.parametrize(
    ("html", "message"),
    [
        (r'<div class="math line-7">\[' + "x + " * 50 + r"x\]</div>", ":7: this equation runs past"),
        (f'<div class="line-8"><pre>{"x" * 120}</pre></div>', ":8: this line of code runs past"),
        (
            f'<table class="line-5"><tr>{"<th>Incompressible</th>" * 9}</tr></table>',
            ":5: this table runs past",
        ),
        (f"<p>{'W' * 70}</p>", ":4: .*runs past the margin"),
        ("<p>a 啲</p>", ":6: .*no glyph for “啲”"),
        (
            r'<p class="line-3"><span class="math">\(\color{red}\)</span></p>',
            r":3: \\color is not on the allow-list",
        ),
        ('<p class="line-3"><video></video></p>', ":3: the element <video> cannot be set"),
        (slide("<p>A line.</p>" * 12), ":9: this slide overflows"),
        (slide("", "nothing"), ":9: this slide shows 'nothing'"),
    ],
)
def test_nothing_is_lost_silently(book, html, message):
    book.page(f"{'W' * 70}\n\na 啲")
    with pytest.raises(BookError, match=r"book/one/index\.md" + message):
        printed(book, html)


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


def test_every_allowed_command_can_be_printed(book):
    formulas = [f"a \\{name} b" for name in tex.SYMBOLS] + [
        f"\\{name}{{A}}{{B}}" for name in tex.COMMANDS | tex.WORDS
    ]
    formulas += [r"\big( x \Big]", r"\begin{cases} 1 & \text{中文} \\ 0{,}5 & x' \end{cases}"]
    text = printed(book, "".join(f'<p><span class="math">\\({formula}\\)</span></p>' for formula in formulas))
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


def test_a_slide_that_fits_still_does_when_its_translation_is_behind(book):
    book.translate("zh_CN", {}, typography="chinese")
    line = (
        "<li><p>A line of English that is nearly as long as the slide is wide, though not quite.{}</p></li>"
    )
    title = '<h1><span class="section-number">1. </span>One</h1>'
    for code, notice in [("en", ""), ("zh_CN", ' <span class="untranslated">(in English)</span>')]:
        body = f"<section>{title}{slide(f'<ul>{line.format(notice) * 8}</ul>')}</section>"
        Press(Edition(book.project, code, "one"), {"book/one/index": body}, book.root / code).decks()
    with pypdfium2.PdfDocument(book.root / "zh_CN/site/downloads/slides/one.pdf") as deck:
        text = deck[1].get_textpage().get_text_range()
    assert (text.count("A line of English"), text.count("(in English)")) == (8, 1)
