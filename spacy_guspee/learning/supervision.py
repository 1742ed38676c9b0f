"""Everything that training may learn from, checked against the text."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..database.facts import Fact, names_in, with_inner_facts
from ..database.prototypes import Prototypes
from ..database.spelling import speller
from ..errors import InputError
from ..events.mentions import PROTEIN_LABELS, entity_type
from ..events.schema import (
    EVENT,
    GENIA,
    GENIA_SIGNS,
    SPAN,
    Schema,
    Scope,
    read_types,
)
from ..events.structures import Event, Mention, name_key
from ..syntax.stems import related_stems, stem


@dataclass
class Supervision:
    schema: Schema
    annotations: Sequence[Sequence[Event] | None]  # by document; None for plain text
    corpora: Sequence[str]  # by document
    facts: Sequence[Fact] = ()
    # From (stem, type) to the type's share of the stem.
    prototypes: Mapping[tuple[str, str], float] = field(default_factory=dict)


def gather_supervision(
    mentions: Sequence[Mention],
    facts: Sequence[Fact],
    prototypes: Prototypes,
    annotations: Sequence[Sequence[Event] | None],
    corpora: Sequence[str] = (),
    *,
    signs: Mapping[str, int] = GENIA_SIGNS,
    known_labels: Collection[str] = PROTEIN_LABELS,
    declared: Schema = Schema(),  # noqa: B008 (it is immutable)
    earlier: Schema = Schema(),  # noqa: B008
) -> Supervision:
    """Read the schema off the facts and annotations, and refuse what cannot teach.

    mentions: Those of the training text, whatever their labels.
    known_labels: Labels that count as entities even if no event has such an argument.
    declared: The user's schema, which overrides what is read off.
    earlier: The schema of the weights to continue from. Its types keep their roles.
    """
    corpora = corpora or [""] * len(annotations)
    events = [event for document in annotations for event in document or ()]
    if not (facts or events or any(prototypes.values()) or earlier.types):
        raise InputError(
            "There is nothing to learn from. Give a database that holds events, "
            "prototypes, or annotated documents."
        )
    labels = _labels_in_database(mentions, facts) | {
        *earlier.entities,
        *declared.entities,
    }
    labels.update(m.label for m in mentions if m.label.lower() in known_labels)
    given = {mention.label for mention in mentions}
    labels |= given & {
        v.label for e in events for _, v in e.arguments if isinstance(v, Mention)
    }
    labels.update(
        e for t in declared.types for role in t.roles for e in role.entities or ()
    )
    if not any(mention.label in labels for mention in mentions):
        raise InputError(
            "The training text holds no protein mention. Give mentions with it "
            "(.a1 files, or `set_mentions`), or tag it with `guspee_proteins`."
        )
    types = read_types(_frames(facts, events, given), signs)
    known = {
        t.name: t._replace(sign=signs.get(t.name))
        for t in GENIA.for_entities(labels).types
    }
    known |= types | declared.by_name | earlier.by_name
    spell = speller(known)
    listed, prototypes = prototypes, defaultdict(list)
    for name, words in listed.items():
        prototypes[spell(name)] += words
    for name in prototypes.keys() - known:
        raise InputError(
            f"The prototypes name an unknown event type, {name!r}. Use one of "
            f"{', '.join(sorted(known))}, or add such events to the database."
        )
    schema = Schema(
        tuple(known[name] for name in sorted({*types, *prototypes, *earlier.names})),
        tuple(sorted(labels)),
        tuple(_scopes(annotations, corpora, declared)),
    )
    if not (declared.types or declared.entities):
        schema = schema.with_stand_ins()
    return Supervision(
        schema, annotations, corpora, facts, _prototype_shares(prototypes)
    )


def _frames(
    facts: Sequence[Fact], events: Sequence[Event], labels: Collection[str]
) -> Iterator[Any]:
    def kind(value: Mention | Event) -> str:
        if isinstance(value, Event):
            return EVENT
        return entity_type(value.label) if value.label in labels else SPAN

    for fact in with_inner_facts(facts):
        fillers = [
            (r, EVENT if isinstance(v, Fact) else None) for r, v in fact.arguments
        ]
        yield from ((name, fillers) for name in fact.types)
    for event in events:
        yield event.type, [(role, kind(value)) for role, value in event.arguments]


def _scopes(
    annotations: Sequence[Sequence[Event] | None],
    corpora: Sequence[str],
    declared: Schema,
) -> Iterator[Scope]:
    """Unless it is declared, a corpus labels the types and roles that occur in it."""
    by_corpus: dict[str, list[Event]] = defaultdict(list)
    for corpus, events in zip(corpora, annotations, strict=True):
        if events:
            by_corpus[corpus] += events
    yield from declared.corpora
    for corpus, events in sorted(by_corpus.items()):
        if declared.scope_of(corpus) not in declared.corpora:
            types = {event.type for event in events}
            roles = {role for event in events for role, _ in event.arguments}
            yield Scope(corpus, tuple(sorted(types)), tuple(sorted(roles)))


def _prototype_shares(prototypes: Prototypes) -> dict[tuple[str, str], float]:
    """A stem listed under several types leans to where it is listed early and often."""
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for name, words in prototypes.items():
        for rank, word in enumerate(words, 1):
            for root in related_stems(stem(word)):
                weights[root][name] += 1 / rank
    return {
        (word, name): weight / sum(by_type.values())
        for word, by_type in weights.items()
        for name, weight in by_type.items()
    }


def _labels_in_database(mentions: Sequence[Mention], facts: Sequence[Fact]) -> set[str]:
    names = names_in(facts)
    labels = {m.label for m in mentions if name_key(m.name) in names}
    if facts and mentions and not labels:
        in_text = sorted({mention.text for mention in mentions})
        raise InputError(
            "The database matches no protein in the text. It has names like "
            f"{', '.join(sorted(names)[:3])}, and the text has {', '.join(in_text[:3])}. "
            "Give tables of synonyms with --names, or add other text."
        )
    return labels
