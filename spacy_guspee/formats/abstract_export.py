"""The "Abstract (text)" export of the PubMed site, and E-utilities' `rettype=abstract`.

A record is a run of paragraphs: the journal, the title, the authors, notes, the abstract,
the copyright and the ids. Only a statement of conflicts of interest follows the ids.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import IO, NamedTuple

from ..errors import InputError
from ..events.document import Citation, Document
from .files import as_text
from .papers import TITLE, Ids, abstract_passages, paper, year_in
from .records import PassedOver, Record, attempt

NUMBER = re.compile(r"^\d+\.\s+")
# As in "J Exp Med. 2021 Jan 4;218(1):1-9." or "bioRxiv [Preprint]. 2023 May 2:2023.05".
JOURNAL = re.compile(
    r"(?:\d+\.\s+)?[A-Za-z][^.\n]{0,150}\.\s+(?:1[6-9]|20)\d\d"
    r"(?:[\s/-]+(?:[A-Z][a-z]{2,5}|\d{1,4})){0,5}(?:[;:]|\.\s+(?:doi|pii|Epub|Online)|\.$)"
)
PMID = re.compile(r"^PMID:\s*(\d+)\s*(?:\[.*\]\s*)?$", re.M)
BANNER = re.compile(r"(?:\d+\.\s+)?RETRACTED ARTICLE\b\.?(?: *See:.*)?$")
# The heading over a list of other papers, such as "Comment in" or "Erratum for".
LINKS = re.compile(r"[A-Z][A-Za-z ]{3,40} (?:in|on|of|for|from):?$")
BOOK = re.compile(r"In: |.{0,200}\([A-Z]{2}\): [^;]+; \d{4}")
NOT_ABSTRACT = re.compile(
    r"Author information:|(Collaborators|Contributors|Investigators):|\[Article in "
    r"|\[No authors listed|Conflict of interest statement|(DOI|PMCID): "
    r"|©|Copyright\b|\([Cc]\) ?\d{4}|Published by "
)
COPYRIGHT = re.compile(r"©|copyright|rights reserved|creative ?commons", re.I)
OTHER_ABSTRACT = re.compile(r"(Publisher|Plain Language Summary): ", re.I)


class Paragraph(NamedTuple):
    where: str
    lines: list[str]

    @property
    def text(self) -> str:
        return " ".join(self.lines)


def is_abstract_export(head: str) -> bool:
    """Tell an export from plain text that cites a paper, or has a numbered list."""
    lines = [line.strip() for line in head.splitlines() if line.strip()]
    is_numbered = bool(lines and NUMBER.match(lines[0]))
    has_pmid = any(map(PMID.match, lines))
    has_journal = any(JOURNAL.match(" ".join(lines[n : n + 2])) for n in range(3))
    has_journal = has_journal or any(map(JOURNAL.match, lines[:3]))
    signs = is_numbered, has_journal, has_pmid or "Author information:" in lines
    return sum(signs) > 1


def read_abstract_export(path: Path, file: IO[bytes]) -> Iterator[Record]:
    record: list[Paragraph] = []
    is_open = False  # what comes before the first line of a record is not part of it
    for paragraph in _paragraphs(path, file):
        text = paragraph.text
        is_numbered, is_journal = NUMBER.match(text), JOURNAL.match(text)
        if is_open and is_numbered and is_journal:
            yield _cut_short(record)
            record = []
        elif not is_open and (is_numbered or is_journal):
            record, is_open = [p for p in record if BANNER.match(p.text)], True
        record.append(paragraph)
        if pmid := PMID.search("\n".join(paragraph.lines)):
            yield attempt(record[0].where, _document, record[:-1], pmid[1])
            record, is_open = [], False
    if is_open:
        yield _cut_short(record)


def _paragraphs(path: Path, file: IO[bytes]) -> Iterator[Paragraph]:
    with as_text(file, errors="surrogateescape") as text:
        lines = enumerate((line.lstrip("\ufeff").strip() for line in text), 1)
        for has_text, group in groupby(lines, lambda line: bool(line[1])):
            if has_text:
                numbers, texts = zip(*group, strict=True)
                # Files joined with `cat` have no blank line after a record's last one.
                cuts = [n for n, line in enumerate(texts, 1) if PMID.match(line)]
                for start, end in zip([0, *cuts], [*cuts, len(texts)], strict=True):
                    if start < end:
                        where = f"{path}:{numbers[start]}"
                        yield Paragraph(where, list(texts[start:end]))


def _cut_short(record: list[Paragraph]) -> Record:
    where = record[0].where
    cause = "the record is cut short: it lacks its last line, 'PMID: ...'"
    return Record(where, InputError(f"{where}: {cause}. Export the file again."))


def _document(where: str, record: list[Paragraph], pmid: str) -> Document | PassedOver:
    is_retracted = False
    texts: list[str] = []
    for _, lines in record:
        kept = [line for line in lines if not BANNER.match(line)]
        is_links = len(kept) > 1 and len(texts) > 1 and LINKS.match(kept[0])
        is_retracted |= kept != lines or bool(is_links and "Retract" in kept[0])
        if kept and not is_links:
            texts.append(" ".join(kept))
    texts[:1] = [NUMBER.sub("", text) for text in texts[:1]]
    # A book has its title first, and its publisher after the authors.
    is_article = bool(texts and JOURNAL.match(texts[0]))
    publishers = [] if is_article else list(filter(BOOK.match, texts[1:3]))
    sources = publishers or texts[:1]
    texts = [text for text in texts if text not in sources]
    if not texts:
        raise InputError(
            f"{where}: the record {pmid} has no title. Blank lines must part the "
            "journal, the title, the authors and the abstract. Export the file again."
        )
    passages = [(TITLE, texts[0])]
    for text in _abstract(texts[1:]):
        passages += abstract_passages(text)
    citation = Citation(is_retracted=is_retracted)
    return paper(Ids(pmid), passages, year_in(sources), citation)


def _abstract(texts: list[str]) -> list[str]:
    """texts: The paragraphs between the title and the ids."""
    texts = [
        text
        for text in texts
        if not NOT_ABSTRACT.match(" ".join(text[:40].split()) + " ")
    ]
    if texts and _is_authors(texts[0]):
        texts = texts[1:]
    own = [text for text in texts if not OTHER_ABSTRACT.match(text)]
    if not own:
        return [OTHER_ABSTRACT.sub("", text, 1) for text in texts[:1]]
    return own[:1] + [text for text in own[1:] if not COPYRIGHT.search(text)]


def _is_authors(text: str) -> bool:
    """Each ends in initials, as "van Dijk JA(1)" does, or is a group with capitals."""
    words = text.split()
    has_initials = re.match(
        r"(\S+ ){1,4}[A-Z]{1,3}( Jr| \d\w\w)?(\(\d+\))*([,;]|\.$)", " ".join(words)
    )
    return sum(map(str.islower, words)) < len(words) * (0.6 if has_initials else 0.15)
