"""Docs that no parser of ours makes must not upset the compiled code."""

import random

import pytest
import spacy
from spacy.tokens import Doc

from spacy_guspee import get_mentions, set_mentions
from spacy_guspee.spelling import Folded
from spacy_guspee.structure import limits
from spacy_guspee.syntax.sentences import split_sentences

from .helpers import VOCAB, trees_of

WORDS = [
    "IL-2",
    "A/B-induced",
    "induces",
    "binds",
    "expression",
    "of",
    "is",
    "not",
    "by",
    "-",
    "/",
    "(",
    "α",
    "𝛽",
]
WORDS += [" ", "\n", "\t\n ", "-\r\n", "ex\xadpression\xad", "\u200b", "¹"]
LABELS = [
    "nsubj",
    "dobj",
    "conj",
    "appos",
    "prep",
    "pobj",
    "attr",
    "acomp",
    "nmod",
    "case",
    "amod",
    "neg",
    "dep",
]


def odd_doc(rng):
    """Sentences with random trees, and mentions that start and end anywhere."""
    heads = []
    for _ in range(rng.randrange(4)):
        order = [len(heads) + i for i in range(rng.randint(1, 12))]
        rng.shuffle(order)
        tree = {node: rng.choice(order[:i] or [node]) for i, node in enumerate(order)}
        heads += [tree[node] for node in sorted(tree)]
    doc = Doc(
        VOCAB,
        words=[rng.choice(WORDS) for _ in heads],
        spaces=[rng.random() < 0.7 for _ in heads],
        tags=[rng.choice(["NN", "VBZ", "TO", ""]) for _ in heads],
        heads=heads,
        deps=[rng.choice(LABELS) for _ in heads],
    )
    text = doc.text
    starts = rng.choices([0, len(text) - 1, *range(len(text))], k=rng.randrange(7))
    extents = {(i, min(len(text), i + rng.choice([1, 2, 4, 9, 99]))) for i in starts}
    return set_mentions(doc, [(i, j) for i, j in extents if text[i:j].strip()])


def test_each_mention_gets_one_node_in_a_tree():
    rng = random.Random(0)
    for _ in range(3000):
        doc = odd_doc(rng)
        trees = trees_of([doc])
        nodes = sorted(trees.mention_at[trees.mention_at >= 0])
        folded = Folded(doc.text)
        extents = folded.extents(
            [(m.start_char, m.end_char) for m in get_mentions(doc)]
        )
        visible = [i for i, (a, b) in enumerate(extents) if folded.text[a:b].strip()]
        assert nodes == visible, doc.text
        assert (trees.heads < 0).sum() == len(trees.documents), doc.text
        for node in range(len(trees)):
            for _ in range(len(trees)):
                node = trees.heads[node] if node >= 0 else node
            assert node == -1, doc.text


@pytest.mark.parametrize("name", ["guspee", "event_parser"])
def test_events_point_into_the_text(name):
    rng = random.Random(1)
    extractor = spacy.blank("en").add_pipe(name, config={"threshold": 0.01})
    docs = list(extractor.pipe(odd_doc(rng) for _ in range(600)))
    events = [(doc.text, event.trigger) for doc in docs for event in doc._.events]
    assert events
    assert all(text[t.start_char : t.end_char] == t.text for text, t in events)


@pytest.mark.filterwarnings("ignore::spacy_guspee.structure.limits.LimitWarning")
@pytest.mark.parametrize("name", ["guspee", "event_parser"])
def test_a_chain_of_50_000_heads(name):
    size = 50_000
    doc = Doc(
        VOCAB,
        words=["IL-2", "expression", *["then"] * (size - 2)],
        tags=["NN", "NN", *["RB"] * (size - 2)],
        heads=[*range(1, size), size - 1],
        deps=["compound", *["dep"] * (size - 1)],
    )
    set_mentions(doc, [(0, 4)])
    assert trees_of([doc]).depths.max() == size - 1
    assert spacy.blank("en").add_pipe(name)(doc)._.events is not None


def test_too_many_names_cost_their_facts_alone_and_are_warned_of(nlp, monkeypatch):
    plain, crowded = "MDM2 binds p53. ", "TRAF2 binds CD40, CD30 and RANK. "
    texts = [plain, crowded + plain * 3, plain]
    whole = list(nlp.pipe(texts))
    monkeypatch.setattr(limits, "MAX_NAMES_PER_SENTENCE", 3)
    monkeypatch.setattr(limits, "MAX_PAIRS_PER_DOCUMENT", 4)
    monkeypatch.setattr(limits, "PAIRS_AT_ONCE", 3)
    with pytest.warns(limits.LimitWarning) as caught:
        cut = list(nlp.pipe(texts))
    assert [str(warning.message) for warning in caught] == [
        "Some facts were left out: a sentence has over 3 names.",
        "Some facts were left out: they follow a document's first 4 pairs of names.",
    ]
    facts = [list(map(str, doc._.facts)) for doc in cut]
    assert facts == [["MDM2 binds p53"] * count for count in (1, 2, 1)]
    assert list(map(str, cut[1]._.events)) == list(map(str, whole[1]._.events))


def test_a_run_without_an_end_is_cut():
    words = ["Yes", ".", "And", *["so"] * 4500]
    doc = split_sentences(Doc(VOCAB, words, [word != "Yes" for word in words]))
    assert [len(sentence) for sentence in doc.sents] == [2, 2000, 2000, 501]
