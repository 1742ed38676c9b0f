"""Read documents from JSON or JSON Lines: plain ones with a "text", or BioC."""

import re
from collections.abc import Iterator
from dataclasses import replace
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ..errors import InputError, if_malformed
from ..events.document import Document
from ..events.mentions import PROTEIN
from ..events.structures import Identifier, Mention
from .bioc import bioc_document
from .files import as_text, has_suffix, number_lines, parse_json
from .json_stream import JsonStream
from .papers import year_in
from .records import PassedOver, Record, attempt, mention_at, whole_number

EXAMPLE = '{"id": "1", "text": "IL-10 inhibits RFLAT."}'
MENTION_EXAMPLE = '"mentions": [{"start": 0, "end": 5, "label": "Protein"}]'
# The keys under which BioC and PubTator's service list their documents.
COLLECTIONS = ("documents", "PubTator3")
# Services write a whole collection on one line. One over this length is streamed.
LONG_LINE = 1 << 16
COLLECTION_START = re.compile(
    rf'\[\s*\{{|\{{.*?"({"|".join(COLLECTIONS)})"\s*:\s*\[\s*\{{'
)


def read_json(path: Path, file: IO[bytes]) -> Iterator[Record]:
    with as_text(file, errors="surrogateescape") as text:
        start = ""
        while not start.strip() and (line := text.readline(LONG_LINE)):
            start += line
        opening = start.strip()
        is_long = len(start) >= LONG_LINE and not start.endswith(("\n", "\r"))
        # In a file that is named for lines, a first line cut short is one bad record.
        is_lines = has_suffix(path, ".jsonl", ".ndjson") and len(opening) > 1
        if is_long and COLLECTION_START.match(opening):
            yield from _read_stream(f"{path}:1", JsonStream(path, start, text))
        elif opening.endswith(("{", "[", ",")) and not (is_lines or is_long):
            yield from _read_stream(str(path), JsonStream(path, start, text))
        else:
            first = StringIO(start + (text.readline() if is_long else ""), newline="")
            for where, line in number_lines(path, chain(first, text)):
                yield from _read_line(where, line)


def _read_stream(where: str, stream: JsonStream) -> Iterator[Record]:
    for number, member in enumerate(stream.members(COLLECTIONS), 1):
        is_alone = number == 1 and not stream.has_lists
        yield attempt(where if is_alone else f"{where}#{number}", _document, member)


def _read_line(where: str, line: str) -> Iterator[Record]:
    try:
        value = parse_json(where, line, EXAMPLE)
    except InputError as error:
        yield Record(where, error)
        return
    for number, member in enumerate(_members(value), 1):
        yield attempt(
            where if member is value else f"{where}#{number}", _document, member
        )


def _members(value: Any) -> list[Any]:
    """Return the documents of a collection, or of a list of documents or collections."""
    members = []
    for item in value if isinstance(value, list) else [value]:
        lists = [item.get(key) for key in COLLECTIONS] if isinstance(item, dict) else []
        members += next((found for found in lists if isinstance(found, list)), [item])
    return members


def _document(where: str, value: Any) -> Document | PassedOver:
    if isinstance(value, dict) and "passages" in value and "text" not in value:
        return bioc_document(where, value)
    if not isinstance(value, dict) or not isinstance(value.get("text"), str):
        raise InputError(f'{where}: a document needs a "text". Expected: {EXAMPLE}')
    ids = (value.get("id"), value.get("pmid"), value.get("PMID"), Path(where).name)
    document = Document(_id(next(i for i in ids if i not in (None, ""))), value["text"])
    document.year = year_in([value.get("year")])
    if (given := value.get("mentions")) is not None:
        with if_malformed(
            f'{where}: a mention needs a "start" and an "end", as whole numbers. '
            f"Expected: {MENTION_EXAMPLE}"
        ):
            document.mentions = [_mention(where, document.text, m) for m in given]
    return document


def _id(value: Any) -> str:
    """A data frame writes 11 as 11.0 once its column has a gap."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _mention(where: str, text: str, value: Any) -> Mention:
    """Read a mention as the JSON output writes one."""
    id_ = None if value.get("id") is None else _id(value["id"])
    label = str(value.get("label") or PROTEIN)
    extent = whole_number(value["start"]), whole_number(value["end"])
    identifiers = tuple(
        Identifier(str(identifier["id"]), str(identifier["name"]))
        for identifier in value.get("identifiers") or ()
    )
    mention = mention_at(where, text, [extent], label, id_, value.get("text"))
    organism = str(value["organism"]) if value.get("organism") else None
    return replace(mention, identifiers=identifiers, organism=organism)
