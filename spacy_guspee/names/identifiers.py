"""Recognise identifiers, and write each kind in one way."""

import re

from ..events.structures import Mention

FAMILY = "FPLX:"
SYMBOL = "HGNC.SYMBOL:"
UNIPROT = r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}"
PATTERNS = {
    # PubTator may add the species: "2099(Tax:9606)".
    "NCBIGene:": r"(?i:(?:ncbi ?gene|gene(?:id)?|egid|entrez):)?(\d+)(?:\(Tax:\d+\))?",
    "HGNC:": r"(?i:hgnc:)+(\d+)",
    "UP:": rf"(?i:(?:up|uniprot|uniprotkb):)?({UNIPROT})(?:-\d+)?",
    "ENSEMBL:": r"(?i:ensembl:)?(ENSG\d{11})(?:\.\d+)?",
    FAMILY: r"(?i:fplx:)(\S+)",
    "": r"([A-Za-z][\w.]*:\S+)",
}
COMPILED = {prefix: re.compile(pattern) for prefix, pattern in PATTERNS.items()}


def standard_id(text: str) -> str | None:
    """Return "NCBIGene:2099" for "2099"; None for what is no identifier, such as "T3"."""
    for prefix, pattern in COMPILED.items():
        if match := pattern.fullmatch(text):
            return prefix + match[1]
    return None


def standard_ids(text: str) -> list[str]:
    """Return the identifiers in a list such as "2099;2100"."""
    found = (standard_id(part.strip()) for part in re.split("[;,|]", text))
    return list(filter(None, found))


def ids_of(mention: Mention) -> list[str]:
    """Return a mention's identifiers, or else those that its own id holds."""
    ids = [standard_id(id_) or id_ for id_, _ in mention.identifiers]
    return ids or standard_ids(str(mention.id or ""))
