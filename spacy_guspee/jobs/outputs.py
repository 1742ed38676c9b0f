"""The outputs of `guspee extract`: a document's line in the journal, and its last home."""

import json
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc

from ..errors import InputError
from ..events.document import Document
from ..events.mentions import get_mentions
from ..formats.files import file_beside, stem_of
from ..formats.jsonl import format_jsonl
from ..formats.output import (
    Guard,
    put_in_place,
    real,
    refuse_file,
    refuse_folder,
    replacing,
)
from ..formats.sources import Source
from ..formats.standoff import standoff_files
from .work import Outcome, Problem


class JsonlFile:
    def __init__(
        self, path: Path, overwrite: bool, inputs: Iterable[Path] = ()
    ) -> None:
        refuse_folder(path)
        self.path = real(path) if path.is_symlink() else path
        self.guard = Guard(overwrite, inputs)
        self.guard.refuse_input(path)
        self.job_folder = Path(f"{self.path}.job")
        self.log = Path(f"{self.path}.problems.log")

    @staticmethod
    def line(doc: Doc, document: Document) -> str:
        return format_jsonl(document.id, doc._.events, get_mentions(doc), doc._.facts)

    def begin(self, results: Path) -> None:
        self.guard.check(self.path)

    def admit(self, outcome: Outcome[str]) -> Outcome[str]:
        return outcome

    def publish(self, results: Path) -> None:
        if results.exists():  # or else the job was killed just after this step
            self.guard.check(self.path)
            put_in_place(results, self.path)


def _as_filed(id_: str) -> str:
    """The usual file systems of Windows and macOS ignore case."""
    return id_.casefold() if sys.platform in ("win32", "darwin") else id_


class StandoffFolder:
    """The folder may hold other files, such as the input.

    beside: Texts within the folder. Their files go next to them, even in a subfolder.
    """

    def __init__(
        self,
        path: Path,
        overwrite: bool,
        inputs: Iterable[Path] = (),
        beside: Iterable[Source] = (),
    ) -> None:
        refuse_file(path)
        self.path, self.guard = path, Guard(overwrite, inputs)
        self.job_folder, self.log = path / "guspee.job", path / "problems.log"
        self._ids: set[str] = set()
        self._homes = {s.long_name or stem_of(s.path): s.path.parent for s in beside}

    @staticmethod
    def line(doc: Doc, document: Document) -> str:
        files = standoff_files(document, get_mentions(doc), doc._.events)
        return json.dumps([document.id, files]) + "\n"

    def begin(self, results: Path) -> None:
        self._ids = {_as_filed(id_) for id_, _ in _documents(results)}

    def admit(self, outcome: Outcome[str]) -> Outcome[str]:
        """Skip the documents whose ids are taken."""
        admitted: Outcome[str] = replace(outcome, results=[])
        for line in outcome.results:
            id_, files = json.loads(line)
            if _as_filed(id_) in self._ids:
                message = (
                    f"document {id_}: the id is repeated, and standoff needs a file "
                    "for each document. Change the id, or use --format jsonl."
                )
                admitted.problems.append(Problem(message))
            else:
                self._changes(id_, files)  # refuse now, and not after hours
                self._ids.add(_as_filed(id_))
                admitted.results.append(line)
        return admitted

    def publish(self, results: Path) -> None:
        for id_, files in _documents(results):
            for path, content in self._changes(id_, files).items():
                with replacing(path) as partial:
                    partial.write_bytes(content)

    def _changes(self, id_: str, files: dict[str, str]) -> dict[Path, bytes]:
        """Return the files that are not there as they should be."""
        changes, home = {}, self._homes.get(id_)
        for name, text in files.items():
            path = home / Path(name).name if home else self.path / name
            content = text.encode()
            if not path.exists() or path.read_bytes().removeprefix(BOM_UTF8) != content:
                self._refuse_to_hide(path)
                self.guard.check(path)
                changes[path] = content
        return changes

    def _refuse_to_hide(self, path: Path) -> None:
        """An `.a1` or `.a2` is read in place of an `.ann`, and of its own gzipped form."""
        if path.suffix == ".txt":
            return
        for other in (file_beside(path, ".ann"), file_beside(path, path.suffix)):
            if (
                other
                and other.stat().st_size
                and not (path.exists() and other.samefile(path))
            ):
                raise InputError(
                    f"{path} would hide the annotations in {other}. Choose another "
                    "folder for the output."
                )


def _documents(results: Path) -> Iterator[tuple[str, dict[str, str]]]:
    with results.open("rb") as lines:
        yield from map(json.loads, lines)
