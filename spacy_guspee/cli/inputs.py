"""Find what a command reads, say what it passes over, and keep it from being replaced."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ..database.reading import SUFFIXES as DATABASE_SUFFIXES
from ..database.reading import Survey, survey_database
from ..formats.files import file_beside
from ..formats.folders import ANNOTATIONS, Objection, find_files
from ..formats.omissions import Omissions
from ..formats.output import real
from ..formats.sources import Source, find_sources
from ..names.reading import find_name_files

OWN_OUTPUT = "files in the output folder"


def show(omissions: Omissions) -> None:
    if omissions:
        print(omissions, file=sys.stderr)


class InputFiles:
    """Iterates over all that was found. Find the text last: it leaves the rest out."""

    def __init__(self, model: str | None = None) -> None:
        self._model = model
        self._folders: list[Path] = []
        self._texts: list[Path] = []
        self._others: dict[Path, Path] = {}  # by where they really are

    def names(self, paths: Iterable[Path] | None) -> None:
        omissions = Omissions()
        for path in self._noting_folders(paths):
            self.add(find_name_files(path, omissions))
        show(omissions)

    def database(self, paths: Iterable[Path] | None) -> Survey:
        omissions = Omissions()
        for path in (paths := self._noting_folders(paths)):
            self.add(find_files(path, DATABASE_SUFFIXES, omissions))
        show(omissions)
        return survey_database(paths)

    def add(self, files: Iterable[Path]) -> None:
        self._others |= {real(file): file for file in files}

    def texts(
        self,
        paths: Iterable[Path] | None,
        annotated: bool = False,
        objection: Objection = lambda _: None,
    ) -> list[Source]:
        def object_to(file: Path) -> str | None:
            is_other = self._others and real(file) in self._others
            return "files given as another option" if is_other else objection(file)

        omissions = Omissions()
        sources = find_sources(
            self._noting_folders(paths), annotated, omissions, object_to
        )
        self._texts += (source.path for source in sources)
        show(omissions)
        return sources

    def _noting_folders(self, paths: Iterable[Path] | None) -> list[Path]:
        paths = list(paths or ())
        self._folders += filter(Path.is_dir, paths)
        return paths

    def __iter__(self) -> Iterator[Path]:
        yield from (*self._folders, *self._others.values(), *self._texts)
        for text in self._texts:
            yield from filter(None, (file_beside(text, kind) for kind in ANNOTATIONS))
        if self._model and (config := Path(self._model, "config.cfg")).exists():
            yield from _pipeline_files(config.parent)


def _pipeline_files(folder: Path) -> Iterator[Path]:
    """The user's own files may lie beside these, but hardly in the components' folders."""
    yield from (folder / name for name in ("config.cfg", "meta.json", "tokenizer"))
    for pattern in ("vocab/*", "*/cfg", "*/model", "*/moves", "*/trees"):
        yield from folder.glob(pattern)


def objection_within(
    folder: Path,
    inputs: Iterable[Path],
    is_alike: Callable[[Path], object],
    reason: str = OWN_OUTPUT,
) -> Objection:
    """Object to some files of another folder, unless an input was named within it."""
    folder = real(folder)
    is_apart = folder.exists() and not any(
        real(p).is_relative_to(folder) for p in inputs
    )
    return lambda file: (
        reason
        if is_apart and real(file.parent).is_relative_to(folder) and is_alike(file)
        else None
    )
