"""Turn the TeX of a formula into Typst. The tables here are the allow-list: anything else is refused."""

import re

MACROS = {
    "indep": r"\mathrel{\perp\mkern-10mu\perp}",
    "notindep": r"\mathrel{\rlap{\mkern3mu/}{\perp\mkern-10mu\perp}}",
    "E": r"\mathbb{E}",
    "one": r"\mathbf{1}",
}

_GREEK = """alpha beta gamma delta zeta eta theta kappa lambda mu nu xi pi rho sigma tau chi psi omega
    Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega"""
_OPERATORS = "log exp min max lim inf sup arg det sin cos tan tanh sum quad"
SYMBOLS = {name: name for name in (_GREEK + " " + _OPERATORS).split()} | {
    **{"varepsilon": "ε", "epsilon": "ϵ", "varphi": "φ", "phi": "ϕ", "ell": "ℓ", "infty": "∞", "top": "⊤"},
    **{"le": "≤", "ge": "≥", "leq": "≤", "geq": "≥", "ne": "≠", "neq": "≠", "approx": "≈", "sim": "∼"},
    **{"in": "∈", "notin": "∉", "subset": "⊂", "subseteq": "⊆", "cup": "∪", "cap": "∩", "propto": "∝"},
    **{"to": "→", "leftarrow": "←", "leftrightarrow": "↔", "mapsto": "↦", "Rightarrow": "⇒", "iff": "⟺"},
    **{"cdot": "⋅", "times": "×", "pm": "±", "dots": "…", "cdots": "⋯", "partial": "∂", "nabla": "∇"},
    **{"prod": "∏", "int": "∫", "qquad": "wide", ",": "thin", ";": "thick", " ": "space", "%": "%"},
    **{"{": r"\{", "}": r"\}", "mid": 'class("relation", |)', "E": "𝔼", "one": "bold(1)"},
    **{"lvert": 'class("opening", |)', "rvert": 'class("closing", |)'},
    **{"lVert": 'class("opening", ‖)', "rVert": 'class("closing", ‖)'},
    "indep": 'class("relation", ⫫)',
    "notindep": 'class("relation", cancel(⫫, length: #130%, angle: #25deg))',
}
# Each {} takes an argument.
COMMANDS = {
    **{"frac": "frac({}, {})", "tfrac": "inline(frac({}, {}))", "binom": "binom({}, {})", "sqrt": "sqrt({})"},
    **{"hat": "hat({})", "bar": "macron({})", "tilde": "tilde({})", "overline": "overline({})"},
    **{"mathbb": "bb({})", "mathcal": "cal({})", "mathrm": "upright({})", "mathbf": "upright(bold({}))"},
    "boldsymbol": "bold({})",
}
WORDS = {"text": 'text("{}")', "operatorname": 'op("{}")'}
SIZES = {"big": "120%", "Big": "180%"}
MATRICES = {"pmatrix": '"("', "bmatrix": '"["'}

_TOKEN = re.compile(
    r"\\(?:text|operatorname|begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\.|\d+(?:(?:\.|\{,\})\d+)*|\S", re.S
)
# Escaped, so that Typst reads no call, fraction or shorthand such as <= into them.
_SIGNS = {sign: "\\" + sign for sign in "()[],;/+=<>!|.:?"} | {"-": "−", "*": "∗"}


class TexError(ValueError):
    pass


def unwrap(text: str) -> str:
    r"""The TeX in the text of a `.math` element, without its number and what Sphinx put around it.

    Sphinx puts any formula that holds a \\ into a `split`. That stays only if the formula needs it.
    """
    delimited = re.fullmatch(r"[^\\]*\\[(\[](.*)\\[)\]]\s*", text, re.S)
    formula = (delimited[1] if delimited else text).strip(" ")
    if several := re.fullmatch(
        r"\\begin{align}(\\begin{aligned}.*\\end{aligned})\\end{align}", formula, re.S
    ):
        return several[1]
    split = re.fullmatch(r"\\begin{split}(.*)\\end{split}", formula, re.S)
    if split and not _has_rows(split[1]):
        formula = split[1]
    return re.sub(r"(?<!\\)\s+$", "", formula).lstrip()


def _has_rows(formula: str) -> bool:
    depth = 0
    for token in re.findall(r"\\begin\b|\\end\b|\\.|[{}&]", formula):
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        if depth <= 0 and token in ("&", r"\\"):
            return True
    return False


def expanded(formula: str) -> str:
    """The formula without the book's macros, for a notebook, which does not know them."""
    return re.sub(r"\\([A-Za-z]+|.)", lambda found: MACROS.get(found[1], found[0]), formula)


