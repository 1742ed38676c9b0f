"""What the tagger knows beside its weights: listed names, and how words are used."""

import re
from collections.abc import Mapping
from enum import IntFlag
from typing import Any, NamedTuple

import numpy as np
import srsly
from thinc.api import deserialize_attr, serialize_attr

from ...kernels._pieces import Table, as_digits, cut, fingerprints
from ...kernels.hashing import hash_string

JOINERS = "-/,()'+"
AFFIX = re.compile(r"(?:s[igh]|rh|[hmpr])(?=[A-Z][A-Za-z])")
SPELLED_OUT = re.compile("alpha|beta|gamma|delta|epsilon|zeta|theta|kappa|interleukin")


class Kind(IntFlag):
    """What a name is listed as."""

    SYMBOL = 1
    ALIAS = 2
    FULL_NAME = 4
    FAMILY = 8
    MOUSE = 16
    OTHER = 32  # a gene that codes for no protein
    CHEMICAL = 64
    ROOT = 128  # a symbol without its number


class Usage(NamedTuple):
    """How a word is used in text."""

    cluster: int = 0  # from 1 to 1023; 16 in a row form a class
    casing: int = 0  # from 0 to 7: how common the word is in lower case
    is_plain: bool = False  # common, and all but never in a name

    def packed(self) -> int:
        return self.cluster << 4 | self.casing << 1 | self.is_plain


class Lexicon(NamedTuple):
    names: Table
    words: Table

    def kind(self, name: str) -> int:
        return int(self.names[np.array([name_key(name)], np.uint64)][0])

    def to_bytes(self) -> bytes:
        # The gaps between sorted keys, byte by byte, compress far better than the keys.
        parts = [
            (_planes(np.diff(table.keys, prepend=np.uint32(0))), _planes(table.values))
            for table in self
        ]
        return bytes(srsly.msgpack_dumps(parts))

    @classmethod
    def from_bytes(cls, data: bytes) -> Lexicon:
        return cls(
            *(
                Table(_joined(gaps, "<u4").cumsum(dtype="u4"), _joined(values, "<u2"))
                for gaps, values in srsly.msgpack_loads(data)
            )
        )


serialize_attr.register(Lexicon, lambda _, lexicon, *rest: lexicon.to_bytes())
deserialize_attr.register(Lexicon, lambda _, data, *rest: Lexicon.from_bytes(data))


def _planes(numbers: Any) -> bytes:
    return bytes(numbers.view(np.uint8).reshape(-1, numbers.itemsize).T.tobytes())


def _joined(planes: bytes, dtype: str) -> Any:
    width = np.dtype(dtype).itemsize
    return np.frombuffer(planes, np.uint8).reshape(width, -1).T.flatten().view(dtype)


def compile_lexicon(names: Mapping[str, Kind], words: Mapping[str, Usage]) -> Lexicon:
    return Lexicon(
        _table(list(map(name_key, names)), list(names.values())),
        _table(
            list(map(word_key, words)), [usage.packed() for usage in words.values()]
        ),
    )


def _table(keys: list[int], values: list[int]) -> Table:
    short, places = np.unique(fingerprints(np.array(keys, "u8")), return_inverse=True)
    merged = np.zeros(len(short), np.uint16)
    np.bitwise_or.at(merged, places, np.array(values, np.uint16))
    return Table(short, merged)


def word_key(word: str) -> int:
    return int(hash_string(f"0 {word}"))


def name_key(name: str) -> int:
    """Ignore case, marks and spaces, so that the key does not depend on the pieces."""
    key = 0
    for word in cut(name)[0]:
        own, shift = run_step(word)
        key = (key * (shift or 1) + own) % (1 << 64)
    return key


def run_step(word: str) -> tuple[int, int]:
    """Return a piece's hash and shift, as `Table.longest_runs` takes them."""
    if not word.isalnum():
        return 0, int(word in JOINERS)
    if affix := AFFIX.match(word):
        word = word[affix.end() :]
    return as_digits(SPELLED_OUT.sub(_abridged, word.lower()).encode())


def _abridged(match: re.Match[str]) -> str:
    return "il" if match[0] == "interleukin" else match[0][0]


EMPTY = compile_lexicon({}, {})
