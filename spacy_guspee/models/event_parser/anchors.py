"""The anchor classifier: which words head an event, and of which type."""

from typing import NamedTuple

import numpy as np

from ...kernels.arrays import Floats, Ints, join, look_up
from ...kernels.hashing import conjoin, joined_keys
from ...learning.choices import Choices, binned, both, log_odds, softmax, valued
from ...learning.features import Words, trigger_features
from ...learning.hashed import Bag, Features
from .guide import Guesses
from .vertices import Vertices

BITS = 18


class Anchors(NamedTuple):
    vertices: Ints  # ascending
    types: Ints
    probabilities: Floats  # of being an anchor; 0 marks a gold one that was missed
    type_shares: Floats  # the probability of the type, given an anchor

    def union(self, others: Anchors) -> Anchors:
        """Add the anchors that these lack, marked as missed."""
        others = others._replace(probabilities=np.zeros(len(others.vertices)))
        columns = [np.concatenate(pair) for pair in zip(self, others, strict=True)]
        firsts = np.unique(columns[0], return_index=True)[1]
        return Anchors._make(column[firsts] for column in columns)


def lexicon_keys(numbering: Vertices, vertices: Ints) -> Ints:
    """A lexicon is the sorted keys of the anchors seen: each a stem with a signature."""
    stems = numbering.trees.stem_hashes[numbering.node(vertices)]
    return conjoin(stems, numbering.signature(vertices))


def proposed(
    numbering: Vertices, lexicon: Ints, guesses: Guesses, least: float
) -> Ints:
    """Return the vertices that the lexicon or the guide takes for possible anchors."""
    words = np.flatnonzero(numbering.trees.mention_at < 0)
    signatures = np.arange(len(numbering.signatures.types))
    vertices = numbering.vertex(words[:, None], signatures).ravel()
    is_known = look_up(lexicon, lexicon_keys(numbering, vertices)) >= 0
    is_guessed = guesses.of_anchors(vertices) >= least
    return vertices[is_known | is_guessed]


class AnchorOptions:
    """Each proposed vertex chooses one of its signature's types, or none."""

    def __init__(
        self, numbering: Vertices, words: Words, vertices: Ints, guesses: Guesses
    ) -> None:
        signatures, self.vertices = numbering.signatures, vertices
        self.groups, self.types = join(
            numbering.signature(vertices), signatures.signature_of
        )
        nodes, size = numbering.node(vertices), len(self.types)
        own, shared = trigger_features(words, nodes)
        _add_entity_features(shared, words, nodes)
        guessed = log_odds(guesses.of_anchors(vertices))
        typed = log_odds(guesses.of_types(vertices[self.groups], self.types))
        shared.add("guide", binned(guessed))
        signature_keys = signatures.signature_keys[signatures.signature_of[self.types]]
        rows = np.arange(size)
        indicators = Features(
            [
                (own, self.groups, signatures.type_keys[self.types], rows),
                (shared, self.groups, signature_keys, rows),
            ],
            size,
            BITS,
        ).matrix()
        values = [
            (joined_keys("guide anchor", size), guessed[self.groups]),
            (joined_keys("guide type", size), typed),
        ]
        self.choices = Choices(both(indicators, valued(values, BITS)), self.groups)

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
        earlier = below[reached]
        below[reached] = np.minimum(earlier, steps)
    bag.add("entity below", below[nodes])
    bag.add("stem entity below", words.stem[nodes], below[nodes])
    bag.add("entity below head", below[nodes], below[trees.heads[nodes]])
