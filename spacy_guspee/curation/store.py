"""What a curated folder remembers: its papers, what they say, and the decisions.

A document is saved, by the digest of its content, as soon as it is read. It joins the list
only in a round's last transaction. So a killed round loses no work, and changes no list.
"""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..database.decisions import Decision
from ..errors import InputError
from ..events.document import Document
from ..events.relations import Signs, read_relation
from ..formats.citations import DELETED, REASONS, RETRACTED, annotation_of
from ..formats.folders import STORE
from ..formats.records import Deletion, PassedOver, Record
from .evidence import find_evidence
from .packing import (
    digest_of,
    pack_document,
    pack_findings,
    unpack_document,
    unpack_findings,
)
from .tally import Row, Tally

FORMAT_VERSION = 1
SCHEMA = f"""
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE IF NOT EXISTS documents (digest UNIQUE, reader, findings, content);
CREATE TABLE IF NOT EXISTS readers (marks UNIQUE);
CREATE TABLE IF NOT EXISTS papers (id, digest, rank, round, PRIMARY KEY (id, digest));
CREATE TABLE IF NOT EXISTS retracted (id PRIMARY KEY);
CREATE TABLE IF NOT EXISTS rounds (round INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS facts (fact PRIMARY KEY, round);
CREATE TABLE IF NOT EXISTS decisions (source, relation, target, accepted, document, note);
CREATE TEMP TABLE given (id, digest, rank, PRIMARY KEY (id, digest));
CREATE TEMP TABLE withdrawn (id PRIMARY KEY, is_retracted);
"""
# A paper stays as it was if its new text could not be read.
SETTLE = """
DELETE FROM given WHERE digest NOT IN (SELECT digest FROM documents);
INSERT OR IGNORE INTO retracted SELECT id FROM withdrawn WHERE is_retracted;
CREATE TEMP TABLE incoming AS SELECT *,
    coalesce((SELECT min(round) FROM papers WHERE id = given.id), :round) FROM given;
DELETE FROM papers WHERE id IN (SELECT id FROM given UNION SELECT id FROM withdrawn);
INSERT INTO papers SELECT * FROM incoming;
DELETE FROM documents WHERE digest NOT IN (SELECT digest FROM papers)
"""
CHANGES = """
SELECT CASE
    WHEN NOT max(is_old) THEN 'new'
    WHEN NOT max(is_given) THEN 'withdrawn'
    WHEN min(is_old AND is_given) THEN 'unchanged'
    ELSE 'changed' END
FROM (
    SELECT id, max(is_old) AS is_old, 1 - min(is_old) AS is_given FROM (
        SELECT id, digest, 0 AS is_old FROM given UNION ALL
        SELECT id, digest, 1 FROM papers
        WHERE id IN (SELECT id FROM given UNION SELECT id FROM withdrawn)
    ) GROUP BY id, digest
) GROUP BY id
"""
OUTRANKED = "records of papers that the list has in a fuller or later version"
VERSIONS = 10**9
ADDED, MORE_PAPERS = "added", "more papers"


class Reading(NamedTuple):
    """What a worker returns for the store."""

    digest: bytes
    findings: bytes
    content: bytes


def read(signs: Signs, doc: Doc, document: Document) -> Reading:
    findings = pack_findings(find_evidence(doc, document.id, signs))
    return Reading(digest_of(document), findings, pack_document(document))


def _rank(document: Document) -> int | None:
    """Of two records of one paper, the higher wins, as it does within one input."""
    if not (citation := document.citation):
        return None
    kind = 3 * citation.is_full_text + annotation_of(document)
    return kind * VERSIONS + citation.version


