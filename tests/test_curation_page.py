import os
import shutil
from collections import Counter
from dataclasses import replace

import pytest

from spacy_guspee import Identifier, Mention, render
from spacy_guspee.curation import Findings, KnownFacts, Tally, find_evidence
from spacy_guspee.curation.page import write_page
from spacy_guspee.database.decisions import Decision, read_decisions, read_rows
from spacy_guspee.events.relations import Relation

from .events_by_hand import doc_with, on, simple, tally_of
from .helpers import EXPRESSION, NEG, POS, fact
from .test_curation_files import table

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><!--&amp;{{x}}"
RAISES, LOWERS = Relation("expression", 1), Relation("expression", -1)
IDS = {
    "p53": [Identifier("HGNC:11998", "TP53")],
    "ErbB2": [Identifier("HGNC:3430", "ERBB2")],
    "AR": [Identifier("HGNC:644", "AR")],
    "AREG": [Identifier("HGNC:651", "AREG")],
}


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
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, problems, path = context.new_page(), [], tmp_path / "index.html"
    page.set_default_timeout(20_000)
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda r: r.url == path.as_uri() or problems.append(r.url))

    def open_page(content, **options):
        with path.open("w", encoding="utf8") as file:
            if isinstance(content, list):
                write_page(content, 1, file, **options)
            else:
                file.write(str(content))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert problems == []


@pytest.fixture
def tally():
    docs = [
        *[simple("IL-2", "Fos")] * 3,
        simple("IL-2", "Fos", negated=True, score=0.1),
        simple("p53", "Myc", "represses", IDS, score=0.9),
        simple("Akt", "Fos", score=0.3),
    ]
    return tally_of(*docs, ids=["11", "PMC12", "notes", "14", "15", "16"])


@pytest.fixture
def rows(tally):
    database = [
        fact(NEG, Cause=cause, Theme=fact(EXPRESSION, Theme=theme))
        for cause, theme in [("TP53", "MYC"), ("AKT", "FOS")]
    ]
    return tally.rows(KnownFacts(database))


def sources(page):
    return page.locator(".fact button").all_text_contents()


def drawn_letters(page):
    return "".join(page.locator("svg .words").all_text_contents()).replace(" ", "")


def verdicts(page):
    return page.locator("td.verdict").all_text_contents()


def opened(page, source):
    """Wait until a fact's papers are shown."""
    page.locator(f"#detail h2 button:text-is('{source}')").wait_for()
    return page.locator("#detail")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def download(page, name):
    with page.expect_download() as saving:
        page.get_by_role("button", name=f"Download {name}").click()
    assert saving.value.suggested_filename in ("decisions.tsv", "filtered-facts.tsv")
    return saving.value.path()


def filtered(page, name, value):
    field = page.locator(f"[name={name}]")
    is_choice = field.evaluate("field => field.tagName") == "SELECT"
    enter = field.select_option if is_choice else field.fill
    enter(value)
    page.get_by_text("Reading the sentences").wait_for(state="detached")
    found = sources(page)
    enter("")
    return found


def test_search_is_by_gene(show, nlp):
    pairs = ["AR Myc", "PARP1 AREG", "ErbB2 AR", "p53 Myc", "TP53BP1 Z", "TNF-α Myc"]
    docs = [simple(*pair.split(), identifiers=IDS) for pair in pairs]
    names = nlp.get_pipe("guspee_names").names
    page = show(tally_of(*docs).rows(), names=names)
    for query, expected in {
        "AR": ["AR", "ERBB2"],
        "tp53": ["TP53"],
        "p53": ["TP53"],
        "HER2": ["ERBB2"],
        "HGNC:3430": ["ERBB2"],
        "TNFalpha": ["TNF-α"],
        "myc ar": ["AR"],
        "her-2, AREG": ["ERBB2", "PARP1"],
        "PMID 5": ["TP53BP1"],
        "induces": [],
    }.items():
        assert filtered(page, "query", query) == expected, query
    page.fill("[name=query]", "PAR")
    page.locator(".chip").click()
    assert sources(page) == ["PARP1"]


def test_filters_and_the_filtered_table(show, rows):
    page = show(rows)
    page.get_by_role("button", name="More filters").click()
    for name, value, expected in [
        ("status", "contradicting", ["Akt"]),
        ("status", "new pair", ["IL-2"]),
        ("status", "new relation", []),
        ("relation", "decreases-expression-of", ["TP53"]),
        ("papers", "2", ["IL-2"]),
        ("score", "0.55", ["IL-2", "TP53"]),
        ("ceiling", "0.55", ["Akt"]),
        ("text", "Represses", ["TP53"]),
    ]:
        assert filtered(page, name, value) == expected, name
    page.fill("[name=query]", "Fos")
    first, second = table(download(page, "table").read_text())
    assert (first["documents"], second["source"]) == ("11|PMC12|notes", "Akt")
    assert second["sentence"] == "Akt induces Fos expression."


