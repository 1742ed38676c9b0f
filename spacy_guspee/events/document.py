"""A document as files hold it, before or without a Doc."""

from dataclasses import dataclass, field

from .structures import Event, Mention


@dataclass
class Document:
    """Text with whatever came with it. None means "not given", unlike an empty list."""

    id: str
    text: str
    mentions: list[Mention] | None = None
    events: list[Event] | None = None
    # Groups of mentions that name one thing, such as a name and its abbreviation.
    aliases: list[list[Mention]] = field(default_factory=list)
    # Annotated spans that are neither given mentions nor triggers: sites, locations.
    other_spans: list[Mention] = field(default_factory=list)
