"""What the default model makes of a database: triggers, coverage, other schemas."""

import random

import numpy as np
import pytest

from spacy_guspee.events.structures import MAX_DEPTH
from spacy_guspee.models.conditional.coverage import (
    curated_documents,
    place_coverage,
    share_from_text,
)
from spacy_guspee.models.conditional.settings import TrainingSettings
from spacy_guspee.structure.limits import LimitWarning

from .helpers import fact, fitted_model, parsed, predicted, trees_of

TRAINING = TrainingSettings()
VERBS = {"Purchase": ["buys", "acquires"], "Lawsuit": ["sues"], None: ["meets"]}


def clause(subject, verb, object_):
    doc = parsed(
        f"{subject}:1:nsubj {verb}:1:ROOT {object_}:1:dobj", [subject, object_]
    )
    doc[1].tag_ = "VBZ"
    return doc


@pytest.mark.parametrize("n_names", [30, 10_000])
def test_another_schema_is_learned_from_its_database_alone(n_names):
    rng = random.Random(0)
    docs, facts = [], []
    for _ in range(150):
        name = rng.choice(list(VERBS))
        one, other = (f"F{number}x" for number in rng.sample(range(n_names), 2))
        docs.append(clause(one, rng.choice(VERBS[name]), other))
        if name:
            facts.append(fact(name, Theme=other, Agent=one))
    unseen = [clause("X", verb, "Y") for verb in ("acquires", "sues", "meets")]
    found = predicted(fitted_model(docs, facts), unseen)
    assert [list(map(str, events)) for events in found] == [
        ["Purchase(Theme=Y, Agent=X)"],
        ["Lawsuit(Theme=Y, Agent=X)"],
        [],
    ]


def test_curated_documents_are_told_by_their_rare_names():
    docs = [clause(f"A{i}x", "binds", f"B{i}x") for i in range(100)]
    known = {f"{letter}{i}x" for letter in "ab" for i in range(10)}
    assert np.flatnonzero(
        curated_documents(trees_of(docs), known, TRAINING)
    ).tolist() == list(range(10))


def test_a_database_with_many_other_names_is_not_all_from_the_text():
    trees = trees_of([clause("A", "binds", "B")])
    assert share_from_text(trees, {"a", "b"}, TRAINING) == 1
    assert share_from_text(trees, {"a", "b", *map(str, range(100))}, TRAINING) < 0.5


def test_coverage_is_not_fooled_by_a_common_name():
    names = np.append(np.arange(200), np.full(500, 200))
    is_recorded = (names < 10) | (names == 200)
    sparse, unseen = place_coverage(
        np.zeros(len(names), int), names, is_recorded, 2, TRAINING
    )
    assert sparse < 0.3
    assert unseen == 1


def test_a_list_of_300_proteins_gives_300_events(nlp):
    names = [f"P{i}x" for i in range(300)]
    spec = "expression:0:ROOT of:2:case P0x:0:nmod " + " ".join(
        f"{n}:2:conj" for n in names[1:]
    )
    assert len(nlp.get_pipe("guspee")(parsed(spec, names))._.events) == 300


def test_coordination_that_multiplies_is_cut_off_with_a_warning():
    causes, themes = ([f"{letter}{i}x" for i in range(60)] for letter in "CT")
    words = [
        f"{causes[0]}:60:nsubj",
        *(f"{name}:0:conj" for name in causes[1:]),
        "activates:60:ROOT",
    ]
    words += [f"{themes[0]}:60:dobj", *(f"{name}:61:conj" for name in themes[1:])]
    doc = parsed(" ".join(words), causes + themes)
    doc[60].tag_ = "VBZ"
    model = fitted_model([doc], [], {"Positive_regulation": ["activates"]})
    with pytest.warns(LimitWarning, match="more than 1000 events"):
        [events] = predicted(model, [doc])
    assert len(events) == 1000


def test_three_long_lists_do_not_multiply_into_millions_of_events():
    sizes = {"C": 90, "L": 90, "R": 300}
    causes, left, right = ([f"{c}{i}x" for i in range(n)] for c, n in sizes.items())

    def listed(names, place, head, label):
        return [f"{names[0]}:{head}:{label}", *(f"{n}:{place}:conj" for n in names[1:])]

    words = [*listed(causes, 0, 90, "nsubj"), "induces:90:ROOT", "binding:90:dobj"]
    words += ["of:93:case", *listed(left, 93, 91, "nmod")]
    words += ["to:184:case", *listed(right, 184, 91, "nmod")]
    doc = parsed(" ".join(words), causes + left + right)
    doc[90].tag_ = "VBZ"
    model = fitted_model(
        [doc], [], {"Positive_regulation": ["induces"], "Binding": ["binding"]}
    )
    with pytest.warns(LimitWarning, match="more than 1000 events"):
        [events] = predicted(model, [doc], 0.01)
    assert 1000 <= len(events) <= 2000


def test_a_chain_of_causes_is_cut_at_the_depth_limit():
    """Each "inducing A" is the subject of the next."""
    length = 3 * MAX_DEPTH
    names = [f"P{i}x" for i in range(length)]
    words = []
    for i, name in enumerate(names):
        head = f"{2 * i + 2}:nsubj" if i < length - 1 else f"{2 * i}:ROOT"
        words += [f"inducing:{head}", f"{name}:{2 * i}:dobj"]
    doc = parsed(" ".join(words), names)
    for token in list(doc)[::2]:
        token.tag_ = "VBG"
    model = fitted_model([doc], [], {"Positive_regulation": ["inducing"]})
    with pytest.warns(LimitWarning, match="nest more than"):
        [events] = predicted(model, [doc])

    def depth(value):
        inner = (depth(v) for _, v in getattr(value, "arguments", ()))
        return 1 + max(inner, default=-1)

    assert max(map(depth, events)) == MAX_DEPTH