class Store:
    def __init__(self, database: sqlite3.Connection, marks: dict[str, str]) -> None:
        """marks: The fingerprints of all that decides what is read in a document."""
        self._run, self._database, self._marks = database.execute, database, marks
        self.found = 0  # documents of the input that had been read before
        self._reader: int | None = None
        for reader, other in self._run("SELECT rowid, marks FROM readers"):
            if json.loads(other) == marks:
                self._reader = reader

    def _value(self, query: str, *parameters: object) -> Any:
        return (self._run(query, parameters).fetchone() or [None])[0]

    def _column(self, query: str, *parameters: object) -> list[Any]:
        return [value for (value,) in self._run(query, parameters)]

    def waiting(self) -> int:
        """Count the documents that an unfinished round has read."""
        return self._value(
            "SELECT count(*) FROM documents WHERE reader = ? "
            "AND digest NOT IN (SELECT digest FROM papers)",
            self._reader,
        )

    def strays(self) -> int:
        """Count those of them that the input lacks."""
        return self._value(
            "SELECT count(*) FROM documents WHERE digest NOT IN "
            "(SELECT digest FROM papers UNION SELECT digest FROM given)"
        )

    def changed_marks(self) -> list[str]:
        """Name what differs from how some saved document was read."""
        earlier = self._column(
            "SELECT marks FROM readers WHERE rowid IN (SELECT reader FROM documents)"
        )
        return [
            name
            for name, mark in self._marks.items()
            if any(json.loads(marks).get(name) != mark for marks in earlier)
        ]

    def unread(self, records: Iterable[Record]) -> Iterator[Record]:
        """Note the input. Yield what is new in it, and then what another model read."""
        for where, content in records:
            if isinstance(content, Document):
                if reason := self._objection(content):
                    content = PassedOver(reason)
                elif not self._note(content):
                    continue
            elif isinstance(content, Deletion):
                self._withdraw(content.pmid, REASONS[DELETED])
            elif isinstance(content, PassedOver) and content.paper:
                self._withdraw(content.paper, content.reason)
            yield Record(where, content)
        for digest in self._column(
            "SELECT digest FROM papers JOIN documents USING (digest) WHERE reader IS NOT ? "
            "AND id NOT IN (SELECT id FROM given UNION SELECT id FROM withdrawn)",
            self._reader,
        ):
            data = self._value("SELECT content FROM documents WHERE digest = ?", digest)
            yield Record("the store", unpack_document(data))

    def _objection(self, document: Document) -> str | None:
        if (rank := _rank(document)) is None:
            return None
        if self._value("SELECT 1 FROM retracted WHERE id = ?", document.id):
            return REASONS[RETRACTED]
        is_outranked = self._value(
            "SELECT 1 FROM papers WHERE id = ? AND rank > ? "
            "AND NOT EXISTS (SELECT 1 FROM withdrawn WHERE id = papers.id)",
            document.id,
            rank,
        )
        return OUTRANKED if is_outranked else None

    def _note(self, document: Document) -> bool:
        """Tell whether it has yet to be read."""
        digest = digest_of(document)
        entry = document.id, digest, _rank(document)
        if not self._run(
            "INSERT OR IGNORE INTO given VALUES (?, ?, ?)", entry
        ).rowcount:
            return False
        query = "SELECT 1 FROM documents WHERE digest = ? AND reader = ?"
        is_read = bool(self._value(query, digest, self._reader))
        self.found += is_read
        return not is_read

    def _withdraw(self, paper: str, reason: str | None) -> None:
        if reason in (REASONS[DELETED], REASONS[RETRACTED]):
            self._run(
                "INSERT INTO withdrawn VALUES (?, ?) ON CONFLICT (id) "
                "DO UPDATE SET is_retracted = is_retracted OR excluded.is_retracted",
                (paper, reason == REASONS[RETRACTED]),
            )

    def save(self, readings: Sequence[Reading]) -> None:
        if readings and self._reader is None:
            marks = json.dumps(self._marks)
            self._reader = self._run(
                "INSERT INTO readers VALUES (?)", [marks]
            ).lastrowid
        self._database.executemany(
            "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)",
            ((r.digest, self._reader, r.findings, r.content) for r in readings),
        )
        self.commit()

    def commit(self) -> None:
        self._database.commit()

    @property
    def _round(self) -> int:
        return self._value("SELECT max(round) FROM rounds") or 0

    def settle(self) -> Counter[str]:
        """Make the input part of the list, and count its papers by what became of them.

        Nothing from here on lasts until `commit`. A run that changes no paper is no new
        round, so what was new stays marked.
        """
        first, *others = SETTLE.split(";")
        self._run(first)
        changes = Counter(self._column(CHANGES))
        if changes.keys() - {"unchanged"}:
            self._run("INSERT INTO rounds DEFAULT VALUES")
        for statement in others:
            self._run(statement, {"round": self._round})
        return changes

    def tally(self) -> Tally:
        tally = Tally()
        for (findings,) in self._run("SELECT findings FROM documents"):
            tally.add(unpack_findings(findings))
        return tally

    def new_papers(self) -> set[str]:
        query = "SELECT id FROM papers WHERE round = ? AND round > 1"
        return set(self._column(query, self._round))

    def mark_changes(self, rows: Sequence[Row]) -> tuple[list[Row], int]:
        """Return the rows with their changes, and how many facts have left the list."""
        now, papers = self._round, self.new_papers()
        since = dict(self._run("SELECT * FROM facts"))
        keys = ["\t".join(map(str, row.key)) for row in rows]
        gone = since.keys() - keys
        self._database.executemany("DELETE FROM facts WHERE fact = ?", zip(gone))
        self._database.executemany(
            "INSERT INTO facts VALUES (?, ?)",
            ((k, now) for k in keys if k not in since),
        )

        def marked(key: str, row: Row) -> Row:
            count = len(papers.intersection(row.documents))
            change = ADDED if since.get(key, now) == now else MORE_PAPERS * (count > 0)
            return row._replace(change=change, new_papers=count) if change else row

        return list(map(marked, keys, rows, strict=True) if now > 1 else rows), len(
            gone
        )

    def decisions(self) -> list[Decision]:
        return _decisions(self._database)

    def keep(self, decisions: Iterable[Decision]) -> None:
        self._run("DELETE FROM decisions")
        self._database.executemany(
            "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?)",
            ((d.source, str(d.relation), *d[2:]) for d in decisions),
        )


def _decisions(database: sqlite3.Connection) -> list[Decision]:
    rows = database.execute("SELECT * FROM decisions")
    return [
        Decision(a, read_relation(name), b, None if yes is None else bool(yes), *rest)
        for a, name, b, yes, *rest in rows
    ]


def saved_decisions(path: Path) -> list[Decision]:
    with _connected(path) as database:
        return _decisions(database)


@contextmanager
def open_store(path: Path, marks: dict[str, str]) -> Iterator[Store]:
    """Keep other runs out. A new file outlasts an error only if there is work to resume."""
    with _connected(path) as database:
        database.executescript(SCHEMA)
        try:
            yield Store(database, marks)
        except BaseException:
            database.rollback()
            query = "SELECT 1 FROM documents UNION ALL SELECT 1 FROM rounds"
            if path.name != STORE and not database.execute(query).fetchone():
                database.close()
                path.unlink()
            raise


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; END"
            )
            if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                raise InputError(
                    f"{path} is from a later release. Upgrade spacy-guspee."
                )
            yield database
    except sqlite3.OperationalError as error:
        remedy = (
            "Another run is using it: wait for that."
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            else "See that its folder can be written, and has room."
        )
        raise InputError(f"Cannot use {path} ({error}). {remedy}") from None
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise InputError(
            f"{path} is damaged ({error}). Restore it from a backup, or delete it and "
            "curate all the text again."
        ) from None
