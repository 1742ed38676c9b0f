"""The paper's states and evidence, against an enumeration written from the paper alone."""

import random
from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import logsumexp

from spacy_guspee.events.schema import GENIA, Schema
from spacy_guspee.models.paper.chart import Condensed, Slots, build_chart
from spacy_guspee.models.paper.decoding import Parse
from spacy_guspee.models.paper.evidence import pair_evidence
from spacy_guspee.models.paper.states import (
    NULL,
    PROTEIN,
    RAISING,
    WordLabel,
    states_for,
)

from .helpers import EXPRESSION, NEG, POS, fact, parsed, random_sentence, trees_of

TYPES = ["Binding", EXPRESSION, NEG, POS]
SCHEMA = Schema(tuple(GENIA.for_entities(["Protein"]).by_name[name] for name in TYPES))
STATES = states_for(SCHEMA, False)  # anchored or not, the labels are the same
SIGNS = {POS: 1, NEG: -1}
FACTS = [
    fact("Binding", Theme=["A", "B"]),
    fact(NEG, Cause="A", Theme="B"),
    fact(POS, Cause="B", Theme=fact(EXPRESSION, Theme="A")),
    fact(POS, Cause="C", Theme=fact(NEG, Theme=fact(NEG, Theme="A"))),
    fact(NEG, Cause=fact(POS, Theme="B"), Theme="C"),
]
KNOWN = [
    {("A", ("Binding", "Theme")), ("B", ("Binding", "Theme"))},
    {("A", (NEG, "Cause")), ("B", (NEG, "Theme"))},
    {("B", (POS, "Cause")), ("A", (POS, "Theme"), (EXPRESSION, "Theme"))},
    {("C", (POS, "Cause")), ("A", (POS, "Theme"), (POS, "Theme"))},
    {("B", (NEG, "Cause"), (POS, "Theme")), ("C", (NEG, "Theme"))},
]


def edge_options(parent, child):
    options = [NULL]
    if parent is None:
        return options
    if parent.raised and parent.basic == child.basic:
        options.append(RAISING)
    if parent.basic in SIGNS and child.basic != NULL:
        options += ["Theme", "Cause"]
    elif parent.basic in TYPES and child.basic == PROTEIN:
        options.append("Theme")
    return options


def is_well_formed(heads, words, edges, anchored):
    def below(node, label):
        return [i for i, head in enumerate(heads) if head == node and edges[i] == label]

    def themes(node):
        return len(below(node, "Theme")) + sum(map(themes, below(node, RAISING)))

    for node, word in enumerate(words):
        if len(below(node, RAISING)) != word.raised:
            return False
        is_top = word.basic in TYPES and edges[node] != RAISING
        fewest, most = 0 if anchored else 1, 99 if word.basic == "Binding" else 1
        if is_top and not fewest <= themes(node) <= most:
            return False
    return True


def labellings(heads, is_protein, anchored):
    plain = [word for word in STATES.words if word != (PROTEIN, False)]
    protein = [word for word in STATES.words if word == (PROTEIN, False)]
    for words in product(*(protein if flag else plain for flag in is_protein)):
        parents = [words[head] if head >= 0 else None for head in heads]
        for edges in product(*map(edge_options, parents, words, strict=True)):
            if is_well_formed(heads, words, edges, anchored):
                yield words, edges


def evidence_score(heads, names, words, edges, kappa):
    def ancestors(node):
        return [node, *ancestors(heads[node])] if node >= 0 else []

    def path(node, top):
        chain = ancestors(node)[: ancestors(node).index(top)][::-1]
        if not chain or NULL in (edges[i] for i in chain):
            return None
        steps = [
            (words[heads[i]].basic, edges[i]) for i in chain if edges[i] != RAISING
        ]
        while len(steps) > 2 and steps[1][0] in SIGNS and steps[2][0] in SIGNS:
            sign = SIGNS[steps[1][0]] * SIGNS[steps[2][0]]
            steps[1:3] = [(POS if sign > 0 else NEG, steps[2][1])]
        return names[node], *steps

    score = 0
    for one, other in combinations([i for i, name in enumerate(names) if name], 2):
        top = next(node for node in ancestors(one) if node in ancestors(other))
        ends = {path(one, top), path(other, top)}
        if None not in ends:
            score += kappa if ends in KNOWN else -kappa
    return score


def slots_used(layout, heads, words, edges):
    used = layout.like(np.zeros_like(layout.flat()))
    governing = list(zip(*np.nonzero(STATES.may_govern), strict=True))
    holding = list(zip(*np.nonzero(STATES.may_hold), strict=True))
    for node, (word, role) in enumerate(zip(words, edges, strict=True)):
        w = STATES.words.index(word)
        e = STATES.edges.index((role, word.basic if role == RAISING else NULL))
        used.words[node, w] = used.edges[node, holding.index((e, w))] = 1
        if heads[node] >= 0:
            used.governing[
                governing.index((STATES.words.index(words[heads[node]]), e))
            ] += 1
    return used.flat()


