"""What can be wrong with a translation. Faults of `structure` also stop the build."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from bookkit.source import files, inline, settings
from bookkit.source.project import Project
from bookkit.source.syntax import MARKDOWN
from bookkit.translation import pofiles, quantities
from bookkit.translation.catalogues import Catalogue, load, state
from bookkit.translation.messages import SITE, Message
from bookkit.translation.termlist import terms
from fairbook import language

HAN = "\u3400-\u9fff"
TYPOGRAPHY: dict[str, list[tuple[str, str]]] = {
    "none": [],
    "french": [
        (r"(?<![\u00a0\u202f!?])(?:[;!?»]|:(?!\S))|«(?![\u00a0\u202f])", "put a non-breaking space at “{}”"),
        (r'["“”]', "use guillemets « » instead of {}"),
    ],
    "chinese": [
        (rf"[{HAN}] ?[,;:!?()]|[{HAN}]\.(?!\w)|[,;:!?()] ?[{HAN}]", "use full-width punctuation in “{}”"),
        (r'"', "use “ ” instead of {}"),
        (rf"(?<!\*)\*[{HAN}][^*]*\*(?!\*)", "Chinese has no italics: use **bold** or nothing for “{}”"),
    ],
}
_WORDED = re.compile(r"(.+?) ?<([^<>]+)>")  # the content of a role that has words of its own
_ENGLISH_RUN = 7  # words in a row that a translation may not share with the English, outside italics


def structure(catalogue: Catalogue) -> Iterator[str]:
    """Differences that would change a number, a formula, a link or the shape of the page."""
    code = catalogue.entries.metadata["Language"]
    for entry in catalogue.approved:
        problems = [p for use in catalogue.wanted[entry.msgid] for p in differences(use, entry.msgstr, code)]
        if catalogue.name == SITE:  # the theme puts these into its HTML without escaping them
            signs = Counter(re.findall('[<>"%]', entry.msgstr)) - Counter(entry.msgid)
            problems += [f"the sign {sign} is not in the English. Remove it." for sign in signs]
        yield from (files.fault(catalogue.path, entry.linenum or 1, problem) for problem in problems)


def everything(project: Project, code: str) -> list[str]:
    rules = TYPOGRAPHY[project.languages[code].typography]
    listed = terms(project, code)
    faults: list[str] = []
    for catalogue in load(project, code).values():
        faults += structure(catalogue)
        for entry in catalogue.current:
            if state(entry) == "translated":
                problems = list(_wording(entry.msgid, inline.squeeze(entry.msgstr), rules, listed))
                problems += [
                    f"the book's fonts lack “{sign}” (U+{ord(sign):04X}). Use another character."
                    for sign in sorted(set(inline.squeeze(entry.msgstr)) - set(entry.msgid) - _printable())
                ]
            elif entry.linenum is None:
                problems = [f"“{entry.msgid:.50}” is {state(entry)}. Run `fairbook translate update`."]
            elif entry.fuzzy and not entry.previous_msgid:
                problems = [f"“{entry.msgid:.50}” is marked as needing work. Revise it and clear “fuzzy”."]
            elif entry.fuzzy:
                problems = [f"the English of “{entry.msgid:.50}” has changed. Revise it and clear “fuzzy”."]
            else:
                problems = [f"“{entry.msgid:.50}” is not translated."]
            faults += [files.fault(catalogue.path, entry.linenum or 1, problem) for problem in problems]
    return list(dict.fromkeys(faults))


@cache
def differences(message: Message, translation: str, code: str) -> list[str]:
    return list(_differences(message, inline.squeeze(translation), code))


def _differences(message: Message, translation: str, code: str) -> Iterator[str]:
    if message.kind == "formula word" and re.search(r"[\\{}$%#`]", translation):
        yield "a word of a formula cannot contain any of \\ { } $ % # `."
    english = inline.explicit(pofiles.normal(message.text), message.references)
    translation = inline.explicit(translation, message.references)
    before, after = (_fixed(text, message.plain, message.kind) for text in (english, translation))
    yield from (f"{item} is lost or changed. Copy it from the English as it is." for item in before - after)
    yield from (f"{item} is not in the English. Remove it." for item in after - before)
    if not message.plain:
        for sign in _unpaired(translation) - _unpaired(english):
            yield f"an unpaired {sign} would be printed as it is. Close it, or write \\{sign} if it is meant."
    words = [_words(text, message.plain) for text in (english, translation)]
    yield from quantities.faults(words[0], words[1], settings.locale(code))


def _words(text: str, plain: bool) -> str:
    """What a translator writes of a message: its prose, and the words of its references."""
    if plain:
        return inline.FIELD.sub("\ufffc", text)
    worded = (
        _WORDED.fullmatch(content) for role, content in inline.roles(text) if role not in inline.NUMBER_ROLES
    )
    return "\ufffc".join([inline.prose(text), *(found[1] for found in worded if found)])


def _unpaired(text: str) -> Counter[str]:
    """The signs of emphasis or code that open or close nothing."""
    # Markup starts and ends with punctuation, which decides whether a * beside it counts.
    bare = inline.MARKUP.sub("§", inline.flank(text))
    if not re.search("[*_`]", bare):
        return Counter()
    tokens = MARKDOWN.parseInline(bare)[0].children or []
    left = "§".join(token.content for token in tokens if token.type == "text")
    left = re.sub(r"(?<=[a-zà-ÿ])\*(?=[a-zà-ÿ])|(?<= )\*(?= )", "", left)  # as in Bewerber*innen, or a * b
    return Counter(re.findall(r"[*`]|(?<![^\W_])_|_(?![^\W_])", left))


@cache
def _printable() -> frozenset[str]:
    from fontTools.ttLib import TTFont

    fonts = (TTFont(path, lazy=True) for path in language.FONTS.glob("*-Regular.*"))
    return frozenset(chr(point) for font in fonts for point in font.getBestCmap())


@cache
def _fixed(text: str, plain: bool, kind: str) -> Counter[str]:
    """The parts of a message that a translation may move but not change."""
    if plain:
        return Counter(inline.FIELD.findall(text))
    items = []
    for found in inline.MARKUP.finditer(text):
        worded = _WORDED.fullmatch(found["content"] or "")
        if worded and found["role"] not in inline.NUMBER_ROLES:
            items += [f"{{{found['role']}}}`… <{worded[2]}>`", *inline.FIELD.findall(worded[1])]
        elif found["role"] == "abbr":
            items.append("{abbr}`…`")
        elif found[0].startswith("http"):  # it may lead to the same page in this language
            items.append("An address")
        elif not found["escape"]:
            items.append(found[0])
    text = inline.running(text, kind)
    blocks = MARKDOWN.parse(text)
    if [token.type for token in blocks] != ["paragraph_open", "inline", "paragraph_close"] or text[0] == ":":
        items.append(f"The block markup at the start of “{text:.20}”")
    for token in (child for block in blocks for child in block.children or []):
        if token.type == "image":  # its content is its description, which is translated
            items.append(f"The image {token.attrs['src']}")
        elif token.type in ("html_inline", "link_open") and token.markup != "linkify":
            items.append(token.content or f"The link to {token.attrs.get('href')}")
    return Counter(items)


def _wording(
    english: str, translation: str, rules: list[tuple[str, str]], terms: list[dict[str, str]]
) -> Iterator[str]:
    text = inline.prose(translation)
    for pattern, remedy in rules:
        if found := re.search(pattern, text):
            yield remedy.format(found[0]) + f", near “{text[max(0, found.start() - 15) : found.end() + 10]}”."
    defined = re.findall(r"\*\*(.+?)\*\*", english.lower())
    for term in terms:
        forms = term["term"].split(" / ")
        if defined and term["en"].lower() in defined and not any(_plain(f) in _plain(text) for f in forms):
            yield f"this defines “{term['en']}”, for which the term list has “{term['term']}”."
        if term["avoid"] and any(_has(english, name) for name in term["en"].split(" / ")):
            for wrong in filter(None, term["avoid"].split(" / ")):
                rest = text.lower()
                for form in (form for form in forms if _has(form, wrong)):  # "biais" within "biais cognitif"
                    rest = rest.replace(form.lower(), "\ufffc")
                if _has(rest, wrong):
                    yield f"for “{term['en']}” the term list has “{term['term']}”, not “{wrong}”."
    words = inline.prose(re.sub(r"(?<!\*)\*[^*]+\*(?!\*)|“.*?”|\".*?\"", "\ufffc", english)).split()
    if translation == english and sum(word.isalpha() and word.islower() for word in words) > 1:
        yield f"“{english:.50}” is still in English."
        return
    for start in range(len(words) - _ENGLISH_RUN + 1):
        run = " ".join(words[start : start + _ENGLISH_RUN])
        if "\ufffc" not in run and run in text:
            yield f"“{run}…” is still in English."
            break


def _has(text: str, words: str) -> bool:
    """Whether the words are in the text, and not as the end of another word: "trace" has no "race"."""
    start = rf"(?<![^\W\d{HAN}])" if re.match(rf"[^\W{HAN}]", words) else ""
    return bool(re.search(start + re.escape(words), text, re.IGNORECASE))


def _plain(text: str) -> str:
    """Without capitals, curly apostrophes or the marks of a plural."""
    return re.sub(r"[sx]\b", "", text.lower().replace("’", "'"))
