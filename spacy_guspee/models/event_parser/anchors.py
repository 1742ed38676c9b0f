"""The anchor classifier: which words head an event, and of which type."""

from typing import NamedTuple

import numpy as np

from ...kernels.arrays import Flags, Floats, Ints, join, look_up
from ...kernels.hashing import conjoin, joined_keys
from ...learning.choices import Choices, binned, both, log_odds, softmax, valued
from ...learning.hashed import Bag, Features
from ..conditional.features import Words, trigger_features
from .conversion import Converter, GoldGraph
from .guide import Marginals

BITS = 18


class Anchors(NamedTuple):
    vertices: Ints  # ascending
    types: Ints
    probabilities: Floats  # of being an anchor; 0 marks a gold one that was missed
    type_shares: Floats  # the probability of the type, given an anchor

    def union(self, others: "Anchors") -> "Anchors":
        """Add the anchors that these lack, marked as missed."""
        others = others._replace(probabilities=np.zeros(len(others.vertices)))
        columns = [np.concatenate(pair) for pair in zip(self, others, strict=True)]
        firsts = np.unique(columns[0], return_index=True)[1]
        return Anchors._make(column[firsts] for column in columns)


def gold_anchors(gold: GoldGraph) -> Anchors:
    vertices, types = np.array(sorted(gold.types.items()), np.int64).reshape(-1, 2).T
    return Anchors(vertices, types, np.ones(len(types)), np.ones(len(types)))


def lexicon_keys(converter: Converter, vertices: Ints) -> Ints:
    """A lexicon is the sorted keys of the anchors seen: each a stem with a family."""
    stems = converter.trees.stem_hashes[converter.node(vertices)]
    return conjoin(stems, converter.family(vertices))


def proposed(
    converter: Converter, lexicon: Ints, marginals: Marginals, least: float
) -> Ints:
    """Return the vertices that the lexicon or the guide takes for possible anchors."""
    words = np.flatnonzero(converter.trees.mention_at < 0)
    families = np.arange(len(converter.families.types))
    vertices = converter.vertex(words[:, None], families).ravel()
    is_known = look_up(lexicon, lexicon_keys(converter, vertices)) >= 0
    is_guessed = marginals.of_anchors(vertices) >= least
    return vertices[is_known | is_guessed]


class AnchorOptions:
    """Each proposed vertex chooses one of its family's types, or none."""

    def __init__(
        self, converter: Converter, words: Words, vertices: Ints, marginals: Marginals
    ) -> None:
        families, self.vertices = converter.families, vertices
        self.groups, self.types = join(converter.family(vertices), families.family_of)
        nodes, size = converter.node(vertices), len(self.types)
        own, shared = trigger_features(words, nodes)
        _add_entity_features(shared, words, nodes)
        guessed = log_odds(marginals.of_anchors(vertices))
        typed = log_odds(marginals.of_types(vertices[self.groups], self.types))
        shared.add("guide", binned(guessed))
        family_keys = families.family_keys[families.family_of[self.types]]
        rows = np.arange(size)
        indicators = Features(
            [
                (own, self.groups, families.type_keys[self.types], rows),
                (shared, self.groups, family_keys, rows),
            ],
            size,
            BITS,
        ).matrix()
        values = [
            (joined_keys("guide anchor", size), guessed[self.groups]),
            (joined_keys("guide type", size), typed),
        ]
        self.choices = Choices(both(indicators, valued(values, BITS)), self.groups)

    def are_gold(self, gold: Anchors) -> Flags:
        found = look_up(gold.vertices, self.vertices[self.groups])
        return np.append(gold.types, -1)[found] == self.types

    def likely(self, scores: Floats, least: float) -> Anchors:
        probabilities = softmax(scores, self.groups, 0)
        totals = np.zeros(len(self.vertices))
        np.add.at(totals, self.groups, probabilities)
        kept = np.flatnonzero(totals >= least)
        best = np.lexsort((-probabilities, self.groups))[self.groups.searchsorted(kept)]
        shares = probabilities[best] / totals[kept]
        return Anchors(self.vertices[kept], self.types[best], totals[kept], shares)


def _add_entity_features(bag: Bag, words: Words, nodes: Ints) -> None:
    """A word is seldom an anchor unless an entity lies below it, or nearby."""
    trees = words.trees
    below = np.full(len(trees) + 1, 4)
    reached: Ints = np.flatnonzero(trees.mention_at >= 0)
    for steps in range(1, 4):
        reached = trees.heads[reached]
        reached = reached[reached >= 0]
        below[reached] = np.minimum(below[reached], steps)
    bag.add("entity below", below[nodes])
    bag.add("stem entity below", words.stem[nodes], below[nodes])
    bag.add("entity below head", below[nodes], below[trees.heads[nodes]])
