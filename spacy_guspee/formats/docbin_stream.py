"""Read a DocBin one Doc at a time. spaCy would unpack it whole, at 60 kB an abstract.

As spaCy's API reference says, a DocBin is one compressed msgpack map, in which each field
holds its part of all the Docs. So it is unpacked to a temporary file, and the fields are
read side by side.
"""

import zlib
from array import array
from collections.abc import Iterable, Iterator
from itertools import repeat
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from srsly.msgpack import Unpacker

from ..kernels.arrays import look_up

CHUNK = 1 << 16
# How many bytes of length follow each of msgpack's marks of a byte string.
LENGTH_BYTES = {b"\xc4": 1, b"\xc5": 2, b"\xc6": 4}


class Cursor:
    """A place of its own in a file that others read too."""

    def __init__(self, file: IO[bytes], offset: int) -> None:
        self.file, self.offset = file, offset

    def read(self, size: int) -> bytes:
        self.file.seek(self.offset)
        content = self.file.read(size)
        self.offset += len(content)
        return content

    def unpacker(self) -> Any:
        return Unpacker(self, read_size=CHUNK, raw=False, strict_map_key=False)

    def items(self) -> Iterator[Any]:
        unpacker = self.unpacker()
        return (unpacker.unpack() for _ in range(unpacker.read_array_header()))

    def open_bytes(self) -> int:
        """Go to the first byte of a byte string, and return its length."""
        return int.from_bytes(self.read(LENGTH_BYTES[self.read(1)]))


class Strings:
    """The strings of all the Docs, packed far closer than in a Vocab."""

    def __init__(self, strings: Iterable[str]) -> None:
        self.packed, self.bounds, hashes = bytearray(), array("q", [0]), array("Q")
        for string in strings:
            self.packed += string.encode()
            self.bounds.append(len(self.packed))
            hashes.append(get_string_id(string))
        self.order = np.argsort(hashes)
        self.hashes = np.asarray(hashes)[self.order]

    def named_in(self, values: Any) -> set[str]:
        places = look_up(self.hashes, np.unique(values))
        found = self.order[places[places >= 0]].tolist()
        return {
            self.packed[self.bounds[n] : self.bounds[n + 1]].decode() for n in found
        }


def stream_docs(file: IO[bytes]) -> Iterator[Doc]:
    with TemporaryFile() as unpacked:
        inflater = zlib.decompressobj()
        while chunk := inflater.unconsumed_tail or file.read(CHUNK):
            unpacked.write(inflater.decompress(chunk, CHUNK))
        unpacked.write(inflater.flush())
        if not inflater.eof:
            raise ValueError("the file is cut short")
        yield from _docs(_fields(unpacked))


def _fields(file: IO[bytes]) -> dict[str, Cursor]:
    unpacker = Cursor(file, 0).unpacker()
    count, offset = unpacker.read_map_header(), unpacker.tell()
    fields = {}
    for _ in range(count):
        unpacker = Cursor(file, offset).unpacker()
        name, start = unpacker.unpack(), offset + unpacker.tell()
        fields[name] = Cursor(file, start)
        if name in ("tokens", "spaces", "lengths"):
            cursor = Cursor(file, start)
            offset = cursor.open_bytes() + cursor.offset
        else:
            unpacker.skip()
            offset += unpacker.tell()
    return fields


def _docs(fields: dict[str, Cursor]) -> Iterator[Doc]:
    """Leave out categories and span groups, which no reader uses."""
    strings, one = Strings(fields["strings"].items()), DocBin()
    one.attrs = list(fields["attrs"].items())
    one.cats, one.span_groups = [{}], [b""]
    tokens, spaces, lengths = fields["tokens"], fields["spaces"], fields["lengths"]
    *_, size = (cursor.open_bytes() for cursor in (tokens, spaces, lengths))
    flags = fields["flags"].items() if "flags" in fields else repeat({})
    user_data = fields["user_data"].items() if "user_data" in fields else repeat(None)
    for length in np.frombuffer(lengths.read(size), np.int32).tolist():
        rows = np.frombuffer(tokens.read(8 * length * len(one.attrs)), np.uint64)
        one.tokens = [rows.reshape(length, len(one.attrs))]
        one.spaces = [np.frombuffer(spaces.read(length), bool)]
        one.strings = strings.named_in(rows)
        one.flags, one.user_data = [next(flags)], [next(user_data)]
        yield from one.get_docs(Vocab())
