"""The allow-list: the TeX that both MathJax and Typst can set, with its Typst. Anything else is refused."""

from typing import NamedTuple

from docutils.utils.math import tex2unichar


class Atom(NamedTuple):
    """Typst markup, with the class that decides the space around it."""

    markup: str
    kind: str = "normal"


def classed(kind: str, markup: str) -> Atom:
    return Atom(f'class("{kind}", {markup})', kind)


def boxed(options: str, markup: str) -> str:
    """An accessible PDF asks for a description of each equation. The whole formula has the real one."""
    return f'#box({options}, math.equation(alt: " ", block: true, ${markup}$.body));'


def _operator(words: str, limits: bool) -> Atom:
    return Atom(f'op("{words}", limits: #{str(limits).lower()})', "large")


MACROS = {
    "indep": r"\mathrel{\perp\mkern-10mu\perp}",
    "notindep": r"\mathrel{\rlap{\mkern3mu/}{\perp\mkern-10mu\perp}}",
    "E": r"\mathbb{E}",
    "one": r"\mathbf{1}",
    "bm": r"\boldsymbol",
    "coloneqq": r"\mathrel{:=}",
    "argmax": r"\operatorname*{arg\,max}",
    "argmin": r"\operatorname*{arg\,min}",
}

# docutils has the character and the class of each of these. It knows others too, which MathJax does not.
_NAMES = """
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi
    psi omega varepsilon vartheta varkappa varpi varrho varsigma varphi Gamma Delta Theta Lambda Xi Pi Sigma
    Upsilon Phi Psi Omega varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi varPsi
    varOmega ell aleph imath jmath Re Im wp infty partial nabla forall exists nexists neg lnot emptyset top
    bot prime angle complement backslash checkmark square blacksquare lozenge bigstar sharp flat clubsuit
    diamondsuit heartsuit spadesuit ldots cdots vdots ddots # $ % & _ pm mp times div cdot ast star circ
    bullet diamond cap cup sqcap sqcup uplus setminus smallsetminus wedge vee land lor veebar oplus ominus
    otimes oslash odot boxplus boxtimes dagger ddagger intercal amalg ltimes rtimes bigtriangleup
    bigtriangledown triangleleft triangleright le ge leq geq leqq geqq leqslant geqslant ne neq ll gg lll ggg
    nless ngtr nleq ngeq lesssim gtrsim lessapprox gtrapprox lessgtr gtrless prec succ preceq succeq precsim
    succsim preccurlyeq succcurlyeq nprec nsucc sim nsim simeq approx approxeq cong ncong equiv asymp doteq
    triangleq propto in notin ni subset supset subseteq supseteq subsetneq supsetneq nsubseteq nsupseteq
    sqsubseteq sqsupseteq perp parallel nparallel nmid vdash dashv vDash models bowtie therefore because to
    gets leftarrow rightarrow leftrightarrow Leftarrow Rightarrow Leftrightarrow longleftarrow longrightarrow
    longleftrightarrow Longleftarrow Longrightarrow Longleftrightarrow nleftarrow nrightarrow nleftrightarrow
    nLeftarrow nRightarrow nLeftrightarrow mapsto longmapsto uparrow downarrow updownarrow Uparrow Downarrow
    nearrow searrow swarrow nwarrow hookleftarrow hookrightarrow twoheadrightarrow rightsquigarrow
    dashleftarrow dashrightarrow rightharpoonup rightleftharpoons leftrightarrows rightleftarrows
    rightrightarrows sum prod coprod int iint iiint oint bigcap bigcup bigsqcup biguplus bigvee bigwedge
    bigodot bigoplus bigotimes { } lbrace rbrace lbrack rbrack langle rangle lceil rceil lfloor rfloor vert
    Vert |
"""
_KINDS = {
    "normal": tex2unichar.mathalpha | tex2unichar.mathord | tex2unichar.mathpunct | tex2unichar.mathfence,
    "binary": tex2unichar.mathbin,
    "relation": tex2unichar.mathrel,
    "large": tex2unichar.mathop,
    "opening": tex2unichar.mathopen,
    "closing": tex2unichar.mathclose,
}
_CHARACTERS = {
    name: (table[name], kind) for name in _NAMES.split() for kind, table in _KINDS.items() if name in table
}
_CHARACTERS |= {"varnothing": ("⌀", "normal"), "hbar": ("ℏ", "normal"), "triangle": ("△", "normal")}
_CHARACTERS |= {"lt": ("<", "relation"), "gt": (">", "relation"), "leadsto": ("⇝", "relation")}
_CHARACTERS |= {"setminus": ("∖", "binary"), "Box": ("□", "normal"), "square": ("□", "normal")}


