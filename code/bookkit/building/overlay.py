"""Lay the draft of one chapter over a site, which keeps the results of its other chapters."""

import json
from pathlib import Path
from typing import Any

from bookkit.translation.edition import Edition

INDEX = b"Search.setIndex(", b")"


def over(site: Path, edition: Edition, draft: dict[str, bytes]) -> dict[str, bytes]:
    """The files to publish."""
    pages = edition.project.pages
    kept = {name for name in pages if not edition.includes(name) and (site / f"{name}.html").exists()}
    result = {name: content for name, content in draft.items() if name.removesuffix(".html") not in kept}

    old = _parsed(site / "numbers.json")
    numbers = {name: old[name] for name in kept if name in old} | edition.numbers()
    ordered = {name: numbers[name] for name in pages if name in numbers}
    result["numbers.json"] = json.dumps(ordered, indent=1, ensure_ascii=False).encode()

    if old := _parsed(site / "searchindex.js"):
        index = _merged(old, json.loads(_unwrapped(draft["searchindex.js"])), kept)
        result["searchindex.js"] = json.dumps(index, sort_keys=True).encode().join(INDEX)
    return result


def _unwrapped(content: bytes) -> bytes:
    return content.removeprefix(INDEX[0]).removesuffix(INDEX[1])


def _parsed(path: Path) -> dict[str, Any]:
    try:
        return json.loads(_unwrapped(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return {}


def _merged(old: dict[str, Any], new: dict[str, Any], kept: set[str]) -> dict[str, Any]:
    """Sphinx's search index, with the old entries for the kept pages. It names a page by its position."""
    names, kept = new["docnames"], kept & set(old["docnames"])
    result: dict[str, Any] = new | {
        "titles": list(new["titles"]),
        "terms": {},
        "titleterms": {},
        "alltitles": {},
    }
    for index, chosen in [(old, kept), (new, set(names) - kept)]:
        places = {i: names.index(name) for i, name in enumerate(index["docnames"]) if name in chosen}
        for page, place in places.items():
            result["titles"][place] = index["titles"][page]
        for title, found in index["alltitles"].items():
            for page, anchor in found:
                if page in places:
                    result["alltitles"].setdefault(title, []).append([places[page], anchor])
        for table in ("terms", "titleterms"):
            for word, found in index[table].items():
                for page in places.keys() & (found if isinstance(found, list) else [found]):
                    result[table].setdefault(word, []).append(places[page])
    for table in ("terms", "titleterms"):
        result[table] = {word: sorted(at) if at[1:] else at[0] for word, at in result[table].items()}
    for found in result["alltitles"].values():
        found.sort(key=lambda pair: pair[0])
    return result
