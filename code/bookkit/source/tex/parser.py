"""Read the tokens of a formula, and write Typst. Words only ever enter it inside a string."""

import re
import unicodedata
from dataclasses import dataclass, replace

from bookkit.source.tex import rows, tables
from bookkit.source.tex.spacing import EMPTY, joined, space
from bookkit.source.tex.tables import Atom, classed
from bookkit.source.tex.tokens import TexError, Tokens, length, unknown_character, unknown_command

DEEPEST = 30
_ENDS = re.compile(r"$|[}&]|\\\\|\\end\{|\\(?:right|middle|over|choose)$")
# These cannot stand as a script, or as an argument, without braces.
_NO_SCRIPT = {*tables.SPACES, *tables.STYLES, *tables.FONT_SWITCHES, "not", "dots", "mathop", "mod", "pmod"}
_NO_ARGUMENT = tables.ALLOWED - {*tables.SYMBOLS, *tables.SPACES, "E", "one"} | {"indep", "notindep"}
_LIMITS = {r"\limits": "limits", r"\nolimits": "scripts"}


@dataclass(frozen=True)
class Parser:
    """A group gets a copy, which reads on from the same tokens."""

    tokens: Tokens
    font: str = "{}"
    small: bool = False  # in a subscript or a superscript
    depth: int = 0

    def formula(self) -> str:
        if self.tokens.next.startswith(r"\begin{") and self.tokens[0].startswith(r"\end{"):
            opening = Atom(self.environment(self.tokens.pop(), first=True))
            result = self.sequence([self.scripted(opening)]).markup
        else:
            result = self.sequence().markup
        if self.tokens:
            raise TexError(f"{self.tokens.next} is out of place in the formula: nothing before it opens it.")
        return result

    def atoms(self, until: str = "") -> list[Atom]:
        atoms = []
        while not _ENDS.match(self.tokens.next) and self.tokens.next != until:
            bare = self.tokens.next in ("_", "^", "'")
            atoms.append(self.scripted(EMPTY if bare else self.atom(self.tokens.pop())))
        return atoms

    def sequence(self, before: list[Atom] | None = None) -> Atom:
        result = joined((before or []) + self.atoms(), self.small)
        for token, function in ((r"\over", "frac"), (r"\choose", "binom")):
            if self.tokens.skip(token):
                return Atom(f"{function}({result.markup}, {joined(self.atoms(), self.small).markup})")
        return result

    def scripted(self, base: Atom) -> Atom:
        tokens, scripts = self.tokens, dict[str, str]()
        if tokens.next in _LIMITS and base.kind == "large":
            base = Atom(f"{_LIMITS[tokens.pop()]}({base.markup})", "large")
        while tokens.next in ("_", "^", "'"):
            mark = tokens.pop()
            corner = {"_": "b", "^": "t", "'": "tr"}[mark]
            if corner in scripts or (mark == "'" and "t" in scripts):
                raise TexError(f"The formula has a second {mark} on one symbol. Add braces, as in {{x^a}}^b.")
            if mark == "'":
                count = 1
                while tokens.skip("'"):
                    count += 1
                scripts[corner] = f"primes(#{count})"
            else:
                scripts[corner] = replace(self, small=True).script()
        if not scripts:
            return base
        if base.kind == "space":
            base = Atom(space(float(base.markup)))
        # Typst would set the scripts of a relation above and below it.
        markup = f"scripts({base.markup})" if base.kind == "relation" else base.markup
        attached = "".join(f", {corner}: {script}" for corner, script in scripts.items())
        return Atom(f"attach({markup}{attached})", base.kind)

    def script(self) -> str:
        token = self.tokens.single()
        if token == "{":
            return self.group().markup
        if token[1:] in _NO_SCRIPT or token.startswith((r"\begin", r"\hspace", r"\kern", r"\mkern")):
            raise TexError(f"Put braces around the script that starts with {token}.")
        return joined([self.atom(token)]).markup

    def group(self) -> Atom:
        result = self.deeper().sequence()
        self.tokens.expect("}")
        return result

    def deeper(self) -> "Parser":
        if self.depth > DEEPEST:
            raise TexError("The formula is nested too deeply. Split it in two.")
        return replace(self, depth=self.depth + 1)

    def argument(self) -> Atom:
        token = self.tokens.single()
        if token == "{":
            return self.group()
        # TeX takes one token, so \hat\mathbf{x} is \hat{\mathbf}{x}.
        if (command := re.match(r"\\([A-Za-z]+)", token)) and command[1] in _NO_ARGUMENT:
            raise TexError(f"Put braces around the argument that starts with {token}.")
        return joined([self.atom(token)])

    def option(self) -> str:
        if not self.tokens.skip("["):
            return ""
        result = joined(self.atoms(until="]"), small=True).markup
        self.tokens.expect("]")
        return result

    def name(self) -> str:
        """The name of an operator, which is a word if it can be: a minus sign in it is a hyphen."""
        if re.match(r"\{(?:-|[^\W_])+\}", "".join(reversed(self.tokens))):
            return f'"{self.tokens.raw()}"'
        return replace(self, font=tables.FONTS["mathrm"]).argument().markup

    def delimiter(self, after: str) -> str:
        if self.tokens.next not in tables.DELIMITERS:
            raise TexError(
                rf"\{after} must be followed by a bracket, such as ( or \{{, or by a dot for none."
            )
        return tables.DELIMITERS[self.tokens.pop()]

    def environment(self, token: str, first: bool = False) -> str:
        return rows.environment(token[7:-1], self.tokens, lambda: self.sequence().markup, first)

    def atom(self, token: str) -> Atom:
        if token == "{":  # in TeX, a group is ordinary whatever it holds
            group = self.group()
            return group if group.kind == "normal" else classed("normal", group.markup)
        if token.isascii() and token[0].isalnum():
            return Atom(self.font.format(token))
        if token == "~":
            return self.atom(r"\ ")
        if token in tables.SIGNS:
            return self.symbol(tables.SIGNS[token])
        if token[0] == "\\":
            return self.deeper().command(token)
        if token in "_^'}&":
            raise TexError(f"The formula has {token} where an argument is due. Add it, in braces.")
        raise unknown_character(token)

    def symbol(self, atom: Atom) -> Atom:
        return Atom(self.font.format(atom.markup)) if re.fullmatch(r"\\[Α-Ω]", atom.markup) else atom

    def command(self, token: str) -> Atom:
        name = " " if token[1:].isspace() else token[1:]
        head, brace, words = name.removesuffix("}").partition("{")
        if name == "dots":  # amsmath raises them before an operator
            following = tables.SIGNS.get(self.tokens.next) or tables.SYMBOLS.get(self.tokens.next[1:], EMPTY)
            name = "cdots" if following.kind in ("binary", "relation") else name
        if name in tables.SYMBOLS:
            return self.symbol(tables.SYMBOLS[name])
        if name in tables.MACROS:
            self.tokens.push(tables.MACROS[name])
            return self.atom(self.tokens.pop())
        if name in tables.SPACES:
            return Atom(str(tables.SPACES[name]), "space")
        if size := re.fullmatch(r"hspace\s*\{(.*)\}|m?kern([^A-Za-z].*)", name, re.S):
            return Atom(str(length(size[1] or size[2] or "")), "space")
        if name in tables.COMMANDS:
            if name in ("cfrac", "cancel") and self.tokens.next == "[":
                raise TexError(f"\\{name} takes no option here. Leave it out.")
            arguments = [self.argument() for _ in range(1 + ("{1}" in tables.COMMANDS[name]))]
            kind = arguments[0].kind if name == "boldsymbol" else "normal"
            return Atom(tables.COMMANDS[name].format(*(each.markup for each in arguments)), kind)
        if name in tables.FONTS:
            return replace(self, font=tables.FONTS[name]).argument()
        if name in tables.FONT_SWITCHES:
            return joined(replace(self, font=tables.FONT_SWITCHES[name]).atoms(), self.small)
        if name in tables.STYLES:
            rest = joined(replace(self, small="script" in name).atoms(), "script" in name)
            return Atom(f"{tables.STYLES[name]}({rest.markup}, cramped: #false)", rest.kind)
        if name in tables.CLASSES:
            return classed(tables.CLASSES[name], self.argument().markup)
        if name in tables.SIZES:
            percent, kind = tables.SIZES[name]
            markup = f"stretch({self.delimiter(name)}, size: #{percent}%)"
            return classed(kind, markup) if kind else Atom(markup)
        if head in tables.WORDS and brace:
            return Atom(tables.WORDS[head].format('"' + re.sub(r'["\\]', r"\\\g<0>", words) + '"'))
        if head == "begin" and brace:
            return Atom(self.environment(token))
        return self.structure(name)

    def structure(self, name: str) -> Atom:
        small = replace(self, small=True)
        match name:
            case "left":
                parts = [self.delimiter(name), self.sequence().markup]
                while self.tokens.skip(r"\middle"):
                    parts += [f'class("normal", mid({self.delimiter("middle")}))', self.sequence().markup]
                self.tokens.expect(r"\right")
                return Atom(f"lr({'/**/'.join([*parts, self.delimiter('right')])})", "inner")
            case "sqrt":
                index, inside = self.option(), self.argument().markup
                return Atom(f"root({index}, {inside})" if index else f"sqrt({inside})")
            case "operatorname" | "mathop":
                limits = name == "mathop" or self.tokens.skip("*")
                inside = self.argument().markup if name == "mathop" else self.name()
                return Atom(f"op({inside}, limits: #{str(limits).lower()})", "large")
            case "overset" | "underset" | "stackrel":
                script, base = small.argument().markup, self.argument()
                markup = f"attach(limits({base.markup}), {'b' if name == 'underset' else 't'}: {script})"
                return classed("relation", markup) if name == "stackrel" else Atom(markup, base.kind)
            case "xrightarrow" | "xleftarrow":
                below, above = small.option(), small.argument().markup
                arrow = f"stretch({'→' if name == 'xrightarrow' else '←'}, size: #(100% + 0.6em))"
                return classed("relation", f"attach(limits({arrow}), t: {above}{below and ', b: '}{below})")
            case "overbrace" | "underbrace":
                inside = self.argument().markup
                if self.tokens.skip("^" if name == "overbrace" else "_"):
                    inside += f", {small.script()}"
                return Atom(f"{name}({inside})")
            case "substack":
                self.tokens.expect("{")
                grid = rows.read(self.tokens, lambda: small.sequence().markup, "}")
                return Atom(grid.matrix("delim: #none", 0.1, "script({})"))
            case "not":
                while self.tokens.skip(r"\!"):  # these only move the stroke
                    pass
                base = self.argument()
                struck = unicodedata.normalize("NFC", base.markup.removesuffix(")")[-1] + "\u0338")
                if struck in tables.TYPED:
                    return self.command(tables.TYPED[struck].strip())
                return classed("relation", f"cancel({base.markup}, length: #1.1em, angle: #25deg)")
        raise unknown_command(name)
