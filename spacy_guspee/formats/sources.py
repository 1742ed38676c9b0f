"""The files that give a command's documents, each with its place among the others."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError
from ..events.document import Document
from .files import STDIN, has_suffix, stem_of
from .folders import Objection, find_files
from .omissions import Omissions
from .readers import BY_SUFFIX, NOT_TEXT, read_records
from .records import Record


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    annotated: bool = False
    # Only if another file has the same stem: the path that stands for it in ids.
    long_name: str | None = None

    def absolute(self) -> Source:
        """A worker may have another working folder."""
        return replace(self, path=self.path.absolute())

    def records(
        self, on_open: Callable[[bool], object] | None = None
    ) -> Iterator[Record]:
        for record in read_records(self.path, self.annotated, on_open):
            if self.long_name and isinstance(record.content, Document):
                self._lengthen_id(self.long_name, record.where, record.content)
            yield record

    def _lengthen_id(self, long_name: str, where: str, document: Document) -> None:
        """Only an id that was made of the file's name changes."""
        is_pmid = document.citation and not document.citation.is_presumed
        is_stem = document.id == stem_of(self.path) and not is_pmid
        if (
            is_stem
            and where == str(self.path)
            and not has_suffix(self.path, *BY_SUFFIX)
        ):
            document.id = long_name
        elif document.id == Path(where).name or (
            is_stem and has_suffix(self.path, "xml")
        ):
            document.id = Path(long_name).with_name(document.id).as_posix()
        else:
            return
        document.id_is_path = True


Inputs = Iterable[Path | Source]


def find_sources(
    inputs: Inputs,
    annotated: bool = False,
    omissions: Omissions | None = None,
    objection: Objection = lambda _: None,
) -> list[Source]:
    """Return the files to read, in order. Refuse a missing one before any is read.

    inputs: Files and folders, or the sources that an earlier call found.
    """
    inputs = list(inputs)
    if sources := [source for source in inputs if isinstance(source, Source)]:
        return sources
    paths = [path for path in inputs if isinstance(path, Path)]
    omissions = Omissions() if omissions is None else omissions
    suffixes = [".txt"] if annotated else [".txt", *BY_SUFFIX]

    def object_to(file: Path) -> str | None:
        return "results of `guspee extract`" if _is_results(file) else objection(file)

    files: dict[str, Path] = {}
    for path in paths:
        for file in (
            [path]
            if path == STDIN
            else find_files(path, suffixes, omissions, objection=object_to)
        ):
            if has_suffix(file, *NOT_TEXT):
                raise InputError(
                    f"{file} is not a kind of text that can be read. Give plain text "
                    "(for standoff, the .txt), or a format that `--help` lists."
                )
            if files.setdefault(os.path.realpath(file), file) is not file:
                omissions.add("files that were given twice", file)
    names = _long_names(list(files.values()), paths)
    return [Source(file, annotated, names.get(file)) for file in files.values()]


def _is_results(file: Path) -> bool:
    if not has_suffix(file, ".jsonl", ".ndjson", ".json"):
        return False
    try:
        with file.open("rb") as lines:
            is_alike = lines.peek().startswith(b'{"id": "')
            return is_alike and list(json.loads(lines.readline()))[:2] == [
                "id",
                "events",
            ]
    except OSError, ValueError, RecursionError:  # its reader will report it
        return False


def _long_names(files: Sequence[Path], given: Sequence[Path]) -> dict[Path, str]:
    """Name files of equal stems by their paths below the folder that holds all input."""

    def short_name(file: Path) -> str:
        return file.name if has_suffix(file, *BY_SUFFIX) else stem_of(file)

    counts = Counter(map(short_name, files))
    alike = [file for file in files if counts[short_name(file)] > 1]
    if not alike:
        return {}
    root = os.path.commonpath(
        [os.path.abspath(p if p.is_dir() else p.parent) for p in given if p != STDIN]
    )
    whole = {file: Path(os.path.relpath(file, root)) for file in alike}
    bare = {file: path.with_name(short_name(file)) for file, path in whole.items()}
    repeats = Counter(bare.values())
    return {f: (bare if repeats[bare[f]] == 1 else whole)[f].as_posix() for f in alike}
