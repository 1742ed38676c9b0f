"""What the text readers share: a record of a file, and the checks on its parts."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..errors import InputError
from ..events.document import Document
from ..events.structures import Mention
from .files import as_text, number_lines

MAX_CHARACTERS = 1_000_000  # spaCy's `max_length`
# A file counts as unannotated if this many documents at its start have no annotation.
LOOKAHEAD = 1000


class Deletion(NamedTuple):
    """PubMed has withdrawn this citation."""

    pmid: str


class PassedOver(NamedTuple):
    """A sound file or record that gives no document. It is counted, and is no error."""

    reason: str  # a plural that follows a count, such as "retracted papers"


class Record(NamedTuple):
    """A document, or the reason why this part of a file gave none."""

    where: str  # the file, and the line if there is one
    content: Document | Deletion | PassedOver | InputError


def attempt(where: str, read: Callable[..., Document], *arguments: Any) -> Record:
    """Call `read(where, *arguments)`, and keep bad input from ending the file."""
    try:
        document = read(where, *arguments)
        check_length(where, len(document.text))
        names = [f"{m.label}{m.id}{m.identifiers}" for m in document.mentions or ()]
        "".join([document.id, document.text, *names]).encode()
    except UnicodeEncodeError:
        return Record(where, InputError(f"{where} is not UTF-8. Save it as UTF-8."))
    except InputError as error:
        return Record(where, error)
    return Record(where, document)


def record_lines(path: Path, file: IO[bytes]) -> Iterator[tuple[str, str]]:
    """Yield `file:line` and the line. `attempt` finds the bytes that are not UTF-8."""
    with as_text(file, errors="surrogateescape") as text:
        yield from number_lines(path, text)


def read_plain_text(path: Path, file: IO[bytes]) -> str:
    with as_text(file) as decoded:
        text = decoded.read(MAX_CHARACTERS + 1)
    check_length(str(path), len(text))
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Unpack it, or save it as UTF-8.")
    return text


def check_length(where: str, length: int) -> None:
    if length > MAX_CHARACTERS:
        raise InputError(
            f"{where}: the document is over the limit of {MAX_CHARACTERS:,} "
            "characters. Split it into sections."
        )


def whole_number(value: Any) -> int:
    """Read 7, "7" or, as a data frame writes it, 7.0."""
    if not float(value).is_integer():
        raise ValueError(f"{value!r} is not a whole number")
    return int(float(value))


def mention_at(
    where: str,
    text: str,
    parts: Sequence[tuple[int, int]],
    label: str,
    id_: str | None,
    stated: str | None,
) -> Mention:
    """Return the stretch from the first part to the last, if it has the stated text."""
    start, end = min(a for a, _ in parts), max(b for _, b in parts)
    found = " ".join(text[a:b] for a, b in parts)
    if (
        not all(0 <= a < b <= len(text) for a, b in parts)
        or not found.strip()
        or (stated and _letters(stated) not in map(_letters, (found, text[start:end])))
    ):
        raise InputError(
            f"{where}: offsets {start}-{end} give {found[:80]!r}, not "
            f"{repr(stated) if stated else 'a name'}. Offsets count the characters "
            "of the whole text, line ends included."
        )
    return Mention(text[start:end], start, end, label.strip(), id_)


def _letters(text: str) -> str:
    """Some systems write a name in lower case, or without its hyphen."""
    return re.sub(r"\W", "", text.lower())


def concept_id(stated: str) -> str | None:
    """PubTator writes a dash, or None, for a mention that it could not link."""
    return None if stated.strip() in ("", "-", "None") else stated.strip()


def annotated_throughout(records: Iterable[Record]) -> Iterator[Record]:
    """In a file with annotations, a document without any has no mentions to find."""
    records = iter(records)
    start: list[Record] = []
    is_annotated = False
    try:
        for record in records:
            start.append(record)
            content = record.content
            is_annotated = isinstance(content, Document) and bool(content.mentions)
            if is_annotated or len(start) == LOOKAHEAD:
                break
    except Exception:  # the documents ahead of a break in the file still count
        yield from start
        raise
    for record in chain(start, records):
        if is_annotated and isinstance(record.content, Document):
            record.content.mentions = record.content.mentions or []
        yield record
