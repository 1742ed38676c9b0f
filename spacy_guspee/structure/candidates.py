"""Triggers and the links from them to their arguments."""

from dataclasses import dataclass

import numpy as np

from ..kernels.arrays import Flags, Floats, Ints, join
from ..syntax.paths import Paths, find_paths, nearby_pairs
from ..syntax.trees import Trees
from .signatures import Signatures


@dataclass(eq=False)
class Graph:
    """A word is one trigger for each signature of its types, so it may start two events.

    Scores and marginals are flat: [trigger, type] first, then the links.
    """

    trees: Trees
    signatures: Signatures
    words: Ints  # by trigger: its node
    source: Ints  # by link, as are the rest: its trigger
    place: Ints
    inner: Ints  # the trigger that is its argument, or -1 for an entity
    target_node: Ints

    @property
    def is_required(self) -> Flags:
        return self.signatures.is_required[self.place]

    @property
    def n_typed(self) -> int:
        return len(self.words) * len(self.signatures.signature_of)

    @property
    def n_slots(self) -> int:
        return self.n_typed + len(self.source)

    def split(self, flat: Floats) -> tuple[Floats, Floats]:
        """Return views of the [trigger, type] part and of the links' part."""
        shape = len(self.words), len(self.signatures.signature_of)
        return flat[: self.n_typed].reshape(shape), flat[self.n_typed :]

    @property
    def sentences(self) -> Ints:
        """By slot."""
        by_trigger = self.trees.sentences[self.words]
        typed = by_trigger.repeat(len(self.signatures.signature_of))
        return np.append(typed, by_trigger[self.source])

    def certain(self, types: Ints) -> Floats:
        """Return the marginals of having all the links, and these types."""
        marginals = np.zeros(self.n_slots)
        typed, linked = self.split(marginals)
        typed[np.arange(len(types)), types] = linked[:] = 1
        return marginals


class Candidates(Graph):
    """All the links that some triggers could have.

    A pair joins a trigger to another or to an entity. It has a link for each place that
    its argument fits.
    """

    def __init__(
        self,
        trees: Trees,
        signatures: Signatures,
        words: Ints,
        signature: Ints,
        max_length: int,
    ) -> None:
        self.trees, self.signatures = trees, signatures
        self.words, self.signature = words, signature
        self.pair_source, self.pair_inner, self.paths = self._pairs(max_length)
        pairs, places = join(signature[self.pair_source], signatures.place_signature)
        is_entity = self.pair_inner[pairs] < 0
        fits = is_entity | signatures.takes_events[places]
        if not signatures.takes_entities.all():
            kinds = signatures.entity_types_at(
                trees, self.paths.targets[pairs[is_entity]]
            )
            fits[is_entity] = signatures.takes_entities[places[is_entity], kinds]
        self.pair, self.place = pairs[fits], places[fits]
        self.source = self.pair_source[self.pair]
        self.inner = self.pair_inner[self.pair]
        self.target_node = self.paths.targets[self.pair]

    def _pairs(self, max_length: int) -> tuple[Ints, Ints, Paths]:
        trees, signatures = self.trees, self.signatures
        nodes = np.append(self.words, (trees.mention_at >= 0).nonzero()[0])
        sources, targets = nearby_pairs(trees, self.words, nodes)
        inner = np.where(targets < len(self.words), targets, -1)
        nests = np.bincount(signatures.place_signature, signatures.takes_events) > 0
        possible = (inner < 0) | (nests[self.signature[sources]] & (inner != sources))
        sources, targets, inner = sources[possible], targets[possible], inner[possible]
        near, paths = find_paths(trees, self.words[sources], nodes[targets], max_length)
        return sources[near], inner[near], paths
