"""The default model's states against an enumeration, and its gradients by differences."""

import random
from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from spacy_guspee.events._nesting import in_text_order
from spacy_guspee.events.mentions import get_mentions
from spacy_guspee.events.schema import GENIA_SIGNS, Schema, genia_types
from spacy_guspee.events.structures import Event, Mention
from spacy_guspee.factories import conditional_model
from spacy_guspee.kernels.hashing import hashes
from spacy_guspee.models.conditional.annotations import gold_labelling
from spacy_guspee.models.conditional.batch import Batch
from spacy_guspee.models.conditional.database_evidence import DatabaseEvidence
from spacy_guspee.models.conditional.decoding import decode
from spacy_guspee.models.conditional.derivations import Derivations
from spacy_guspee.models.conditional.fact_index import FactIndex
from spacy_guspee.models.conditional.settings import ConditionalSettings
from spacy_guspee.models.conditional.training import database_loss, labelling_loss

from .helpers import (
    EXPRESSION,
    NEG,
    POS,
    fact,
    parsed,
    random_sentence,
    slope,
    trees_of,
)

TYPES = ["Binding", EXPRESSION, NEG, POS]
SCHEMA = Schema(tuple(genia_types(GENIA_SIGNS)[name] for name in TYPES))
LABELS = ("dobj", "nsubj", "compound", "conj", "appos")
FACTS = [
    fact("Binding", Theme=["A", "B"]),
    fact(EXPRESSION, Theme="B"),
    fact(NEG, Cause="A", Theme="B"),
    fact(POS, Cause="B", Theme=fact(EXPRESSION, Theme="A")),
    fact(NEG, Cause=fact(EXPRESSION, Theme="B"), Theme=fact(POS, Theme="A")),
    fact(POS, Theme=fact(NEG, Theme=fact("Binding", Theme="A")))._replace(
        types=(NEG, POS)
    ),
]


def batch_of(docs, triggers):
    """triggers: From a word to the types that it may have."""
    stems = hashes(triggers)
    scores = np.where(
        [[name in types for name in TYPES] for types in triggers.values()], 0, -np.inf
    )
    model = conditional_model()
    model.attrs.update(
        schema=SCHEMA.to_json(), lexicon=[np.sort(stems), scores[stems.argsort()]]
    )
    return Batch(model, trees_of(docs))


def trigger_groups(candidates):
    """Return the sets of triggers that the chart has taken in at some point."""
    trees = candidates.trees

    def parent(node):
        head = trees.heads[node]
        return (
            parent(head)
            if head >= 0 and trees.labels[node] in ("conj", "appos")
            else head
        )

    groups = []

    def gather(node):
        so_far = set()
        parts = [{trigger} for trigger in np.flatnonzero(candidates.words == node)]
        for part in parts + [
            gather(child) for child in range(len(trees)) if parent(child) == node
        ]:
            so_far = so_far | part
            groups.append(so_far)
        return so_far

    gather(-1)
    return groups


