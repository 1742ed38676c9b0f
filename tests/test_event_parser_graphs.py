"""The conversion between events and graphs, and the log-linear learner."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from spacy_guspee.events.schema import GENIA
from spacy_guspee.events.structures import MAX_DEPTH, Event, in_text_order
from spacy_guspee.learning.choices import Choices, Chooser, fit_chooser, softmax
from spacy_guspee.learning.optimizer import Schedule
from spacy_guspee.learning.supervision import Supervision
from spacy_guspee.models.event_parser.arcs import Arcs
from spacy_guspee.models.event_parser.forest import Forest
from spacy_guspee.models.event_parser.labels import Labels
from spacy_guspee.models.event_parser.parsing import likely_events
from spacy_guspee.models.event_parser.settings import ParserSettings
from spacy_guspee.models.event_parser.vertices import Vertices
from spacy_guspee.structure.assembly import assemble, unfold
from spacy_guspee.structure.candidates import Graph
from spacy_guspee.structure.signatures import Signatures

from .helpers import EXPRESSION, POS, parsed, slope, trees_of

SIGNATURES = Signatures(GENIA.for_entities(["Protein"]))
NAMES = ["A", "B", "C", "D"]
TREES = trees_of([parsed(" ".join(f"{w}:4:dep" for w in [*NAMES, *["w"] * 40]), NAMES)])
A, B, C, D = TREES.mentions


def event(name, node, *themes, cause=None):
    arguments = [("Theme", theme) for theme in themes] + [("Cause", cause)] * bool(
        cause
    )
    return Event(name, TREES.trigger(node, name), tuple(arguments))


def described(table):
    return sorted(map(str, table.events()[0]))


def best_events(events, **settings):
    """Decode arcs that score above zero only if they are gold."""
    settings = ParserSettings(**settings)
    vertices = Vertices(TREES, SIGNATURES)
    labels = Labels(vertices, Supervision(SIGNATURES.schema, [events], [""]))
    arcs = Arcs(vertices, labels.anchors, settings)
    forest = Forest(arcs, np.where(labels.of_arcs(arcs)[0], 2.0 + arcs.source, -9.0))
    lists = forest.decode(settings, np.zeros(len(forest.siblings[0])))
    return described(likely_events(lists, (lists.ranks(lists.scores) == 0) * 1.0, 0.5))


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
    assert best_events(events) == sorted(map(str, events))


def regulations(nodes, links):
    """links: From a trigger to the trigger that is its Theme, or to -1 for A."""
    number, (source, inner) = SIGNATURES.type_numbers[POS], np.array(links).T
    places = np.full(len(links), SIGNATURES.place_of(number, "Theme"))
    nodes = np.array([*nodes, 0])
    graph = Graph(TREES, SIGNATURES, nodes[:-1], source, places, inner, nodes[inner])
    unfolded, cores, _ = unfold(graph, graph.certain(np.full(len(graph.words), number)))
    return described(assemble(unfolded, cores, 0.5))


def test_a_cycle_is_cut():
    assert regulations([4, 5], [(0, 1), (1, 0), (1, -1)]) == [
        f"{POS}(Theme=A)",
        f"{POS}(Theme={POS}(Theme=A))",
    ]


@pytest.mark.parametrize("direction", [1, -1])
def test_nesting_is_bounded(direction):
    found = regulations(range(4, 44), list(pairwise([*range(40), -1]))[::direction])
    assert 1 < max(text.count("(") for text in found) <= MAX_DEPTH


@pytest.mark.parametrize("shared, n_events", [(True, 2), (False, 1)])
def test_the_best_graph_shares_an_argument_only_if_it_may(shared, n_events):
    found = best_events(CASES["a shared argument"], shared_arguments=shared)
    assert len(found) == n_events and set(map(str, CASES["a shared argument"])) >= set(
        found
    )


def test_fitted_probabilities_match_the_frequencies():
    np.random.seed(0)
    chosen = np.repeat([0, 1, -1], [500, 300, 200])  # -1: neither option
    features = csr_matrix(np.tile(np.eye(2, dtype=np.float32), (1000, 1)))
    is_right = (chosen[:, None] == [0, 1]).ravel()
    choices = Choices(features, np.repeat(np.arange(1000), 2), is_right=is_right)
    fit_chooser(chooser := Chooser(1), choices, 10, Schedule(L2=0, dropout=0))
    found = softmax(chooser.predict(choices), choices.groups, 0)
    assert found[:2] == pytest.approx([0.5, 0.3], abs=0.01)


@pytest.mark.parametrize("rest", [0, -np.inf])
def test_the_gradient_of_a_choice(rest):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(10), 4)
    is_right = (rng.random(40) < 0.2) | ((np.arange(40) % 4 == 0) & bool(rest))
    choices = Choices(None, groups, rest, is_right=is_right)
    scores, direction = rng.normal(size=(2, 40))
    expected = slope(lambda point: choices.loss(point)[0], scores, direction)
    assert choices.loss(scores)[1] @ direction == pytest.approx(expected)
