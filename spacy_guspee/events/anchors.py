"""Keep plain records on a Doc's tokens.

A Token extension with plain values and relative offsets is the one place that
survives DocBin, JSON, `Span.as_doc`, `Doc.from_docs` and retokenizing.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from spacy.tokens import Doc

from ..errors import InputError
from ._tokens import read_tokens

FORMAT_VERSION = 1
Record = Sequence[Any]


class DocText:
    """A Doc's text and token offsets, read once: `Doc.text` builds every Token."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.words, self.starts, self.text = read_tokens(doc)


def write_records(doc: Doc, name: str, records: dict[int, list[Record]]) -> None:
    """Replace the records called `name`, each list under its token's offset."""
    clear_records(doc, name)
    # The first token always has an entry, which tells "none found" from "never ran".
    stored: dict[Any, Any] = doc.user_data
    for offset, entries in {0: [], **records}.items():
        stored["._.", name, offset, None] = [FORMAT_VERSION, *entries]


def clear_records(doc: Doc, name: str) -> None:
    for key in _keys(doc, name):
        del doc.user_data[key]


def has_records(doc: Doc, name: str) -> bool:
    return any(map(doc.user_data.get, _keys(doc, name)))


def read_records(doc: Doc, name: str) -> Iterator[tuple[int, int, Record]]:
    """Yield each record with its token's offset and its place on that token."""
    for key in _keys(doc, name):
        if value := doc.user_data[key]:
            version, *entries = value
            if version > FORMAT_VERSION:
                raise InputError(
                    f"This Doc stores {name} in format {version}, and this release "
                    f"reads up to {FORMAT_VERSION}. Upgrade spacy-guspee."
                )
            for place, entry in enumerate(entries):
                yield key[2], place, entry


def _keys(doc: Doc, name: str) -> list[Any]:
    stored: dict[Any, Any] = doc.user_data
    prefix = "._.", name
    return [key for key in stored if isinstance(key, tuple) and key[:2] == prefix]
