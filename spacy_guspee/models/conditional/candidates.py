"""The triggers and links that a batch of sentences could have."""

from typing import NamedTuple

import numpy as np

from ...kernels.arrays import Flags, Floats, Ints, join
from ...syntax.paths import find_paths, nearby_pairs
from ...syntax.trees import Trees
from .families import Families


class Triggers(NamedTuple):
    """A word is one trigger for each family of its types, so it may start two events."""

    trees: Trees
    families: Families
    words: Ints
    family: Ints
    seeds: Floats  # [trigger, type]; -inf for a type that it cannot have
    likely_words: Ints  # as the seeds have it

    def select(self, rows: Flags) -> "Triggers":
        return self._replace(
            words=self.words[rows], family=self.family[rows], seeds=self.seeds[rows]
        )


class Candidates:
    """Scores and marginals are flat: [trigger, type] first, then the links."""

    def __init__(self, triggers: Triggers, max_path_length: int) -> None:
        self.trees, self.families = triggers.trees, triggers.families
        self.words, self.family = triggers.words, triggers.family
        self.allowed = np.isfinite(triggers.seeds)
        self._find_pairs(max_path_length)
        self._find_links()

    def _find_pairs(self, max_length: int) -> None:
        """A pair joins a trigger to an argument: another trigger, or else an entity."""
        trees, families = self.trees, self.families
        entities = np.flatnonzero(trees.mention_at >= 0)
        nodes = np.concatenate([self.words, entities])
        sources, targets = nearby_pairs(trees, self.words, nodes)
        inner = np.where(targets < len(self.words), targets, -1)
        nests = np.bincount(families.place_family, families.takes_events) > 0
        possible = (inner < 0) | (nests[self.family[sources]] & (inner != sources))
        sources, targets, inner = sources[possible], targets[possible], inner[possible]
        near, self.paths = find_paths(
            trees, self.words[sources], nodes[targets], max_length
        )
        self.pair_source, self.pair_inner = sources[near], inner[near]

    def _find_links(self) -> None:
        """A link puts a pair's argument in one of the trigger's places."""
        families = self.families
        pairs, places = join(self.family[self.pair_source], families.place_family)
        fits = (self.pair_inner[pairs] < 0) | families.takes_events[places]
        self.pair, self.place = pairs[fits], places[fits]  # by link, as are the rest
        self.source = self.pair_source[self.pair]
        self.inner = self.pair_inner[self.pair]
        self.target_node = self.paths.targets[self.pair]
        self.is_required = families.is_required[self.place]

    @property
    def n_slots(self) -> int:
        return self.allowed.size + len(self.pair)

    def split(self, flat: Floats) -> tuple[Floats, Floats]:
        """Return views of the [trigger, type] part and of the links' part."""
        return flat[: self.allowed.size].reshape(self.allowed.shape), flat[
            self.allowed.size :
        ]
