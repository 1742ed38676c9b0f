"""Score events as BioNLP'09 Tasks 1 and 3 do, strictly or approximately."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from itertools import permutations, product
from typing import NamedTuple

from .document import Document
from .mentions import CHEMICAL, FAMILY, entity_type
from .relations import SITE
from .schema import GENIA
from .structures import Event, Mention, with_inner_events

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

    def __add__(self, other: Counts) -> Counts:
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
    arguments: frozenset[tuple[str, Shape | range]]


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
        return [gold for gold in self.gold[answer.type] if self.same(answer, gold)]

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

    def same(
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
                role == gold_role and self.same(answer, gold, nested=True)
                for (role, answer), (gold_role, gold) in zip(
                    order, inner[1], strict=True
                )
            )
            for order in permutations(inner[0])
        )


def _extent(mention: Mention) -> range:
    return range(mention.start_char, mention.end_char)


def _count(
    answers: list[Shape], gold: list[Shape], same: Callable[[Shape, Shape], bool]
) -> Counts:
    """Count one type in one document."""
    matches = [pair for pair in product(answers, gold) if same(*pair)]
    right, found = ({pair[side] for pair in matches} for side in (0, 1))
    # As in the shared task, right answers beyond the number of gold items that they
    # match are neither right nor wrong.
    surplus = max(0, len(right) - len(found))
    return Counts(len(gold), len(found), len(answers) - surplus, len(right) - surplus)


def as_annotated(
    pairs: Sequence[tuple[Document, Iterable[Event]]],
) -> list[tuple[Document, list[Event]]]:
    """Read the answers as a corpus that marks no families or chemicals would put them.

    Such a Cause or partner is left out, and so is an event that then has no Theme. The
    same goes for sites, and for types beyond GENIA's nine, where it marks none.
    """
    events = with_inner_events(e for gold, _ in pairs for e in gold.events or ())
    types = {*GENIA.names, *(event.type for event in events)}
    marked = {entity_type(m.label) for gold, _ in pairs for m in gold.mentions or ()}
    marked.update(role for event in events for role, _ in event.arguments)
    unmarked = {FAMILY, CHEMICAL, SITE} - marked

    def kept(value: Mention | Event) -> Mention | Event | None:
        if isinstance(value, Mention):
            return None if entity_type(value.label) in unmarked else value
        if value.type not in types:
            return None
        arguments = [(role, own) for role, v in value.arguments if (own := kept(v))]
        has_lost_theme = "Theme" in dict(value.arguments).keys() - dict(arguments)
        return None if has_lost_theme else replace(value, arguments=tuple(arguments))

    return [
        (gold, [own for own in map(kept, events) if isinstance(own, Event)])
        for gold, events in pairs
    ]


def score_events(
    pairs: Iterable[tuple[Document, Iterable[Event]]], *, strict: bool = False
) -> dict[str, Counts]:
    """Count matches for each event type and in total.

    pairs: Each gold document with the events predicted for it.
    """
    counts: dict[str, Counts] = defaultdict(Counts)
    for gold, events in pairs:
        matcher = Matcher(gold, strict=strict)
        answers = matcher.shapes(events)
        for type_ in {*matcher.gold, *(answer.type for answer in answers)}:
            ours = [answer for answer in answers if answer.type == type_]
            counts[type_] += _count(ours, matcher.gold[type_], matcher.same)
    return {**dict(sorted(counts.items())), TOTAL: sum(counts.values(), Counts())}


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
            counts[name] += _count(ours, theirs, partial(matcher.same, nested=True))
    return counts
