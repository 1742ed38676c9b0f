"""A job's folder: its results so far, its log, and a manifest that vouches for both.

Shards are appended to the results. One counts only when a new manifest, put in place
by a rename, includes its bytes; a resumed job cuts off whatever lies beyond.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from time import monotonic
from typing import IO

from filelock import BaseFileLock, FileLock, Timeout

from ..errors import InputError
from ..formats.output import making_folder
from ..formats.signals import uninterrupted
from .report import Report
from .shards import Position
from .work import Outcome

COMMIT_SECONDS = 1


class Journal:
    def __init__(self, folder: Path, fingerprints: dict[str, str]) -> None:
        self.folder = folder
        self.results, self.log = folder / "results", folder / "log"
        self._manifest, self._draft = folder / "manifest.json", folder / "draft"
        self._fingerprints = fingerprints
        self._sizes = [0, 0]
        self._files: list[IO[bytes]] = []
        self._committed_at = float("-inf")
        self.position, self.report = Position(), Report()
        self.is_complete = False
        self.was_interrupted = self._manifest.exists()
        if self.was_interrupted:
            self._restore()
        self.has_results = bool(self.report.done)

    def _restore(self) -> None:
        remedy = f"delete {self.folder} to start again"
        try:
            saved = json.loads(self._manifest.read_bytes())
            if not saved["report"]["done"]:
                return
            before = saved["fingerprints"]
            changed = [k for k, v in self._fingerprints.items() if before.get(k) != v]
            self.position = Position(*saved["position"])
            self.report = Report.from_dict(saved["report"])
            self.is_complete, self._sizes = saved["is_complete"], saved["sizes"]
            is_whole = self.is_complete or all(
                path.stat().st_size >= size
                for path, size in zip(
                    (self.results, self.log), self._sizes, strict=True
                )
            )
        except ValueError, LookupError, TypeError, AttributeError, FileNotFoundError:
            is_whole = False
        if not is_whole:
            raise InputError(f"The unfinished job's files are damaged: {remedy}.")
        if changed:
            raise InputError(
                f"This output has an unfinished job, and {' and '.join(changed)} "
                f"changed since it began. Run it as it was to resume, or {remedy}. "
                "(Input from a pipe always counts as changed.)"
            )

    @contextmanager
    def appending(self) -> Iterator[None]:
        """Take shards within the block. If that ends well, the job is complete."""
        with self.results.open("ab") as results, self.log.open("ab") as log:
            self._files = [results, log]
            for file, size in zip(self._files, self._sizes, strict=True):
                file.truncate(size)
            self._commit()
            yield
            self.report.require_results()
            self.is_complete = True
            self._commit()

    def append(self, outcome: Outcome[str]) -> None:
        log = self.report.add(outcome)
        for file, text in zip(
            self._files, ("".join(outcome.results), log), strict=True
        ):
            file.write(text.encode(errors="backslashreplace"))
        self.position = outcome.end or self.position
        if not self.has_results or monotonic() - self._committed_at >= COMMIT_SECONDS:
            self._commit()

    def _commit(self) -> None:
        manifest = {
            "fingerprints": self._fingerprints,
            "position": self.position,
            "report": asdict(self.report),
            "sizes": list(map(_sync, self._files)),
            "is_complete": self.is_complete,
        }
        with self._draft.open("wb") as draft:
            draft.write(json.dumps(manifest, indent=2).encode())
            _sync(draft)
        # A signal in between would have results that are on disk thrown away.
        with uninterrupted():
            self._draft.replace(self._manifest)
            self._committed_at, self.has_results = monotonic(), bool(self.report.done)

    def discard(self) -> None:
        for path in (self._manifest, self._draft, self.results, self.log):
            path.unlink(missing_ok=True)


def _sync(file: IO[bytes]) -> int:
    """Put a file on the disk, and return its size."""
    file.flush()
    os.fsync(file.fileno())
    return os.fstat(file.fileno()).st_size


def _locked(path: Path) -> BaseFileLock:
    lock = FileLock(path, timeout=0)
    # A job that ends removes the file, and a lock on a removed file keeps no one out.
    with suppress(Timeout, FileNotFoundError), path.open("ab") as file:
        lock.acquire()
        if os.path.samestat(os.fstat(file.fileno()), path.stat()):
            return lock
    raise InputError(
        f"Another job is writing this output, and holds {path.parent}. Wait for it, "
        "or choose another path."
    )


@contextmanager
def open_journal(folder: Path, fingerprints: dict[str, str]) -> Iterator[Journal]:
    """Hold a job's folder. It outlasts the block only if there is work to resume."""
    # It is private, as the output that it is to replace may be.
    with making_folder(folder, 0o700):
        lock = _locked(folder / "lock")
        try:
            journal = Journal(folder, fingerprints)
            try:
                yield journal
            except BaseException:
                if not journal.has_results:
                    journal.discard()
                raise
            journal.discard()
        finally:
            with suppress(OSError):  # Windows removes it on release
                os.unlink(lock.lock_file)
            lock.release()
            with suppress(OSError):  # not empty
                folder.rmdir()
