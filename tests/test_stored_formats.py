"""Files that an earlier release wrote still open.

Never write the fixtures again: a new format gets new ones beside them. The pipeline
is `guspee_names` and `guspee`, trained on the annotations of assets/invented/train.
"""

import shutil

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_guspee import Identifier, get_mentions, set_mentions

from .helpers import EXPRESSION, NEG, POS, ROOT, described

FIXTURES = ROOT / "tests" / "fixtures"
BAR7, DGN5 = Identifier("HGNC.SYMBOL:BAR7A", "BAR7A"), Identifier("HGNC:99001", "DGN5")
EVENTS = [
    [
        f"{NEG}(Theme=Phosphorylation(Theme=DGN5), Cause=BAR7)",
        "Phosphorylation(Theme=DGN5)",
    ],
    ["not Binding(Theme=BAR7, Theme=DGN5)"],
    [
        f"maybe {POS}(Theme={EXPRESSION}(Theme=KAT1), Cause=DGN5)",
        f"{EXPRESSION}(Theme=KAT1)",
    ],
    [],
]
TRIGGERS = [["inhibits", "phosphorylation"], ["bind"], ["induce", "expression"], []]
IDENTIFIERS = [[(BAR7,), (DGN5,)], [(BAR7,), (DGN5,)], [(DGN5,), ()], []]


@pytest.fixture
def docs():
    stored = DocBin(store_user_data=True).from_disk(FIXTURES / "events-1.spacy")
    return list(stored.get_docs(spacy.blank("en").vocab))


def assert_whole(docs):
    assert list(map(described, docs)) == EVENTS
    assert [[e.trigger.span.text for e in doc._.events] for doc in docs] == TRIGGERS
    assert [[m.identifiers for m in get_mentions(doc)] for doc in docs] == IDENTIFIERS
    assert dict(docs[0]._.events[0].arguments)["Cause"].identifiers == (BAR7,)
    assert all(0.5 < event.score <= 1 for doc in docs for event in doc._.events)


def test_events_of_format_1(docs):
    assert_whole(docs)


def test_a_pipeline_of_format_1(docs, tmp_path):
    shutil.unpack_archive(FIXTURES / "pipeline-1.zip", tmp_path)
    nlp = spacy.load(tmp_path)
    assert nlp.pipe_names == ["guspee_names", "guspee"]
    assert "binds" in nlp.get_pipe("guspee").triggers["Binding"]
    for doc in docs:
        extents = [(m.start_char, m.end_char) for m in get_mentions(doc)]
        doc.user_data.clear()
        set_mentions(doc, extents)
    assert_whole(list(nlp.pipe(docs)))
