"""Rewrite the event corpora in one convention: GENIA 2009's, with EPI's modifications.

An enzyme is the Cause of a regulation around its modification. Only the events over
genes, families and chemicals stay.
"""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

from spacy_guspee.database.prototypes import read_prototypes
from spacy_guspee.events.document import Document
from spacy_guspee.events.mentions import CHEMICAL, FAMILY, PROTEIN, entity_type
from spacy_guspee.events.relations import BINDING, CAUSE, SITE, THEME, fillers
from spacy_guspee.events.schema import GENIA, GENIA_SIGNS
from spacy_guspee.events.structures import Event, Mention, in_text_order
from spacy_guspee.syntax.stems import stem

MODIFICATIONS = read_prototypes(Path(__file__).parents[1] / "assets/modifications.json")
POSITIVE, NEGATIVE = "Positive_regulation", "Negative_regulation"
RENAMED = {
    "Activation": POSITIVE,
    "Catabolism": "Protein_catabolism",
    "Catalysis": POSITIVE,
    "Degradation": "Protein_catabolism",
    "Inactivation": NEGATIVE,
    "Protein_processing": "Cleavage",
    "Translation": "Gene_expression",
    "Transport": "Localization",
}
# Cancer Genetics calls these planned processes, and GENIA negative regulations.
KNOCKDOWN = re.compile(r"knock|silenc|deplet", re.I)


def converted(document: Document) -> Document:
    events = document.events or []
    sites = {site for event in events for site in fillers(event, SITE)}
    used = {value for event in events for _, value in event.arguments}
    mentions = {
        mention: replace(mention, label=label)
        for mention in _apart(set(document.mentions or ()) - sites, used)
        if (label := entity_type(mention.label)) in (PROTEIN, FAMILY, CHEMICAL)
    }

    @cache
    def rewritten(event: Event) -> list[Event]:
        """Return the event, if it stays, and then its enzyme's regulation."""
        name = _type_of(event)
        themes, causes = (
            [own for value in fillers(event, role) if (own := filler(value))]
            for role in (THEME, CAUSE)
        )
        is_chemical = [getattr(theme, "label", "") == CHEMICAL for theme in themes]
        if name not in {*GENIA.names, *MODIFICATIONS} or all(is_chemical):
            return []
        if name != BINDING:
            themes = [themes[is_chemical.index(False)]]
        if name not in GENIA_SIGNS and isinstance(themes[0], Event):
            return []
        arguments = [(THEME, theme) for theme in themes]
        by_cause = [(CAUSE, cause) for cause in causes[:1]]
        if name in GENIA_SIGNS:
            # GENIA's "dephosphorylation" is a negative regulation of a phosphorylation.
            inner = themes[0]
            if (
                name == NEGATIVE
                and isinstance(inner, Event)
                and inner.type.startswith("De")
                and inner.trigger.start_char == event.trigger.start_char
            ):
                return [inner, *_by_enzyme(event, inner, by_cause)]
            return [_retyped(event, name, arguments + by_cause)]
        if name in MODIFICATIONS:
            marked = (m for m in fillers(event, SITE) if isinstance(m, Mention))
            arguments += [(SITE, replace(m, label=SITE, id=None)) for m in marked]
        own = _retyped(event, name, arguments)
        return [own, *_by_enzyme(event, own, by_cause)]

    def filler(value: Mention | Event) -> Mention | Event | None:
        if isinstance(value, Mention):
            return mentions.get(value)
        # In "treatment with X", X is the Cause.
        others = map(filler, fillers(value, "Instrument"))
        return next(filter(None, [*rewritten(value), *others]), None)

    kept = dict.fromkeys(own for event in events for own in rewritten(event))
    return replace(
        document, mentions=list(mentions.values()), events=in_text_order(kept)
    )


def _apart(mentions: set[Mention], used: set[Mention | Event]) -> list[Mention]:
    """Where names nest, keep the arguments, and else the inner ones, as a tagger would."""
    kept = [mention for mention in mentions if mention in used]
    for own in sorted(mentions - used, key=lambda m: (len(m.text), m.start_char)):
        if not any(
            m.start_char < own.end_char and own.start_char < m.end_char for m in kept
        ):
            kept.append(own)
    return sorted(kept, key=lambda m: (m.start_char, m.end_char, m.label))


@cache
def _types_by_stem() -> dict[str, list[str]]:
    types = defaultdict(list)
    for name, words in MODIFICATIONS.items():
        for word in words:
            types[stem(word)].append(name)
    return types


def _type_of(event: Event) -> str:
    """A corpus without a type for "cleaved" or "dephosphorylated" uses the nearest."""
    name, word = RENAMED.get(event.type, event.type), event.trigger.text
    if name == "Planned_process" and KNOCKDOWN.search(word):
        return NEGATIVE
    named = _types_by_stem().get(stem(word), [name])
    is_coarse = name in (
        "Phosphorylation",
        "Protein_catabolism",
        "Protein_modification",
    )
    return named[-1] if is_coarse and name not in named else name


def _retyped(
    event: Event, name: str, arguments: list[tuple[str, Mention | Event]]
) -> Event:
    trigger = replace(event.trigger, label=name, id=None)
    return replace(event, type=name, trigger=trigger, arguments=tuple(arguments))


def _by_enzyme(
    event: Event, theme: Mention | Event, cause: list[tuple[str, Mention | Event]]
) -> list[Event]:
    return [_retyped(event, POSITIVE, [(THEME, theme), *cause])] if cause else []
