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
from .records import Record, annotated_throughout, attempt, mention_at, record_lines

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
        opens_value = first[1].rstrip().endswith(("{", "[", ","))
        if opens_value and not has_suffix(path, ".jsonl", ".ndjson"):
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
    document = Document(str(next(i for i in ids if i not in (None, ""))), value["text"])
    if (given := value.get("mentions")) is not None:
        try:
            document.mentions = [_mention(where, document.text, m) for m in given]
        except (LookupError, TypeError, AttributeError):
            raise InputError(
                f'{where}: a mention needs a "start" and an "end", as whole numbers. '
                f"Expected: {MENTION_EXAMPLE}"
            ) from None
    return document


def _mention(where: str, text: str, value: Any) -> Mention:
    """Read a mention as the JSON output writes one."""
    id_ = None if value.get("id") is None else str(value["id"])
    label = str(value.get("label") or PROTEIN)
    extent = value["start"], value["end"]
    identifiers = tuple(
        Identifier(str(identifier["id"]), str(identifier["name"]))
        for identifier in value.get("identifiers") or ()
    )
    mention = mention_at(where, text, [extent], label, id_, value.get("text"))
    return replace(mention, identifiers=identifiers)
