"""Read documents from JSON or JSON Lines: plain ones with a "text", or BioC."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from ..events.document import Document
from ..events.mentions import PROTEIN
from ..events.structures import Identifier, Mention
from .bioc import bioc_document
from .files import has_suffix, parse_json
from .records import (
    Record,
    annotated_throughout,
    attempt,
    mention_at,
    record_lines,
    whole_number,
)

EXAMPLE = '{"id": "1", "text": "IL-10 inhibits RFLAT."}'
MENTION_EXAMPLE = '"mentions": [{"start": 0, "end": 5, "label": "Protein"}]'
# The keys under which BioC and PubTator's service list their documents.
COLLECTIONS = ("documents", "PubTator3")


def read_json(path: Path, file: IO[bytes]) -> Iterator[Record]:
    for where, source in _sources(path, record_lines(path, file)):
        try:
            value = parse_json(where, source, EXAMPLE)
        except InputError as error:
            yield Record(where, error)
            continue
        members = _members(value)
        if len(members) == 1 and members[0] is value:
            yield attempt(where, _document, value)
            continue
        records = (
            attempt(f"{where}#{number}", _document, member)
            for number, member in enumerate(members, 1)
        )
        yield from annotated_throughout(records) if _is_bioc(members) else records


def _sources(path: Path, lines: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Yield each line, or the whole file if it is one value over many lines."""
    for first in lines:
        opening = first[1].strip()
        # In a file that is named for lines, a first line cut short is one bad record.
        is_lines = has_suffix(path, ".jsonl", ".ndjson") and len(opening) > 1
        if opening.endswith(("{", "[", ",")) and not is_lines:
            yield str(path), "\n".join(line for _, line in chain([first], lines))
        else:
            yield from chain([first], lines)


def _members(value: Any) -> list[Any]:
    """Return the documents of a collection, or of a list of documents or collections."""
    members = []
    for item in value if isinstance(value, list) else [value]:
        lists = [item.get(key) for key in COLLECTIONS] if isinstance(item, dict) else []
        members += next((found for found in lists if isinstance(found, list)), [item])
    return members


def _is_bioc(members: list[Any]) -> bool:
    return all(isinstance(member, dict) and "passages" in member for member in members)


def _document(where: str, value: Any) -> Document:
    if _is_bioc([value]) and "text" not in value:
        return bioc_document(where, value)
    if not isinstance(value, dict) or not isinstance(value.get("text"), str):
        raise InputError(f'{where}: a document needs a "text". Expected: {EXAMPLE}')
    ids = (value.get("id"), value.get("pmid"), value.get("PMID"), Path(where).name)
    document = Document(_id(next(i for i in ids if i not in (None, ""))), value["text"])
    if (given := value.get("mentions")) is not None:
        try:
            document.mentions = [_mention(where, document.text, m) for m in given]
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            raise InputError(
                f'{where}: a mention needs a "start" and an "end", as whole numbers. '
                f"Expected: {MENTION_EXAMPLE}"
            ) from None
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
    return replace(mention, identifiers=identifiers)
