"""RIS, which reference managers and literature databases export."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..events.document import Citation, Document
from .markup import html_passages
from .papers import TITLE, Ids, abstract_passages, has_retracted_type, paper, year_in
from .records import PassedOver, Record, attempt
from .tagged import Fields, tagged_records

FIELD = re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)")
LINKS = ("UR", "L1", "L2", "LK")
NOTES = ("AN", "ID", "N1", "M2", "U1", "U2", "C1", "C2", "C3")
PUBMED_LINK = (
    r"\S*(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed|pubmed\.gov"
    r"|europepmc\.org/\w+/med)/(\d+)"
)
# Further into a note, a PMID is that of a comment or an erratum.
PMID_NOTE = r"(?:<p>)?(?:pmid|pubmed|medline)[: ]+(\d+)|(\d+) ?\[pmid\]"
# RIS has no field for the PMID. These databases each put the bare number in their own.
PMID_FIELDS = {
    "embase": "C5",
    "scopus": "C2",
    "ovid medline": "ID",
    "pubmed|medline|nlm|europe ?pmc|^$": "AN",
}


def read_ris(path: Path, file: IO[bytes]) -> Iterator[Record]:
    for fields in tagged_records(path, file, FIELD, "TY"):
        if "TY" in fields.lines or "ER" in fields.lines:
            yield attempt(fields.where, _document, fields)


def _document(where: str, fields: Fields) -> Document | PassedOver:
    if "TY" not in fields.lines or len(fields.lines["ER"]) != 1:
        raise InputError(
            f"{where}: a record here is cut short. Each runs from a 'TY  - ' line to "
            "an 'ER  - ' line. Export the file again."
        )
    title = " ".join(html_passages(fields.first("TI", "T1", "CT", "BT")))
    abstract = " ".join(fields.all("AB") or fields.all("N2"))
    if not title and not abstract:
        return PassedOver("records without a title or an abstract")
    passages = [(TITLE, title)]
    for text in html_passages(abstract):
        passages += abstract_passages(text)
    ids = Ids(
        _pmid(fields),
        _found(fields, (*NOTES, *LINKS), r"(?:pmcid: ?|\S*/)?PMC(\d+)\b"),
        _found(fields, ("DO", *LINKS), r"(?:doi: ?|\S*doi\.org/)?(10\.\d+/\S+)"),
        Path(where).name,
    )
    types = re.split(r"[,;]", ";".join(fields.all("M3", "PT", "KW")))
    notes = r"(retracted publication|retraction in\b)"
    is_retracted = has_retracted_type(types) or bool(_found(fields, ("N1",), notes))
    year = year_in(fields.all("PY", "Y1", "DA"))
    return paper(ids, passages, year, Citation(is_retracted=is_retracted))


def _pmid(fields: Fields) -> str:
    source = " ".join(fields.all("DB", "DP")).lower()
    if "embase.com" in fields.first("UR"):  # it calls some of its records "Medline"
        source = "embase"
    tags = tuple(tag for name, tag in PMID_FIELDS.items() if re.search(name, source))
    return (
        _found(fields, NOTES, PMID_NOTE)
        or _found(fields, tags, r"([1-9]\d{0,7})$")
        or _found(fields, LINKS, PUBMED_LINK)
    )


def _found(fields: Fields, tags: tuple[str, ...], pattern: str) -> str:
    """Return the pattern's group from the first line of these fields that starts with it."""
    values = (lines for tag in tags for lines in fields.lines.get(tag, ()))
    matches = (re.match(pattern, line, re.I) for lines in values for line in lines)
    return next((match[match.lastindex or 0] for match in matches if match), "")