def check_against_enumeration(docs, kappa, seed, anchored=False):
    states = states_for(SCHEMA, anchored)
    trees = trees_of(docs)
    condensed = Condensed(trees)
    size = len(trees)
    shapes = (
        STATES.may_govern.sum(),
        (size, len(STATES.words)),
        (size, STATES.may_hold.sum()),
    )
    rng = np.random.default_rng(seed)
    scores = Slots(*(rng.normal(size=shape) for shape in shapes))
    evidence = pair_evidence(states, FACTS, trees, condensed, kappa) if kappa else None
    chart = build_chart(
        states, condensed, scores, np.arange(size), np.arange(size), evidence
    )

    log_totals, best_scores, expected, best, rewarded = [], [], [], [], False
    for sentence in range(len(docs)):
        rows = slice(*trees.bounds[sentence : sentence + 2])
        own = trees.select(np.array([sentence]))
        heads = own.heads.tolist()
        names = [
            w if m >= 0 else None
            for w, m in zip(own.words, own.mention_at, strict=True)
        ]
        layout = Slots(scores.governing, scores.words[rows], scores.edges[rows])
        every = list(labellings(heads, names, anchored))
        used = np.array([slots_used(layout, heads, *labelling) for labelling in every])
        rewards = np.array(
            [evidence_score(heads, names, *labelling, kappa) for labelling in every]
        )
        rewarded |= rewards.max() > 0
        totals = used @ layout.flat() + rewards
        log_totals.append(logsumexp(totals))
        best_scores.append(totals.max())
        expected.append(layout.like(np.exp(totals - log_totals[-1]) @ used))
        best.append(layout.like(used[totals.argmax()]))

    for found, totals, counts in (
        (chart.inside_outside(scores.flat()), log_totals, expected),
        (chart.viterbi(scores.flat()), best_scores, best),
    ):
        governing, words, edges = zip(*counts, strict=True)
        whole = Slots(sum(governing), np.vstack(words), np.vstack(edges))
        np.testing.assert_allclose(found.log_totals, totals, rtol=1e-10)
        np.testing.assert_allclose(found.counts, whole.flat(), atol=1e-9)
    return rewarded


@pytest.mark.parametrize("kappa", [0, 1.5, 20])
@pytest.mark.parametrize("seed, anchored", [(0, True), (1, False), (2, False)])
def test_random_trees(seed, anchored, kappa):
    rng = random.Random(seed)
    shapes = [(3, "AB"), (2, "ABC"), (2, "AB"), (2, "C"), (3, "AC")]
    check_against_enumeration(
        [random_sentence(rng, *shape) for shape in shapes], kappa, seed, anchored
    )


@pytest.mark.parametrize(
    "spec, names",
    [
        (
            "C:1:nsubj w0:1:ROOT w1:1:dobj w2:2:dobj A:3:dobj",
            "AC",
        ),  # a chain that collapses
        (
            "B:1:nsubj w0:1:ROOT w1:1:dobj w2:2:dobj A:3:dobj",
            "AB",
        ),  # RAISING inside a path
        (
            "B:1:dobj w0:2:nsubj w1:2:ROOT A:2:dobj C:2:dobj",
            "ABC",
        ),  # three pairs at once
    ],
)
def test_trees_that_can_hold_a_fact(spec, names):
    assert check_against_enumeration([parsed(spec, names)], kappa=20, seed=0)


def test_a_conjunct_is_one_node_and_any_of_its_names_matches():
    trees = trees_of([parsed("A:1:nsubj w0:1:ROOT D:1:dobj and:2:cc B:2:conj", "ADB")])
    condensed = Condensed(trees)
    assert [trees.words[node] for node in condensed.nodes] == ["A", "w0", "D", "and"]
    assert [trees.words[node] for node in condensed.conjuncts[2]] == ["D", "B"]
    assert len(pair_evidence(STATES, FACTS, trees, condensed, 20).matches) == 3


@pytest.mark.parametrize(
    "edges, expected",
    [
        (["Cause", NULL, "Theme", "Cause", NULL], []),
        (["Theme", NULL, "Cause", "Cause", NULL], [f"{POS}(Theme=A)"]),
        (
            [NULL, NULL, "Theme", NULL, "Theme"],
            [f"{POS}(Theme={NEG}(Theme=C))", f"{NEG}(Theme=C)"],
        ),
    ],
)
def test_an_event_is_written_only_if_its_themes_lead_to_a_protein(edges, expected):
    trees = trees_of([parsed("A:1:nsubj w0:1:ROOT w1:1:dobj B:2:nmod C:2:nmod", "ABC")])
    states, condensed, rows = states_for(SCHEMA, True), Condensed(trees), np.arange(5)
    words = [WordLabel(basic) for basic in (PROTEIN, POS, NEG, PROTEIN, PROTEIN)]
    layout = Slots(
        np.zeros(states.may_govern.sum()),
        np.zeros((5, len(states.words))),
        np.zeros((5, states.may_hold.sum())),
    )
    scores = layout.like(20 * slots_used(layout, trees.heads, words, edges))
    scores.governing[:] = 0
    chart = build_chart(states, condensed, scores, rows, rows)
    [events] = Parse(states, trees, condensed, chart, scores).events(0).events()
    assert sorted(map(str, events)) == sorted(expected)
