"""The default model's states against an enumeration, and its gradients by differences."""

import random
from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp
from spacy.util import registry
from thinc.api import fix_random_seed, set_dropout_rate

from spacy_guspee.events.mentions import get_mentions
from spacy_guspee.events.schema import GENIA, Schema
from spacy_guspee.events.structures import Event, Mention, in_text_order
from spacy_guspee.factories import conditional_model
from spacy_guspee.kernels.hashing import hashes
from spacy_guspee.learning.hashed import WEIGHTS
from spacy_guspee.learning.losses import partial_likelihood
from spacy_guspee.models.conditional.batch import Batch, Parse
from spacy_guspee.models.conditional.distant import DistantSupervision
from spacy_guspee.models.conditional.fact_index import FactIndex
from spacy_guspee.models.conditional.objective import (
    Objective,
    Targets,
    nearest_labelling,
)
from spacy_guspee.models.conditional.settings import (
    ConditionalSettings,
    TrainingSettings,
)
from spacy_guspee.structure.assembly import assemble, unfold
from spacy_guspee.structure.derivations import Derivations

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
SCHEMA = Schema(tuple(GENIA.for_entities(["Protein"]).by_name[name] for name in TYPES))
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


def model_of(triggers, **config):
    """triggers: From a word to the types that it may have."""
    stems = hashes(triggers)
    scores = np.where(
        [[name in types for name in TYPES] for types in triggers.values()], 0, -np.inf
    )
    model = conditional_model(**config)
    model.attrs.update(schema=SCHEMA, lexicon=[np.sort(stems), scores[stems.argsort()]])
    return model


def batch_of(docs, triggers):
    return Batch(model_of(triggers), trees_of(docs))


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


