import os
import shutil

import pytest

from spacy_guspee import render
from spacy_guspee.curation import KnownFacts
from spacy_guspee.curation.page import write_page

from .events_by_hand import simple, tally_of
from .helpers import EXPRESSION, NEG, fact

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><!--&amp;{{x}}"


@pytest.fixture(scope="module")
def browser():
    if not os.environ.get("CI"):
        pytest.importorskip("playwright")
        if not shutil.which("chromium"):
            pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser, tmp_path):
    """Open rows or a picture. The page may log no error and request nothing else."""
    page, problems, path = browser.new_page(), [], tmp_path / "index.html"
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda r: r.url == path.as_uri() or problems.append(r.url))

    def open_page(content):
        with path.open("w", encoding="utf8") as file:
            if isinstance(content, list):
                write_page(content, 1, file)
            else:
                file.write(str(content))
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert problems == []


def sources(page):
    return page.locator(".fact button").all_text_contents()


def drawn_words(page):
    page.wait_for_selector("svg")
    return " ".join(page.locator("svg .words").all_text_contents())


@pytest.fixture
def rows():
    docs = [
        *[simple("IL-2", "Fos")] * 2,
        simple("IL-2", "Fos", negated=True, score=0.1),
        simple("TP53", "Myc", "represses", score=0.9),
        simple("Akt", "Fos", score=0.5),
    ]
    database = [
        fact(NEG, Cause=cause, Theme=fact(EXPRESSION, Theme=theme))
        for cause, theme in [("TP53", "MYC"), ("AKT", "FOS")]
    ]
    return tally_of(*docs).rows(KnownFacts(database))


def test_search_filter_and_sort(show, rows):
    page = show(rows)
    assert sources(page) == ["IL-2", "TP53", "Akt"]
    page.get_by_role("button", name="Source").click()
    assert sources(page) == ["Akt", "IL-2", "TP53"]
    page.get_by_role("button", name="Source").click()
    assert sources(page) == ["TP53", "IL-2", "Akt"]
    for name, value, expected in [
        ("query", "fos il2", ["IL-2"]),
        ("query", "represses", ["TP53"]),
        ("papers", "2", ["IL-2"]),
    ]:
        page.fill(f"[name={name}]", value)
        assert sources(page) == expected
        page.fill(f"[name={name}]", "")
    for name, value, expected in [
        ("status", "contradicting", ["Akt"]),
        ("status", "unrelated", ["IL-2"]),
        ("relation", "decreases-expression-of", ["TP53"]),
    ]:
        page.select_option(f"[name={name}]", value)
        assert sources(page) == expected
        page.select_option(f"[name={name}]", "")
    page.select_option("[name=scope]", "names")
    page.fill("[name=query]", "represses")
    assert page.get_by_role("status").text_content() == "No facts match"


def test_evidence_opens_by_keyboard(show, rows):
    page = show(rows)
    page.get_by_role("button", name="Status").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert drawn_words(page) == " ".join(["IL-2 induces Fos expression."] * 3)
    assert page.locator("figcaption").last.text_content() == (
        "3, characters 0–28, score 0.10denies"
    )
    assert page.locator(":focus").get_attribute("aria-expanded") == "true"
    page.keyboard.press("Space")
    assert page.locator("svg").count() == 0


def test_markup_stays_text(show):
    doc = simple(MARKUP, "Z")
    page = show(tally_of(doc, ids=[MARKUP]).rows())
    page.locator(".fact").click()
    assert sources(page) == [MARKUP]
    assert drawn_words(page) == doc.text
    assert page.locator("figcaption b").text_content() == MARKUP
    assert page.locator("img").count() == 0
    page = show(render(doc))
    assert drawn_words(page) == doc.text
    assert page.locator("img, script").count() == 0


def test_a_long_list_is_paged_and_searched_whole(show):
    page = show(tally_of(*(simple(f"G{i:03}", "Z") for i in range(250))).rows())
    for _ in range(3):
        page.get_by_role("button", name="Next").press("Enter")
    assert page.get_by_role("status").text_content() == "201–250 of 250"
    assert len(sources(page)) == 50
    page.fill("[name=query]", "G137")
    page.locator(".fact").click()
    assert drawn_words(page) == "G137 induces Z expression."


def test_an_empty_list(show):
    assert show([]).get_by_role("status").text_content() == "No facts match"
