"""What one document says about pairs of entities."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ..events.anchors import DocText
from ..events.extents import extent
from ..events.mentions import read_mentions
from ..events.schema import GENIA_SIGNS
from ..events.storage import get_events
from ..events.structures import Event, Mention, name_key
from .perturbations import Perturbation, agent_phrases, find_perturbation, is_modifier
from .relations import (
    BINDING,
    BINDS,
    CAUSE,
    GENERAL,
    THEME,
    Relation,
    Signs,
    fillers,
    net_effect,
    net_potency,
    step,
    theme_chains,
)

MAX_CONTEXT = 400  # characters of a sentence that are kept on each side of its event
INFERRED_CAUSE = (
    0.7  # the share of its score that an event keeps if we supply the Cause
)


class Omission(StrEnum):
    """Why an event supports no fact."""

    unpaired = "without a pair of entities"
    negated = "negated"
    in_negation = "only inside a negated event"
    in_inhibition = "only inside an inhibition"


class Evidence(NamedTuple):
    """One sentence on one fact. Offsets count in the document; nothing holds a Doc."""

    source: Mention
    relation: Relation
    target: Mention
    score: float
    negated: bool  # the sentence denies the fact
    speculated: bool
    flattened: bool  # the event nests more than the fact can say
    document: str
    start_char: int
    sentence: str
    event: Event
    cue: Mention | None  # words such as "siRNA" that changed the sign

    @property
    def end_char(self) -> int:
        return self.start_char + len(self.sentence)


class Findings(NamedTuple):
    evidence: list[Evidence]
    omitted: Counter[Omission]


class _Claim(NamedTuple):
    source: Mention
    relation: Relation
    target: Mention
    parts: tuple[Event, ...]  # the events that it was read from
    flattened: bool
    cue: Perturbation | None = None


class _Context(NamedTuple):
    """What the events around an event do to it."""

    omission: Omission | None = None
    speculated: bool = False
    triggers: frozenset[Mention] = frozenset()


def find_evidence(doc: Doc, document_id: str, signs: Signs = GENIA_SIGNS) -> Findings:
    """Read the facts that a Doc's events state or deny.

    signs: The sign (1, -1 or 0) of each regulation type.
    RETURNS: Plain values, which can be pickled and given to `Tally.add`.
    """
    reader = _Reader(doc, document_id, signs)
    findings = Findings([], Counter())
    for event in reader.events:
        context = reader.context(event)
        evidence = list(reader.evidence(event, context))
        if not evidence:
            findings.omitted[Omission.unpaired] += 1
        elif context.omission:
            findings.omitted[context.omission] += 1
        else:
            findings.evidence.extend(evidence)
            if all(item.negated for item in evidence):
                findings.omitted[Omission.negated] += 1
    return findings


class _Reader:
    def __init__(self, doc: Doc, document_id: str, signs: Signs) -> None:
        self.doc, self.document_id, self.signs = doc, document_id, signs
        self.events = get_events(doc) or []
        self.source = DocText(doc)
        self.text = self.source.text
        self.parents: dict[Event, list[tuple[str, Event]]] = defaultdict(list)
        self.contexts: dict[Event, _Context] = {}
        for event in self.events:
            for role, value in event.arguments:
                if isinstance(value, Event):
                    self.parents[value].append((role, event))
        self.caused = {event.trigger for event in self.events if fillers(event, CAUSE)}

    def context(self, event: Event) -> _Context:
        """An event inside several others stands if it stands in any of them."""
        if event not in self.contexts:
            options = [self._within(*parent) for parent in self.parents[event]]
            best = min(
                options,
                key=lambda context: (bool(context.omission), context.speculated),
                default=_Context(),
            )
            triggers = frozenset().union(*(option.triggers for option in options))
            self.contexts[event] = best._replace(triggers=triggers)
        return self.contexts[event]

    def _within(self, role: str, parent: Event) -> _Context:
        omission, speculated, triggers = self.context(parent)
        if parent.negated:
            omission = Omission.in_negation
        elif role == THEME and self._inhibits(parent):
            omission = omission or Omission.in_inhibition
        return _Context(
            omission, speculated or parent.speculated, triggers | {parent.trigger}
        )

    def _inhibits(self, event: Event) -> bool:
        return step(event.type, self.signs).sign < 0

    def evidence(self, event: Event, context: _Context) -> Iterator[Evidence]:
        event = self._with_inferred_cause(event)
        for claim in self._claims(event, context.triggers):
            source, relation, target, parts, flattened, cue = claim
            if name_key(source.name) == name_key(target.name):
                continue
            start, end = self._sentence(event, cue)
            yield Evidence(
                replace(source, doc=None),
                relation,
                replace(target, doc=None),
                event.score,
                any(part.negated for part in parts),
                context.speculated or any(part.speculated for part in parts),
                flattened,
                self.document_id,
                start,
                self.text[start:end],
                _detached(event),
                cue.as_mention(self.text) if cue else None,
            )

    def _claims(self, event: Event, outer: Set[Mention]) -> Iterator[_Claim]:
        if event.type == BINDING:
            members = [m for m in fillers(event, THEME) if isinstance(m, Mention)]
            members.sort(key=lambda member: name_key(member.name))
            for first, second in combinations(members, 2):
                yield _Claim(first, BINDS, second, (event,), len(members) > 2)
        causes = [c for cause in fillers(event, CAUSE) for c in theme_chains(cause)]
        for (causing, source), (caused, target) in product(causes, theme_chains(event)):
            own = {part.trigger for part in caused}
            cue = find_perturbation(self.source.folded, source)
            if (
                (cue and cue.is_among(own))  # in "inhibition of X", X causes nothing
                or any(part.negated for part in causing)
                or not self._is_target(target, own | outer)
            ):
                continue
            # A loss counts once, whether an event, the words or both tell of it.
            if cue and (cue.is_among(outer) or any(map(self._inhibits, causing))):
                cue = None
            aspect, sign = net_effect([part.type for part in caused], self.signs)
            sign *= net_potency([part.type for part in causing], self.signs)
            relation = Relation(aspect, sign * (cue.sign if cue else 1))
            flattened = bool(causing) or not self._is_flat(caused)
            yield _Claim(source, relation, target, (*caused, *causing), flattened, cue)

    def _is_flat(self, chain: Sequence[Event]) -> bool:
        """A relation's name has room for one regulation of one simple event."""
        return all(
            len(inner.arguments) == 1 and step(inner.type, self.signs).aspect != GENERAL
            for inner in chain[1:]
        )

    def _is_target(self, target: Mention, triggers: Set[Mention]) -> bool:
        """What acts on "Y-induced apoptosis" or on "Y-deficient cells" is not on Y."""
        cue = find_perturbation(self.source.folded, target)
        if cue and cue.sign and not cue.is_among(triggers):
            return False
        return not is_modifier(self.source.folded, target)

    def _with_inferred_cause(self, event: Event) -> Event:
        """GENIA gives "X siRNA lowers Y" no Cause, so the extractors seldom do."""
        if (
            event.type not in self.signs
            or event.trigger in self.caused
            or self.parents[event]
            or not self._lost
        ):
            return event
        causes = [
            (CAUSE, mention)
            for phrase in agent_phrases(event.trigger)
            if event.trigger.start_char not in phrase
            for mention in self._lost_within(phrase)
        ]
        if not causes:
            return event
        arguments = (*event.arguments, *causes)
        return replace(event, arguments=arguments, score=event.score * INFERRED_CAUSE)

    def _lost_within(self, phrase: range) -> list[Mention]:
        first, last = (
            bisect_left(self._lost, edge, key=lambda mention: mention.start_char)
            for edge in (phrase.start, phrase.stop)
        )
        return self._lost[first:last]

    @cached_property
    def _lost(self) -> list[Mention]:
        """The mentions that the text speaks of as knocked down, deleted or inhibited."""
        return [
            mention
            for mention in read_mentions(self.source)
            if (cue := find_perturbation(self.source.folded, mention)) and cue.sign
        ]

    @cached_property
    def _boundaries(self) -> list[int]:
        firsts = np.flatnonzero(self.doc.to_array(SENT_START) == 1).tolist()
        return [0, *(self.source.starts[token] for token in firsts), len(self.text)]

    def _sentence(self, event: Event, cue: Perturbation | None) -> tuple[int, int]:
        first, last = extent(event)
        if cue:
            first, last = min(first, cue.start_char), max(last, cue.end_char)
        edges = self._boundaries
        start = max(edges[bisect_right(edges, first) - 1], first - MAX_CONTEXT)
        end = min(edges[bisect_left(edges, last)], last + MAX_CONTEXT)
        text = self.text[start:end]
        return end - len(text.lstrip()), start + len(text.rstrip())


def _detached(event: Event) -> Event:
    arguments = tuple(
        (role, _detached(v) if isinstance(v, Event) else replace(v, doc=None))
        for role, v in event.arguments
    )
    return replace(event, trigger=replace(event.trigger, doc=None), arguments=arguments)
