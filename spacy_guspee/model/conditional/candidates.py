"""The triggers and links that a batch of sentences could have."""

import numpy as np

from ...arrays import Floats, join, look_up
from ...syntax.paths import find_paths, nearby_pairs
from ...syntax.trees import Trees
from .families import Families
from .lexicon import Lexicon

MAX_PATH_LENGTH = 4


class Candidates:
    """A word is one trigger for each family of its types, so it may start two events.

    Scores and marginals are flat: [trigger, type] first, then the links.
    """

    def __init__(self, trees: Trees, families: Families, lexicon: Lexicon) -> None:
        self.trees, self.families = trees, families
        entries = look_up(lexicon.stems, trees.stem_hashes)
        words = np.flatnonzero((entries >= 0) & (trees.mention_at < 0))
        in_family = families.family_of == np.arange(len(families.types))[:, None]
        scores = np.where(in_family, lexicon.scores[entries[words], None], -np.inf)
        rows, self.family = np.nonzero(np.isfinite(scores).any(axis=2))
        self.words = words[rows]  # by trigger, as are `family` and the next two
        self.lexicon_scores = scores[rows, self.family]
        self.allowed = np.isfinite(self.lexicon_scores)
        self._find_pairs(MAX_PATH_LENGTH)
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
