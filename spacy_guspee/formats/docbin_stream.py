"""Read a DocBin one Doc at a time. spaCy would unpack it whole, at 60 kB an abstract.

As spaCy's API reference says, a DocBin is one compressed msgpack map, in which each field
holds its part of all the Docs. So it is unpacked to a temporary file, and the fields are
read side by side.
"""

import zlib
from array import array
from collections.abc import Iterable, Iterator
from itertools import islice, repeat
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from spacy.attrs import ENT_ID, ENT_IOB, ENT_KB_ID, ENT_TYPE, ORTH
from spacy.strings import get_string_id
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from srsly.msgpack import Unpacker

from ..batching import batches_of
from ..kernels.arrays import look_up

CHUNK = 1 << 16
BYTE_FIELDS = ("tokens", "spaces", "lengths")
READ_ATTRIBUTES = (ORTH, ENT_IOB, ENT_TYPE, ENT_KB_ID, ENT_ID)
TOKENS_AT_ONCE = 20_000  # they share a Vocab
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
        if name in BYTE_FIELDS:
            cursor = Cursor(file, start)
            offset = cursor.open_bytes() + cursor.offset
        else:
            unpacker.skip()
            offset += unpacker.tell()
    return fields


def _docs(fields: dict[str, Cursor]) -> Iterator[Doc]:
    """Leave out the parse, categories and span groups, which no reader uses."""
    strings, attrs = Strings(fields["strings"].items()), list(fields["attrs"].items())
    columns = [place for place, attr in enumerate(attrs) if attr in READ_ATTRIBUTES]
    tokens, spaces, lengths = (fields[name] for name in BYTE_FIELDS)
    *_, size = (cursor.open_bytes() for cursor in (tokens, spaces, lengths))
    flags = fields["flags"].items() if "flags" in fields else repeat({})
    user_data = fields["user_data"].items() if "user_data" in fields else repeat(None)
    few = DocBin()
    few.attrs = [attrs[place] for place in columns]
    all_lengths = np.frombuffer(lengths.read(size), np.int32).tolist()
    for own in batches_of(all_lengths, TOKENS_AT_ONCE, lambda length: length + 1):
        *cuts, total = np.cumsum(own).tolist()
        values = np.frombuffer(tokens.read(8 * total * len(attrs)), np.uint64)
        rows = values.reshape(total, len(attrs)).take(columns, axis=1)
        few.tokens = np.split(rows, cuts)
        few.spaces = np.split(np.frombuffer(spaces.read(total), bool), cuts)
        few.strings = strings.named_in(rows)
        few.cats, few.span_groups = [{}] * len(own), [b""] * len(own)
        few.flags = list(islice(flags, len(own)))
        few.user_data = list(islice(user_data, len(own)))
        yield from few.get_docs(Vocab())
