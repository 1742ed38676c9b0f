"""The outputs of `guspee extract`: a document's line in the journal, and its last home."""

import json
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..errors import InputError
from ..events.document import Document
from ..events.mentions import get_mentions
from ..formats.jsonl import format_jsonl
from ..formats.output import refuse_existing, refuse_folder, replacing
from ..formats.standoff import standoff_files
from .work import Outcome, Problem


class JsonlFile:
    def __init__(self, path: Path, overwrite: bool) -> None:
        refuse_folder(path)
        self.path = path.resolve() if path.is_symlink() else path
        self.overwrite = overwrite
        self.job_folder = Path(f"{self.path}.job")
        self.log = Path(f"{self.path}.problems.log")

    @staticmethod
    def line(doc: Doc, document: Document) -> str:
        return format_jsonl(document.id, doc._.events)

    def begin(self, results: Path) -> None:
        refuse_existing(self.path, self.overwrite)

    def admit(self, outcome: Outcome[str]) -> Outcome[str]:
        return outcome

    def publish(self, results: Path) -> None:
        if results.exists():  # or else the job was killed just after this step
            refuse_existing(self.path, self.overwrite)
            results.replace(self.path)


class StandoffFolder:
    """The folder may hold other files, such as the input."""

    def __init__(self, path: Path, overwrite: bool) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file. Name a folder to write.")
        self.path, self.overwrite = path, overwrite
        self.job_folder, self.log = path / "guspee.job", path / "problems.log"
        self._ids: set[str] = set()

    @staticmethod
    def line(doc: Doc, document: Document) -> str:
        files = standoff_files(document, get_mentions(doc), doc._.events)
        return json.dumps([document.id, files]) + "\n"

    def begin(self, results: Path) -> None:
        self._ids = {id_ for id_, _ in _documents(results)}

    def admit(self, outcome: Outcome[str]) -> Outcome[str]:
        """Skip the documents whose ids are taken."""
        admitted: Outcome[str] = Outcome(outcome.end, [], outcome.problems)
        for line in outcome.results:
            id_, files = json.loads(line)
            if id_ in self._ids:
                message = (
                    f"document {id_}: the id is repeated, and standoff needs a file "
                    "for each document. Change the id, or use --format jsonl."
                )
                admitted.problems.append(Problem(message))
            else:
                self._changes(files)  # refuse now, and not after hours
                self._ids.add(id_)
                admitted.results.append(line)
        return admitted

    def publish(self, results: Path) -> None:
        for _, files in _documents(results):
            for path, content in self._changes(files).items():
                with replacing(path) as partial:
                    partial.write_bytes(content)

    def _changes(self, files: dict[str, str]) -> dict[Path, bytes]:
        """Return the files that are not there as they should be."""
        changes = {}
        for name, text in files.items():
            path, content = self.path / name, text.encode()
            if not path.exists() or path.read_bytes() != content:
                refuse_existing(path, self.overwrite)
                changes[path] = content
        return changes


def _documents(results: Path) -> Iterator[tuple[str, dict[str, str]]]:
    with results.open("rb") as lines:
        yield from map(json.loads, lines)
