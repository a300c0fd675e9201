"""The numbers that a text spells out: in English, French, Chinese or Roman numerals."""

import re
from collections.abc import Iterable


def _counted(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * place for place, word in enumerate(words.split())}


_WORDS = {
    "en": _counted(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen",
        0,
    )
    | _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
    | _counted("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
    | {"twentieth": 20, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9},
    "fr": _counted(
        "zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize", 0
    )
    | _counted("vingt trente quarante cinquante soixante septante quatrevingt nonante", 20, 10)
    | {"huitante": 80, "cent": 100, "mille": 1000, "million": 10**6, "milliard": 10**9},
    "zh": _counted("零 一 二 三 四 五 六 七 八 九 十", 0)
    | {"〇": 0, "两": 2, "兩": 2, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8},
}
_WORDS["fr"] |= {f"{word.removesuffix('e')}ième": value for word, value in _WORDS["fr"].items()}
_WORDS["fr"] |= {"une": 1, "premier": 1, "première": 1, "cinquième": 5, "neuvième": 9, "millier": 1000}
# Words that stand for a number without counting up to it.
_IMPLIED: dict[str, dict[str, list[float]]] = {
    "en": {
        "no none nothing nobody never": [0],
        "a an once single each every per unit unity alone only": [1],
        "both twice double doubled pair couple binary square squared": [2],
        "half halve halved": [0.5, 1, 2, 50],
        "triple thrice cube cubed": [3],
        "quarter": [1, 3, 4, 25],
        "week": [7],
        "decade decile": [10],
        "dozen year noon": [12],
    },
    "fr": {
        "nul nulle aucun aucune": [0],
        "unité unique seul seule": [1],
        "second seconde double moitié": [2],
        "demi demie moitié": [0.5, 1, 50],
        "tiers triple": [3],
        "quart": [4],
        "dizaine": [10],
        "douzaine": [12],
        "centaine": [100],
    },
    "zh": {"首 单": [1], "双 半": [2], "成": [10], "半": [0.5, 1, 50]},
}
LANGUAGES = frozenset(_WORDS)
_ROMAN = re.compile(r"(?<![A-Za-z])(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})(?=(?:e|er|ème)?(?![A-Za-zé]))")
_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]


def roman(text: str) -> dict[str, int]:
    """
    >>> roman("Title VII, au XXe siècle")
    {'VII': 7, 'XX': 20}
    """
    return {
        found[0]: 10 * len(found[1]) + _UNITS.index(found[2]) for found in _ROMAN.finditer(text) if found[0]
    }


def _words(text: str, language: str) -> list[str]:
    text = re.sub(r"quatre[- ]vingt", "quatrevingt", text.lower())
    text = re.sub(r"(?:(?<=vingt)|(?<=nte))[- ]et[- ](?=un|onz)|(?<=hundred) and ", " ", text)
    text = re.sub("十分(?!之)", "§", text)  # "very"
    return list(text) if language == "zh" else re.findall(r"\w+|[^\w\s-]", text)


def counted(text: str, language: str) -> set[float]:
    """The numbers that the text gives in numerals.

    >>> sorted(counted("le vingt-cinq décembre mille neuf cent quatre-vingt-onze", "fr"))
    [25, 1991]
    >>> counted("第二十四条", "zh"), 1948 in counted("一九四八年", "zh")
    ({24}, True)
    """
    known = _WORDS.get(language, {})
    found: set[float] = set()
    run: list[int] = []
    for word in [*_words(text, language), ""]:
        value = known.get(word, known.get(word.removesuffix("s")))
        apart = language != "zh" and run and value is not None and run[-1] < 10 and value < 100  # "first two"
        if run and (value is None or apart):
            found.update(_readings(run, language, word))
            run = []
        if value is not None:
            run.append(value)
    return found


def implied(text: str, language: str) -> set[float]:
    """The numbers that the text's other words, and its Roman numerals, may stand for."""
    words = {form for word in _words(text, language) for form in (word, word.removesuffix("s"))}
    groups = [values for group, values in _IMPLIED.get(language, {}).items() if words & set(group.split())]
    return set[float]().union(roman(text).values(), *groups)


def _readings(run: list[int], language: str, following: str) -> Iterable[int]:
    total = 0
    for value in run:
        multiplies = value >= 100 or (value == 10 and language == "zh")
        total += (total % value or 1) * value - total % value if multiplies else value
    yield total * 10 if following == "成" else total
    if max(run) < 10:  # 一九四八 is a year, and 三四 is three or four
        yield from (int("".join(map(str, run))), *run)
