"""Keep plain records on a Doc's tokens.

A Token extension with plain values and relative offsets is the one place that
survives DocBin, JSON, `Span.as_doc`, `Doc.from_docs` and retokenizing.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

from ..errors import InputError
from ..kernels._tokens import read_tokens
from ..spelling import Folded
from .records import Records

FORMAT_VERSION = 1
MAX_RECENT = 256


class _Text:
    def __init__(self, doc: Doc) -> None:
        tokens = doc.to_array([ORTH, SPACY])
        self.key = tokens[:, 0].tobytes()  # tells whether the Doc was retokenized
        self.words, self.starts, self.text = read_tokens(tokens, doc.vocab.strings)

    @cached_property
    def folded(self) -> Folded:
        """The text as every model reads it."""
        return Folded(self.text)

    @cached_property
    def folded_starts(self) -> Sequence[int]:
        if not self.folded.shifts:
            return self.starts
        return array("q", self.folded.offsets(self.starts).tobytes())

    @cached_property
    def folded_words(self) -> list[str]:
        """A token may be left empty."""
        folded, starts = self.folded, self.starts
        if folded.changes_words:
            ends = folded.offsets(np.add(starts, list(map(len, self.words))))
            extents = map(slice, self.folded_starts, ends.tolist(), strict=True)
            return list(map(folded.text.__getitem__, extents))
        words = self.words.copy()
        for start, end in folded.resized:
            for i in range(bisect_right(starts, start) - 1, bisect_left(starts, end)):
                last = folded.offset(starts[i] + len(self.words[i]))
                words[i] = folded.text[folded.offset(starts[i]) : last]
        return words


# Each component reads a batch's texts again.
_recent: WeakKeyDictionary[Doc, _Text] = WeakKeyDictionary()


class DocText:
    """A Doc's text and token offsets, read once: `Doc.text` builds every Token."""

    def __init__(self, doc: Doc, folded: Folded | None = None) -> None:
        """folded: Its text, if the tokenizer has just folded it."""
        read = _recent.get(doc)
        if read is None or read.key != doc.to_array(ORTH).tobytes():
            if len(_recent) >= MAX_RECENT:
                _recent.clear()
            read = _recent[doc] = _Text(doc)
            if folded:
                read.folded = folded
        self.doc, self._read = doc, read
        self.words, self.starts, self.text = read.words, read.starts, read.text

    @property
    def folded(self) -> Folded:
        return self._read.folded

    @property
    def folded_starts(self) -> Sequence[int]:
        return self._read.folded_starts

    @property
    def folded_words(self) -> list[str]:
        return self._read.folded_words


def write_records(doc: Doc, name: str, records: Records) -> None:
    """Replace the records called `name`, each list under its token's offset."""
    clear_records(doc, name)
    # The first token always has an entry, which tells "none found" from "never ran".
    # The garbage collector soon stops visiting plain tuples, but never lists.
    stored: dict[Any, Any] = doc.user_data
    for offset, entries in {0: [], **records}.items():
        stored["._.", name, offset, None] = FORMAT_VERSION, *entries


def record_keys(user_data: dict[Any, Any], name: str) -> list[Any]:
    """Return the keys under which spaCy keeps the values of the extension `name`."""
    return [
        key
        for key in user_data
        if type(key) is tuple and len(key) > 1 and key[1] == name and key[0] == "._."
    ]


def clear_records(doc: Doc, name: str) -> None:
    for key in record_keys(doc.user_data, name):
        del doc.user_data[key]


def has_records(doc: Doc, name: str) -> bool:
    return any(map(doc.user_data.get, record_keys(doc.user_data, name)))


def read_records(doc: Doc, name: str) -> Records:
    """Return nothing only if the records were never written."""
    records: Records = {}
    for key in record_keys(doc.user_data, name):
        if value := doc.user_data[key]:
            if value[0] > FORMAT_VERSION:
                raise InputError(
                    f"This Doc stores {name} in format {value[0]}, and this release "
                    f"reads up to {FORMAT_VERSION}. Upgrade spacy-guspee."
                )
            records[key[2]] = value[1:]
    return records
