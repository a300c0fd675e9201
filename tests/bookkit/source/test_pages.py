import pytest

from bookkit.source import lint
from bookkit.source.files import BookError

PAGE = """
A paragraph
on two lines.

- An item
  that wraps
- 1

> A quotation
> too.

| a \\| b | b |
| --- | --- |
| b | |

::::{theorem} A title
:name: label
Inside.

```{code-cell} python
:caption: Caption: here
x = 1
```
::::

$$
x \\text{ if } y
$$ (equation)

[^n]: A note.
"""


def test_every_text_is_found_with_its_line(book):
    book.page(PAGE)
    assert [(text.kind, text.text, text.line) for text in book.parsed.texts] == [
        ("title", "One", 2),
        ("paragraph", "A paragraph on two lines.", 4),
        ("paragraph", "An item that wraps", 7),
        ("paragraph", "1", 9),
        ("paragraph", "A quotation too.", 11),
        ("cell", r"a \| b", 14),
        ("cell", "b", 14),
        ("cell", "b", 16),
        ("title", "A title", 18),
        ("paragraph", "Inside.", 20),
        ("caption", "Caption: here", 23),
        ("math", r"x \text{ if } y", 28),
        ("paragraph", "A note.", 32),
    ]
    assert [(cell.source, cell.line) for cell in book.parsed.cells] == [("x = 1", 24)]


def test_rewriting_keeps_blocks_on_their_lines(book):
    book.page(PAGE)
    lines = book.parsed.rewrite(lambda text: text.text.upper()).split("\n")
    assert (lines[6], lines[17], lines[31]) == (
        "- AN ITEM THAT WRAPS",
        "::::{theorem} A TITLE",
        "[^n]: A NOTE.",
    )


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(book):
    book.page(PAGE)
    clean = book.parsed
    clean.path.write_bytes(clean.source.replace("\n", "\r\n").encode("utf-8-sig"))
    assert book.parsed == clean


def test_another_encoding_is_named(book):
    book.parsed.path.write_bytes("# One\n\néquité".encode("latin-1"))
    with pytest.raises(BookError, match=r"index\.md:3: .*UTF-8"):
        _ = book.parsed


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("The rate is 44.8%.", "“44.8%” looks like a typed result"),
        ("It is 5 per cent.", "typed result"),
        ("There were 7,214 people.", "typed result"),
        ("There were 805 people.", "typed result"),
        ("A gap of 21 points.", "typed result"),
        ("So $p = 0.45$.", "typed result"),
        ("$$\np = 0.45\n$$", "typed result"),
        ("| a |\n| - |\n| 0.3 |", "typed result"),
        (":::{slide} Up by 5%\n:::", "typed result"),
        ("It is {num}`0.448:.1%`.", "uses nothing that a cell computed"),
        ("It is {num}`rate`.", "a colon and a format"),
        ("It is {num}`rates[1:2]`.", "a colon and a format"),
        ("It is {quoted}`45%`.", "needs a citation"),
        ("It is {given}`many`.", "one number"),
        (r"$\mathbbm{1}$", r"\mathbbm is not on the allow-list"),
        ("```{code-cell} python\n:tags: [remove_cell]\n1\n```", "unknown tag"),
        ("```{code-cell} python\n:tags: [remove-cell]\nk = 1\n```\n\n```{code-cell} python\nk\n```", "`k`"),
    ],
)
def test_refused(book, text, complaint):
    book.page(text)
    (fault,) = lint.faults(book.project)
    assert complaint in fault
    assert "book/one/index.md:" in fault


def test_names_dates_and_marked_numbers_are_not_results(book):
    book.page(r"""
        On 23 March 1977, under Article 22 and Local Law 144, group 1 had $\frac{1}{2}$ and `x = 0.5`.
        Suppose {given}`60%`, with $p = {given}`0.6`$, 
        against {quoted}`45%` {cite:p}`a` and {num}`x[1:2].sum():.1%`.
    """)
    assert list(lint.faults(book.project)) == []
