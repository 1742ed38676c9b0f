"""What the text readers share: a record of a file, and the checks on its parts."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..errors import InputError
from ..events.document import Document
from ..events.structures import Mention
from .files import as_text, number_lines

MAX_CHARACTERS = 1_000_000  # spaCy's `max_length`


class Deletion(NamedTuple):
    """PubMed has withdrawn this citation."""

    pmid: str


class PassedOver(NamedTuple):
    """A sound file or record that gives no document. It is counted, and is no error."""

    reason: str  # a plural that follows a count, such as "retracted papers"
    paper: str = ""  # the id, if it is a record of a paper


class Record(NamedTuple):
    """A document, or the reason why this part of a file gave none."""

    where: str  # the file, and the line if there is one
    content: Document | Deletion | PassedOver | InputError


def attempt(
    where: str, read: Callable[..., Document | PassedOver], *arguments: Any
) -> Record:
    """Call `read(where, *arguments)`, and keep bad input from ending the file."""
    try:
        document = read(where, *arguments)
        if isinstance(document, PassedOver):
            return Record(where, document)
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
        or (
            stated
            and not (_is_same(stated, found) or _is_same(stated, text[start:end]))
        )
    ):
        raise InputError(
            f"{where}: offsets {start}-{end} give {found[:80]!r}, not "
            f"{repr(stated) if stated else 'a name'}. Offsets count the characters "
            "of the whole text, line ends included."
        )
    return Mention(text[start:end], start, end, label.strip(), id_)


def _is_same(stated: str, found: str) -> bool:
    """Some systems write a name in lower case, without its hyphen, or with b for β."""
    if stated == found:
        return True
    stated, found = (re.sub(r"\W", "", name.lower()) for name in (stated, found))
    if stated.isascii() == found.isascii():
        return stated == found
    plain, other = (stated, found) if stated.isascii() else (found, stated)
    return len(other) < 200 and bool(
        re.fullmatch("".join(map(_in_ascii, other)), plain)
    )


def _in_ascii(letter: str) -> str:
    """Return a pattern for a letter's name, or any one letter in its place."""
    name = unicodedata.name(letter, "?").split()[-1].lower().replace("lamda", "lambda")
    return (
        letter if letter.isascii() else f"(?:{re.escape(name)}|.)" if name[1:] else "."
    )


def concept_id(stated: str) -> str | None:
    """PubTator writes a dash, or None, for a mention that it could not link."""
    return None if stated.strip() in ("", "-", "None") else stated.strip()