def labellings(batch):
    """Yield every choice of types and links that the model allows, as slots.

    Each event has a Theme, only events take part in links, two nodes have one link at
    most, and of each group at most one trigger has links that leave the group.
    """
    candidates = batch.candidates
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
        for types in product(*(np.flatnonzero(batch.allowed[t]) for t in active)):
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
    every = np.array(list(labellings(batch)))
    learned = np.random.default_rng(seed).normal(size=batch.chart.n_slots)
    scores = np.where(np.isfinite(batch.priors), learned, -np.inf)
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
    every = np.array(list(labellings(batch)))
    scores = np.random.default_rng(0).normal(size=batch.chart.n_slots)
    chances = np.exp(every @ scores - logsumexp(every @ scores))
    marginals = batch.chart.inside_outside(
        np.where(np.isfinite(batch.priors), scores, -np.inf)
    ).counts
    found = Derivations(batch.candidates, marginals, 0, max_nesting=5)

    def slots(row):
        if row < found.n_bare:
            return [found.trigger[row] * len(TYPES) + found.type[row]]
        inner = slots(found.inner[row]) if found.inner[row] >= 0 else []
        return [
            *slots(found.base[row]),
            batch.allowed.size + found.link[row],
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


TRIGGERS = {"w0": [NEG, POS], "w1": TYPES, "w2": [EXPRESSION, POS]}


def random_batch(seed):
    return batch_of([random_sentence(random.Random(seed), 4, "AB", LABELS)], TRIGGERS)


def parse_of(batch, scores):
    scores = np.where(np.isfinite(batch.priors), scores, -np.inf)
    return Parse(batch.candidates, scores, ConditionalSettings(), batch)


def distant_objective(*batches, coverage=1.0):
    objective = Objective(TrainingSettings())
    index = FactIndex(FACTS, batches[0].candidates.signatures)
    starts = [(b.candidates, objective.starting_marginals(b)) for b in batches]
    objective.distant = DistantSupervision(index, starts, objective.settings, coverage)
    return objective


def check_gradient(objective, batch, targets, seed, rel=1e-5):
    scores, direction = np.random.default_rng(seed).normal(
        size=(2, batch.chart.n_slots)
    )

    def loss(point):
        return objective.loss(parse_of(batch, point - 1), targets)

    expected = slope(lambda point: loss(point)[0], scores, direction)
    assert abs(expected) > 1e-3
    assert loss(scores)[1] @ direction == pytest.approx(expected, rel=rel)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("coverage", [1, 0.3])
def test_the_gradient_of_distant_supervision(seed, coverage):
    batch = random_batch(seed)
    objective = distant_objective(batch, random_batch(seed + 100), coverage=coverage)
    objective.distant.coverage[:] = coverage
    check_gradient(objective, batch, Targets(None, np.ones(1, bool), None), seed, 1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_of_staying_near_the_priors(seed):
    batch, objective = random_batch(seed), Objective(TrainingSettings())
    prior = objective.starting_marginals(batch), np.array([0.5])
    check_gradient(objective, batch, Targets(None, None, prior), seed)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("free_share", [0, 0.5])
def test_partial_labels_against_enumeration_and_differences(seed, free_share):
    sentence = random_sentence(random.Random(seed), 4, "AB", LABELS)
    batch = batch_of([sentence], {"w0": [POS, EXPRESSION], "w1": ["Binding"]})
    every, rng = np.array(list(labellings(batch))) > 0, np.random.default_rng(seed)
    is_gold = every[rng.integers(len(every))]
    is_free = (rng.random(len(is_gold)) < free_share) & ~is_gold
    scores = rng.normal(size=len(is_gold))
    agrees = ((every == is_gold) | is_free).all(axis=1)
    loss, _ = partial_likelihood(parse_of(batch, scores), is_gold, is_free)
    assert loss == pytest.approx(
        logsumexp(every @ scores) - logsumexp(every[agrees] @ scores)
    )
    targets = Targets((is_gold, is_free), None, None)
    check_gradient(Objective(TrainingSettings()), batch, targets, seed, 1e-4)


def test_the_scorer_s_gradient_reaches_the_hashed_weights_and_a_tok2vec():
    fix_random_seed(0)
    docs = [random_sentence(random.Random(n), 4, "AB", LABELS) for n in range(2)]
    embed = registry.architectures.get("spacy.MultiHashEmbed.v2")(
        8, ["NORM"], [50], False
    )
    model = model_of(TRIGGERS, tok2vec=embed)
    lexicon = model.attrs["lexicon"]
    model.initialize(X=docs, Y=SCHEMA).attrs["lexicon"] = lexicon
    set_dropout_rate(model, 0)
    scorer, batch = model.get_ref("scorer"), Batch(model, trees_of(docs), docs)
    rng, is_allowed = np.random.default_rng(0), np.isfinite(batch.priors)
    neural = scorer.layers[1]
    neural.set_param("U", rng.normal(size=neural.get_param("U").shape).astype("f"))
    d_scores = rng.normal(size=len(is_allowed)) * is_allowed
    scorer.begin_update(batch)[1](d_scores)
    table = next(layer for layer in embed.walk() if "E" in layer.param_names)
    places = (
        (scorer.layers[0], WEIGHTS),
        (neural, "U"),
        (neural.layers[1], "W"),
        (table, "E"),
    )
    for layer, name in places:
        start = layer.get_param(name).copy()
        direction = np.sign(layer.get_grad(name))

        def total(point, layer=layer, name=name):
            layer.set_param(name, point.astype("f"))
            return scorer.predict(batch)[is_allowed] @ d_scores[is_allowed]

        expected = slope(total, start, direction, step=1e-4)
        assert (layer.get_grad(name) * direction).sum() == pytest.approx(
            expected, rel=0.03
        )
        assert expected > 1
        layer.set_param(name, start)


def test_a_fact_that_other_sentences_explain_rewards_less():
    def reward(n_sentences):
        docs = [
            parsed(f"w0:0:ROOT B:0:dobj x{n}:0:dep", "B") for n in range(n_sentences)
        ]
        batch = batch_of(docs, {"w0": [EXPRESSION]})
        targets = Targets(None, np.ones(n_sentences, bool), None)
        return -distant_objective(batch).loss(
            parse_of(batch, batch.priors + 2), targets
        )[1][-1]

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
    unfolded, cores, _ = unfold(
        batch.candidates, nearest_labelling(batch, [gold]) * 1.0
    )
    [found] = assemble(unfolded, cores, 0.5).events()
    assert set(found) == set(gold)