def labellings(candidates):
    """Yield every choice of types and links that the model allows, as slots.

    Each event has a Theme, only events take part in links, two nodes have one link at
    most, and of each group at most one trigger has links that leave the group.
    """
    groups = trigger_groups(candidates)
    by_ends = {}
    for link, (source, inner) in enumerate(
        zip(candidates.source, candidates.inner, strict=True)
    ):
        ends = (
            frozenset((source, inner))
            if inner >= 0
            else (source, candidates.target_node[link])
        )
        by_ends.setdefault(ends, [None]).append(link)
    for choice in product(*by_ends.values()):
        links = [link for link in choice if link is not None]
        active = {
            candidates.source[link] for link in links if candidates.is_required[link]
        }
        pairs = [(candidates.source[link], candidates.inner[link]) for link in links]
        if not {end for pair in pairs for end in pair} <= active | {-1}:
            continue
        pairs = [pair for pair in pairs if pair[1] >= 0]
        pairs += [pair[::-1] for pair in pairs]
        if any(
            len({a for a, b in pairs if a in group and b not in group}) > 1
            for group in groups
        ):
            continue
        for types in product(*(np.flatnonzero(candidates.allowed[t]) for t in active)):
            slots = np.zeros(candidates.n_slots)
            typed, linked = candidates.split(slots)
            typed[list(active), list(types)] = linked[links] = 1
            yield slots


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    "triggers, names",
    [
        ({"w0": [NEG, POS], "w1": [POS], "w2": [EXPRESSION]}, "A"),
        ({"w0": [POS, EXPRESSION], "w1": ["Binding"]}, "AB"),  # w0 may start two events
        ({"w0": [POS], "w1": [NEG], "w2": [EXPRESSION], "w3": [EXPRESSION]}, "A"),
    ],
)
def test_random_trees(triggers, names, seed):
    rng = random.Random(seed)
    batch = batch_of([random_sentence(rng, 5, names, LABELS)], triggers)
    every = np.array(list(labellings(batch.candidates)))
    learned = np.random.default_rng(seed).normal(size=batch.chart.n_slots)
    scores = np.where(np.isfinite(batch.seeds), learned, -np.inf)
    totals = every @ learned
    posterior, best = batch.chart.inside_outside(scores), batch.chart.viterbi(scores)
    assert posterior.log_totals == pytest.approx([logsumexp(totals)])
    assert posterior.counts == pytest.approx(np.exp(totals - logsumexp(totals)) @ every)
    assert best.log_totals == pytest.approx([totals.max()])
    assert best.counts.tolist() == every[totals.argmax()].tolist()


def test_the_probability_of_a_nested_event_is_its_marginal_in_a_plain_tree():
    batch = batch_of(
        [parsed("A:1:nsubj w0:1:ROOT w1:1:dobj B:2:dobj", "AB")],
        {"w0": [NEG, POS], "w1": [EXPRESSION]},
    )
    every = np.array(list(labellings(batch.candidates)))
    scores = np.random.default_rng(0).normal(size=batch.chart.n_slots)
    chances = np.exp(every @ scores - logsumexp(every @ scores))
    marginals = batch.chart.inside_outside(
        np.where(np.isfinite(batch.seeds), scores, -np.inf)
    ).counts
    found = Derivations(batch.candidates, marginals, 0, max_nesting=5)

    def slots(row):
        if row < found.n_bare:
            return [found.trigger[row] * len(TYPES) + found.type[row]]
        inner = slots(found.inner[row]) if found.inner[row] >= 0 else []
        return [
            *slots(found.base[row]),
            batch.candidates.allowed.size + found.link[row],
            *inner,
        ]

    exact = [
        chances[every[:, slots(row)].all(axis=1)].sum() for row in range(found.n_bare)
    ]
    assert found.probability[: found.n_bare] == pytest.approx(exact)
    # The product of marginals misses only that w0 needs some Theme or other.
    nested = [row for row in found.cores if found.inner[row] >= 0]
    assert len(nested) == 4
    exact = [chances[every[:, slots(row)].all(axis=1)].sum() for row in nested]
    assert found.probability[nested] == pytest.approx(exact)


