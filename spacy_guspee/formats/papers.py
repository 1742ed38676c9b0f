"""What the readers of papers share: sections, the year, and signs of a retraction."""

import re
from collections.abc import Iterable

from ..events.document import Citation, Document, Section

TITLE, ABSTRACT = "title", "abstract"
Passage = tuple[str, str]  # the name of a section, and its text

# A notice repeats the title of the paper that it retracts, so it supports nothing either.
RETRACTED_TYPES = {
    "retracted publication",
    "retraction of publication",
    "retraction notice",
}
RETRACTED_TITLE = re.compile(
    r"\[?(retracted( article)?|retraction( note| notice)?( to| for)?|withdrawn) ?:",
    re.I,
)


def paper(
    id_: str,
    passages: Iterable[Passage],
    year: int | None = None,
    citation: Citation | None = None,
) -> Document:
    """Join the passages that hold text, with one line feed between them."""
    texts, sections, start = [], [], 0
    for name, text in passages:
        if text:
            texts.append(text)
            sections.append(Section(name, start, start + len(text)))
            start += len(text) + 1
    text = "\n".join(texts)
    return Document(id_, text, sections=sections, year=year, citation=citation)


def year_in(dates: Iterable[object]) -> int | None:
    """Return the first year in the first date that has one."""
    found = (re.search(r"(?<!\d)(1[6-9]|20)\d\d(?!\d)", str(date)) for date in dates)
    return next((int(match[0]) for match in found if match), None)


def is_retracted(title: str, publication_types: Iterable[str] = ()) -> bool:
    types = (name.strip().lower() for name in publication_types)
    return bool(RETRACTED_TITLE.match(title) or RETRACTED_TYPES.intersection(types))