def to_typst(formula: str) -> str:
    r"""Typst markup for the inside of a formula.

    >>> to_typst(r"\frac{a}{2} \le x_{i}^2")
    'frac(a, 2)≤attach(x, b: i, t: 2)'
    """
    tokens = _TOKEN.findall(formula)[::-1]
    # Typst aligns at the level of the whole equation, so nothing may stand beside the environment.
    if tokens[:1] == [r"\end{aligned}"] and tokens[-1:] == [r"\begin{aligned}"]:
        tokens.pop()
        result = r" \ ".join(" & ".join(row) for row in _rows(tokens, "aligned"))
    else:
        result = _sequence(tokens)
    if tokens:
        raise TexError(f"{tokens[-1]} is out of place in the formula.")
    return result


def _take(tokens: list[str], expected: str | None = None) -> str:
    if not tokens or expected not in (None, tokens[-1]):
        raise TexError(f"The formula lacks {expected or 'an argument'}.")
    return tokens.pop()


def _sequence(tokens: list[str]) -> str:
    result = ""
    while tokens and tokens[-1] not in ("}", "&", r"\\", r"\right") and not tokens[-1].startswith(r"\end{"):
        item, scripts = _atom(tokens), {}
        while tokens and tokens[-1] in ("_", "^", "'"):
            mark = tokens.pop()
            corner = {"_": "b", "^": "t", "'": "tr"}[mark]
            if corner in scripts:
                raise TexError(f"The formula has {mark} twice on one symbol.")
            scripts[corner] = "primes(#1)" if mark == "'" else _argument(tokens)
        attached = "".join(f", {corner}: {script}" for corner, script in scripts.items())
        item = f"attach({item}{attached})" if scripts else item
        # Typst prints a space that stands beside a word, so only names are kept apart.
        result += " " * (result[-1:].isalnum() and item[0].isalnum()) + item
    return result or '""'


def _argument(tokens: list[str]) -> str:
    if tokens and tokens[-1][0].isdigit() and len(tokens[-1]) > 1:  # TeX takes one digit: x^23 is x²3
        tokens[-1:] = _TOKEN.findall(tokens[-1][0] + " " + tokens[-1][1:])[::-1]
    return _atom(tokens)


def _rows(tokens: list[str], environment: str) -> list[list[str]]:
    rows = [[_sequence(tokens)]]
    while tokens and tokens[-1] in ("&", r"\\"):
        if tokens.pop() == r"\\":
            if tokens[-1:] == ["["]:
                raise TexError(
                    r"A row cannot start with [, which TeX reads as a gap. Write {[} for a bracket."
                )
            rows.append([])
        rows[-1].append(_sequence(tokens))
    _take(tokens, rf"\end{{{environment}}}")
    return rows


def _atom(tokens: list[str]) -> str:
    token = _take(tokens)
    if token == "{":
        group = _sequence(tokens)
        _take(tokens, "}")
        return group
    if token[0].isdigit():
        return token.replace("{,}", ' class("normal", \\,) ')
    if token in _SIGNS:
        return _SIGNS[token]
    if token.isalpha() and token.isascii():
        return token
    if token[0] != "\\":
        raise TexError(f"The character {token} cannot stand in a formula. Use a command, or \\text{{…}}.")
    return _command(token, tokens)


def _command(token: str, tokens: list[str]) -> str:
    name, _, word = token[1:].removesuffix("}").partition("{") if len(token) > 2 else (token[1:], "", "")
    if name in SYMBOLS:
        return SYMBOLS[name]
    if name in COMMANDS and tokens[-1:] != ["["]:
        return COMMANDS[name].format(*(_argument(tokens) for _ in range(COMMANDS[name].count("{}"))))
    if name in WORDS and word and not re.search(r"[\\$]", word):
        return WORDS[name].format(word.replace('"', r"\""))
    if name.rstrip("lr") in SIZES:
        return f"stretch({_atom(tokens)}, size: #{SIZES[name.rstrip('lr')]})"
    if name == "left":
        opening, inside = _atom(tokens), _sequence(tokens)
        _take(tokens, r"\right")
        return f"lr({' '.join(part for part in (opening, inside, _atom(tokens)) if part != _SIGNS['.'])})"
    if name == "underbrace":
        inside = _argument(tokens)
        _take(tokens, "_")
        return f"underbrace({inside}, {_argument(tokens)})"
    if name == "begin" and word == "cases":
        return f"cases({', '.join(' & quad '.join(row) for row in _rows(tokens, word))})"
    if name == "begin" and word in MATRICES:
        return f"mat(delim: {MATRICES[word]}, {'; '.join(', '.join(row) for row in _rows(tokens, word))})"
    if word == "aligned":
        raise TexError("An aligned environment must be the whole formula.")
    raise TexError(f"{token} is not on the allow-list of TeX commands, in bookkit/source/tex.py.")
