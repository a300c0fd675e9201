"""Every page in Chromium, on a phone and on a desktop. A visit is slow, so it serves several checks."""

import gzip
import sys
from functools import cache
from pathlib import Path

import pytest

AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")
SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter((violation) => ["serious", "critical"].includes(violation.impact))
    .map((violation) => [violation.id, violation.nodes[0].html.slice(0, 150)])"""


class Accessibility:
    """axe's serious findings on the pages that it is shown. Without axe, the other checks still run."""

    def __init__(self, page, lacking):
        self.page, self.lacking, self.found = page, lacking, {}

    def examine(self, name):
        if AXE.exists():
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
            for rule, html in self.page.evaluate(SERIOUS):
                self.found.setdefault(rule, []).append((name, html))

    def findings(self):
        if not AXE.exists():
            self.lacking("axe-core")
        return {rule: places[:3] for rule, places in self.found.items()}


@pytest.fixture
def accessibility(page, lacking):
    return Accessibility(page, lacking)


def test_on_a_dark_phone_pages_fit_set_their_formulas_and_are_accessible(
    project, page, visit, unfold, accessibility, code
):
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 375, "height": 800})
    for name in ["../index", "search", *project.pages]:
        visit(f"{code}/{name}")
        unfold()
        assert page.locator("article mjx-container").count() == page.locator("article .math").count(), name
        assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0, name
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, name
        accessibility.examine(name)
    assert accessibility.findings() == {}


def test_on_a_desktop_pages_are_light_and_accessible(
    project, site, page, address, visit, unfold, accessibility, code
):
    """A page weighs every file that it asks for, gzipped. The next page does not fetch those again."""
    page.emulate_media(color_scheme="light")
    page.set_viewport_size({"width": 1280, "height": 800})
    asked, fetched = set(), {}
    page.on("request", lambda request: asked.add(request.url.removeprefix(address).partition("?")[0]))
    for name in ["../index", "search", *project.pages]:
        asked.clear()
        visit(f"{code}/{name}")
        fetched[name] = set(asked)
        unfold()
        accessibility.examine(name)

    size = cache(lambda path: len(gzip.compress((site / path[1:]).read_bytes())))
    first = fetched["book/criteria/definitions"]
    later = {name: sum(map(size, fetched[name] - first)) for name in project.pages}
    print(f"{code}: {sum(map(size, first)):,} bytes at first, then at most {max(later.values()):,}")
    assert sum(map(size, first)) < 1_000_000
    assert max(later.values()) < 250_000, later
    assert accessibility.findings() == {}
