import io
import json
import random
import re

import pytest
from lxml import etree

from spacy_guspee import InputError
from spacy_guspee.events.document import Citation
from spacy_guspee.formats import json_stream
from spacy_guspee.formats.markup import html_passages, inline_text
from spacy_guspee.formats.readers import may_hold_citations, read_records
from spacy_guspee.formats.records import Deletion, PassedOver

from . import texts
from .exports import ABSTRACTS, EXPORTS, JATS, MEDLINE, RIS

DOCTYPE = '<!DOCTYPE article SYSTEM "JATS-archivearticle1.dtd">'


@pytest.fixture
def read(save):
    return lambda name, content: [c for _, c in read_records(save(name, content))]


def passages(document):
    return [(name, document.text[a:b]) for name, a, b in document.sections]


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("form", ["clean", "windows", "unnamed", "titled", "joined"])
def test_every_export_gives_the_same_papers(read, save, name, form):
    content = EXPORTS[name]
    name, content = {
        "clean": (name, content),
        "windows": (f"{name}.gz".upper(), "\ufeff" + content.replace("\n", "\r\n")),
        "unnamed": ("download", content),
        "titled": ("export.txt", f"My search\n\n{content}"),
        "joined": (name, f"{content}\ufeff{content}"),
    }[form]
    papers = read(name, content)
    assert [(d.id, d.year, d.citation.is_retracted) for d in papers] == [
        ("21", 2019, False),
        ("22", 2001, True),
        ("23", 2024, False),
        ("24", 2005, False),
    ] * (2 if form == "joined" else 1)
    assert [d.text for d in papers[:4]] == [
        "A title that runs over two lines.\nBACKGROUND AND AIMS:\nWe studied TNF\n"
        "RESULTS:\nIL-6 induces SOCS3 (ref: none).\nMAIN CONCLUSIONS:\nIt does.",
        "A retracted paper.",
        "A Book\nA text.",
        "Ein Titel.",
    ]
    assert passages(papers[2]) == [("title", "A Book"), ("abstract", "A text.")]
    assert may_hold_citations(save(name, content))


@pytest.mark.parametrize("name", EXPORTS)
def test_no_break_spaces_in_an_export_stay_within_its_text(read, name):
    odd = re.sub(
        r"(?m)^.*(BACKGROUND|van der).*",
        lambda m: m[0].replace(" ", "\xa0"),
        EXPORTS[name],
    )
    found, clean = read(name, odd)[0], read(name, EXPORTS[name])[0]
    assert found.text.replace("\xa0", " ") == clean.text


def test_pubtator_with_a_title_row_or_padded_lines(read):
    note, first, _ = read("a.txt", "My search\n" + texts.PUBTATOR.replace("\n", " \n"))
    assert "a.txt:1: a PubTator document starts with" in str(note)
    assert (first.text, len(first.mentions)) == (texts.TEXT, 4)


def test_an_export_of_one_abstract_has_no_number(read):
    [paper] = read("a.txt", ABSTRACTS[3 : ABSTRACTS.index("\n2. ")])
    assert (paper.id, paper.text[-9:]) == ("21", "\nIt does.")


