"""The database as evidence: a loss on the chart's marginals.

An event in the text enters the database with some probability, the coverage. So:

- Each claim should be explained at least once, by a noisy-or over its derivations in
  the whole corpus. A sentence gains little from a claim that others already explain.
- A link that no fact supports counts against a parse, as far as the coverage goes.
- A second derivation of one fact from one mention is surplus.
"""

from collections.abc import Sequence

import numpy as np

from ...kernels.arrays import Floats, Ints
from .candidates import Candidates
from .coverage import place_coverage
from .derivations import Derivations
from .fact_index import FactIndex

FLOOR = 1e-6  # less likely derivations are left out
MAX_NESTING = 5
UNREACHABLE = 0.12  # the chance that a claim has no derivation in the chart
# Papers repeat their findings, so another sentence's explanation is discounted.
ELSEWHERE = 0.7
MAX_RECORDED = 0.99
REQUIRED_RECORDED, OPTIONAL_RECORDED = 0.9, 0.7  # scale the coverage, for absent links
SURPLUS = 1.0
# In a database of pairs, an event's core shows only where a second name joins it.
CORE_COVERAGE = 0.1


class DatabaseEvidence:
    """Holds the table, across batches, of how well each claim is explained."""

    def __init__(
        self,
        index: FactIndex,
        batches: Sequence[tuple[Candidates, Floats]],
        from_text: float = 1.0,
    ) -> None:
        """batches: The candidates of each, with their marginals before any learning.
        from_text: The share of the claims that the text at hand is expected to state.
        """
        self.index = index
        self.unreachable = 1 - (1 - UNREACHABLE) * from_text
        self.namers = {candidates: index.namer(candidates) for candidates, _ in batches}
        links = np.hstack([self._confident_links(*batch) for batch in batches])
        self.coverage = place_coverage(
            links[0], links[1], links[2] > 0, len(index.families.places)
        )
        if not index.records_lone_names:
            self.coverage[index.families.is_required] *= CORE_COVERAGE
        self.log_unexplained = np.zeros(index.claims.shape[1])
        self.contributions: dict[Candidates, tuple[Ints, Floats]] = {}
        for batch in batches:
            self.loss(*batch)

    def _derivations(self, candidates: Candidates, marginals: Floats) -> Derivations:
        return Derivations(
            candidates, marginals, FLOOR, MAX_NESTING, self.namers[candidates]
        )

    def _confident_links(self, candidates: Candidates, marginals: Floats) -> Ints:
        """Return rows of the links' places, their entities' names, and if a fact has them."""
        found = self._derivations(candidates, marginals)
        links = np.flatnonzero((found.linked > 0.5) & (candidates.inner < 0))
        names = candidates.trees.name_hashes[candidates.target_node[links]].view(
            np.int64
        )
        return np.stack([candidates.place[links], names, np.isin(links, found.link)])

    def loss(self, candidates: Candidates, marginals: Floats) -> tuple[float, Floats]:
        """Refresh the batch's share of the table. Return its loss, and the gradient."""
        found = self._derivations(candidates, marginals)
        rows = np.arange(found.n_bare, len(found.link))
        coverage = self.coverage[candidates.place]
        unexplained, d_unexplained = self._unexplained(found, rows, coverage)
        surplus, d_surplus = _surplus(found, rows, coverage)

        # A fact with a Cause does not support its core as an event without one.
        links, triggers, probability = (
            found.link[rows],
            found.trigger[rows],
            found.probability[rows],
        )
        needs_more = self.index.needs_more[found.form[rows]]
        trust = 1 - needs_more * found.theme_only[triggers]
        absent = found.linked - np.bincount(links, trust * probability, len(coverage))
        would_show = coverage * np.where(
            candidates.is_required, REQUIRED_RECORDED, OPTIONAL_RECORDED
        )
        would_show *= absent > 0
        d_absent = would_show / (1 - would_show * absent)

        d_marginals = found.backprop(
            np.append(
                np.zeros(found.n_bare),
                d_unexplained + d_surplus - trust * d_absent[links],
            ),
            np.bincount(
                triggers, d_absent[links] * probability * needs_more, len(found.active)
            ),
        )
        candidates.split(d_marginals)[1][:] += d_absent
        return unexplained + surplus - float(
            np.log1p(-would_show * absent).sum()
        ), d_marginals

    def _unexplained(
        self, found: Derivations, rows: Ints, coverage: Floats
    ) -> tuple[float, Floats]:
        """Score each claim in each sentence, with the other sentences held fixed."""
        candidates = found.candidates
        members, claims = self.index.claims[found.form[rows]].nonzero()
        rows = rows[members]
        recorded = MAX_RECORDED * coverage[found.link[rows]]
        missed = 1 - recorded * found.probability[rows]
        sentences = candidates.trees.sentences[found.entity[rows]]
        firsts, groups = _grouped(claims, sentences)
        here = np.bincount(groups, np.log(missed))

        if candidates in self.contributions:
            np.subtract.at(self.log_unexplained, *self.contributions[candidates])
        self.contributions[candidates] = claims[firsts], here
        np.add.at(self.log_unexplained, claims[firsts], here)
        elsewhere = np.minimum(self.log_unexplained[claims[firsts]] - here, 0)
        unexplained = (1 - self.unreachable * recorded[firsts]) * np.exp(
            here + ELSEWHERE * elsewhere
        )
        odds = unexplained / (1 - unexplained)
        gradient = np.bincount(
            members, -odds[groups] * recorded / missed, len(found.link) - found.n_bare
        )
        return -float(np.log1p(-unexplained).sum()), gradient


def _surplus(found: Derivations, rows: Ints, coverage: Floats) -> tuple[float, Floats]:
    """Count the expected derivations, beyond the first, of one form from one mention."""
    probability = MAX_RECORDED * found.probability[rows]
    firsts, groups = _grouped(found.form[rows], found.entity[rows])
    weights = SURPLUS * coverage[found.link[rows]]
    none = np.exp(np.bincount(groups, np.log1p(-probability)))
    loss = weights @ probability - weights[firsts] @ (1 - none)
    return float(loss), MAX_RECORDED * weights * (1 - none[groups] / (1 - probability))


def _grouped(major: Ints, minor: Ints) -> tuple[Ints, Ints]:
    """Group rows by two columns. Return each group's first row, and each row's group."""
    keys = (major.astype(np.int64) << 32) + minor
    return np.unique(keys, return_index=True, return_inverse=True)[1:]
