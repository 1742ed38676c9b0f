"""Join many DocBins into one file. spaCy would hold them all, at 60 kB an abstract.

Each field of the msgpack map waits in a temporary file, until its length is known.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import batched
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from spacy.tokens import DocBin
from srsly.msgpack import Packer, Unpacker

from .docbin_stream import BYTE_FIELDS, CHUNK
from .files import sorting_on_disk

LIST_FIELDS = ("cats", "flags", "span_groups", "user_data")
# msgpack's marks, each followed by four bytes of length.
BYTES, LIST, MAP = b"\xc6", b"\xdd", b"\xdf"
BINS_AT_ONCE = 100


def write_docbin(bins: Iterable[bytes], path: Path) -> None:
    """bins: Packed, with spaCy's default attributes and with user data."""
    deflater = zlib.compressobj(
        level=3
    )  # twice as fast as the default, and a tenth larger
    with path.open("wb") as file:
        file.writelines(map(deflater.compress, _content(bins)))
        file.write(deflater.flush())


def _content(bins: Iterable[bytes]) -> Iterator[bytes]:
    # Each call of `srsly.msgpack_dumps` would search spaCy's whole registry.
    pack, unpacker = (
        Packer(use_bin_type=True).pack,
        Unpacker(raw=False, max_buffer_size=0, strict_map_key=False),
    )
    with ExitStack() as stack:
        spools: dict[str, IO[bytes]] = defaultdict(
            lambda: stack.enter_context(TemporaryFile())
        )
        lengths = Counter[str]()
        strings = stack.enter_context(sorting_on_disk("words"))
        strings.execute("CREATE TABLE strings (string PRIMARY KEY) WITHOUT ROWID")
        for batch in batched(bins, BINS_AT_ONCE, strict=False):
            distinct = set()
            for packed in batch:
                unpacker.feed(zlib.decompress(packed))
                fields = unpacker.unpack()
                distinct.update(fields["strings"])
                for name in (*BYTE_FIELDS, *LIST_FIELDS):
                    own = fields[name]
                    lengths[name] += len(own)
                    spools[name].writelines(
                        [own] if name in BYTE_FIELDS else map(pack, own)
                    )
            strings.executemany(
                "INSERT OR IGNORE INTO strings VALUES (?)", zip(distinct)
            )
        for (string,) in strings.execute("SELECT * FROM strings ORDER BY 1"):
            spools["strings"].write(pack(string))
            lengths["strings"] += 1

        names, empty = (*BYTE_FIELDS, "strings", *LIST_FIELDS), DocBin()
        head = "version", empty.version, "attrs", empty.attrs
        yield MAP + (len(head) // 2 + len(names)).to_bytes(4)
        yield from map(pack, head)
        for name in names:
            mark = BYTES if name in BYTE_FIELDS else LIST
            yield pack(name) + mark + lengths[name].to_bytes(4)
            spools[name].seek(0)
            yield from iter(partial(spools[name].read, CHUNK), b"")
