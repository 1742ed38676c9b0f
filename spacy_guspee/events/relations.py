"""Collapse a chain of nested events into one signed relation between two entities."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

from ..errors import InputError

Signs = Mapping[str, int]

THEME, CAUSE, SITE, BINDING = "Theme", "Cause", "Site", "Binding"
# What of the target is changed. GENERAL is "A activates B", which does not say.
GENERAL, COMPLEX = "general", "complex"
# A type that is not listed is an aspect of its own, such as "ubiquitination".
ASPECTS = {
    "Gene_expression": ("expression", 1),
    "Transcription": ("expression", 1),
    "Translation": ("expression", 1),
    "Localization": ("transport", 1),
    "Protein_catabolism": ("degradation", 1),
    "Activation": (GENERAL, 1),
    "Inactivation": (GENERAL, -1),
    "Dissociation": ("binding", -1),
    "Deacetylation": ("acetylation", -1),
    "Deglycosylation": ("glycosylation", -1),
    "Dehydroxylation": ("hydroxylation", -1),
    "Demethylation": ("methylation", -1),
    "Deneddylation": ("neddylation", -1),
    "Depalmitoylation": ("palmitoylation", -1),
    "Dephosphorylation": ("phosphorylation", -1),
    "Desumoylation": ("sumoylation", -1),
    "Deubiquitination": ("ubiquitination", -1),
    "DNA_demethylation": ("dna_methylation", -1),
}
# Whether more of an aspect means more of the protein at work. Phosphorylation and
# the like switch some proteins on and others off.
POTENCY = {GENERAL: 1, "expression": 1, "transport": 1, "binding": 1, "degradation": -1}
VERBS = {1: "increases", -1: "decreases", 0: "controls"}
PLAIN_VERBS = {1: "activates", -1: "inhibits", 0: "regulates"}


class Relation(NamedTuple):
    aspect: str
    sign: int  # 1, -1, or 0 where it is not known

    def __str__(self) -> str:
        if self.aspect == COMPLEX:
            return "binds"
        if self.aspect == GENERAL:
            return PLAIN_VERBS[self.sign]
        return f"{VERBS[self.sign]}-{self.aspect}-of"


BINDS = Relation(COMPLEX, 0)


@lru_cache(maxsize=1024)
def read_relation(name: str) -> Relation:
    """The inverse of `str`. "increases-deacetylation-of" is a decrease of acetylation."""
    verb, *aspect = re.split(r"[-\s]+", name.strip().lower())
    if verb == "binds" and not aspect:
        return BINDS
    for sign in VERBS:
        if verb == PLAIN_VERBS[sign] and not aspect:
            return Relation(GENERAL, sign)
        if verb == VERBS[sign] and len(aspect) > 1 and aspect[-1] == "of":
            own = step("-".join(aspect[:-1]).capitalize(), {})
            return Relation(own.aspect, sign * own.sign)
    raise InputError(
        f"{name!r} is not a relation. Use binds, activates, inhibits, regulates, or "
        "increases-, decreases- or controls-X-of, such as increases-expression-of"
    )


def fillers(event: Any, role: str) -> list[Any]:
    """event: An event, or a database's fact."""
    return [value for name, value in event.arguments if name == role]


def theme_chains(value: Any) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Follow Themes down to each entity. Yield the events or facts passed, and it."""
    if not hasattr(value, "arguments"):
        yield (), value
        return
    for theme in fillers(value, THEME):
        for chain, entity in theme_chains(theme):
            yield (value, *chain), entity


def step(event_type: str, signs: Signs) -> Relation:
    """Return what one event does to its Theme."""
    if event_type in signs:
        return Relation(GENERAL, signs[event_type])
    return Relation(*ASPECTS.get(event_type, (event_type.lower(), 1)))


def net_effect(types: Sequence[str], signs: Signs) -> Relation:
    """Return what a chain of events, outermost first, does to the entity at its end."""
    steps = [step(event_type, signs) for event_type in types]
    return Relation(steps[-1].aspect if steps else GENERAL, prod(s.sign for s in steps))


def net_potency(types: Sequence[str], signs: Signs) -> int:
    """Return whether a chain leaves its entity more at work (1), less (-1) or either."""
    aspect, sign = net_effect(types, signs)
    return sign * POTENCY.get(aspect, 0)
