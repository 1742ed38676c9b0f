import random
from copy import deepcopy

import numpy as np
import pytest
import srsly
from spacy.tokens import DocBin

from scripts.network import Labelled, blank_network, joined
from spacy_guspee.learning.hashed import KnownFeatures, Rows
from spacy_guspee.models.pairs.graphs import BITS, graph_of
from spacy_guspee.models.pairs.model import MentionPairs
from spacy_guspee.models.pairs.network import Network
from spacy_guspee.models.pairs.relations import relations_for
from spacy_guspee.models.pairs.settings import PairSettings
from spacy_guspee.models.pairs.words import PairWords, mention_pairs

from .helpers import parsed, random_sentence, slope, trees_of
from .test_pairs import RIGHT, VERBS, clause, invented, readings, trained


def words_of(docs):
    trees = trees_of(docs)
    return PairWords(trees, mention_pairs(trees, PairSettings()), PairSettings())


def outputs(network, words):
    return network.predict(words, np.arange(len(words.top)))


def sentences(seed, names=("AAA", "BBB", "CCC")):
    rng = random.Random(seed)
    return [random_sentence(rng, rng.randrange(9), names) for _ in range(4)]


def random_network(words):
    graph, rng = graph_of(words), np.random.default_rng(0)
    columns = np.union1d(graph.words.columns, graph.pairs.columns)
    network = Network(relations_for(("complex", "general")), columns[1:])
    for layer, name in network.parameters():
        shape = layer.get_param(name).shape
        layer.set_param(name, rng.normal(0, 0.1, shape).astype(np.float32))
    return network


def test_a_feature_counts_once_in_training_and_in_prediction():
    hashed = Rows(np.int32([5, 9, 5, 2, 5, 5]), np.array([0, 4, 4, 6]), 16)
    rows = KnownFeatures(np.array([5, 9]), bits=4)(hashed)
    expected = [[1, 1], [0, 0], [1, 0]]
    assert rows.matrix().toarray().tolist() == expected
    assert (rows @ np.eye(2, dtype=np.float32)).tolist() == expected


def test_each_slot_pools_the_words_that_it_names():
    spec = "AAA:1:nsubj binds:1:ROOT the:3:det tail:1:dobj of:5:case BBB:3:nmod"
    words = words_of([parsed(spec, ["AAA", "BBB"])])
    graph, one_hot = graph_of(words), np.eye(6, dtype=np.float32)

    def slots(pooled):
        rows = pooled.reshape(-1, 6)
        assert np.allclose((rows**2).sum(axis=1), rows.any(axis=1))
        return [
            " ".join(words.trees.words[n] for n in row.nonzero()[0]) for row in rows
        ]

    around_tail, forward = graph.neighbours(one_hot)[3], graph.places(one_hot)[0]
    assert slots(around_tail) == ["tail", "the", "of", "binds", "the BBB"]
    assert slots(forward) == ["AAA", "BBB", "binds", "", "tail", "binds the tail of"]


@pytest.mark.parametrize("seed", range(3))
def test_a_pair_s_outputs_depend_on_neither_names_nor_other_sentences(
    seed, monkeypatch
):
    network = random_network(words := words_of(sentences(seed)))
    alone = [outputs(network, words_of([doc])) for doc in sentences(seed)]
    renamed = outputs(network, words_of(sentences(seed, ("TP53", "Myc", "ERK2"))))
    assert np.array_equal(outputs(network, words), np.vstack(alone))
    assert np.array_equal(outputs(network, words), renamed)
    assert renamed.std(axis=0).min() > 0
    monkeypatch.setattr("spacy_guspee.models.pairs.network.PIECE_PAIRS", 5)
    assert np.array_equal(outputs(network, words), renamed)


def test_the_gradient_of_the_embeddings():
    """It passes through every layer."""
    network = random_network(words := words_of(sentences(0)))
    model, graph = network.model, network.read(graph_of(words))
    rng, start = np.random.default_rng(0), model.get_param("E")
    weights = rng.normal(size=outputs(network, words).shape).astype(np.float32)

    def forward(embeddings):
        np.random.seed(0)  # the same dropout each time
        model.set_param("E", embeddings.astype(np.float32))
        return model.begin_update(graph)

    forward(start)[1](weights.copy())
    gradient = model.get_grad("E").copy()
    direction = gradient / (length := np.linalg.norm(gradient))
    measured = slope(lambda E: np.vdot(forward(E)[0], weights), start, direction, 1e-3)
    assert measured == pytest.approx(length, rel=0.02)


@pytest.mark.parametrize(
    "key, damage",
    [
        ("weights", lambda arrays: [arrays[0][1:], *arrays[1:]]),
        ("weights", lambda arrays: arrays[:-1]),
        ("columns", lambda columns: columns + (1 << BITS)),
    ],
)
def test_a_damaged_network_is_refused(key, damage):
    stored = random_network(words_of(sentences(0))).stored()
    with pytest.raises(ValueError):
        Network.from_stored(stored | {key: damage(stored[key])})


def test_a_network_learns_and_joins_the_linear_model(tmp_path):
    docs, facts = invented(600)
    nlp = trained(tmp_path, docs, facts)
    attrs = nlp.get_pipe("guspee").model.attrs
    DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / "own.spacy")
    srsly.write_jsonl(tmp_path / "own-facts.jsonl", facts)
    labelled = Labelled(linear := attrs["pairs"], tmp_path, ["own"])
    network = blank_network(linear, labelled.text.batches(labelled.sentences()))
    labelled.teach(network, passes=25, rate=0.002)
    attrs["pairs"] = scorer = deepcopy(joined(linear, network))
    assert readings(nlp) == RIGHT

    pairs = MentionPairs(trees_of(clause("A", v, "B") for v in VERBS), linear.settings)
    inputs, offsets = pairs.inputs(linear.relations), outputs(network, pairs.words)
    own = linear.settings.prior + linear.relations.scores(offsets, inputs.signs)
    likeliest = (linear.relations.listed[n] for n in own[:6:2].argmax(axis=1))
    assert list(map(str, likeliest)) == list(VERBS.values())[:3]

    alone, both = (model.scores(pairs, inputs) for model in (linear, scorer))
    assert np.allclose(both[:6:2], (alone + own)[:6:2] / 2, atol=1e-4)
