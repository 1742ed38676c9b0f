"""Read ahead, so that each PMID gives one document across all of the input.

The citations wait in a temporary SQLite file. Memory holds at most a byte a record.
"""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, groupby, islice
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from zlib import crc32

from ..events.document import Document
from ..events.mentions import PROTEIN_LABELS
from ..spelling import Folded
from .files import STDIN, is_stream, sorting_on_disk
from .papers import title_of
from .readers import may_hold_citations
from .records import Deletion, PassedOver, Record
from .sources import Source

REASONS = (
    None,
    "records that a later one of the same paper replaces",
    "abstracts of papers that are given in full",
    "annotated copies of papers that another record gives",
    "deleted papers",
    "retracted papers",
)
KEPT, REPLACED, ABSTRACT, ANNOTATED, DELETED, RETRACTED = range(len(REASONS))
MARKS = bytes(code for code in range(128) if not chr(code).isalnum())


class Sighting(NamedTuple):
    """A record that speaks of a paper."""

    pmid: str
    file: int
    record: int
    version: int = 0
    is_full_text: bool = False
    is_retracted: bool = False
    is_presumed: bool = False
    is_deletion: bool = False
    annotation: int = 0
    # Checksums, which bear out a presumed PMID.
    title: int = 0
    text: int = 0


Numbered = tuple[int, Source]
Scanner = Callable[[Sequence[Numbered]], Iterable[Sighting]]


@dataclass(frozen=True, slots=True)
class SiftedSource:
    """A file whose records that support nothing are passed over. Each keeps its place."""

    source: Source
    verdicts: bytes = b""  # a place in REASONS for each record, up to the last dropped
    opened: Iterator[Record] | None = None  # of a pipe, which can be read only once

    def records(self) -> Iterator[Record]:
        verdicts = iter(self.verdicts)
        for where, content in self.opened or self.source.records():
            if reason := REASONS[next(verdicts, KEPT)]:
                content = PassedOver(reason, _id_of(content))
            yield Record(where, content)


def _id_of(content: object) -> str:
    if isinstance(content, Deletion):
        return content.pmid
    return content.id if isinstance(content, Document) else ""


def annotation_of(document: Document) -> int:
    """Return 1 with given mentions, and 2 if a gene is among them."""
    labels = {mention.label.lower() for mention in document.mentions or ()}
    return bool(labels) + (not labels.isdisjoint(PROTEIN_LABELS))


def scan(files: Iterable[Numbered]) -> Iterator[Sighting]:
    for number, source in files:
        yield from _sightings(number, source.records())


@contextmanager
def sifted(
    sources: Sequence[Source], scanner: Scanner = scan
) -> Iterator[list[SiftedSource]]:
    """scanner: Does what `scan` does, in any order, perhaps on workers."""
    with ExitStack() as spools:
        files, pipes, spooled = [], {}, []
        for number, source in enumerate(sources):
            if source.annotated:
                continue
            if source.path == STDIN or is_stream(source.path):
                pipes[number], has_papers = _open_pipe(source)
                if has_papers:
                    spool = spools.enter_context(TemporaryFile())
                    spooled.append(_sightings(number, _saving(pipes[number], spool)))
                    pipes[number] = _saved(spool)
            elif may_hold_citations(source.path):
                files.append((number, source))
        verdicts = _judge(chain(*spooled, scanner(files))) if files or spooled else {}
        yield [
            SiftedSource(source, bytes(verdicts.pop(number, b"")), pipes.get(number))
            for number, source in enumerate(sources)
        ]


def _open_pipe(source: Source) -> tuple[Iterator[Record], bool]:
    """Return its records, and whether they may have citations. If not, it must stream."""
    may_cite: list[bool] = []
    records = source.records(may_cite.append)
    first = list(islice(records, 1))
    return chain(first, records), any(may_cite)


def _saving(records: Iterable[Record], spool: IO[bytes]) -> Iterator[Record]:
    for record in records:
        pickle.dump(record, spool)
        yield record


def _saved(spool: IO[bytes]) -> Iterator[Record]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)


def _sightings(file: int, records: Iterable[Record]) -> Iterator[Sighting]:
    for number, (_, content) in enumerate(records):
        if isinstance(content, Deletion):
            yield Sighting(content.pmid, file, number, is_deletion=True)
        elif isinstance(content, Document) and (citation := content.citation):
            yield Sighting(
                content.id,
                file,
                number,
                *citation,
                annotation=annotation_of(content),
                title=_checksum(title_of(content)),
                text=_checksum(content.text) if citation.is_presumed else 0,
            )


def _checksum(text: str) -> int:
    """Formats differ in spaces, marks and Greek letters."""
    return crc32(Folded(text).text.lower().encode().translate(None, MARKS))


def _judge(sightings: Iterable[Sighting]) -> dict[int, bytearray]:
    verdicts: dict[int, bytearray] = defaultdict(bytearray)
    for _, records in groupby(_by_paper(sightings), lambda sighting: sighting.pmid):
        for sighting, verdict in chain(*map(_dropped, _papers(list(records)))):
            of_file = verdicts[sighting.file]
            of_file.extend(bytes(max(0, sighting.record + 1 - len(of_file))))
            of_file[sighting.record] = verdict
    return verdicts


def _by_paper(sightings: Iterable[Sighting]) -> Iterator[Sighting]:
    columns, marks = ", ".join(Sighting._fields), ", ".join("?" * len(Sighting._fields))
    with sorting_on_disk("citations") as database:
        database.execute(f"CREATE TABLE seen ({columns})")
        database.executemany(f"INSERT INTO seen VALUES ({marks})", sightings)
        rows = database.execute("SELECT * FROM seen ORDER BY pmid, file, record")
        yield from map(Sighting._make, rows)


def _papers(records: list[Sighting]) -> Iterable[list[Sighting]]:
    """Part the records of one id. Two corpora may both number their documents from 1."""
    stated = {record.title for record in records if not record.is_presumed}
    papers = defaultdict(list)
    for record in records:
        papers[None if record.title in stated else record.text].append(record)
    return papers.values()


def _dropped(records: list[Sighting]) -> Iterator[tuple[Sighting, int]]:
    """Judge one paper's records, given in input order. A lost paper counts once."""
    deletions = [n for n, record in enumerate(records) if record.is_deletion]
    standing = records[deletions[-1] + 1 :] if deletions else records
    papers = [record for record in records if not record.is_deletion]
    best = max(
        reversed(standing or papers or records),
        key=lambda record: (record.is_full_text, record.annotation, record.version),
    )
    if any(record.is_retracted for record in papers):
        yield best, RETRACTED
    elif not standing:
        yield best, DELETED
    for record in papers:
        if record is not best:
            plain = ABSTRACT if best.is_full_text > record.is_full_text else REPLACED
            yield record, ANNOTATED if record.annotation else plain