def test_one_sentence_must_pass_site_organism_year_and_section(show):
    tally = Tally()
    for source, site, organism, year, section in [
        ("A", "S473", "mouse", 2001, "results"),
        ("A", "T308", "rat", 2020, "results"),
        ("C", "serine 473", "rat", 2010, "introduction"),
    ]:
        [item] = find_evidence(simple(source), str(year)).evidence
        item = item._replace(
            target=replace(item.target, organism=organism),
            site=Mention(site, 0, 1, "Site"),
            year=year,
            section=section,
            background=section == "introduction",
        )
        tally.add(Findings([item], Counter()))
    page = show(tally.rows())
    page.get_by_role("button", name="More filters").click()
    for name, value, expected in [
        ("site", "Thr308", ["A"]),
        ("organism", "mouse", ["A"]),
        ("from", "2011", ["A"]),
        ("section", "introduction", ["C"]),
    ]:
        assert filtered(page, name, value) == expected, name
    page.select_option("[name=organism]", "rat")
    assert filtered(page, "site", "Ser473") == filtered(page, "to", "2010") == ["C"]
    page.check("[name=own]")
    assert sources(page) == ["A"]


def test_the_view_is_in_the_address(show, rows):
    page = show(rows)
    page.locator("[name=query]").press_sequentially("Fos")
    page.get_by_role("button", name="Source").click()
    page.locator(".fact").last.click()
    shared = page.context.new_page()
    shared.goto(page.url)
    page.reload()
    for view in page, shared:
        opened(view, "IL-2")
        assert sources(view) == ["Akt", "IL-2"]
        assert view.input_value("[name=query]") == "Fos"
    for _ in range(3):
        page.go_back()
    page.get_by_text("1–3 of 3").wait_for()
    assert sources(page) == ["IL-2", "TP53", "Akt"]


def test_a_long_list_is_paged_and_sorting_keeps_the_place(show):
    page = show(tally_of(*(simple(f"G{i:03}", "Z") for i in range(250))).rows())
    for _ in range(5):
        page.get_by_role("button", name="Next", exact=True).press("Enter")
    assert page.get_by_role("status").text_content() == "201–250 of 250"
    page.get_by_text("G210").click()
    current = page.locator("[aria-current]")
    top = current.bounding_box()["y"]
    for _ in range(2):
        page.get_by_role("button", name="Source").press("Enter")
    assert page.get_by_role("status").text_content() == "1–50 of 250"
    assert current.locator("button").text_content() == "G210"
    assert current.bounding_box()["y"] == pytest.approx(top, abs=1)
    assert page.locator(":focus").text_content() == "Source"


def test_papers_for_and_against_are_linked_and_copied(show, rows):
    page = show(rows)
    press(page, "ArrowDown")
    detail = opened(page, "IL-2")
    headings = detail.locator("section h3").all_text_contents()
    assert headings == ["Stated in 3 papers", "Denied in 1 paper"]
    assert detail.locator(".paper a").evaluate_all("all => all.map(a => a.href)") == [
        "https://pubmed.ncbi.nlm.nih.gov/11/",
        "https://pmc.ncbi.nlm.nih.gov/articles/PMC12/",
        "https://pubmed.ncbi.nlm.nih.gov/14/",
    ]
    for keys, cited in (["ArrowRight"], "PMID 11"), ("jj", "notes"):
        press(page, *keys, "c")
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied == f"“IL-2 induces Fos expression.” ({cited})"
    press(page, "ArrowLeft", "j")
    gene = opened(page, "TP53").get_by_role("link", name="HGNC:11998")
    assert gene.get_attribute("href").endswith("/hgnc_id/HGNC:11998")
    press(page, "?")
    assert "It has the opposite sign" in page.get_by_role("dialog").inner_text()


def test_all_of_many_papers_can_be_reached(show):
    docs = [*[simple()] * 70, simple(verb="represses", score=0.1)]
    page = show(tally_of(*docs).rows())
    page.locator(".fact").first.click()
    page.get_by_role("button", name="Show all 70 papers").click()
    assert len(set(page.locator(".stated a").all_text_contents())) == 70
    assert page.locator(".opposing a").text_content() == "PMID 71"


