"""Read flat facts off nested events."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from enum import StrEnum
from functools import reduce
from itertools import combinations, product
from typing import NamedTuple

from spacy.tokens import Doc

from ..spelling import Folded
from .perturbations import Perturbation, agent_phrases, find_perturbation, is_modifier
from .relations import (
    BINDING,
    BINDS,
    CAUSE,
    GENERAL,
    SITE,
    THEME,
    Relation,
    Signs,
    fillers,
    net_effect,
    net_potency,
    step,
    theme_chains,
)
from .structures import Event, Mention, TextFact, name_key

# The share of its score that an event keeps if we supply the Cause.
INFERRED_CAUSE = 0.7


class Omission(StrEnum):
    """Why an event supports no fact."""

    unpaired = "without a pair of entities"
    unused = "without a likely fact"
    negated = "negated"
    in_negation = "only inside a negated event"
    in_inhibition = "only inside an inhibition"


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


def _either(first: _Context, second: _Context) -> _Context:
    best = min(first, second, key=lambda own: (bool(own.omission), own.speculated))
    return best._replace(triggers=first.triggers | second.triggers)


def best_facts(facts: Iterable[TextFact]) -> list[TextFact]:
    """Keep the best reading of each fact on two mentions, in text order."""
    best = {
        (f.source.start_char, f.target.start_char, f.relation, f.negated): f
        for f in sorted(facts, key=lambda fact: (not fact.speculated, fact.score))
    }
    return [best[key] for key in sorted(best)]


class Flattener:
    """One document's facts, and the counts of the events that give none.

    doc, mentions: The parse and the entities, from which a missing Cause is supplied.
    """

    def __init__(
        self,
        folded: Folded,
        events: Sequence[Event],
        signs: Signs,
        doc: Doc | None = None,
        mentions: Sequence[Mention] = (),
    ) -> None:
        self.folded, self.events, self.signs = folded, events, signs
        self.doc, self.mentions = doc, mentions
        self.cues: dict[tuple[int, int], Perturbation | None] = {}
        self.parents: dict[int, list[tuple[str, Event]]] = defaultdict(list)
        self.contexts: dict[int, _Context] = {}
        for event in self.events:
            for role, value in event.arguments:
                if isinstance(value, Event):
                    self.parents[id(value)].append((role, event))
        self.caused = {event.trigger for event in self.events if fillers(event, CAUSE)}
        self.omitted: Counter[Omission] = Counter()
        self.facts = best_facts(self._standing_facts())

    def _standing_facts(self) -> Iterator[TextFact]:
        for event in self.events:
            whole = self._with_inferred_cause(event)
            facts = list(self._facts(event, whole)) if len(whole.arguments) > 1 else []
            if not facts:
                self.omitted[Omission.unpaired] += 1
            elif omission := self.context(event).omission:
                self.omitted[omission] += 1
            else:
                yield from facts
                if all(fact.negated for fact in facts):
                    self.omitted[Omission.negated] += 1

    def context(self, event: Event) -> _Context:
        """An event inside several others stands if it stands in any of them."""
        if id(event) not in self.contexts:
            options = [self._within(*parent) for parent in self.parents[id(event)]]
            self.contexts[id(event)] = (
                reduce(_either, options) if options else _Context()
            )
        return self.contexts[id(event)]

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

    def _facts(self, event: Event, whole: Event) -> Iterator[TextFact]:
        """whole: The event with any Cause that it lacked."""
        context = self.context(event)
        for source, relation, target, parts, flattened, cue in self._claims(
            whole, context.triggers
        ):
            if name_key(source.name) != name_key(target.name):
                holders = (part for part in parts if target in fillers(part, THEME))
                yield TextFact(
                    source,
                    str(relation),
                    target,
                    whole.score,
                    any(part.negated for part in parts),
                    context.speculated or any(part.speculated for part in parts),
                    next(
                        (site for part in holders for site in fillers(part, SITE)), None
                    ),
                    event,
                    event.trigger,
                    cue.as_mention(self.folded.original) if cue else None,
                    flattened,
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
            cue = self._perturbation(source)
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
        cue = self._perturbation(target)
        if cue and cue.sign and not cue.is_among(triggers):
            return False
        return not is_modifier(self.folded, target)

    def _with_inferred_cause(self, event: Event) -> Event:
        """GENIA gives "X siRNA lowers Y" no Cause, so the extractors seldom do."""
        if (
            self.doc is None
            or event.type not in self.signs
            or event.trigger in self.caused
            or self.parents[id(event)]
        ):
            return event
        causes = [
            (CAUSE, mention)
            for phrase in agent_phrases(self.doc, event.trigger)
            if event.trigger.start_char not in phrase
            for mention in self._lost_within(phrase)
        ]
        if not causes:
            return event
        arguments = (*event.arguments, *causes)
        return replace(event, arguments=arguments, score=event.score * INFERRED_CAUSE)

    def _lost_within(self, phrase: range) -> Iterator[Mention]:
        """Yield the mentions that the text speaks of as knocked down, deleted or inhibited."""
        first, last = (
            bisect_left(self.mentions, edge, key=lambda mention: mention.start_char)
            for edge in (phrase.start, phrase.stop)
        )
        return (
            m
            for m in self.mentions[first:last]
            if (cue := self._perturbation(m)) and cue.sign
        )

    def _perturbation(self, mention: Mention) -> Perturbation | None:
        if (key := (mention.start_char, mention.end_char)) not in self.cues:
            self.cues[key] = find_perturbation(self.folded, mention)
        return self.cues[key]
