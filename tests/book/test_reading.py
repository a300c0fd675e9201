"""Search, and the English beside a translation, in Chromium."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    ("language", "query", "expected"),
    [
        ("zh_CN", "反事实", "causal/effects"),
        ("zh_CN", "校准", "criteria/definitions"),
        ("fr", "equite", "law/harms"),
        ("fr", "ecart", "uncertainty/intervals"),
        ("fr", "Écarts", "uncertainty/intervals"),
        ("en", "calibrated", "criteria/definitions"),
    ],
)
def test_search(page, address, language, query, expected):
    page.goto(f"{address}/{language}/search.html?q={query}")
    expect(page.locator(f".search a[href*='{expected}']").first).to_be_visible()
    page.wait_for_load_state("networkidle")


@pytest.mark.parametrize("language", ["fr", "zh_CN"])
def test_the_english_appears_beside_the_right_paragraph(page, address, language):
    page.goto(f"{address}/{language}/book/uncertainty/intervals.html")
    page.click(".show-original")
    expect(page.locator("#uncertainty-def-coverage .box-body .original")).to_contain_text(
        "confidence interval"
    )
    page.click(".show-original")
    expect(page.locator(".original").first).to_be_hidden()


@pytest.mark.parametrize("language", ["fr", "zh_CN"])
def test_the_glossary_pairs_its_entries_although_their_order_differs(page, address, language):
    page.goto(f"{address}/{language}/book/appendix/glossary.html")
    page.click(".show-original")
    expect(page.locator("#term-base-rate .original strong")).to_have_text("base rate")
