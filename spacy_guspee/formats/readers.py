"""Pick a file's reader, by its suffix or by how it starts."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..events.document import Document
from .docbin import read_docbin
from .files import STDIN, file_beside, has_suffix, open_bytes, stem_of
from .json_text import read_json
from .pubtator import read_pubtator
from .records import Record, attempt, read_plain_text
from .standoff import entities_beside, read_standoff
from .xml_text import read_xml

Reader = Callable[[Path, IO[bytes]], Iterator[Record]]

BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json", ".biocjson"], read_json),
    **dict.fromkeys([".xml", ".biocxml"], read_xml),
    ".pubtator": read_pubtator,
    ".spacy": read_docbin,
}
# For a .txt, standard input and any other name: how the content starts.
BY_START: dict[bytes, Reader] = {
    rb"[^\s|]+\|[tT]\|": read_pubtator,
    rb'(\[\s*)?\{\s*"': read_json,
    rb"<(\?xml|!DOCTYPE|Pubmed|collection)": read_xml,
}
# Read as text, these would give events at offsets in markup, or none at all.
NOT_TEXT = (
    ".a1", ".a2", ".ann", ".html", ".htm", ".pdf", ".doc", ".docx", ".rtf",
    ".csv", ".tsv", ".xlsx", ".zip", ".tar", ".tgz",
)  # fmt: skip


def read_records(path: Path, annotated: bool = False) -> Iterator[Record]:
    """Yield a record for each document of a file, and for each part that is bad."""
    reader = next((BY_SUFFIX[s] for s in BY_SUFFIX if has_suffix(path, s)), None)
    try:
        if annotated or (reader is None and path != STDIN and entities_beside(path)):
            events = events_beside(path) if annotated else None
            yield attempt(str(path), lambda _: read_standoff(path, events))
            return
        with open_bytes(path) as file:
            yield from (reader or _reader_for(file.peek(1024)))(path, file)
    except InputError as error:
        yield Record(str(path), error)


def may_hold_citations(path: Path) -> bool:
    """Tell, from its name and first bytes, if a file can give a Citation or a Deletion."""
    if path == STDIN:
        return True
    try:
        with open_bytes(path) as file:
            head = file.peek(1024)
    except InputError:
        return False
    reader = next((BY_SUFFIX[s] for s in BY_SUFFIX if has_suffix(path, s)), None)
    reader = reader or _reader_for(head)
    if reader is read_json:
        return re.search(rb'"(passages|documents|PubTator3)"\s*:', head) is not None
    return reader not in (_read_plain, read_pubtator, read_docbin)


def _reader_for(head: bytes) -> Reader:
    head = head.removeprefix(BOM_UTF8).lstrip()
    return next((BY_START[s] for s in BY_START if re.match(s, head)), _read_plain)


def _read_plain(path: Path, file: IO[bytes]) -> Iterator[Record]:
    id_ = "stdin" if path == STDIN else stem_of(path)
    yield attempt(str(path), lambda _: Document(id_, read_plain_text(path, file)))


def events_beside(path: Path) -> Path:
    a1, a2, ann = (file_beside(path, suffix) for suffix in (".a1", ".a2", ".ann"))
    if found := (a2 if a1 else ann):
        return found
    missing = path.with_name(stem_of(path) + (".a2" if a1 else ".a1"))
    raise InputError(
        f"{missing} is missing. Each annotated .txt needs an .a1 and an .a2, or an "
        ".ann, beside it, even if they are empty."
    )
