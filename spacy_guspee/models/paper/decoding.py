"""Read events off the best labelling of each tree."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from ..._dp import Chart
from ...events.structures import MAX_DEPTH
from ...kernels.arrays import Ints
from ...structure.assembly import assemble, unfold
from ...structure.candidates import Graph
from ...structure.limits import warn_of_limit
from ...structure.signatures import signatures_for
from ...structure.table import EventTable
from ...syntax.trees import Trees
from .chart import Condensed, Slots
from .states import NULL, PROTEIN, RAISING, States, WordLabel


class Labelling:
    def __init__(self, states: States, condensed: Condensed, best: Slots) -> None:
        self.word_slots = best.words.argmax(axis=1)
        self.edge_slots = best.edges.argmax(axis=1)
        self.labels = [states.words[slot] for slot in self.word_slots.tolist()]
        self.children: dict[int, list[tuple[str, int]]] = defaultdict(list)
        edges = np.nonzero(states.may_hold)[0][self.edge_slots]
        self.roles = [states.edges[edge].role for edge in edges.tolist()]
        for word, role in enumerate(self.roles):
            if role != NULL:
                self.children[int(condensed.heads[word])].append((role, word))
        self._drop_themeless(states)

    def _drop_themeless(self, states: States) -> None:
        """An event counts only if its Themes lead to a protein."""
        while themeless := {
            word
            for word in self.event_words()
            if states.types[self.labels[word].basic].roles[0].name
            not in dict(self.lower(word)[1])
        }:
            for word in themeless:
                self.labels[word] = WordLabel(NULL)
            for children in self.children.values():
                children[:] = [each for each in children if each[1] not in themeless]

    def event_words(self) -> list[int]:
        """Return the top word of each event, above any RAISING."""
        return [
            word
            for word, label in enumerate(self.labels)
            if label.basic not in (NULL, PROTEIN) and self.roles[word] != RAISING
        ]

    def lower(self, word: int) -> tuple[int, list[tuple[str, int]]]:
        """Follow RAISING down to the trigger or protein, collecting the arguments."""
        arguments = list(self.children[word])
        while self.labels[word].raised:
            word = next(child for role, child in self.children[word] if role == RAISING)
            arguments += self.children[word]
        return word, sorted(
            (a for a in arguments if a[0] != RAISING), key=lambda a: a[1]
        )

    def below(self, word: int) -> list[int]:
        words = [word]
        for parent in words:
            words.extend(child for _, child in self.children[parent])
        return words[1:]


@dataclass
class Parse:
    """The model's output. An event's score is that of its whole labelling."""

    states: States
    trees: Trees
    condensed: Condensed
    chart: Chart
    scores: Slots

    def events(self, threshold: float) -> EventTable:
        signatures, condensed = signatures_for(self.states.schema), self.condensed
        best = self.scores.like(self.chart.viterbi(self.scores.flat()).counts)
        labelling = Labelling(self.states, condensed, best)
        tops = labelling.event_words()
        types = np.array(
            [signatures.type_numbers[labelling.labels[w].basic] for w in tops], int
        )
        words = condensed.nodes[
            np.array([labelling.lower(top)[0] for top in tops], int)
        ]
        links = np.array(list(self._links(labelling, tops, types)), int).reshape(-1, 4)
        graph = Graph(self.trees, signatures, words, *links.T)
        unfolded, cores, triggers = unfold(graph, graph.certain(types))
        needed = [tops[trigger] for trigger in np.unique(triggers).tolist()]
        marginals = _marginals(labelling, condensed, self.chart, self.scores, needed)
        unfolded.scores = np.array([marginals[tops[t]] for t in triggers.tolist()])
        if len(needed) < len(tops):
            warn_of_limit(f"they nest more than {MAX_DEPTH} deep")
        return assemble(unfolded, cores, threshold)

    def _links(
        self, labelling: Labelling, tops: list[int], types: Ints
    ) -> Iterator[tuple[Any, ...]]:
        """Fillers of a role that repeats share an event; others make one each."""
        schema = self.states.schema
        signatures, numbers = signatures_for(schema), {w: n for n, w in enumerate(tops)}
        for source, (top, type_) in enumerate(zip(tops, types.tolist(), strict=True)):
            slots = {role.name: role.slots for role in schema.types[type_].roles}
            filled: Counter[str] = Counter()
            for role, child in labelling.lower(top)[1]:
                place = signatures.place_of(
                    type_, role, min(filled[role], slots[role] - 1)
                )
                filled[role] += 1
                word = labelling.lower(child)[0]
                if child in numbers:
                    yield source, place, numbers[child], self.condensed.nodes[word]
                else:
                    for node in _conjuncts(self.trees, self.condensed.conjuncts[word]):
                        yield source, place, -1, node


def _conjuncts(trees: Trees, nodes: list[int]) -> list[int]:
    return [n for n in nodes if n == nodes[0] or trees.labels[n] != "appos"]


def _marginals(
    labelling: Labelling,
    condensed: Condensed,
    chart: Chart,
    scores: Slots,
    tops: list[int],
) -> dict[int, float]:
    """Return the probability that each event's words and edges have their labels.

    It is the partition function with those labels fixed, over the free one.
    Sentences are independent, so one pass serves an event of each.
    """
    by_sentence = defaultdict(list)
    for word in tops:
        by_sentence[condensed.sentences[word]].append(word)
    free = chart.inside_outside(scores.flat()).log_totals
    marginals = {}
    for words in zip_longest(*by_sentence.values()):
        chosen = [word for word in words if word is not None]
        below = [child for word in chosen for child in labelling.below(word)]
        clamped = scores.like(scores.flat())
        for table, rows, slots in (
            (clamped.words, chosen + below, labelling.word_slots),
            (clamped.edges, below, labelling.edge_slots),
        ):
            kept = table[rows, slots[rows]]
            table[rows] = -np.inf
            table[rows, slots[rows]] = kept
        ratios = np.exp(chart.inside_outside(clamped.flat()).log_totals - free)
        marginals.update(
            {w: min(1.0, float(ratios[condensed.sentences[w]])) for w in chosen}
        )
    return marginals
