"""Distant supervision by a database: a loss on the chart's marginals.

An event in the text enters the database with some probability, the coverage. So:

- Each claim should be explained at least once, by a noisy-or over its derivations in
  the whole corpus. A sentence gains little from a claim that others already explain.
- A link that no fact supports counts against a parse, as far as the coverage goes.
- A second derivation of one fact from one mention is surplus.
"""

from collections.abc import Sequence

import numpy as np

from ...kernels.arrays import Floats, Ints
from ...kernels.hashing import conjoin, hash_string
from ...structure.candidates import Candidates
from ...structure.derivations import Derivations
from ...syntax.trees import Trees
from .coverage import place_coverage
from .fact_index import FactIndex
from .settings import TrainingSettings

MAX_NESTING = 5


def text_keys(trees: Trees) -> Ints:
    """By sentence, a hash of its document's text, which is the same in any batch."""
    documents, rows = np.unique(trees.documents, return_inverse=True)
    return np.array(
        [hash_string(trees.texts[d]) for d in documents.tolist()], np.uint64
    )[rows]


class DistantSupervision:
    """Holds the table, across batches, of how well each claim is explained."""

    def __init__(
        self,
        index: FactIndex,
        batches: Sequence[tuple[Candidates, Floats]],
        settings: TrainingSettings,
        from_text: float = 1.0,
    ) -> None:
        """batches: The candidates of each, with their marginals before any learning.
        from_text: The share of the claims that the text at hand is expected to state.
        """
        self.index, self.settings = index, settings
        self.unreachable = 1 - (1 - settings.unreachable) * from_text
        places, names, recorded = np.hstack(
            [self._confident_links(*b) for b in batches]
        )
        n_places = len(index.signatures.places)
        self.coverage = place_coverage(places, names, recorded > 0, n_places, settings)
        if not index.records_lone_names:
            self.coverage[index.signatures.is_required] *= settings.core_coverage
        self.log_unexplained = np.zeros(index.claims.shape[1])
        self.shares: dict[int, tuple[Ints, Floats]] = {}  # by sentence
        for batch in batches:
            self.loss(*batch)

    def _derivations(self, candidates: Candidates, marginals: Floats) -> Derivations:
        floor, find_forms = (
            self.settings.min_derivation,
            self.index.form_finder(candidates),
        )
        return Derivations(candidates, marginals, floor, MAX_NESTING, find_forms)

    def _record(
        self, trees: Trees, sentences: Ints, claims: Ints, logs: Floats
    ) -> None:
        """Replace the sentences' shares of the table."""
        keys = conjoin(text_keys(trees), trees.starts[trees.bounds[:-1]])
        for key in keys.tolist():
            if key in self.shares:
                np.subtract.at(self.log_unexplained, *self.shares.pop(key))
        order = np.argsort(keys[sentences], kind="stable")
        owners, firsts = np.unique(keys[sentences[order]], return_index=True)
        for key, rows in zip(owners.tolist(), np.split(order, firsts)[1:], strict=True):
            self.shares[key] = claims[rows], logs[rows]
        np.add.at(self.log_unexplained, claims, logs)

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
        found, settings = self._derivations(candidates, marginals), self.settings
        rows = np.arange(found.n_bare, len(found.link))
        coverage = self.coverage[candidates.place]
        unexplained, d_unexplained = self._unexplained(found, rows, coverage)
        surplus, d_surplus = _surplus(found, rows, coverage, settings)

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
            candidates.is_required,
            settings.required_recorded,
            settings.optional_recorded,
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
        trees, settings = found.graph.trees, self.settings
        members, claims = self.index.claims[found.form[rows]].nonzero()
        rows = rows[members]
        recorded = settings.max_recorded * coverage[found.link[rows]]
        missed = 1 - recorded * found.probability[rows]
        sentences = trees.sentences[found.entity[rows]]
        firsts, groups = _grouped(claims, sentences)
        here = np.bincount(groups, np.log(missed))

        self._record(trees, sentences[firsts], claims[firsts], here)
        elsewhere = np.minimum(self.log_unexplained[claims[firsts]] - here, 0)
        unexplained = (1 - self.unreachable * recorded[firsts]) * np.exp(
            here + settings.elsewhere * elsewhere
        )
        odds = unexplained / (1 - unexplained)
        gradient = np.bincount(
            members, -odds[groups] * recorded / missed, len(found.link) - found.n_bare
        )
        return -float(np.log1p(-unexplained).sum()), gradient


def _surplus(
    found: Derivations, rows: Ints, coverage: Floats, settings: TrainingSettings
) -> tuple[float, Floats]:
    """Count the expected derivations, beyond the first, of one form from one mention."""
    probability = settings.max_recorded * found.probability[rows]
    firsts, groups = _grouped(found.form[rows], found.entity[rows])
    weights = settings.surplus * coverage[found.link[rows]]
    none = np.exp(np.bincount(groups, np.log1p(-probability)))
    loss = weights @ probability - weights[firsts] @ (1 - none)
    return float(loss), settings.max_recorded * weights * (
        1 - none[groups] / (1 - probability)
    )


def _grouped(major: Ints, minor: Ints) -> tuple[Ints, Ints]:
    """Group rows by two columns. Return each group's first row, and each row's group."""
    keys = (major.astype(np.int64) << 32) + minor
    return np.unique(keys, return_index=True, return_inverse=True)[1:]
