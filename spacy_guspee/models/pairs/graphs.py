"""Lay out mention pairs and their sentences as the sparse matrices that the network reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...kernels.arrays import Floats, Ints, ranges
from ...learning.features import DISTANCES
from ...learning.hashed import Bag, Rows, own_features
from .words import PairWords

BITS = 18
NEIGHBOURS, PLACES = 5, 6
MAX_BETWEEN = 40  # words between two mentions, for them to be read


class Pooling(NamedTuple):
    """Sums words' vectors in each slot of each owner. A sum of n is divided by √n."""

    rows: Rows  # by owner, then slot
    scales: Floats  # [owner, slot, 1]

    def __call__(self, vectors: Floats) -> Floats:
        """Return a row for each owner, with its slots side by side."""
        sums = (self.rows @ vectors).reshape(*self.scales.shape[:2], -1)
        sums *= self.scales
        return sums.reshape(len(sums), -1)

    def backprop(self, d_pooled: Floats) -> Floats:
        d_sums = d_pooled.reshape(*self.scales.shape[:2], -1) * self.scales
        return self.rows.matrix().T @ d_sums.reshape(self.scales.size, -1)


class Graph(NamedTuple):
    words: Rows  # their features
    pairs: Rows
    neighbours: (
        Pooling  # a word itself, the one before, the next, its head, its children
    )
    places: (
        Pooling  # a pair's two ends, its top, its path's two sides, the words between
    )


def graph_of(words: PairWords) -> Graph:
    """It holds the sentences that have a pair. The features are as hashed."""
    trees, paths = words.trees, words.paths
    nodes = trees.nodes_of(np.unique(trees.sentences[paths.sources]))
    numbers = np.full(len(trees) + 1, -1, np.int32)
    numbers[nodes] = every = np.arange(len(nodes))
    beside = (words.near(nodes, -1), words.near(nodes, 1), trees.heads[nodes])
    before, after, heads = numbers[np.array(beside)]
    neighbours = [(every, own) for own in (every, before, after, heads)]

    pairs, middle = np.arange(len(paths.sources)), words.inside.shape[1] // 2
    sides = numbers[words.inside[:, :middle]], numbers[words.inside[:, middle + 1 :]]
    ends = numbers[np.array([paths.sources, paths.targets, words.top])]
    gaps = np.abs(ends[0] - ends[1]) - 1
    places = [
        *((pairs, own) for own in ends),
        *((pairs.repeat(side.shape[1]), side.ravel()) for side in sides),
        ranges(ends[:2].min(axis=0) + 1, gaps * (gaps <= MAX_BETWEEN)),
    ]
    return Graph(
        _word_features(words, nodes),
        _pair_features(words),
        _pooling([*neighbours, (heads, every)], len(nodes), len(nodes)),
        _pooling(places, len(pairs), len(nodes)),
    )


def _pooling(
    slots: Sequence[tuple[Ints, Ints]], n_owners: int, n_words: int
) -> Pooling:
    """slots: Owners and their words; -1 is none."""
    rows = np.concatenate([own * len(slots) + n for n, (own, _) in enumerate(slots)])
    columns = np.concatenate([words for _, words in slots])
    is_real = (rows >= 0) & (columns >= 0)
    rows, columns = rows[is_real], columns[is_real]
    sizes = np.bincount(rows, minlength=n_owners * len(slots))
    columns = columns[np.argsort(rows, kind="stable")].astype(np.int32)
    scales = 1 / np.sqrt(sizes.clip(min=1), dtype=np.float32)
    return Pooling(
        Rows(columns, np.append(0, sizes.cumsum()), n_words),
        scales.reshape(n_owners, len(slots), 1),
    )


def _word_features(words: PairWords, nodes: Ints) -> Rows:
    trees, bag = words.trees, Bag(len(nodes))
    heads = trees.heads[nodes]
    bag.add("core", words.core[nodes], words.is_micro_rna[nodes])
    bag.add("class", words.kind[nodes])
    bag.add("tag", words.tag[nodes])
    bag.add("label", words.label[nodes])
    bag.add("head", np.where(heads < 0, 0, heads - nodes).clip(-3, 3))
    return own_features(bag, BITS).rows()


def _pair_features(words: PairWords) -> Rows:
    paths, bag = words.paths, Bag(len(words.top))
    sides = {"up": paths.source_side, "down": paths.target_side}
    bag.add("distance", DISTANCES.searchsorted(paths.targets - paths.sources))
    bag.add("between", words.n_between)
    bag.add("shape", *((side >= 0).sum(axis=1) for side in sides.values()))
    bag.add("coordination", paths.coordination)
    for name, side in sides.items():
        bag.add(f"first {name}", words.label[side[:, 0]])
        bag.add(f"last {name}", words.label[paths.last_of(side)])
    return own_features(bag, BITS).rows()