def test_decisions_by_key_survive_a_reload_and_download(show, rows):
    page = show(rows)
    press(page, "j")
    opened(page, "IL-2")
    press(page, "ArrowRight", "r", "ArrowLeft", "j", "a", "r")
    assert verdicts(page) == ["", "✓", "✗"]
    press(page, "u")
    assert verdicts(page) == ["", "✓", ""]
    press(page, "k")
    opened(page, "TP53")
    press(page, "n")
    page.keyboard.type('"rare", =β')
    press(page, "Enter")
    page.reload()
    assert opened(page, "TP53").locator(".top .note").input_value() == '"rare", =β'
    assert filtered(page, "decision", "undecided") == ["IL-2", "Akt"]
    assert read_decisions(download(page, "decisions")) == [
        Decision("IL-2", RAISES, "Fos", False, "11"),
        Decision("TP53", LOWERS, "Myc", True, None, '"rare", =β'),
    ]


def test_the_browser_s_decisions_meet_those_of_the_next_list(show, tally):
    page = show(tally.rows())
    press(page, "j", "a", "a", "a")
    decisions = read_decisions(download(page, "decisions"))
    press(page, "x", "k", "r")
    decisions[0] = decisions[0]._replace(is_accepted=False)  # in a spreadsheet
    show(tally.rows(None, decisions), decisions=decisions)
    assert verdicts(page) == ["✗", "✗", ""]
    saved = read_rows(download(page, "decisions")).values()
    assert [decision.is_accepted for decision in saved] == [False, False, None]


def test_a_gene_s_neighbours_are_drawn_with_their_signs(show):
    degrades = on(POS, "aids", on("Protein_catabolism", "decay", "F"), by="A")
    docs = [
        simple("A", "B"),
        simple("C", "A", "represses"),
        doc_with("A binds D.", on("Binding", "binds", "A", "D")),
        doc_with("A aids F decay.", degrades),
        simple("B", "E"),
    ]
    page = show(tally_of(*docs).rows())
    page.fill("[name=query]", "A")
    assert sorted(page.locator(".node text").all_text_contents()) == [*"ABCDF"]
    kinds = "positive", "negative", "binding"
    assert [page.locator(f".edge.{kind}").count() for kind in kinds] == [1, 2, 1]
    page.locator(".node", has_text="A C").click()
    page.get_by_text("1–1 of 1").wait_for()
    assert sources(page) == ["C"]


def test_markup_stays_text(show):
    event = on(NEG, "blocks", on(POS, "induced", "Z", by="Y"), by=MARKUP)
    doc = doc_with(f"𝛼 {MARKUP} blocks Y-induced Z.", event)
    decision = Decision(MARKUP, Relation("general", -1), "Z", True, None, MARKUP)
    page = show(tally_of(doc, ids=[MARKUP]).rows(), decisions=[decision])
    page.locator(".fact").click()
    assert page.locator(".sentence p").text_content() == doc.text
    assert drawn_letters(page) == doc.text.replace(" ", "")
    for place in ".fact button", "mark.source", ".paper b":
        assert page.locator(place).text_content() == MARKUP
    assert page.locator(".top .note").input_value() == MARKUP
    page.locator(".paper .note").fill(MARKUP)
    assert [d.note for d in read_rows(download(page, "decisions")).values()] == [
        MARKUP
    ] * 2
    assert page.locator("img").count() == 0
    page = show(render(doc))
    assert drawn_letters(page) == doc.text.replace(" ", "")
    assert page.locator("img, script").count() == 0


def test_a_phone_in_dark_mode(show, rows):
    page = show(rows)
    page.set_viewport_size({"width": 390, "height": 700})
    page.emulate_media(color_scheme="dark")
    colours = page.evaluate(
        "[getComputedStyle(document.body)].flatMap(s => [s.backgroundColor, s.color])"
    )
    paper, ink = (int(colour[4:].split(",")[0]) for colour in colours)
    assert paper < 50 and ink > 200
    page.get_by_role("button", name="More filters").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator(".fact").first.click()
    detail = opened(page, "IL-2")
    assert detail.evaluate("panel => panel.scrollWidth") == 390
    detail.get_by_role("button", name="Accept").first.click()
    detail.get_by_role("button", name="Close").click()
    assert verdicts(page) == ["✓", "", ""]


def test_no_database_and_no_facts(show, tally):
    page = show(tally.rows())
    assert len(sources(page)) == 3
    assert "Status" not in page.locator("body").inner_text()
    show([])
    press(page, "j", "a", "u")
    assert page.get_by_text("The text gave no facts.").is_visible()
    assert len(download(page, "table").read_text().splitlines()) == 1
