"""The compiled decoders against enumeration."""

from itertools import pairwise, product

import numpy as np
import pytest

from spacy_guspee.kernels._decoders import Graph

SEEDS = range(40)


class RandomGraph:
    """Some pairs of nodes have no arc, and some have two."""

    def __init__(self, seed, second_order):
        rng = np.random.default_rng(seed)
        self.n = int(rng.integers(2, 7))
        pairs = [(h, d) for h in range(self.n) for d in range(1, self.n) if h != d]
        counts = rng.choice(3, len(pairs), p=[0.25, 0.55, 0.2])
        arcs = rng.permutation(np.repeat(np.array(pairs, np.int32), counts, axis=0))
        self.heads, self.dependents = arcs.T.copy()
        # Whole numbers make ties.
        self.scores = rng.normal(0, 2, len(arcs)).round(0 if seed % 3 == 0 else 9)
        self.siblings = rng.normal(size=(len(arcs),) * 2) if second_order else None
        self.compiled = Graph(
            self.n, self.heads, self.dependents, self.scores, self.siblings
        )

    def ancestors(self, tree, node):
        found = []
        while node and len(found) <= self.n:
            node = self.heads[tree[node - 1]]
            found.append(node)
        return found

    def is_projective(self, tree):
        return all(
            head in self.ancestors(tree, between)
            for node, head in enumerate(self.heads[list(tree)], 1)
            for between in range(min(head, node) + 1, max(head, node))
        )

    def score(self, tree):
        total = self.scores[list(tree)].sum()
        for head in range(self.n if self.siblings is not None else 0):
            for side in (tree[head:], tree[: max(head - 1, 0)][::-1]):
                outward = [arc for arc in side if self.heads[arc] == head]
                total += sum(self.siblings[pair] for pair in pairwise(outward))
        return total

    def enumerate(self, projective):
        into = [np.flatnonzero(self.dependents == d) for d in range(1, self.n)]
        return {
            tree: self.score(tree)
            for tree in product(*into)
            if all(0 in self.ancestors(tree, node) for node in range(1, self.n))
            and (not projective or self.is_projective(tree))
        }


def check_trees(trees, scores, expected):
    assert len(set(map(tuple, trees))) == len(trees)
    assert list(scores) == pytest.approx([expected[tuple(tree)] for tree in trees])
    assert list(scores) == sorted(scores, reverse=True)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["1P", "2P", "1N"])
def test_exact_decoders_find_the_k_best(name, seed):
    graph = RandomGraph(seed, second_order=name == "2P")
    expected = graph.enumerate(projective=name != "1N")
    decode = graph.compiled.spanning if name == "1N" else graph.compiled.projective
    for k in (1, 2, 50, 1000):
        trees, scores = decode(k)
        check_trees(trees, scores, expected)
        assert list(scores) == pytest.approx(sorted(expected.values())[::-1][:k])


def test_the_approximate_decoder_improves_on_the_projective_one():
    optimal = improved = total = 0
    for seed in SEEDS:
        graph = RandomGraph(seed, second_order=True)
        expected = graph.enumerate(projective=False)
        trees, scores = graph.compiled.rearranged(50)
        check_trees(trees, scores, expected)
        _, projective = graph.compiled.projective(50)
        assert (scores[: len(projective)] >= projective - 1e-9).all()
        if len(projective):
            total += 1
            optimal += scores[0] == pytest.approx(max(expected.values()))
            improved += scores[0] > projective[0] + 1e-9
    assert improved >= 5
    assert optimal >= 0.9 * total


@pytest.mark.parametrize(
    "head, dependent, score", [(3, 1, 0), (1, 0, 0), (1, 1, 0), (0, 1, np.nan)]
)
def test_a_bad_arc_is_refused(head, dependent, score):
    with pytest.raises(ValueError, match="Arc 0"):
        Graph(3, np.int32([head]), np.int32([dependent]), np.float64([score]))