@pytest.mark.parametrize(
    "name, content, ids, cause",
    [
        ("a.txt", MEDLINE[: MEDLINE.index("RIN")], ["21"], "a.txt:13: .* cut short"),
        ("a.txt", MEDLINE[: MEDLINE.index("TT ")], ["21", "22", "23"], "its title"),
        ("a.txt", MEDLINE.replace("      two", "two"), ["22", "23", "24"], ":6: not a"),
        ("a.txt", MEDLINE.replace("PMID- 22\n", ""), ["23", "24"], "lacks its PMID"),
        ("a.nbib", "Some notes.", [], "no line that starts with 'PMID- '"),
        ("a.txt", ABSTRACTS[:600], [], "a.txt:1: .* cut short"),
        ("a.txt", ABSTRACTS[:-9], ["21", "22", "23"], "cut short"),
        ("a.txt", ABSTRACTS.replace("PMID: 21", ""), ["22", "23", "24"], "cut short"),
        ("a.ris", RIS[:-7], ["21", "22", "23"], "cut short"),
        ("a.ris", RIS.replace("TY  - BOOK", ""), ["21", "24"], "cut short"),
        ("a.nxml", JATS[:900], [], "not well-formed"),
        ("a.json", texts.BIOC_JSON[:-60], ["11"], r"a.json:\d+: not valid JSON"),
        (
            "a.xml",
            "<pmc-articleset><error>No</error></pmc-articleset>",
            [],
            "error: No",
        ),
        ("a.txt", "<!DOCTYPE html>\n<html><p>IL-2 binds.", [], "is HTML"),
        ("a.txt", "Saved page\n<div><p>IL-2 binds.</p></div>", [], "is HTML"),
        ("a.txt", "<article><h1>IL-2 binds.</h1></article>", [], "is HTML"),
        ("a.txt", "<TEI>IL-2 binds.</TEI>", [], "other markup"),
        ("a.txt", "@article{a,\n title={IL-2 binds}}", [], "is BibTeX"),
        (
            "a.txt",
            "1: Author A. IL-2 binds. J Test.\n2020;1:1. PMID: 7.",
            [],
            "citations",
        ),
    ],
    ids=range(19),
)
def test_a_damaged_file_gives_its_sound_papers_and_the_cause(
    read, name, content, ids, cause
):
    contents = read(name, content)
    [error] = (c for c in contents if isinstance(c, InputError))
    assert [c.id for c in contents if c is not error] == ids
    with pytest.raises(InputError, match=cause):
        raise error
    assert name in str(error)


@pytest.mark.parametrize(
    "text",
    [
        "1. IL-2 binds STAT1.\n\n2. It did so in 2020.",
        "Cell. 2020;1(1):1-9.\n\nIL-2 binds STAT1.",
        "IL-2 binds STAT1.\n\nPMID: 7\n",
        "<5% of cells (P<0.05, n>3) express IL-2.",
        "",
    ],
)
def test_plain_text_that_only_resembles_a_format_stays_as_it_is(read, save, text):
    assert [(d.id, d.text) for d in read("a.txt", text)] == [("a", text)]
    assert not may_hold_citations(save("a.txt", text))


@pytest.mark.parametrize(
    "fields, id_",
    [
        ("DB  - PubMed\nAN  - 7", "7"),
        ("AN  - 7", "7"),
        ("DB  - Scopus\nC2  - 7", "7"),
        ("DB  - Medline\nUR  - https://www.embase.com/x\nC5  - 7", "7"),
        ("DB  - Ovid MEDLINE(R)\nID  - 7", "7"),
        ("AN  -  CN-1\nC3  -  PUBMED 7,EMBASE 8", "7"),
        ("UR  - https://a.example\nhttp://www.ncbi.nlm.nih.gov/pubmed/7", "7"),
        ("AN  - PMC5\nU1  - 7[pmid]", "7"),
        ("C2  - PMC5\nDO  - 10.1/a", "PMC5"),
        ("DP  - EBSCOhost\nAN  - 8\nDO  - https://doi.org/10.1/a", "10.1/a"),
        ("N1  - Comment in: J Test; PMID: 8\nID  - 9", "a.ris:1"),
    ],
)
def test_ris_finds_the_pmid_where_each_database_puts_it(read, fields, id_):
    [paper] = read("a.ris", f"TY  - JOUR\nTI  - A title\n{fields}\nER  - ")
    assert (paper.id, paper.citation) == (id_, Citation() if id_ == "7" else None)


