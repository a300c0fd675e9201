"""The TeX of a formula, for the site, the notebooks and print. `tables` is the allow-list."""

import re
import unicodedata

from bookkit.source.tex.parser import Parser
from bookkit.source.tex.tables import MACROS, TYPED, WORDS
from bookkit.source.tex.tokens import TexError, Tokens

__all__ = ["MACROS", "TexError", "expanded", "portable", "to_typst", "unwrap"]

_PIECE = re.compile(
    rf"\\(?P<words>{'|'.join(WORDS)})\s*\{{|\\(?:begin|end)\s*(?=\{{)|\\[A-Za-z]+|\\.|%[^\n]*|\n\s*\n|.", re.S
)
_IN_WORDS = re.compile(
    r"\$(?P<dollars>(?:\\.|[^$\\])*)\$|\\\((?P<brackets>.*?)\\\)|\\[A-Za-z]+ *|\\.|.", re.S
)
_SIGNS_IN_WORDS = {*r"\% \_ \& \# \$ \{ \} \, \; \: \! \quad \qquad \dots \ldots ~".split(), "\\ "}  # noqa: SIM905


def to_typst(formula: str) -> str:
    r"""Typst markup for the inside of a formula.

    >>> to_typst(r"\frac{a}{2} x_{i}^2")
    'frac(a, 2)attach(x, b: i, t: 2)'
    """
    tokens = Tokens()
    tokens.push(portable(formula))
    return Parser(tokens).formula()


def portable(formula: str) -> str:
    r"""The formula in a form that every MathJax reads as LaTeX would, and that Sphinx cannot break.

    Comments go, text holds only words, and rows get an environment. A blank line ends a row, as in Sphinx.

    >>> print(portable(r"\text{95\% sure} % or so"))
    {\text{95}\%\text{ sure}}
    """
    result, position, depth = "", 0, 0
    while found := _PIECE.match(formula, position):
        piece, position = found[0], found.end()
        if found["words"]:
            piece, position = _words(found["words"], formula, position)
        elif piece[0] == "%":
            if re.search(r"[0-9]\Z" if "\n" in formula else r"[0-9] ?\Z", result):
                raise TexError(r"TeX reads % as the start of a comment. Write \% for a percentage.")
            piece = ""
        elif piece.startswith((r"\begin", r"\end")):
            piece = piece.rstrip()
        elif piece.count("\n") > 1 and depth == 0 and result.strip() and formula[position:].strip():
            piece = "\n" if result.rstrip().endswith("\\\\") else " \\\\\n"
        depth += _nesting(piece)
        result += TYPED.get(piece, piece)
    result = _stripped(re.sub(r"\n\s*\n", "\n", result))
    return rf"\begin{{split}}{result}\end{{split}}" if _has_rows(result) else result


def _words(command: str, formula: str, position: int) -> tuple[str, int]:
    r"""A text that starts at `position`, and where it ends. MathJax would print the backslash of \%."""
    parts, words, depth = [], "", 1
    while found := _IN_WORDS.match(formula, position):
        piece, position = found[0], found.end()
        depth += _nesting(piece)
        inner = found["dollars"] or found["brackets"]
        sign = f"\\{piece}" if piece in "%_&#" else piece if piece == "\\ " else piece.rstrip(" ")
        if inner or sign in _SIGNS_IN_WORDS or depth == 0:
            parts += [f"\\{command}{{{re.sub(' +', ' ', words)}}}"] * bool(words)
            if depth == 0:
                return parts[0] if len(parts) == 1 and words else "{" + "".join(parts) + "}", position
            parts.append(f"{{{portable(inner)}}}" if inner else sign)
            words = ""
        elif piece in "\n\t":
            words += " "
        elif piece[0] in "\\$" or unicodedata.category(piece[0]) in ("Cc", "Cs"):
            raise TexError(
                f"{piece.strip()} cannot stand in \\{command}{{…}}. Type accents as they are, "
                "and put mathematics after the closing brace."
            )
        elif piece not in "{}":
            words += piece
    raise TexError(f"The formula lacks the }} that closes \\{command}{{.")


def _nesting(piece: str) -> int:
    return (piece in ("{", r"\begin")) - (piece in ("}", r"\end"))


def _has_rows(formula: str) -> bool:
    depth = 0
    for piece in re.findall(r"\\[A-Za-z]+|\\.|[{}&]", formula):
        depth += _nesting(piece)
        if depth <= 0 and piece in ("&", r"\\"):
            return True
    return False


def _stripped(formula: str) -> str:
    """A blank after a backslash is a command, and stays."""
    return re.sub(r"(\\.)|\s+\Z", r"\1", formula.lstrip(), flags=re.S)


def unwrap(text: str) -> str:
    r"""The TeX in the text of a `.math` element, without its number and what Sphinx put around it.

    Sphinx puts any formula that holds a \\ into a `split`. That stays only if the formula needs it.
    """
    delimited = re.fullmatch(r"[^\\]*\\[(\[](.*)\\[)\]]\s*", text, re.S)
    formula = _stripped(delimited[1] if delimited else text)
    split = re.fullmatch(r"\\begin{split}(.*)\\end{split}", formula, re.S)
    return _stripped(split[1]) if split and not _has_rows(split[1]) else formula


def expanded(formula: str) -> str:
    """The formula without the book's macros, for a notebook, which does not know them."""
    result = ""
    for piece in re.findall(r"\\[A-Za-z]+|\\.|.", formula, re.S):
        # These two can be an argument without braces, as in \hat\E, and what they stand for cannot.
        braced = piece in (r"\E", r"\one") and re.search(r"[\w}]\s*\Z", result)
        expansion = MACROS.get(piece[1:], piece)
        result += f"{{{expansion}}}" if braced else expansion
    return result
