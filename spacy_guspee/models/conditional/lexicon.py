"""Which stems may trigger which event types, and how readily before any learning."""

from typing import NamedTuple

import numpy as np

from ...kernels.arrays import Floats, Ints, join


class Lexicon(NamedTuple):
    stems: Ints  # sorted hashes
    scores: Floats  # [stem, type]; -inf where the stem cannot trigger the type

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """Return the indices of the keys that are stems here, and their rows."""
        return join(keys, self.stems)

    def without_empty_rows(self) -> Lexicon:
        used = np.isfinite(self.scores).any(axis=1)
        return Lexicon(self.stems[used], self.scores[used])

    def with_types(self, names: list[str], more_names: list[str]) -> Lexicon:
        """Go from columns for `names` to columns for `more_names`."""
        scores = np.full((len(self.stems), len(more_names)), -np.inf)
        scores[:, list(map(more_names.index, names))] = self.scores
        return Lexicon(self.stems, scores)
