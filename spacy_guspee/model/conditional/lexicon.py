"""Which stems may trigger which event types, and how readily before any learning."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, look_up


class Lexicon(NamedTuple):
    stems: Ints  # sorted hashes
    scores: Floats  # [stem, type]; -inf where the stem cannot trigger the type

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """Return the indices of the keys that are stems here, and their rows."""
        # Most words are no trigger, and their low bits say so faster than a search.
        is_possible = np.zeros(1 << 16, bool)
        is_possible[self.stems.astype(np.uint16)] = True
        found = np.flatnonzero(is_possible[keys.astype(np.uint16)])
        rows = look_up(self.stems, keys[found])
        return found[rows >= 0], rows[rows >= 0]

    def without_empty_rows(self) -> "Lexicon":
        used = np.isfinite(self.scores).any(axis=1)
        return Lexicon(self.stems[used], self.scores[used])

    def with_types(self, names: list[str], more_names: list[str]) -> "Lexicon":
        """Go from columns for `names` to columns for `more_names`."""
        scores = np.full((len(self.stems), len(more_names)), -np.inf)
        scores[:, list(map(more_names.index, names))] = self.scores
        return Lexicon(self.stems, scores)
