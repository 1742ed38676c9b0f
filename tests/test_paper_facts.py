"""From the files that people download to the facts that they state."""

import json
from pathlib import Path

import pytest
import spacy

import spacy_guspee
from spacy_guspee import get_mentions
from spacy_guspee.events.document import Document, Section
from spacy_guspee.formats.docbin_writing import write_docbin
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.formats.readers import read_records
from spacy_guspee.jobs.parsing import parses
from spacy_guspee.pipeline.docs import make_doc, process

from .events_by_hand import stated

CASES = Path(__file__).parent / "cases"
SOCS3, STAT3 = (
    "IL6 increases-expression-of SOCS3",
    "JAK2 increases-phosphorylation-of STAT3",
)
CD23, IL6 = "IL4 increases-expression-of FCER2", "IL1B increases-expression-of IL6"


def documents_in(path):
    return [content for _, content in read_records(path)]


@pytest.mark.parametrize(
    "name, expected",
    {
        "medline.txt": {"109": [SOCS3], "110": [SOCS3, STAT3]},
        "abstracts-as-text.txt": {"109": [SOCS3], "110": [SOCS3]},
        "article.nxml": {"108": [SOCS3, STAT3]},
        "bioc-references.json": {f"PMC700000{n}": [] for n in range(3)},
        "bioc-passages.json": {str(n): [] for n in range(1, 8)},
        "sections-without-stops.xml": {"102": [SOCS3, STAT3]},
        "pubtator3-full-text.json": {"1001": [STAT3]},
        "superscripts.xml": {
            "103": ["BRAF increases-phosphorylation-of MAP2K1", SOCS3]
        },
        "chemprot-labels.pubtator": {"2": [CD23]},
    }.items(),
)
def test_a_file_gives_its_facts(nlp, name, expected):
    docs = process(nlp, documents_in(CASES / name))
    found = {id_: sorted(stated(doc)) for doc, id_ in docs}
    assert found == {id_: sorted(facts) for id_, facts in expected.items()}


def test_a_mention_may_be_spelled_with_its_greek_letter():
    [document] = documents_in(CASES / "pubtator3-greek.json")
    assert [m.text for m in document.mentions] == ["b-GPA", "JAK2", "STAT3"]


def test_a_file_that_marks_only_diseases_gives_facts(nlp):
    [(doc, _)] = process(nlp, documents_in(CASES / "diseases-only.pubtator"))
    assert sorted(stated(doc)) == ["IL10 decreases-expression-of TNF", CD23]


def test_chemprot_labels_work_with_the_settings_of_a_stored_pipeline():
    nlp = spacy_guspee.load(config={"components.guspee.labels": ["protein", "gene"]})
    [(doc, _)] = process(nlp, documents_in(CASES / "chemprot-labels.pubtator"))
    assert stated(doc) == [CD23]


def test_a_retraction_another_abstract_and_mathml(nlp):
    documents = documents_in(CASES / "retracted-other-abstract-mathml.xml")[:3]
    assert [d.citation.is_retracted for d in documents] == [True, False, False]
    assert [stated(doc) for doc, _ in process(nlp, documents[1:])] == [[CD23], [IL6]]


def test_a_section_starts_a_sentence_even_within_a_token(nlp):
    sections = [
        Section("title", 0, 9),
        Section("other", 9, 15),
        Section("other", 15, 26),
    ]
    document = Document("1", "IL-2 and-it is-\n  bound so", sections=sections)
    [(doc, _)] = process(nlp, [document])
    assert doc.text == document.text
    assert [s.text.strip() for s in doc.sents] == ["IL-2 and-", "it is-", "bound so"]


DISEASE = "1|t|IL-4 rose in DMD.\n1\t13\t16\tDMD\tDisease\tD1\n"
BARE = "2|t|IL-10 rose.\n"
GENE = "3|t|IL-2 and TNF rose.\n3\t0\t4\tIL-2\tGENE-N\n"


def mentions_from(nlp, path):
    docs = process(nlp, read_documents([path]))
    return [[(m.text, m.label) for m in get_mentions(doc)] for doc, _ in docs]


def test_only_a_file_that_marks_no_genes_is_tagged(nlp, save):
    tagged = [("IL-4", "Protein"), ("DMD", "Disease")]
    assert mentions_from(nlp, save("a.txt", DISEASE + BARE)) == [
        tagged,
        [("IL-10", "Protein")],
    ]
    assert mentions_from(nlp, save("b.txt", DISEASE + BARE + GENE)) == [
        [("DMD", "Disease")],
        [],
        [("IL-2", "GENE-N")],
    ]
    text, mention = "IL-4 rose in DMD.", {"start": 13, "end": 16, "label": "Disease"}
    rows = [{"text": text, "mentions": given} for given in ([mention], [])]
    assert mentions_from(nlp, save("c.json", json.dumps(rows))) == [tagged, []]
    save("d.ann", "T1\tDisease 13 16\tDMD\n")
    assert mentions_from(nlp, save("d.txt", text)) == [tagged]


def test_labels_that_a_pipeline_takes_for_genes_are_not_added_to(save):
    nlp = spacy_guspee.load(config={"components.guspee.labels": ["disease"]})
    assert mentions_from(nlp, save("a.txt", DISEASE + BARE)) == [
        [("DMD", "Disease")],
        [],
    ]


def test_a_docbin_keeps_sections_and_years(tmp_path):
    source, target = CASES / "abstracts-as-text.txt", tmp_path / "a.spacy"
    write_docbin(parses([source], None), target)
    before, after = (
        [(d.id, d.text, d.sections, d.year) for d in documents_in(path)]
        for path in (source, target)
    )
    assert before == after and after[0][3] == 2021


def test_a_docbin_is_streamed_as_spacy_would_load_it(save):
    blank = spacy.blank("en")
    texts = ["", *(f"w{n}  β\n" * n for n in range(150))]
    docs = [make_doc(blank, Document("", text)) for text in texts]
    content = spacy.tokens.DocBin(docs=docs).to_bytes()
    assert [d.text for d in documents_in(save("a.spacy", content))] == texts
    [empty] = documents_in(save("b.spacy", spacy.tokens.DocBin().to_bytes()))
    assert empty.reason == "files without documents"
    [error] = documents_in(save("c.spacy", content[:-10]))
    assert "c.spacy is not a DocBin" in str(error) and "cut short" in str(error)