def _sign(character: str, kind: str) -> Atom:
    """Escaped, so that Typst reads no call, fraction, pair of brackets or shorthand such as <= into it."""
    # Typst finds the class of these by itself, and only then makes a sign unary, or stretches a bracket.
    if character.isalpha() or character in "+−±∓" or kind in ("large", "opening", "closing"):
        return Atom(f"\\{character}", kind)
    return classed(kind, f"\\{character}")


_SIGNS = {"normal": "|./!?@", "relation": "=<>:", "punctuation": ",;", "opening": "([", "closing": ")]"}
SIGNS = {sign: _sign(sign, kind) for kind, signs in _SIGNS.items() for sign in signs}
SIGNS |= {sign: _sign(character, "binary") for sign, character in {"+": "+", "-": "−", "*": "∗"}.items()}
# What a character that is typed as it is stands for.
TYPED = {sign: f"\\{name} " for name, (sign, _) in reversed(_CHARACTERS.items()) if not sign.isascii()}
TYPED |= {"−": "-", "′": "'", "·": r"\cdot ", "∣": r"\mid ", "⊥": r"\perp ", "⫫": r"\indep ", "µ": r"\mu "}
TYPED |= {sign: rf"\mathbb{{{letter}}}" for sign, letter in zip("ℕℤℚℝℂℙ𝔼", "NZQRCPE", strict=True)}

_FUNCTIONS = """log ln lg exp arg deg dim hom ker sin cos tan cot sec csc arcsin arccos arctan
    sinh cosh tanh coth"""
SYMBOLS = {
    **{name: _sign(*pair) for name, pair in _CHARACTERS.items()},
    **{name: _operator(name, limits=False) for name in _FUNCTIONS.split()},
    **{
        name: _operator(name, limits=True) for name in ("min", "max", "lim", "inf", "sup", "det", "gcd", "Pr")
    },
    **{f"lim{name}": _operator(f"lim\u2009{name}", limits=True) for name in ("inf", "sup")},
    **dict.fromkeys(("dots", "dotsc", "dotso"), _sign("…", "normal")),
    **dict.fromkeys(("dotsb", "dotsm"), _sign("⋯", "normal")),
    **{"lvert": classed("opening", r"\|"), "rvert": classed("closing", r"\|")},
    **{"lVert": classed("opening", r"\‖"), "rVert": classed("closing", r"\‖")},
    "mid": classed("relation", r"\|"),
    "implies": classed("relation", "thick ⟹ thick"),
    "impliedby": classed("relation", "thick ⟸ thick"),
    "iff": classed("relation", "thick ⟺ thick"),
    "colon": classed("punctuation", r"\:"),
    "bmod": classed("binary", '"mod"'),
    "indep": classed("relation", "⫫"),
    "notindep": classed("relation", "cancel(⫫, length: #130%, angle: #25deg)"),
}

# What can follow \left or \big.
DELIMITERS = {sign: f"\\{sign}" for sign in "()[]|/"} | {"<": r"\⟨", ">": r"\⟩", ".": '""'}
DELIMITERS |= {
    f"\\{name}": "\\" + _CHARACTERS[name][0]
    for name in _CHARACTERS
    if _CHARACTERS[name][0] in "{}[]|\\⟨⟩⌈⌉⌊⌋‖"
}
DELIMITERS |= {r"\lvert": r"\|", r"\rvert": r"\|", r"\lVert": r"\‖", r"\rVert": r"\‖"}
SIZES = {
    name + side: (size, kind)
    for name, size in {"big": 120, "Big": 180, "bigg": 240, "Bigg": 300}.items()
    for side, kind in {"": "", "l": "opening", "r": "closing", "m": "relation"}.items()
}

# In eighteenths of an em, as TeX counts them.
SPACES = {",": 3, ":": 4, ">": 4, ";": 5, "!": -3, " ": 4.5, "enspace": 9, "quad": 18, "qquad": 36}
SPACES |= {"thinspace": 3, "negthinspace": -3, "nonumber": 0, "notag": 0}
UNITS = {"mu": 1, "em": 18, "ex": 7.75, "pt": 1.8, "mm": 5.12, "cm": 51.2, "in": 130}

