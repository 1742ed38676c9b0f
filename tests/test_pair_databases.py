"""Learning from a database that only pairs names, and holds little of the text."""

import random

import numpy as np
import pytest

from spacy_guspee.database.relations import process, regulation
from spacy_guspee.kernels import arrays
from spacy_guspee.kernels.hashing import hashes
from spacy_guspee.learning.report import sentences_with_evidence
from spacy_guspee.models.conditional import neighbours
from spacy_guspee.models.conditional.clauses import clauses_over_names, paraphrases
from spacy_guspee.models.conditional.induction import build_lexicon
from spacy_guspee.models.conditional.pair_induction import PairCounts, induce_from_pairs
from spacy_guspee.models.conditional.settings import TrainingSettings
from spacy_guspee.structure.signatures import signatures_for
from spacy_guspee.syntax.stems import stem

from .helpers import EXPRESSION, NEG, POS, fact, parsed, supervision_of, trees_of

TRAINING = TrainingSettings()
PROTOTYPES = {POS: ["induces"], NEG: ["inhibits"], "Regulation": ["regulates"]}


def clause(subject, verb, object_):
    return parsed(
        f"{subject}:1:nsubj {verb}:1:ROOT {object_}:1:dobj", [subject, object_]
    )


def pairs(prefix, count):
    return [(f"{prefix}{n}a", f"{prefix}{n}b") for n in range(count)]


def induced(docs, facts, alike):
    """Return each word's type. Words in `alike` are used just as the prototypes are."""
    trees = trees_of(docs)
    supervision = supervision_of(trees, facts, PROTOTYPES)
    names, words = supervision.schema.names, sorted({doc[1].text for doc in docs})
    keys = hashes(map(stem, words))
    stems = np.unique(trees.stem_hashes)
    rows = dict(zip(words, stems.searchsorted(keys), strict=True))
    given, vectors = (
        np.full((len(stems), len(names)), -np.inf),
        np.zeros((len(stems), 1)),
    )
    for name, [word] in PROTOTYPES.items():
        given[rows[word], names.index(name)] = 0
    vectors[[rows[word] for word in ("induces", "inhibits", "regulates", *alike)]] = 1
    counts = PairCounts(
        trees, stems, facts, signatures_for(supervision.schema), TRAINING
    )
    scores = induce_from_pairs(counts, vectors, given)
    return {
        w: names[scores[row].argmax()]
        for w, row in rows.items()
        if scores[row].max() > -np.inf
    }


def test_triggers_need_the_database_and_likeness_and_take_the_voted_sign():
    verbs = [
        "induces",
        "inhibits",
        "regulates",
        "boosts",
        "curbs",
        "sways",
        "flanks",
        "meets",
    ]
    joined = {verb: pairs(verb[:3].upper(), 6) for verb in verbs}
    docs = [clause(a, verb, b) for verb in verbs for a, b in joined[verb]]
    # "curbs" gets its sign from the text, and "boosts" from the database.
    docs += [clause(a, "inhibits", b) for a, b in joined["curbs"]]
    signs = {"boosts": 1, "inhibits": -1, "curbs": 0, "sways": 0, "flanks": 0}
    facts = [
        regulation(sign, a, b) for verb, sign in signs.items() for a, b in joined[verb]
    ]
    facts += [regulation(0, b, a) for a, b in joined["meets"]]
    assert induced(docs, facts, alike=["boosts", "curbs", "sways", "meets"]) == {
        **{words[0]: name for name, words in PROTOTYPES.items()},
        "boosts": POS,
        "curbs": NEG,
        "sways": "Regulation",
    }


@pytest.mark.parametrize("share, teaches_weights", [(0.2, False), (0.9, True)])
def test_only_a_database_that_holds_the_text_teaches_weights(share, teaches_weights):
    genes = [f"G{n:02}" for n in range(20)]
    rng = random.Random(0)
    stated = sorted({tuple(rng.sample(genes, 2)) for _ in range(60)})
    trees = trees_of([clause(a, "induces", b) for a, b in stated])
    facts = [
        regulation(1, a, b) for a, b in rng.sample(stated, int(share * len(stated)))
    ]
    _, is_curated = build_lexicon(
        trees, supervision_of(trees, facts, PROTOTYPES), TRAINING
    )
    assert is_curated.any() == teaches_weights


def test_plain_words_are_paraphrases_only_within_a_document():
    spec = "heat:1:nsubj {}:1:ROOT growth:1:dobj X:2:nmod"
    docs = [parsed(spec.format(verb), "X") for verb in ("curbs", "boosts")]
    assert not len(paraphrases(trees_of(docs))[0])
    named = trees_of([clause("A", verb, "B") for verb in ("curbs", "boosts")])
    assert set(paraphrases(named)[0]) == set(hashes(["curb", "boost"]))


def test_evidence_is_counted_by_sentence_and_type():
    trees = trees_of(
        [
            clause("A", "meets", "B"),
            clause("B", "meets", "A"),
            clause("A", "meets", "C"),
        ]
    )
    facts = [
        fact(POS, Cause="a", Theme=fact(EXPRESSION, Theme="b")),
        fact(POS, Cause="B", Theme="A"),
        fact("Phosphorylation", Theme="C"),
        fact("Binding", Theme=["B", "C"]),
        regulation(-1, "A", process("state-change", "C")),
    ]
    assert sentences_with_evidence(trees, facts) == {
        POS: 2,
        EXPRESSION: 2,
        "Phosphorylation": 1,
        NEG: 1,
    }


def test_a_corpus_in_pieces_counts_as_it_does_whole(monkeypatch):
    rng = random.Random(0)
    names, verbs = [f"P{n}x" for n in range(9)], ["induces", "inhibits", "meets"]
    ends = [rng.sample(names, 2) for _ in range(40)]
    trees = trees_of([clause(a, rng.choice(verbs), b) for a, b in ends])

    def counted():
        stems, counts = neighbours._edge_counts(trees)
        columns = (
            stems,
            counts.toarray(),
            *clauses_over_names(trees, trees.mention_at >= 0),
        )
        return [column.tolist() for column in columns]

    whole = counted()
    monkeypatch.setattr(arrays, "PIECE_SIZE", 3)
    assert counted() == whole
    assert len(whole[-1]) == len(ends)
