"""Turn marginals into the events that are at least as likely as a threshold."""

from collections import defaultdict
from itertools import product

import numpy as np

from ...arrays import Floats
from ...events.structures import Event, Mention
from ..limits import MAX_EVENTS_PER_TRIGGER, warn_of_limit
from .candidates import Candidates
from .derivations import Derivations

MIN_THRESHOLD = 0.01  # below it, nearly every pair of words would be an event
RIVAL_SHARE = 0.5  # of the best variant's probability, that another must reach
Variant = tuple[
    float, tuple[int, ...]
]  # a probability, and derivations that add arguments


def decode(
    candidates: Candidates, marginals: Floats, threshold: float
) -> list[list[Event]]:
    return Decoder(candidates, marginals, max(threshold, MIN_THRESHOLD)).events()


class Decoder:
    def __init__(
        self, candidates: Candidates, marginals: Floats, threshold: float
    ) -> None:
        self.trees, self.threshold = candidates.trees, threshold
        self.names = candidates.families.schema.names
        self.roles = [role for _, role, _ in candidates.families.places]
        found = Derivations(candidates, marginals, threshold)
        self.cores: list[int] = found.cores.tolist()
        self.probability: list[float] = found.probability.tolist()
        self.type: list[int] = found.type.tolist()
        self.inner: list[int] = found.inner.tolist()
        words = candidates.words[found.trigger]
        self.word: list[int] = words.tolist()
        self.document: list[int] = self.trees.documents[
            self.trees.sentences[words]
        ].tolist()
        self.place: list[int] = np.append(candidates.place, -1)[found.link].tolist()
        mentions = self.trees.mention_at[candidates.target_node]
        self.mention: list[int] = np.append(mentions, [-1])[found.link].tolist()
        self.extras: dict[int, dict[int, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )
        first_extra = found.levels[-3]
        for extra, core in enumerate(found.base[first_extra:].tolist(), first_extra):
            self.extras[core][self.place[extra]].append(extra)
        # [derivation, place]: the probability that its trigger leaves the place empty.
        empty = np.ones((len(found.active), len(self.roles)))
        np.multiply.at(empty, (candidates.source, candidates.place), found.unused)
        self.empty = empty[found.trigger]
        self.alone: list[float] = (
            found.probability * found.theme_only[found.trigger]
        ).tolist()
        self.triggers: dict[tuple[int, int], Mention] = {}  # by word and type
        self.counts: dict[tuple[int, int], int] = {}
        self.built: dict[int, list[Event]] = {}

    def events(self) -> list[list[Event]]:
        events: list[list[Event]] = [[] for _ in self.trees.sources]
        for core in self.cores:
            for event in self._events_of(core):
                if event.score >= self.threshold:
                    events[self.document[core]].append(event)
        return events

    def _variants(self, core: int) -> list[Variant]:
        """Return the core's likely ways to fill its other places, or else the best way."""
        variants: list[Variant] = [(self.alone[core], ())]
        if core not in self.extras:
            return variants
        for place, extras in self.extras[core].items():
            scale = 1 / (self.probability[core] * self.empty.item(core, place))
            variants += [
                (probability * self.probability[extra] * scale, (*chosen, extra))
                for probability, chosen in variants[:MAX_EVENTS_PER_TRIGGER]
                for extra in extras
            ]
        best = max(variants)
        least = max(self.threshold, RIVAL_SHARE * best[0])
        return [variant for variant in variants if variant[0] >= least] or [best]

    def _events_of(self, core: int) -> list[Event]:
        if core in self.built:
            return self.built[core]
        self.built[core] = []  # so that marginals that form a cycle end here
        key, name = (self.word[core], self.type[core]), self.names[self.type[core]]
        if key not in self.triggers:
            self.triggers[key], self.counts[key] = self.trees.trigger(key[0], name), 0
        trigger, events = self.triggers[key], []
        for probability, extras in self._variants(core):
            for arguments in product(*map(self._arguments, (core, *extras))):
                self.counts[key] += 1
                if self.counts[key] > MAX_EVENTS_PER_TRIGGER:
                    warn_of_limit(
                        f"a trigger has more than {MAX_EVENTS_PER_TRIGGER} events"
                    )
                    break
                events.append(Event(name, trigger, arguments, min(1.0, probability)))
        self.built[core] = events
        return events

    def _arguments(self, derivation: int) -> list[tuple[str, Event | Mention]]:
        role, inner = self.roles[self.place[derivation]], self.inner[derivation]
        if inner < 0:
            return [(role, self.trees.mentions[self.mention[derivation]])]
        return [(role, event) for event in self._events_of(inner)]
