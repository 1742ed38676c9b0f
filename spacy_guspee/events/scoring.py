"""Score events as BioNLP'09 Tasks 1 and 3 do, strictly or approximately."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from itertools import permutations, product
from typing import NamedTuple

from .document import Document
from .structures import Event, Mention

TOTAL = "Total"
MODIFICATIONS = {"Negation": "negated", "Speculation": "speculated"}
WORD_BREAKS = " .!?,\"'"


@dataclass(frozen=True)
class Counts:
    """One answer may match several gold events, so each side counts its own matches."""

    gold: int = 0
    gold_matched: int = 0
    answers: int = 0
    answers_matched: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def recall(self) -> float:
        return self.gold_matched / (self.gold or 1)

    @property
    def precision(self) -> float:
        return self.answers_matched / (self.answers or 1)

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


class Shape(NamedTuple):
    """What the scorer sees of an event. Equal shapes are one event."""

    type: str
    start: int
    end: int
    arguments: frozenset[tuple[str, "Shape | range"]]


class Matcher:
    """Match answers against one gold document.

    Approximate matching lets a trigger lie anywhere within the gold trigger and a
    word on each side, and compares only the Themes of nested events.
    """

    def __init__(self, gold: Document, *, strict: bool = False) -> None:
        self.text, self.strict = gold.text, strict
        self.first_alias = {
            _extent(mention): _extent(group[0])
            for group in gold.aliases
            for mention in group
        }
        triggers = [event.trigger for event in gold.events or ()]
        spans = [*(gold.mentions or ()), *triggers, *gold.other_spans]
        self.annotated = {offset for span in spans for offset in _extent(span)}
        self.gold: dict[str, list[Shape]] = defaultdict(list)
        for shape in self.shapes(gold.events or ()):
            self.gold[shape.type].append(shape)
        self.bounds = {
            (t.start_char, t.end_char): self._widen(t.start_char, t.end_char)
            for t in triggers
        }

    def shapes(self, events: Iterable[Event]) -> list[Shape]:
        return list(dict.fromkeys(map(self.shape, events)))

    def shape(self, event: Event) -> Shape:
        arguments = frozenset(
            (
                role,
                self.shape(value) if isinstance(value, Event) else self._entity(value),
            )
            for role, value in event.arguments
        )
        trigger = event.trigger
        return Shape(event.type, trigger.start_char, trigger.end_char, arguments)

    def matches(self, answer: Shape) -> list[Shape]:
        """Return the gold events that an answer matches."""
        return [gold for gold in self.gold[answer.type] if self._same(answer, gold)]

    def matches_as_argument(self, answer: Shape, gold: Shape) -> bool:
        return self._same(answer, gold, nested=True)

    def _entity(self, mention: Mention) -> range:
        return self.first_alias.get(_extent(mention), _extent(mention))

    def _widen(self, start: int, end: int) -> tuple[int, int]:
        def in_word(offset: int) -> bool:
            return (
                0 <= offset < len(self.text)
                and self.text[offset] not in WORD_BREAKS
                and offset not in self.annotated
            )

        start, end = start - 1, end + 1
        while in_word(start - 1):
            start -= 1
        while in_word(end):
            end += 1
        return start, end

    def _same(
        self, answer: Shape | range, gold: Shape | range, *, nested: bool = False
    ) -> bool:
        if self.strict or isinstance(answer, range) or isinstance(gold, range):
            return answer == gold
        start, end = self.bounds[gold.start, gold.end]
        if answer.type != gold.type or answer.start < start or answer.end > end:
            return False
        ours, theirs = (
            [a for a in shape.arguments if not nested or a[0] == "Theme"]
            for shape in (answer, gold)
        )
        return len(ours) == len(theirs) and self._pair_up(ours, theirs)

    def _pair_up(
        self,
        ours: list[tuple[str, Shape | range]],
        theirs: list[tuple[str, Shape | range]],
    ) -> bool:
        entities = [
            {a for a in side if isinstance(a[1], range)} for side in (ours, theirs)
        ]
        if entities[0] != entities[1]:
            return False
        inner = [[a for a in side if a not in entities[0]] for side in (ours, theirs)]
        return any(
            all(
                role == gold_role and self._same(answer, gold, nested=True)
                for (role, answer), (gold_role, gold) in zip(
                    order, inner[1], strict=True
                )
            )
            for order in permutations(inner[0])
        )


def _extent(mention: Mention) -> range:
    return range(mention.start_char, mention.end_char)


def score_events(
    pairs: Iterable[tuple[Document, Iterable[Event]]], *, strict: bool = False
) -> dict[str, Counts]:
    """Count matches for each event type and in total.

    pairs: Each gold document with the events predicted for it.
    """
    tallies: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for gold, events in pairs:
        matcher = Matcher(gold, strict=strict)
        found: set[Shape] = set()
        for answer in matcher.shapes(events):
            matches = matcher.matches(answer)
            # A second answer for the same gold events is neither right nor wrong.
            if not matches or not found.issuperset(matches):
                tallies[answer.type][2] += 1
                tallies[answer.type][3] += bool(matches)
                found.update(matches)
        for type_, shapes in matcher.gold.items():
            tallies[type_][0] += len(shapes)
            tallies[type_][1] += len(found.intersection(shapes))
    counts = {type_: Counts(*tallies[type_]) for type_ in sorted(tallies)}
    return {**counts, TOTAL: sum(counts.values(), Counts())}


def score_modifications(
    pairs: Iterable[tuple[Document, Iterable[Event]]], *, strict: bool = False
) -> dict[str, Counts]:
    """Count matches for negation and speculation, as in Task 3.

    The shared task treats a modification as an event whose Theme is the modified event,
    so approximate matching ignores that event's Cause.
    """
    counts = dict.fromkeys(MODIFICATIONS, Counts())
    for gold, events in pairs:
        matcher, answers = Matcher(gold, strict=strict), list(events)
        for name, flag in MODIFICATIONS.items():
            ours, theirs = (
                matcher.shapes(event for event in side if getattr(event, flag))
                for side in (answers, gold.events or ())
            )
            matches = [
                (answer, shape)
                for answer, shape in product(ours, theirs)
                if matcher.matches_as_argument(answer, shape)
            ]
            counts[name] += Counts(
                len(theirs),
                len({shape for _, shape in matches}),
                len(ours),
                len({answer for answer, _ in matches}),
            )
    return counts
