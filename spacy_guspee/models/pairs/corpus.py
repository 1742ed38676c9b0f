"""The mention pairs of a training text, in bags."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
lazy from scipy.sparse import vstack

from ...events.structures import TextFact
from ...kernels.arrays import Ints
from ...syntax.paths import Paths
from ...syntax.trees import Trees
from .evidence import UNCITED, Bag, Claims
from .model import Inputs, MentionPairs
from .network import Network
from .relations import Relations
from .settings import PairSettings, PairTraining

# From some trees to the facts that each of their documents' events give.
EventFacts = Callable[[Trees], Sequence[Sequence[TextFact]]]


class Sample:
    """The pairs to train on: all that fit in memory, and those with a fact first."""

    def __init__(
        self,
        trees: Trees,
        ids: Sequence[str],
        claims: Claims,
        settings: PairSettings,
        training: PairTraining,
    ) -> None:
        self.trees, self.settings = trees, settings
        numbers: dict[Bag, int] = {}
        self._parts: list[Ints] = []  # by part of the trees: each pair's bag
        for documents, part in trees.parts():
            paths, own = MentionPairs(part, settings).paths, ids[documents]
            cited = [id_ if id_ in claims.cited else UNCITED for id_ in own]
            keys = (
                Bag(
                    part.name(source),
                    part.name(target),
                    cited[part.document_of(source)],
                )
                for source, target in zip(
                    paths.sources.tolist(), paths.targets.tolist(), strict=True
                )
            )
            self._parts.append(
                np.array([numbers.setdefault(k, len(numbers)) for k in keys], int)
            )
        every = np.concatenate([np.zeros(0, int), *self._parts])
        sizes = np.bincount(every)
        has_claim = np.array([bool(claims.on(bag)) for bag in numbers], bool)
        room = max(
            training.max_pairs - sizes[has_claim].clip(max=training.max_bag).sum(),
            training.max_pairs // 2,
        )
        rate = min(1, room / max(1, sizes[~has_claim].clip(max=training.max_bag).sum()))
        is_chosen = has_claim | (np.random.random(len(sizes)) < rate)
        self._is_kept = is_chosen[every] & (
            np.random.random(len(every)) * sizes[every] < training.max_bag
        )
        chosen, self.bag_of = np.unique(every[self._is_kept], return_inverse=True)
        listed = list(numbers)
        self.bags = [listed[number] for number in chosen.tolist()]
        self.weights = np.where(has_claim[chosen], 1, 1 / rate)
        self.met = {claim for bag in self.bags for claim in claims.on(bag)}

    def aspects(self, least: int) -> set[str]:
        counts = Counter(
            min(pair.aspects) for pair, _ in self.met if len(pair.aspects) == 1
        )
        return {aspect for aspect, count in counts.items() if count >= least}

    def read(
        self,
        relations: Relations,
        event_facts: EventFacts | None,
        network: Network | None,
    ) -> tuple[Inputs, Paths]:
        """Return the pairs' rows, with features as hashed, and their paths in all the trees."""
        read, paths, first_node = [], [], 0
        kept = np.split(self._is_kept, np.cumsum(list(map(len, self._parts))))
        for (_, part), is_kept in zip(self.trees.parts(), kept, strict=False):
            pairs = MentionPairs(
                part, self.settings, event_facts(part) if event_facts else ()
            )
            rows = pairs.inputs(relations)
            if network:
                rows.offsets[is_kept] = pairs.offsets(
                    network, np.flatnonzero(is_kept), relations
                )
            rows = rows._replace(features=rows.features.matrix(bool))
            read.append([column[is_kept] for column in rows])
            *nodes, coordination = pairs.paths.select(is_kept)
            paths.append(
                [*(np.where(n < 0, -1, n + first_node) for n in nodes), coordination]
            )
            first_node += len(part)
        columns = map(np.concatenate, zip(*paths, strict=True))
        features, *dense = zip(*read, strict=True)
        return Inputs(vstack(features, "csr"), *map(np.vstack, dense)), Paths(*columns)
