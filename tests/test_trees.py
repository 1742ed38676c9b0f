import random

import numpy as np
import pytest
from spacy.tokens import Doc

from spacy_guspee import InputError, set_mentions
from spacy_guspee.events.structures import name_key
from spacy_guspee.syntax.paths import find_paths, nearby_pairs

from .helpers import VOCAB, parsed, random_sentence, trees_of


def edges(doc):
    trees = trees_of([doc])
    return {
        f"{trees.words[head]} {label} {word}"
        for word, head, label in zip(
            trees.words, trees.heads, trees.labels, strict=True
        )
        if head >= 0
    }


def test_both_label_schemes_give_one_tree():
    ud = "Loss:4:nsubj of:2:case A:0:nmod is:4:cop vital:4:ROOT"
    ud += " for:6:case B:4:nmod C:6:conj D:6:conj"
    clear = "Loss:3:nsubj of:0:prep A:1:pobj is:3:ROOT vital:3:acomp"
    clear += " for:4:prep B:5:pobj C:6:conj D:7:conj"
    assert edges(parsed(ud, "A")) == edges(parsed(clear, "A"))
    assert {"Loss nmod:of A", "vital nsubj Loss", "B conj D"} <= edges(
        parsed(clear, "A")
    )


@pytest.mark.parametrize(
    "spec",
    [
        "IL-2-induced:1:amod growth:1:ROOT",
        "IL-2:2:npadvmod +-:2:punct +induced:3:amod growth:3:ROOT",
        "IL:4:nmod +-:0:punct +2:0:nummod +-:4:punct +induced:5:amod growth:5:ROOT",
    ],
)
def test_any_tokenization_gives_one_tree(spec):
    assert edges(parsed(spec, ["IL-2"])) == {
        "induced hyphen IL-2",
        "growth amod induced",
    }


@pytest.mark.parametrize(
    "spec, names, expected",
    [
        (
            "p50/p65:1:compound dimer:1:ROOT",
            ["p50", "p65"],
            {"dimer compound p50", "p50 conj p65"},
        ),
        ("A:1:compound up-regulation:1:ROOT", "A", {"up-regulation compound A"}),
        (
            "A-:3:amod and:0:cc B-induced:0:conj growth:3:ROOT",
            "AB",
            {"growth amod induced", "induced hyphen A", "A conj B", "A cc and"},
        ),
        (
            "NF-kappa:1:compound B-dependent:2:amod growth:2:ROOT",
            ["NF-kappa B"],
            {"growth amod dependent", "dependent hyphen NF-kappa B"},
        ),
    ],
)
def test_words_are_recut(spec, names, expected):
    assert edges(parsed(spec, names)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_any_parse_and_mentions_give_a_tree_with_one_node_for_each_mention(seed):
    rng = random.Random(seed)
    vocabulary = [
        "IL-2",
        "-",
        "/",
        "a/b-induced",
        "is",
        "of",
        "\n",
        " ",
        "(",
        "β𝒳",
        "up-down",
        "A-",
    ]
    labels = ["prep", "pobj", "pcomp", "attr", "conj", "appos", "case", "nmod", "amod"]
    for _ in range(60):
        size = rng.randint(1, 9)
        order = rng.sample(range(size), size)
        heads = {
            node: rng.choice([*order[:place], node]) for place, node in enumerate(order)
        }
        doc = Doc(
            VOCAB,
            words=rng.choices(vocabulary, k=size),
            spaces=[rng.random() < 0.5 for _ in range(size)],
            heads=[heads[i] for i in range(size)],
            deps=rng.choices(labels, k=size),
        )
        spans = {
            tuple(sorted(rng.sample(range(len(doc.text) + 1), 2))) for _ in range(3)
        }
        spans = [(start, end) for start, end in spans if doc.text[start:end].strip()]
        trees = trees_of([set_mentions(doc, spans)])
        assert sorted(trees.mention_at[trees.mention_at >= 0]) == list(
            range(len(spans))
        )
        assert np.count_nonzero(trees.heads < 0) == len(trees.documents)
        for node, word in enumerate(trees.words):
            written = doc.text[trees.starts[node] : trees.ends[node]]
            assert name_key(written) == name_key(word)
            top = node
            for _ in trees.words:
                top = max(trees.heads[top], 0) if trees.heads[top] >= 0 else top
            assert trees.heads[top] == -1
            assert trees.sentences[top] == trees.sentences[node]


def test_heads_in_a_cycle_are_refused():
    with pytest.raises(InputError, match="cycle"):
        trees_of([parsed("A:1:dep x:2:dep y:1:dep", "A")])


@pytest.mark.parametrize("seed", range(5))
def test_paths_agree_with_walking_the_tree(seed):
    trees = trees_of(
        [random_sentence(random.Random(seed), 9, "A", ["dobj", "nsubj", "conj"])]
    )

    def ancestors(node):
        return [node, *ancestors(trees.heads[node])] if node >= 0 else []

    def side(node, other):
        return [
            n
            for n in ancestors(node)
            if n not in ancestors(other) and trees.labels[n] != "conj"
        ]

    sources, targets = np.indices((len(trees), len(trees))).reshape(2, -1)
    expected = [(side(s, t), side(t, s)) for s, t in zip(sources, targets, strict=True)]
    near, paths = find_paths(trees, sources, targets, 3)
    assert near.tolist() == [
        i for i, (up, down) in enumerate(expected) if len(up + down) <= 3
    ]
    for pair, up, down in zip(near, paths.source_side, paths.target_side, strict=True):
        assert (up[up >= 0].tolist(), down[down >= 0].tolist()) == expected[pair]


def test_in_a_long_list_words_pair_with_their_neighbours_and_the_list_s_head():
    clauses = (f"binds:0:conj P{i}x:{2 * i}:dobj" for i in range(200))
    trees = trees_of([parsed(" ".join(clauses), ["P0x"])])
    nodes = np.arange(len(trees))
    pairs = list(zip(*nearby_pairs(trees, nodes, nodes), strict=True))
    assert len(pairs) == len(set(pairs))
    assert {(398, 399), (0, 398)} <= set(pairs)
    assert not {(398, 1), (0, 399)} & set(pairs)
