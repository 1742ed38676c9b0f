"""The conversion between events and graphs, and the log-linear learner."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from spacy_guspee.events._nesting import in_text_order
from spacy_guspee.events.schema import GENIA_SIGNS, Schema, genia_types
from spacy_guspee.events.structures import MAX_DEPTH, Event
from spacy_guspee.learning.choices import Choices
from spacy_guspee.models.conditional.families import Families
from spacy_guspee.models.event_parser.anchors import gold_anchors
from spacy_guspee.models.event_parser.arcs import Arcs
from spacy_guspee.models.event_parser.conversion import ENTITY, Converter, GoldGraph
from spacy_guspee.models.event_parser.forest import Forest
from spacy_guspee.models.event_parser.settings import ParserSettings

from .helpers import EXPRESSION, POS, parsed, trees_of

FAMILIES = Families(Schema(tuple(genia_types(GENIA_SIGNS).values())))
NAMES = ["A", "B", "C", "D"]
TREES = trees_of([parsed(" ".join(f"{w}:4:dep" for w in [*NAMES, *["w"] * 40]), NAMES)])
CONVERTER = Converter(TREES, FAMILIES)
A, B, C, D = TREES.mentions


def event(name, node, *themes, cause=None):
    arguments = [("Theme", theme) for theme in themes] + [("Cause", cause)] * bool(
        cause
    )
    return Event(name, TREES.trigger(node, name), tuple(arguments))


def described(frames, types):
    (events,) = CONVERTER.events(dict.fromkeys(frames, 1.0), types, 0.5)
    return sorted(map(str, in_text_order(events)))


MADE_A, MADE_B = event(EXPRESSION, 4, A), event(EXPRESSION, 4, B)
CASES = {
    "merged duplicates": [event(POS, 5, m, cause=C) for m in (MADE_A, MADE_B)],
    "two types on a word": [event(POS, 4, MADE_A)],
    "a shared argument": [MADE_A, event("Phosphorylation", 5, A)],
    "separate bindings": [event("Binding", 4, A), event("Binding", 4, B)],
    "one binding": [event("Binding", 4, A, B)],
    "crossed bindings": [event("Binding", 4, a, b) for a in (A, B) for b in (C, D)],
    "an event as a cause": [event(POS, 6, event(POS, 5, B, cause=C), cause=MADE_A)],
}


@pytest.mark.parametrize("name", CASES)
def test_events_survive_the_conversion(name):
    events = in_text_order(CASES[name])
    gold = GoldGraph(CONVERTER, [events])
    frames = CONVERTER.frames(sorted(gold.arcs))
    assert set(frames) == gold.frames
    assert described(frames, gold.types) == sorted(map(str, events))


def regulations(nodes):
    number = FAMILIES.schema.names.index(POS)
    vertices = [CONVERTER.vertex(n, int(FAMILIES.family_of[number])) for n in nodes]
    return vertices, dict.fromkeys(vertices, number), FAMILIES.place_of(number, "Theme")


def test_a_cycle_is_cut():
    (first, second), types, theme = regulations([4, 5])
    entity = CONVERTER.vertex(0, ENTITY)
    arcs = [(first, theme, second), (second, theme, first), (second, theme, entity)]
    assert described(CONVERTER.frames(arcs), types) == [
        f"{POS}(Theme=A)",
        f"{POS}(Theme={POS}(Theme=A))",
    ]


@pytest.mark.parametrize("direction", [1, -1])
def test_nesting_is_bounded(direction):
    chain, types, theme = regulations(range(4, 44))
    arcs = [(a, theme, b) for a, b in pairwise([*chain, CONVERTER.vertex(0, ENTITY)])]
    found = described(CONVERTER.frames(arcs[::direction]), types)
    assert 1 < max(text.count("(") for text in found) <= MAX_DEPTH


@pytest.mark.parametrize("shared, n_events", [(True, 2), (False, 1)])
def test_the_best_graph_shares_an_argument_only_if_it_may(shared, n_events):
    gold = GoldGraph(CONVERTER, [CASES["a shared argument"]])
    settings = ParserSettings(shared_arguments=shared)
    arcs = Arcs(CONVERTER, gold_anchors(gold), settings)
    forest = Forest(arcs, np.where(arcs.are_gold(gold), 2.0 + arcs.source, -1.0))
    lists = forest.decode(settings, np.zeros(len(forest.siblings[0])))
    (frames,) = lists.frames(np.array([lists.scores.argmax()]))
    assert len(frames) == n_events and gold.frames.issuperset(frames)


def test_fitted_probabilities_match_the_frequencies():
    chosen = np.repeat([0, 1, -1], [50, 30, 20])  # -1: neither option
    features = csr_matrix(np.tile(np.eye(2, dtype=np.float32), (100, 1)))
    choices = Choices(features, np.repeat(np.arange(100), 2))
    weights = choices.fit((chosen[:, None] == [0, 1]).ravel(), l2=1e-3)
    assert choices.probabilities(weights)[:2] == pytest.approx([0.5, 0.3], abs=1e-3)


def test_cross_validated_scores_never_see_their_own_labels():
    folds = np.repeat(np.arange(4), 5)
    choices = Choices(csr_matrix(np.eye(4, dtype=np.float32)[folds]), np.arange(20))
    weights, scores = choices.cross_validate(np.ones(20, bool), folds, l2=1)
    assert (weights > 0.5).all() and not scores.any()
