"""Lay sentence trees out for the chart, with each conjunct of proteins as one node."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..._dp import Chart
from ...kernels.arrays import Flags, Floats, Ints, chain_tops, table
from ...kernels.grammar import PairEvidence
from ...syntax.trees import Trees
from .states import (
    DEPENDENCY,
    PLAIN_WORD,
    PROTEIN_WORD,
    ROOT_DEPENDENCY,
    TREE_LINK,
    States,
)


class Condensed:
    """The nodes that remain once conjoined proteins stand behind the first of them."""

    def __init__(self, trees: Trees, sentences: Flags | None = None) -> None:
        is_protein = trees.mention_at >= 0
        joined = is_protein & is_protein[trees.heads] & trees.has_label("conj", "appos")
        first = chain_tops(trees.heads, joined)
        follows = first != np.arange(len(trees))
        kept = ~follows if sentences is None else ~follows & sentences[trees.sentences]
        rows = np.where(kept, kept.cumsum() - 1, -1)
        self.nodes = np.flatnonzero(kept)  # in the trees; the rest is by row of this
        heads = trees.heads[self.nodes]
        self.heads = np.where(heads < 0, -1, rows[first[heads]])
        self.is_protein = is_protein[self.nodes]
        self.sentences = trees.sentences[self.nodes]
        self.conjuncts: dict[int, list[int]] = defaultdict(list)
        for node in np.flatnonzero(is_protein & kept[first]).tolist():
            self.conjuncts[int(rows[first[node]])].append(node)


class Slots(NamedTuple):
    """The chart's scores, or its counts, as three tables."""

    governing: Floats  # for each (word label, edge label) that is allowed
    words: Floats  # [row, word label]
    edges: Floats  # [row, each (edge label, word label) that is allowed]

    def flat(self) -> Floats:
        return np.concatenate([part.ravel() for part in self])

    def like(self, flat: Floats) -> Slots:
        parts = np.split(flat, np.cumsum([self.governing.size, self.words.size]))
        return Slots(
            *(part.reshape(own.shape) for part, own in zip(parts, self, strict=True))
        )


def build_chart(
    states: States,
    condensed: Condensed,
    slots: Slots,
    word_rows: Ints,
    edge_rows: Ints,
    evidence: PairEvidence | None = None,
) -> Chart:
    """word_rows, edge_rows: For each word, its row in those tables of `slots`."""
    nodes, links = chart_tables(condensed, slots, word_rows, edge_rows)
    return Chart(
        states.grammar, nodes, links, sum(part.size for part in slots), evidence
    )


def chart_tables(
    condensed: Condensed, slots: Slots, word_rows: Ints, edge_rows: Ints
) -> tuple[Ints, Ints]:
    """Word i is node i of the chart, and the dependency above it is node n + i."""
    heads = condensed.heads
    words = np.arange(len(heads))
    edges = words + len(heads)
    word_slots = slots.governing.size + word_rows * slots.words.shape[1]
    edge_slots = (
        slots.governing.size + slots.words.size + edge_rows * slots.edges.shape[1]
    )
    word_kinds = np.where(condensed.is_protein, PROTEIN_WORD, PLAIN_WORD)
    edge_kinds = np.where(heads < 0, ROOT_DEPENDENCY, DEPENDENCY)
    nodes = np.concatenate(
        [table(edges, word_kinds, word_slots), table(heads, edge_kinds, 0)]
    )
    links = np.concatenate(
        [
            table(edges, words, TREE_LINK, edge_slots),
            table(heads, edges, TREE_LINK, 0)[heads >= 0],
        ]
    )
    return nodes, links