def random_batch(seed):
    sentence = random_sentence(random.Random(seed), 4, "AB", LABELS)
    return batch_of(
        [sentence], {"w0": [NEG, POS], "w1": TYPES, "w2": [EXPRESSION, POS]}
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("coverage", [1, 0.3])
def test_the_gradient_of_the_database_s_evidence(seed, coverage):
    batch, other = random_batch(seed), random_batch(seed + 100)
    index = FactIndex(FACTS, batch.candidates.families)
    evidence = DatabaseEvidence(
        index, [(b.candidates, b.posterior().counts) for b in (batch, other)], coverage
    )
    evidence.coverage[:] = coverage
    scores, direction = np.random.default_rng(seed).normal(
        size=(2, batch.chart.n_slots)
    )
    scores -= np.where(np.isfinite(batch.seeds), batch.seeds, 0) + 1
    expected = slope(
        lambda point: database_loss(evidence, batch, point)[0], scores, direction
    )
    assert abs(expected) > 1e-3
    assert database_loss(evidence, batch, scores)[1] @ direction == pytest.approx(
        expected, rel=1e-3
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_of_a_labelling_s_evidence(seed):
    batch = random_batch(seed)
    scores, direction = np.random.default_rng(seed).normal(
        size=(2, batch.chart.n_slots)
    )
    gold = batch.posterior().counts
    expected = slope(
        lambda point: labelling_loss(gold, 0.5, batch, point)[0], scores, direction
    )
    assert labelling_loss(gold, 0.5, batch, scores)[1] @ direction == pytest.approx(
        expected
    )


def test_a_fact_that_other_sentences_explain_rewards_less():
    def reward(n_sentences):
        docs = [parsed("w0:0:ROOT B:0:dobj", "B") for _ in range(n_sentences)]
        batch = batch_of(docs, {"w0": [EXPRESSION]})
        index = FactIndex(FACTS, batch.candidates.families)
        evidence = DatabaseEvidence(
            index, [(batch.candidates, batch.posterior().counts)]
        )
        return -database_loss(evidence, batch, np.full(batch.chart.n_slots, 2.0))[1][-1]

    assert reward(1) > 10 * reward(5) > 0


@pytest.mark.parametrize(
    "spec, events",
    [
        pytest.param(
            "A:1:hyphen w0:2:amod w1:2:ROOT B:2:nmod:of",
            [(POS, "w0", (EXPRESSION, "w1", "B"), "A")],
            id="sinking",
        ),
        pytest.param(
            "w0:0:ROOT A:2:compound w1:0:dobj B:4:compound w2:2:conj",
            [
                (POS, "w0", (EXPRESSION, "w1", "A")),
                (POS, "w0", (EXPRESSION, "w2", "B")),
            ],
            id="coordinated arguments",
        ),
        pytest.param(
            "A:1:nsubj w0:1:ROOT w1:1:conj w2:2:dobj B:3:nmod:of",
            [
                (POS, "w0", (EXPRESSION, "w2", "B"), "A"),
                (NEG, "w1", (EXPRESSION, "w2", "B"), "A"),
            ],
            id="coordinated triggers that share arguments",
        ),
        pytest.param(
            "w0:0:ROOT A:0:nmod:of B:1:appos",
            [(EXPRESSION, "w0", "B")],
            id="apposition",
        ),
        pytest.param(
            "A:1:nsubj w0:1:ROOT B:1:dobj C:2:conj",
            [("Binding", "w0", "A", "B"), ("Binding", "w0", "A", "C")],
            id="binding partners",
        ),
        pytest.param(
            "w0:0:ROOT A:0:nmod:of",
            [(POS, "w0", (EXPRESSION, "w0", "A"))],
            id="two events on a word",
        ),
    ],
)
def test_events_go_to_states_and_back(spec, events):
    doc = parsed(spec, [name for name in "ABC" if f"{name}:" in spec])
    mentions = {mention.text: mention for mention in get_mentions(doc)}

    def build(item):
        if isinstance(item, str):
            return mentions[item]
        name, word, *values = item
        trigger = Mention(word, doc.text.index(word), doc.text.index(word) + 2, name)
        roles = ("Theme", "Theme" if name == "Binding" else "Cause")
        return Event(name, trigger, tuple(zip(roles, map(build, values), strict=False)))

    gold = in_text_order(map(build, events))
    batch = batch_of([doc], dict.fromkeys(["w0", "w1", "w2"], TYPES))
    [found] = decode(
        batch.candidates,
        gold_labelling(batch.candidates, batch.chart, [gold]),
        0.5,
        ConditionalSettings(),
    )
    assert set(found) == set(gold)
