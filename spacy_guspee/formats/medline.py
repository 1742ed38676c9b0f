"""MEDLINE, which the PubMed site calls "PubMed format" and saves as .txt or .nbib."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..events.document import Citation, Document
from .papers import TITLE, Ids, abstract_passages, has_retracted_type, paper, year_in
from .records import PassedOver, Record, attempt
from .tagged import Fields, tagged_records

FIELD = re.compile(r"(?=.{4}[-–]|\w+\s-)([A-Z]{2,4})\s*[-–](?:\s|$)")
# The title in English comes first. A whole book has only a BTI.
TITLES = ("TI", "TT", "BTI")
RETRACTIONS = ("RIN", "RRI", "ROF")


def read_medline(path: Path, file: IO[bytes]) -> Iterator[Record]:
    has_sources = False
    for fields in tagged_records(path, file, FIELD, "PMID"):
        if fields.all("PMID", "TI", "AB") or "PMID" in fields.lines:
            yield attempt(fields.where, _document, fields, has_sources)
            has_sources = has_sources or "SO" in fields.lines


def _document(where: str, fields: Fields, has_sources: bool) -> Document | PassedOver:
    """has_sources: The file's articles end with their SO field, as PubMed writes them."""
    pmid, title = fields.first("PMID"), fields.first(*TITLES)
    if fields.stray_line:
        raise InputError(
            f"{fields.stray_line}: not a MEDLINE line. It needs a tag, as in "
            "'AB  - Text', or six spaces to continue one. Export the file again."
        )
    if not pmid.isdecimal() or len(fields.all("TI")) > 1:
        raise InputError(f"{where}: a record here lacks its PMID. Export it again.")
    if not (title or fields.all("AB")) or (has_sources and not fields.all("SO", "BTI")):
        raise InputError(
            f"{where}: the record {pmid} is cut short: it lacks its "
            f"{'last field, SO' if title else 'title'}. Export the file again."
        )
    languages = fields.all("OABL") or ["eng"]
    others = zip(fields.all("OAB"), languages, strict=False)
    abstracts = fields.all("AB") or [text for text, code in others if code == "eng"][:1]
    passages = [(TITLE, title), *abstract_passages(" ".join(abstracts))]
    is_retracted = has_retracted_type(fields.all("PT")) or any(fields.all(*RETRACTIONS))
    year = year_in(fields.all("DP", "DEP"))
    return paper(Ids(pmid), passages, year, Citation(is_retracted=is_retracted))
