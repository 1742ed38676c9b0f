"""Read events off the best labelling of each tree."""

from collections import defaultdict
from itertools import chain, islice, product, zip_longest

import numpy as np

from ..._dp import Chart
from ...events.structures import MAX_DEPTH, Event, Mention
from ...structure.limits import MAX_EVENTS_PER_TRIGGER, warn_of_limit
from ...syntax.trees import Trees
from .chart import Condensed, Slots
from .states import NULL, PROTEIN, RAISING, States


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


def decode(
    states: States,
    trees: Trees,
    condensed: Condensed,
    chart: Chart,
    scores: Slots,
    threshold: float,
) -> list[list[Event]]:
    labelling = Labelling(
        states, condensed, scores.like(chart.viterbi(scores.flat()).counts)
    )
    values: dict[int, list[Event] | list[Mention]] = {}
    depths: dict[int, int] = {}
    structure = {word: labelling.lower(word) for word in labelling.event_words()}
    inner_first = _inner_first(structure)
    for word in inner_first:
        depths[word] = 1 + max(depths.get(child, 0) for _, child in structure[word][1])
    if max(depths.values(), default=0) > MAX_DEPTH:
        warn_of_limit(f"events nest more than {MAX_DEPTH} deep")
    tops = [word for word in inner_first if depths[word] <= MAX_DEPTH]
    marginals = _marginals(labelling, condensed, chart, scores, tops)
    found: list[list[Event]] = [[] for _ in trees.texts]
    for word in tops:
        bottom, arguments = structure[word]
        event_type = states.types[labelling.labels[word].basic]
        trigger = trees.trigger(condensed.nodes[bottom], event_type.name)
        slots = []
        for role in event_type.roles:
            groups = [
                [
                    (role.name, value)
                    for value in (
                        values[child]
                        if child in structure
                        else _conjuncts(
                            trees, condensed.conjuncts[labelling.lower(child)[0]]
                        )
                    )
                ]
                for name, child in arguments
                if name == role.name
            ]
            # Fillers of a role that repeats share an event; others make one each.
            slots += groups if role.slots > 1 or not groups else [list(chain(*groups))]
        combinations = list(islice(product(*slots), MAX_EVENTS_PER_TRIGGER + 1))
        if len(combinations) > MAX_EVENTS_PER_TRIGGER:
            warn_of_limit(f"a trigger has more than {MAX_EVENTS_PER_TRIGGER} events")
        events = [
            Event(event_type.name, trigger, combination, marginals[word])
            for combination in combinations[:MAX_EVENTS_PER_TRIGGER]
        ]
        values[word] = events
        if marginals[word] >= threshold:
            found[trees.document_of(condensed.nodes[word])] += events
    return found


def _conjuncts(trees: Trees, nodes: list[int]) -> list[Mention]:
    return [
        trees.mention(n) for n in nodes if n == nodes[0] or trees.labels[n] != "appos"
    ]


def _inner_first(structure: dict[int, tuple[int, list[tuple[str, int]]]]) -> list[int]:
    inner = {child for _, arguments in structure.values() for _, child in arguments}
    words = [word for word in structure if word not in inner]
    for word in words:
        words.extend(child for _, child in structure[word][1] if child in structure)
    return words[::-1]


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
