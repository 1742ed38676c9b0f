"""Cut the input into shards.

The cuts depend on the input alone. So every document has the same neighbours in its
batch, and the same result to the last bit, however and wherever the job runs.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import NamedTuple

from ..errors import InputError
from ..events.document import Document
from ..formats.citations import SiftedSource
from ..formats.records import Record

SHARD_DOCUMENTS = 64
SHARD_CHARACTERS = 200_000
# A file of this size shares no shard with another, so a worker can read it by itself.
# PubMed's baseline files are of this size. A larger one would give too large a result.
OWN_SHARDS_BYTES = range(1 << 20, 128 << 20)
# With fewer such files than this, one for each worker would leave a cluster idle.
MANY_FILES = 32


class Position(NamedTuple):
    """A place in the input: a file's number, and how many of its records lie behind."""

    file: int = 0
    records: int = 0


@dataclass(frozen=True)
class Shard:
    records: list[tuple[Position, Record]]  # each with the position after it

    def split(self) -> Iterator[Shard]:
        return (Shard([record]) for record in self.records)


@dataclass(frozen=True)
class WholeFile:
    """The shards of a file, for a worker to read."""

    file: SiftedSource
    start: Position

    def split(self) -> Iterator[Shard]:
        if not (path := self.file.source.path).is_file():
            raise InputError(
                f"A worker cannot find {path}. Put the input where every worker "
                "sees it under the same path."
            )
        return _shards(_records(self.file, self.start))


def cut_shards(
    files: Sequence[SiftedSource], start: Position, on_cluster: bool
) -> Iterator[Shard | WholeFile]:
    """Yield the shards from `start` on. On a cluster, leave many large files unread."""
    large = {
        number
        for number, file in enumerate(files)
        if (path := file.source.path).is_file()
        and path.stat().st_size in OWN_SHARDS_BYTES
    }
    starts = (max(start, Position(n)) for n in range(start.file, len(files)))
    for own, group in groupby(starts, lambda s: s if s.file in large else None):
        if own and on_cluster and len(large) >= MANY_FILES:
            file = files[own.file]
            yield WholeFile(replace(file, source=file.source.absolute()), own)
        else:
            yield from _shards(
                record for s in group for record in _records(files[s.file], s)
            )


def as_shards(records: Iterable[Record]) -> Iterator[Shard]:
    """Cut a stream of records that has no places to resume from."""
    return _shards((Position(0, n), record) for n, record in enumerate(records, 1))


def _records(file: SiftedSource, start: Position) -> Iterator[tuple[Position, Record]]:
    numbered = enumerate(file.records(), 1)
    for number, record in islice(numbered, start.records, None):
        yield Position(start.file, number), record


def _shards(records: Iterable[tuple[Position, Record]]) -> Iterator[Shard]:
    held, characters = [], 0
    for position, record in records:
        held.append((position, record))
        if isinstance(record.content, Document):
            characters += len(record.content.text)
        # The first document goes alone, so that its result comes at once.
        is_first = position == Position(0, 1)
        if is_first or len(held) == SHARD_DOCUMENTS or characters >= SHARD_CHARACTERS:
            yield Shard(held)
            held, characters = [], 0
    if held:
        yield Shard(held)
