"""Plant one fault at a time in the book's translations, and count how many of them the build refuses."""

import random
import re
from collections import Counter
from collections.abc import Iterator

from bookkit.source import inline
from bookkit.source.project import Project
from bookkit.translation import catalogues, checks

WORDS = {
    "fr": "deux trois quatre cinq six sept huit dix",
    "zh_CN": "两个 三个 四个 五个 六个 七个 八个 十个",
}
MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"


def planted(text: str, code: str, plain: bool, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Each kind of fault at each place that can have it, with the text that results."""
    prose = inline.MARKUP.sub(lambda markup: "§" * len(markup[0]), text)

    def put(found: re.Match[str], new: object) -> str:
        return f"{text[: found.start()]}{new}{text[found.end() :]}"

    for found in re.finditer(r"\d+", prose):
        digits, size = found[0], "0 or 1" if found[0] in ("0", "1") else "other"
        last = rng.choice([digit for digit in "0123456789" if digit != digits[-1]])
        yield f"digit changed ({size})", put(found, digits[:-1] + last)
        yield f"number dropped ({size})", put(found, "")
        if len(digits) > 1:
            yield "first digit dropped", put(found, digits[1:])
    for kind, words in (("number in words changed", WORDS.get(code, "")), ("month changed", MONTHS)):
        for found in re.finditer(r"[a-zéû]+|.个", prose):
            if found[0] in words.split():
                yield kind, put(found, rng.choice([word for word in words.split() if word != found[0]]))
    for found in re.finditer(r"\*", "" if plain else prose):
        yield "* dropped", put(found, "")


def main() -> None:
    project, rng = Project.find(), random.Random(0)
    for code in list(project.languages)[1:]:
        tried, caught = Counter[str](), Counter[str]()
        for catalogue in catalogues.load(project, code).values():
            for entry in catalogue.approved:
                use = catalogue.wanted[entry.msgid][0]
                for kind, text in [("no fault", entry.msgstr), *planted(entry.msgstr, code, use.plain, rng)]:
                    tried[kind] += 1
                    caught[kind] += bool(text.strip() and checks.differences(use, text, code))
        for kind, count in sorted(tried.items()):
            print(f"{code:<6} {kind:<26} refused {caught[kind]:>4} of {count:>4}  {caught[kind] / count:.1%}")


if __name__ == "__main__":
    main()
