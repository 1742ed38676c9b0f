"""Everything that training may learn from, checked against the text."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ..database.facts import Fact, fact_of, names_in, with_inner_facts
from ..database.prototypes import Prototypes
from ..database.spelling import speller
from ..errors import InputError
from ..events.schema import Schema, genia_types, read_types
from ..events.structures import Event, Mention, name_key
from ..syntax.stems import related_stems, stem


@dataclass
class Supervision:
    schema: Schema
    facts: Sequence[Fact]
    prototypes: dict[
        tuple[str, str], float
    ]  # (stem, type): the type's share of the stem
    annotations: Sequence[Sequence[Event] | None]  # by document; None for plain text
    continues: bool = False  # from the weights that the model has


def gather_supervision(
    mentions: Sequence[Mention],
    facts: Sequence[Fact],
    prototypes: Prototypes,
    annotations: Sequence[Sequence[Event] | None],
    *,
    signs: Mapping[str, int],
    known_labels: Collection[str],
    earlier: Schema | None = None,
) -> Supervision:
    """Read the schema off the facts and annotations, and refuse what cannot teach.

    mentions: Those of the training text, whatever their labels.
    known_labels: Labels that count as entities even if no event has such an argument.
    earlier: The schema of the weights to continue from. Its types keep their roles.
    """
    events = [event for document in annotations for event in document or ()]
    if not (facts or events or any(prototypes.values())):
        raise InputError(
            "There is nothing to learn from. Give a database that holds events, "
            "prototypes, or annotated documents."
        )
    types = read_types(
        (
            (name, [(role, isinstance(v, Fact)) for role, v in fact.arguments])
            for fact in [*with_inner_facts(facts), *map(fact_of, events)]
            for name in fact.types
        ),
        signs,
    )
    types |= (
        {event_type.name: event_type for event_type in earlier.types} if earlier else {}
    )
    known_types = genia_types(signs) | types
    spell = speller(known_types)
    listed, prototypes = prototypes, defaultdict(list)
    for name, words in listed.items():
        prototypes[spell(name)] += words
    for name in prototypes:
        if name not in known_types:
            raise InputError(
                f"The prototypes name an unknown event type, {name!r}. Use one of "
                f"{', '.join(sorted(known_types))}, or add such events to the database."
            )
        types[name] = known_types[name]
    labels = _labels_in_database(mentions, facts) | {
        value.label
        for event in events
        for _, value in event.arguments
        if isinstance(value, Mention)
    }
    labels.update(earlier.entity_labels if earlier else ())
    if not any(m.label in labels or m.label.lower() in known_labels for m in mentions):
        raise InputError(
            "The training text holds no protein mention. Give mentions with it "
            "(.a1 files, or `set_mentions`), or tag it with `guspee_proteins`."
        )
    return Supervision(
        Schema(tuple(types[name] for name in sorted(types)), tuple(sorted(labels))),
        facts,
        _prototype_shares(prototypes),
        annotations,
        continues=earlier is not None,
    )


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
