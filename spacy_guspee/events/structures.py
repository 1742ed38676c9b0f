"""The public data types: a stretch of text, an event, and a fact."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from spacy.tokens import Doc, Span

from ..spelling import Folded

# Events in GENIA nest four deep. The limit keeps every recursion over them shallow.
MAX_DEPTH = 16


class Identifier(NamedTuple):
    """A gene, family or complex that a mention may stand for."""

    id: str  # such as "HGNC:6001"
    name: str  # such as "IL2"


@dataclass(frozen=True, slots=True)
class Mention:
    """An entity or a trigger, by character offsets. It may be part of a token."""

    text: str
    start_char: int
    end_char: int
    label: str
    id: str | None = None
    doc: Doc | None = field(default=None, repr=False, compare=False)
    # Several where the name is ambiguous, the likeliest first.
    identifiers: tuple[Identifier, ...] = ()
    organism: str | None = None  # such as "mouse", where the document makes it clear

    @property
    def name(self) -> str:
        """The name of the likeliest identifier, or else the text, on one line."""
        if self.identifiers:
            return self.identifiers[0].name
        is_laid_out = not self.text.isprintable() or "  " in self.text
        return Folded(self.text).text if is_laid_out else self.text

    @property
    def span(self) -> Span | None:
        """The tokens that cover the mention; None if it belongs to no Doc."""
        if self.doc is None:
            return None
        return self.doc.char_span(
            self.start_char, self.end_char, self.label, alignment_mode="expand"
        )

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Event:
    """A typed trigger with (role, value) arguments; a value may be another event."""

    type: str
    trigger: Mention
    arguments: tuple[tuple[str, Mention | Event], ...]
    score: float = 1.0
    negated: bool = False
    speculated: bool = False

    def __str__(self) -> str:
        arguments = ", ".join(f"{role}={value}" for role, value in self.arguments)
        marks = "maybe " * self.speculated + "not " * self.negated
        return f"{marks}{self.type}({arguments})"


@dataclass(frozen=True, slots=True)
class TextFact:
    """What a sentence says of two entities."""

    source: Mention
    relation: str
    target: Mention
    score: float = 1.0
    negated: bool = False  # the sentence denies it
    speculated: bool = False
    site: Mention | None = None
    event: Event | None = None
    trigger: Mention | None = None  # the word that joins the two
    cue: Mention | None = None  # words such as "siRNA" that changed the sign
    flattened: bool = False  # the event nests more than the fact can say

    def __str__(self) -> str:
        marks = "maybe " * self.speculated + "not " * self.negated
        site = f" at {self.site}" if self.site else ""
        return f"{marks}{self.source} {self.relation} {self.target}{site}"


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """Fold case, spaces and hyphens, so that "IL-2" in a text is "il2" in a database."""
    return re.sub(r"[\s\-_]+", "", Folded(normalize("NFKC", name)).text.casefold())


def first_visible(mention: Mention) -> int:
    """Return the offset that places a mention in a sentence: its first that is no space."""
    return mention.end_char - len(mention.text.lstrip())


def anchor(value: Mention | Event) -> Mention:
    """Return the text that stands for an argument: the mention, or the trigger."""
    return value.trigger if isinstance(value, Event) else value


def with_inner_events(events: Iterable[Event]) -> list[Event]:
    """Return the events, each followed by those that nest in it, once each."""
    found: dict[int, Event] = {}
    pending = list(events)[::-1]
    while pending:
        if id(event := pending.pop()) not in found:
            found[id(event)] = event
            pending += [v for _, v in event.arguments if isinstance(v, Event)]
    return list(found.values())


def in_text_order(events: Iterable[Event]) -> list[Event]:
    """Return the events and all that nest in them, once each, in text order."""
    return sorted(with_inner_events(events), key=_text_position)


def _text_position(event: Event) -> tuple[int, str, list[int]]:
    starts = [anchor(value).start_char for _, value in event.arguments]
    return event.trigger.start_char, event.type, starts
