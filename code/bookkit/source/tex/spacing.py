"""Set atoms side by side, with the space that TeX would put between them."""

from bookkit.source.tex.tables import Atom

EMPTY = Atom('""')


def space(width: float) -> str:
    return f"std.h(#({width / 18:.4f}em))"


def joined(atoms: list[Atom], small: bool = False) -> Atom:
    """An atom of the kind "space" has its width for markup. `small` is true in a script."""
    result, previous, width = "", "", 0.0
    for atom in [*atoms, Atom("", "")]:
        if atom.kind == "space":
            width += float(atom.markup)
            continue
        unary = atom.kind == "binary" and previous not in ("normal", "inner", "closing")
        kind = "normal" if unary else atom.kind
        # Typst puts an explicit space in place of its own, whereas TeX adds the two.
        gap = space(width + _between(previous, kind, small, width)) if width else ""
        for markup in filter(None, (gap, atom.markup)):
            # Names are kept apart by a comment, because Typst prints a blank that stands beside a word.
            result += "/**/" * bool(result and f"x{result[-1]}{markup[0]}".isidentifier()) + markup
        previous, width = kind, 0.0
    kinds = [atom.kind for atom in atoms if atom.kind != "space"]
    alike = len(set(kinds)) == 1 and (len(kinds) == 1 or kinds[0] == "normal")
    return Atom(result or EMPTY.markup, kinds[0] if alike else "inner" if kinds else "normal")


def _between(left: str, right: str, small: bool, width: float) -> float:
    """The table of chapter 18 of the TeXbook. A thin space matters only when it is to be taken back."""
    if not left or not right or small or left == "opening" or right in ("closing", "punctuation"):
        return 0
    if "relation" in (left, right) and left != "punctuation":
        return 0 if left == right else 5
    if "binary" in (left, right):
        return 4
    thin = (
        left in ("punctuation", "inner")
        or right in ("large", "inner")
        or (left, right) == ("large", "normal")
    )
    return 3 if thin and width < 0 else 0
