import pytest

from spacy_guspee.curation import find_evidence
from spacy_guspee.models.pairs.anaphora import with_antecedents

from .helpers import trees_of, with_names

NAMES = ("PLK1", "BRCA2", "RAD51")


def read(nlp, text):
    return nlp(with_names(nlp.make_doc(text), [name for name in NAMES if name in text]))


@pytest.mark.parametrize(
    "text, expected",
    [
        ("PLK1 binds BRCA2. It also phosphorylates RAD51.", {"It": "PLK1"}),
        ("We purified PLK1. This kinase phosphorylates RAD51.", {"kinase": "PLK1"}),
        ("PLK1 binds BRCA2, and the latter inhibits RAD51.", {"latter": "BRCA2"}),
        ("PLK1 binds BRCA2. The former phosphorylates RAD51.", {"former": "PLK1"}),
        ("PLK1 binds BRCA2. It is known that RAD51 repairs DNA.", {}),
        ("PLK1 binds BRCA2. This protein inhibits RAD51.", {}),
        ("PLK1 is a kinase. Stress is common. It induces RAD51.", {}),
        ("PLK1 is a kinase. This result implicates RAD51.", {}),
    ],
)
def test_what_stands_for_a_name(nlp, text, expected):
    plain = trees_of([read(nlp, "BRCA2 is large."), read(nlp, text)])
    trees = with_antecedents(plain)
    nodes = (trees.mention_at != plain.mention_at).nonzero()[0]
    assert {trees.words[n]: trees.mention(n).text for n in nodes} == expected


def test_no_antecedent_lies_in_another_document(nlp):
    trees = trees_of([read(nlp, "PLK1 is a kinase."), read(nlp, "It binds RAD51.")])
    assert with_antecedents(trees) is trees


def test_the_evidence_holds_both_sentences(nlp):
    text = "PLK1 is a mitotic kinase. It phosphorylates RAD51."
    [item] = find_evidence(doc := read(nlp, f"Cells divide. {text}"), "1").evidence
    assert list(map(str, doc._.facts)) == ["PLK1 increases-phosphorylation-of RAD51"]
    assert item.sentence == text
