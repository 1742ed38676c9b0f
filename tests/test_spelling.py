"""One text gives one result, however it is spelled, at the user's own offsets."""

import pickle
import random

import pytest
import spacy

from benchmarks.spellings import CHANGES, described
from spacy_guspee import get_mentions, render, set_mentions
from spacy_guspee.curation import find_evidence
from spacy_guspee.events.structures import name_key
from spacy_guspee.pipeline.loading import Extractor, Recipe, load_for_extraction
from spacy_guspee.pipeline.names import attach_names
from spacy_guspee.spelling import Folded

TEXT = (
    "Inhibition of TNF-alpha expression by interleukin-10 in stimulated monocytes.\n"
    "We examined whether IL-2-induced phosphorylation of STAT5 requires JAK3, as the "
    "transcription of IFN-gamma does. The degradation of IkappaBalpha was not affected "
    "by IL-4. TGF-beta1 increased the expression of c-myc, e.g. in dose-dependent ways. "
    "beta-catenin interacts with TCF4. SOCS3 siRNA increased STAT3 phosphorylation."
)
PIECES = [
    *("IL-2", "phosphory", "lation", "binds", "and", "SOCS3", ".", "(", "α", "𝛽", "ﬁ"),
    *(
        "-",
        "‐",
        "\xad",
        "\u200b",
        "¹²",
        "⁺",
        "e\u0301",
        "中",
        " ",
        " ",
        "\xa0",
        "\n",
        "\r\n",
    ),
]


@pytest.mark.parametrize(
    "text, plain",
    [
        (
            "NF‑κB and IκBα, TGF-ß, ΔNp63",
            "NF-kappaB and IkappaBalpha, TGF-beta, DeltaNp63",
        ),
        ("a \xa0b\u2009c\r\nd\te", "a b c d e"),
        ("speciﬁc naïve 5′ “end”", 'specific naive 5\' "end"'),
        ("phos\xadphory\xad\nlation\u200b", "phosphorylation"),
        (
            "phosphory-\r\n  lation of thapsi-\ngargin",
            "phosphorylation of thapsigargin",
        ),
        (
            "dose-\ndependent IL-\n2 anti-\nCD3 c-\nmyb",
            "dose-dependent IL-2 anti-CD3 c-myb",
        ),
        ("IL-2-\nand IL-4-induced lig-\nand", "IL-2- and IL-4-induced ligand"),
        ("up-\nregulated, up-regulated", "up-regulated, up-regulated"),
        ("cross-\nlinked, crosslinked", "crosslinked, crosslinked"),
        ("Pten-/-\nmice", "Pten-/- mice"),
        ("SOCS3¹² binds Ca²⁺ and H₂O₂.³⁻⁵", "SOCS3 binds Ca2+ and H2O2."),
    ],
)
def test_folding(text, plain):
    assert Folded(text).text == plain


@pytest.fixture(scope="module", params=["load", "extract", "event_parser", "pickled"])
def reader(request, nlp):
    if request.param == "pickled":
        return pickle.loads(pickle.dumps(nlp))
    if request.param == "load":
        return nlp
    return load_for_extraction(
        Recipe(extractor=None if request.param == "extract" else Extractor.event_parser)
    )


@pytest.mark.parametrize("change", CHANGES)
def test_events_and_facts_survive(reader, change):
    text = CHANGES[change](TEXT)
    plain, doc = reader(TEXT), reader(text)
    assert doc.text == text != TEXT
    assert len(plain._.events) > 8 and described(doc) == described(plain)
    assert len(list(doc.sents)) == 6
    for part in [*get_mentions(doc), *(event.trigger for event in doc._.events)]:
        assert text[part.start_char : part.end_char] == part.text
    facts, expected = (
        [
            (name_key(e.source.name), e.relation, name_key(e.target.name), bool(e.cue))
            for e in found.evidence
        ]
        for found in (find_evidence(doc, "1"), find_evidence(plain, "1"))
    )
    assert facts == expected and any(cue for *_, cue in facts)
    assert "<svg" in render(doc)._repr_html_()


def test_random_text_keeps_its_characters_and_mentions(nlp):
    rng = random.Random(0)
    docs = []
    for _ in range(500):
        text = "".join(rng.choices(PIECES, k=rng.randrange(14)))
        docs.append(nlp.make_doc(text))
        assert docs[-1].text == text
        if rng.random() < 0.5:
            starts = [i for i, letter in enumerate(text) if not letter.isspace()]
            extents = [(i, min(len(text), i + rng.randint(1, 5))) for i in starts[::5]]
            set_mentions(docs[-1], extents)
    for doc in nlp.pipe(docs):
        assert doc._.events is not None
        assert all(token.head.sent == token.sent for token in doc)


def test_names_are_found_in_any_spelling(nlp, tmp_path):
    (tmp_path / "names.tsv").write_text("interleukin-1beta\tIL1B\n")
    blank = spacy.blank("en")
    attach_names(blank, [tmp_path / "names.tsv"])
    text = "inter\xadleukin‑\n1β"
    doc = blank(set_mentions(blank.make_doc(text), [(0, len(text))]))
    assert [(m.text, m.name) for m in get_mentions(doc)] == [(text, "IL1B")]


@pytest.mark.parametrize(
    "text, count",
    [
        ("A title without a stop\nThe abstract.", 2),
        ("A heading\r\n\r\nand a paragraph", 2),
        ("We have treated the cells with\nPhorbol esters and then with\nIonomycin.", 1),
        (
            "A long title which was wrapped\nin two lines\nWe treated all the cells with\nPMA.",
            2,
        ),
    ],
)
def test_a_line_end_ends_a_sentence_unless_it_wraps(nlp, text, count):
    assert len(list(nlp(text).sents)) == count
