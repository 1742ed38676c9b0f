"""Keep plain records on a Doc's tokens.

A Token extension with plain values and relative offsets is the one place that
survives DocBin, JSON, `Span.as_doc`, `Doc.from_docs` and retokenizing.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from spacy.attrs import IDX, LENGTH, ORTH, SPACY
from spacy.tokens import Doc

from ..errors import InputError

FORMAT_VERSION = 1
Record = Sequence[Any]


class DocText:
    """A Doc's text and token offsets, read once: `Doc.text` builds every Token."""

    def __init__(self, doc: Doc) -> None:
        orths, spaces, starts, lengths = doc.to_array([ORTH, SPACY, IDX, LENGTH]).T
        self.doc = doc
        self.words: list[str] = list(map(doc.vocab.strings.__getitem__, orths.tolist()))
        self.starts: list[int] = starts.tolist()
        self.ends: list[int] = (starts + lengths).tolist()
        pieces = [""] * (2 * len(doc))
        pieces[::2] = self.words
        pieces[1::2] = np.array(["", " "])[spaces].tolist()
        self.text = "".join(pieces)


def write_records(doc: Doc, name: str, records: dict[int, list[Record]]) -> None:
    """Replace the records called `name`, each list under its token's offset."""
    clear_records(doc, name)
    # The first token always has an entry, which tells "none found" from "never ran".
    stored: dict[Any, Any] = doc.user_data
    for offset, entries in {0: [], **records}.items():
        stored["._.", name, offset, None] = [FORMAT_VERSION, *entries]


def clear_records(doc: Doc, name: str) -> None:
    for key in [key for key in doc.user_data if _is_key(key, name)]:
        del doc.user_data[key]


def has_records(doc: Doc, name: str) -> bool:
    return any(value and _is_key(key, name) for key, value in doc.user_data.items())


def read_records(doc: Doc, name: str) -> Iterator[tuple[int, int, Record]]:
    """Yield each record with its token's offset and its place on that token."""
    stored: dict[Any, Any] = doc.user_data
    for key, value in stored.items():
        if value and _is_key(key, name):
            version, *entries = value
            if version > FORMAT_VERSION:
                raise InputError(
                    f"This Doc stores {name} in format {version}, and this release "
                    f"reads up to {FORMAT_VERSION}. Upgrade spacy-guspee."
                )
            for place, entry in enumerate(entries):
                yield key[2], place, entry


def _is_key(key: object, name: str) -> bool:
    return isinstance(key, tuple) and key[:2] == ("._.", name)