@pytest.mark.parametrize(
    "content",
    [
        JATS,
        DOCTYPE + JATS,
        f"<pmc-articleset>{JATS}</pmc-articleset>",
        '<OAI-PMH xmlns="urn:oai"><record><metadata>'
        + JATS.replace("<article ", '<article xmlns="urn:jats" ')
        + "</metadata></record></OAI-PMH>",
    ],
    ids=["bare", "doctype", "set", "oai"],
)
def test_jats_gives_its_sections_and_no_references(read, content):
    [paper] = read("download", content)
    assert (paper.id, paper.year) == ("21", 2020)
    assert paper.citation == Citation(is_full_text=True)
    assert passages(paper) == [
        ("title", "A title"),
        ("abstract", "Results"),
        ("abstract", "In short."),
        ("other", "Untitled."),
        ("methods", "Materials and Methods"),
        ("methods", "Background strains"),
        ("methods", "Before a list: and after."),
        ("methods", "An item."),
        ("results", "What we saw"),
        ("results", "It binds."),
        ("figure", "A caption."),
        ("table", "A table."),
        ("supplement", "More."),
    ]


def test_jats_without_a_pmid_is_never_named_by_a_bare_number(read):
    content, ids = JATS, []
    for kind in ("pmid", "pmc", "doi"):
        content = content.replace(f'"{kind}"', '"other"')
        ids += [(d.id, d.citation) for d in read("my paper.nxml", content)]
    assert ids == [("PMC5", None), ("10.0000/a.1", None), ("my paper", None)]
    retracted = content.replace("A <italic>", "RETRACTED: A <italic>")
    assert read("a.nxml", retracted) == [PassedOver("retracted papers")]


def test_jats_keeps_a_paper_with_entities_from_its_dtd(read):
    content = JATS.replace("In short.", "TNF&alpha;, <b>I&kgr;B</b>&ndash;&Dgr; &rare;")
    [paper] = read("a.nxml", DOCTYPE + content)
    assert passages(paper)[2] == ("abstract", "TNFα, IκB–Δ \ufffd")


def test_pubmed_reports_versions_retractions_years_and_deletions(read):
    dated = "<Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan"
    dated += "</MedlineDate></PubDate></JournalIssue></Journal></Article>"
    content = texts.article_set(
        texts.article(1, "A").replace("<PMID>", '<PMID Version="2">', 1),
        texts.article(2, "A").replace("ions>", 'ions RefType="RetractionIn">', 1),
        texts.article(3, "Retraction Note: A").replace("</Article>", dated),
        "<DeleteCitation><PMID>4</PMID><PMID>5</PMID></DeleteCitation>",
    )
    *papers, fourth, fifth = read("a.xml", content)
    retracted = Citation(is_retracted=True)
    assert [(d.citation, d.year) for d in papers] == [
        (Citation(version=2), None),
        (retracted, None),
        (retracted, 1998),
    ]
    assert (fourth, fifth) == (Deletion("4"), Deletion("5"))


def test_the_parts_of_a_paper_in_a_bioc_corpus_keep_their_ids(read):
    part = {"infons": {"pmid": "7"}, "passages": [texts.bioc_passage(0, "A caption.")]}
    parts = read("a.json", json.dumps([{"id": f"7-{n}", **part} for n in "ab"]))
    assert [(d.id, d.citation) for d in parts] == [("7-a", None), ("7-b", None)]


CITE = '<xref ref-type="bibr">{}</xref>'.format