# {0} and {1} are the arguments.
COMMANDS = {
    "frac": "frac({0}, {1})",
    "dfrac": "display(frac({0}, {1}))",
    "tfrac": "inline(frac({0}, {1}))",
    "cfrac": "display(frac(display({0}), display({1})))",
    "binom": "binom({0}, {1})",
    "dbinom": "display(binom({0}, {1}))",
    "tbinom": "inline(binom({0}, {1}))",
    **{name: name + "({0})" for name in ("hat", "tilde", "breve", "acute", "grave", "dot")},
    **{name: name + "({0})" for name in ("overline", "underline", "cancel")},
    **{"widehat": "hat({0})", "widetilde": "tilde({0})", "bar": "macron({0})", "check": "caron({0})"},
    **{"vec": "arrow({0})", "overrightarrow": "arrow({0})", "overleftarrow": "arrow.l({0})"},
    **{"ddot": "dot.double({0})", "mathring": "circle({0})"},
    "boldsymbol": "bold({0})",
    "mod": 'quad"mod"space {0}',
    "pmod": r'quad\("mod"space {0}\)',
    "phantom": "std.hide({0})",
    "hphantom": "std.hide({0})",
    "vphantom": boxed("width: 0pt", "std.hide({0})"),
    "boxed": boxed("stroke: 0.05em, inset: 0.3em", "{0}"),
}
CLASSES = {"mathord": "normal", "mathbin": "binary", "mathrel": "relation", "mathpunct": "punctuation"}
CLASSES |= {"mathopen": "opening", "mathclose": "closing"}
# As in TeX, these change letters, digits and Greek capitals only.
FONTS = {
    **{"mathrm": "upright({})", "mathbf": "upright(bold({}))", "mathit": "italic({})", "mathbb": "bb({})"},
    **{"mathcal": "cal({})", "mathscr": "scr({})", "mathfrak": "frak({})", "mathtt": "mono({})"},
    "mathsf": "upright(std.math.sans({}))",  # the templates have a `sans` of their own
}
# These two kinds last to the end of their group.
FONT_SWITCHES = {name: FONTS[f"math{name}"] for name in ("rm", "bf", "it", "cal", "sf", "tt")}
STYLES = {"displaystyle": "display", "textstyle": "inline", "scriptstyle": "script"}
STYLES |= {"scriptscriptstyle": "sscript"}
WORDS = {
    **dict.fromkeys(("text", "textrm", "textnormal", "mbox"), "text({})"),
    **{
        "textbf": "text(weight: #700, {})",
        "textit": "italic({})",
        "texttt": "mono({})",
        "textsf": "std.math.sans({})",
    },
}
# The parser has a rule for each of these.
STRUCTURES = """begin end left middle right limits nolimits over choose not sqrt operatorname mathop overset
    underset stackrel xrightarrow xleftarrow overbrace underbrace substack hline hspace kern mkern"""

_INSTEAD = {
    "newcommand renewcommand providecommand def let": "Write out what the macro stands for.",
    "DeclareMathOperator": r"Write \operatorname{name} wherever the operator is used.",
    "label tag": "To number an equation, write $$ … $$ (name), and refer to it with {eq}`name`.",
    "ref eqref": "Write {eq}`name`, outside the formula.",
    "color textcolor colorbox": r"To single out a term, write \boxed{…} or \underbrace{…}_{…}.",
    "mathbbm mathds Bbb": r"Write \one for an indicator, and \mathbb{…} for a letter.",
    "R N Z Q C": r"Write \mathbb{R}, and so on.",
    "P Prob prob": r"Write \Pr or \mathbb{P}.",
    "Var var Cov cov Corr corr tr Tr diag rank sign sgn logit": r"Write \operatorname{Var}, and so on.",
    "independent ci Perp Vbar upmodels": r"Write \indep.",
    "abs norm": r"Write \lvert … \rvert or \lVert … \rVert.",
    "pmb": r"Write \boldsymbol{…}.",
    "emph textsc": r"Write \textit{…} or \text{…}.",
    "intertext": "End the formula, and write the words as a paragraph.",
    "nicefrac sfrac": r"Write a/b or \tfrac{a}{b}.",
    "atop": r"Write \substack{a \\ b}.",
    "centernot": r"Write \not.",
    "cr newline": r"Write \\.",
    "tiny small footnotesize large Large": r"Leave it out, or write \textstyle or \scriptstyle.",
    "allowbreak mathclap smash hfill vspace": "Leave it out.",
}
ADVICE = {name: advice for names, advice in _INSTEAD.items() for name in names.split()}
ALLOWED = {*MACROS, *SYMBOLS, *SIZES, *SPACES, *COMMANDS, *CLASSES, *FONTS, *FONT_SWITCHES, *STYLES, *WORDS}
ALLOWED |= set(STRUCTURES.split())
