"""A document as files hold it, before or without a Doc."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .structures import Event, Mention


class Section(NamedTuple):
    """A title, heading, paragraph or other passage. No sentence runs past its end."""

    name: str  # such as "title", "abstract" or "results"
    start_char: int
    end_char: int


class Citation(NamedTuple):
    """What tells apart the records of one paper, whose id is its PMID."""

    version: int = 1
    is_full_text: bool = False
    is_retracted: bool = False
    is_presumed: bool = False  # the id looks like a PMID, but may be a corpus's own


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
    sections: list[Section] = field(default_factory=list)  # in text order
    year: int | None = None
    # Only where the record is a whole paper under its PMID, or seems to be.
    citation: Citation | None = None
    # The id is its file's relative path, as another input has the same stem.
    id_is_path: bool = False
    # Where its file marks no genes: the labels that it does use, in lower case.
    only_labels: frozenset[str] = frozenset()