@pytest.mark.parametrize(
    "markup, text",
    [
        ("SOCS3<sup>12</sup> and Rb<sup>1,3-5</sup>.", "SOCS3 and Rb."),
        ("binds.<sup>1</sup><sup>,</sup><sup>2</sup>The", "binds. The"),
        ("Ca<sup>2+</sup>, Mg<sup>2</sup><sup>+</sup>", "Ca2+, Mg2+"),
        ("CD4<sup>+</sup>CD8<sup>–</sup> Pten<sup>-/-</sup>", "CD4+CD8– Pten-/-"),
        ("BRAF<sup>V600E</sup> Pten<sup>fl/fl</sup>", "BRAF (V600E) Pten fl/fl"),
        ("p53<sup>R175H</sup> p53<sup>KO</sup>", "p53 (R175H) p53 KO"),
        ("p27<sup>Kip1</sup> at Ser<sup>10</sup>", "p27Kip1 at Ser10"),
        ("10<sup>6</sup>/cm<sup>2</sup> s<sup>-1</sup>", "10^6/cm2 s-1"),
        ("[γ-<sup>32</sup>P] <sup>125</sup>I-IL-2", "[γ-32P] 125I-IL-2"),
        ("PGE<sub>2</sub> mc<sup>2</sup>155", "PGE2 mc2155"),
        (f"SOCS3<sup>{CITE(1)},{CITE(2)}</sup> binds", "SOCS3 binds"),
        (f"SOCS3{CITE('<sup>1</sup>')}<sup>,</sup>{CITE('<sup>2</sup>')}.", "SOCS3."),
        (f"<italic>SOCS3</italic>{CITE(1)}, {CITE(2)} binds", "SOCS3 binds"),
        (f"Ca<sup>2+</sup><sup>{CITE(1)}</sup>.", "Ca2+."),
        (f"SOCS3 [{CITE(1)},{CITE(2)}] ({CITE('Li 2001')})", "SOCS3 [1,2] (Li 2001)"),
        ("IL-1<math>\n <mi>β</mi>\n</math><tex-math>\\beta</tex-math> is", "IL-1β is"),
        ("One<break/>two", "One two"),
    ],
)
def test_inline_markup_changes_no_name(markup, text):
    assert inline_text(etree.fromstring(f"<p>{markup}</p>")) == text


def test_html_in_an_abstract_is_told_from_comparisons():
    text = "<h4>Aim</h4>a<b and c>d, R&notch &amp; <i>TNF</i>&#945;"
    assert html_passages(text) == ["Aim", "a<b and c>d, R&notch & TNFα"]


def test_streamed_json_agrees_with_the_standard_library(monkeypatch):
    rng = random.Random(0)
    values = [-1.5e10, 12345, None, "é\n𝒳" * 20, [], {}, {"a": [1, {"b": False}]}]
    for chunk in range(1, 200):
        monkeypatch.setattr(json_stream, "CHUNK", chunk)
        items = rng.choices(values, k=rng.randrange(12))
        value = rng.choice(
            [items, {"x": 1, "list": items, "y": [2]}, [{"list": items}]]
        )
        source = json.dumps(value, indent=rng.choice([None, 1]))
        assert (
            list(json_stream.JsonStream("a", "", io.StringIO(source)).members(["list"]))
            == items
        )
        cut = io.StringIO(source[: rng.randrange(1, len(source))])
        with pytest.raises(InputError, match=r"a:\d+: not valid JSON"):
            list(json_stream.JsonStream("a", "", cut).members(["list"]))


def test_a_collection_on_one_long_line_gives_its_documents_up_to_a_break(read):
    documents = [{**texts.BIOC_DOCUMENTS[0], "id": n} for n in range(1, 500)]
    *found, error = read("a.json", json.dumps({"PubTator3": documents})[:-50])
    assert [d.id for d in found] == [str(n) for n in range(1, 499)]
    assert "a.json:1: not valid JSON" in str(error)


def test_the_public_papers(public_data):
    names = (
        "PMC1289294.nxml pone.0046493.nxml pubtator3-full-text.json medline-export.txt"
    )
    files = [public_data / "text-formats" / name for name in names.split()]
    papers = [content for file in files for _, content in read_records(file)]
    assert [(d.id, d.year, d.citation.is_full_text) for d in papers[:4]] == [
        ("16255777", 2005, True),
        ("23029536", 2012, True),
        ("22429397", 2012, True),
        ("16403221", 2006, False),
    ]
    assert len(papers) == 7
    usual = {"title", "abstract", "introduction", "methods", "results", "discussion"}
    for paper in papers[:3]:
        assert usual < {section.name for section in paper.sections}
    cited_titles = etree.parse(files[0]).xpath("//ref//article-title/text()")
    assert not any(title in papers[0].text for title in cited_titles if len(title) > 30)
    assert len(papers[2].text) == 47874  # where its references start
