"""What the readers of papers share: the id, sections, year and signs of a retraction."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..events.document import Citation, Document, Section
from .records import PassedOver

TITLE, ABSTRACT, REFERENCES, OTHER = "title", "abstract", "references", "other"
FIGURE, TABLE, SUPPLEMENT = "figure", "table", "supplement"
Passage = tuple[str, str]  # the name of a section, and its text

# Headings, JATS's `sec-type` and BioC's `section_type`. The first that fits counts.
SECTION_NAMES = {
    TITLE: r"^(title|front)$",
    ABSTRACT: r"^abstract",
    REFERENCES: r"^(refs?|ref-list|references?( list| cited| and notes)?|bibliography"
    r"|(literature|works) cited)$",
    FIGURE: r"^fig(ures?|_.*|ure legends)?$",
    TABLE: r"^table(s?|_.*)$",
    SUPPLEMENT: r"^(suppl$|supplementa|supporting information|appendi)",
    "results": r"^(results?|findings)\b",
    "discussion": r"^(general )?discuss(ion)?\b",
    "conclusion": r"^concl",
    "introduction": r"^(intro(duction)?|background)\b",
    "methods": r"\bmethod(s|ology)\b|^(method|materials)\b|^experimental( proc| sec|$)",
}
_SECTIONS = [(name, re.compile(pattern)) for name, pattern in SECTION_NAMES.items()]
# Exports run a structured abstract into one line, with its labels in capitals.
LABEL_WORD = (
    "(?:BACKGROUND|INTRODUCTION|CONTEXT|RATIONALE|AIM|OBJECTIVE|PURPOSE|DESIGN|SETTING"
    "|METHOD|APPROACH|RESULT|FINDING|DISCUSSION|INTERPRETATION|CONCLUSION|SIGNIFICANCE"
    "|IMPLICATION|SUMMARY)"
)
LABEL = re.compile(
    rf"((?:(?:^|(?<=[.?!]\s))[A-Z\s,/&'-]{{0,40}}?)?\b{LABEL_WORD}[A-Z\s,/&()-]{{0,40}}:)\s"
)
LABEL_END = re.compile(r":(?<=[A-Z)]:)")  # quicker to look for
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


class Ids(NamedTuple):
    """What a record may give to name its paper, the best first."""

    pmid: str = ""
    pmcid: str = ""
    doi: str = ""
    fallback: str = ""

    def best(self) -> str:
        # A bare PMC number would pass for the PMID of another paper.
        pmcid = f"PMC{self.pmcid}" if self.pmcid.isdecimal() else self.pmcid
        return self.pmid or pmcid or self.doi or self.fallback


def paper(
    ids: Ids, passages: Iterable[Passage], year: int | None, citation: Citation
) -> Document | PassedOver:
    """Join the passages that hold text, with one line feed between them."""
    texts, sections, start = [], [], 0
    for name, text in passages:
        if text:
            texts.append(text)
            sections.append(Section(name, start, start + len(text)))
            start += len(text) + 1
    document = Document(ids.best(), "\n".join(texts), sections=sections, year=year)
    return cited(document, ids, citation)


def cited(document: Document, ids: Ids, citation: Citation) -> Document | PassedOver:
    """Only a PMID ties a record to the other records of its paper."""
    if RETRACTED_TITLE.match(document.text):
        citation = citation._replace(is_retracted=True)
    if ids.pmid:
        document.citation = citation
    elif citation.is_retracted:
        return PassedOver("retracted papers")
    elif document.id.isdecimal() and title_of(document):
        document.citation = citation._replace(is_presumed=True)
    return document


def title_of(document: Document) -> str:
    titles = (
        document.text[a:b] for name, a, b in document.sections[:1] if name == TITLE
    )
    return next(titles, "")


def abstract_passages(text: str) -> Iterator[Passage]:
    """Part an abstract at its labels. Each label is a passage, as a heading would be."""
    parts = LABEL.split(text) if LABEL_END.search(text) else [text]
    return ((ABSTRACT, part.strip()) for part in parts)


def section_name(*headings: str) -> str:
    """Return the usual name for the first heading that has one."""
    for heading in headings:
        words = re.sub(
            r"^([\d.]+|[ivx]+\.)\s*", "", " ".join(heading.lower().split())
        ).strip(" .:")
        for name, pattern in _SECTIONS:
            if pattern.search(words):
                return name
    return OTHER


def year_in(dates: Iterable[object]) -> int | None:
    """Return the first year in the first date that has one."""
    found = (re.search(r"(?<!\d)(1[6-9]|20)\d\d(?!\d)", str(date)) for date in dates)
    return next((int(match[0]) for match in found if match), None)


def has_retracted_type(publication_types: Iterable[str]) -> bool:
    return any(name.strip().lower() in RETRACTED_TYPES for name in publication_types)
