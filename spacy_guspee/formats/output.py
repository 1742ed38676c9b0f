"""Write files and folders whole or not at all, and never over an input."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from ..errors import InputError
from .files import STDIN, is_stream
from .folders import ANNOTATIONS
from .signals import uninterrupted

DRAFT_SUFFIX = ".partial"


class Guard:
    """Decides what a command may replace. `inputs` is read only if a target exists."""

    def __init__(self, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
        self.overwrite, self._inputs = overwrite, inputs

    @cached_property
    def _by_identity(self) -> dict[tuple[int, int] | None, Path]:
        return {_identity(path): path for path in self._inputs}

    def refuse_input(self, path: Path) -> None:
        # An empty annotation file says that its text has no annotations.
        is_data = _has_content(path) or (path.suffix in ANNOTATIONS and path.exists())
        if is_data and (name := self._by_identity.get(_identity(path))):
            alias = "" if name == path else f" (as {name})"
            raise InputError(
                f"{path} is an input of this command{alias}, and would be lost. "
                "Choose another path for the output."
            )

    def check(self, path: Path) -> None:
        self.refuse_input(path)
        if _has_content(path) and not self.overwrite:
            raise InputError(
                f"{path} already exists. Choose another path, or add --overwrite."
            )


def _identity(path: Path) -> tuple[int, int] | None:
    """It is the same under every name of a file, links included."""
    try:
        status = os.stat(sys.stdin.fileno() if path == STDIN else path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _has_content(path: Path) -> bool:
    if path.is_dir():
        return bool(entries(path))
    return path.is_file() and path.stat().st_size > 0


def entries(folder: Path) -> list[Path]:
    """List a folder, if there is one, without the drafts that `kill -9` leaves."""
    found = sorted(folder.iterdir()) if folder.is_dir() else []
    return [p for p in found if not (p.name[0] == "." and p.suffix == DRAFT_SUFFIX)]


def refuse_folder(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")


def refuse_file(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Name a folder to write.")


def real(path: Path) -> Path:
    """Follow links. Unlike `Path.resolve`, leave a loop for the writing to report."""
    return Path(os.path.realpath(path))


@contextmanager
def making_folder(path: Path, mode: int = 0o777) -> Iterator[None]:
    """Make a folder and its parents. Remove those again that the block leaves empty."""
    made = [folder for folder in (path, *path.parents) if not folder.exists()]
    try:
        path.mkdir(mode, parents=True, exist_ok=True)
        yield
    finally:
        for folder in made:
            with suppress(OSError):  # not empty
                folder.rmdir()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write. It takes the place of `path` only if all goes well."""
    refuse_folder(path)
    if is_stream(path):
        yield path
        return
    path = real(path)
    with making_folder(path.parent), _draft_in(path.parent) as draft:
        draft.touch(0o600 if path.exists() else 0o666, exist_ok=False)
        yield draft
        put_in_place(draft, path)


@contextmanager
def replacing_folder(
    path: Path,
    guard: Guard | None = None,
    *,
    stale: Iterable[Path] = (),
    mode: int = 0o777,
) -> Iterator[Path]:
    """Yield a folder to write. Its files reach `path` together, if all goes well.

    A folder that exists keeps its other files, except the `stale` ones. It is never
    itself replaced, as it may be a mount point or someone's working folder.
    """
    refuse_file(path)
    path = real(path)
    home, mode = (path, 0o700) if path.exists() else (path.parent, mode)
    with making_folder(home), _draft_in(home) as draft:
        draft.mkdir(mode)
        yield draft
        with uninterrupted():
            if path.exists():
                _merge(draft, path, guard, stale)
            else:
                draft.rename(path)


def _merge(
    draft: Path, folder: Path, guard: Guard | None, stale: Iterable[Path]
) -> None:
    """Every file waits beside its target, so that only renames are left to fail."""
    files = [file for file in draft.rglob("*") if file.is_file()]
    targets = {folder / file.relative_to(draft): file for file in files}
    with ExitStack() as replacements:
        for target, file in targets.items():
            if guard:
                guard.refuse_input(target)
            if is_stream(target):
                target.write_bytes(file.read_bytes())
                continue
            if target.exists():
                file.chmod(0o600)
            shutil.move(file, replacements.enter_context(replacing(target)))
    for file in set(stale) - targets.keys():
        file.unlink()


def put_in_place(draft: Path, path: Path) -> None:
    """Rename a finished file. It takes the owner and mode of the one that it replaces."""
    with suppress(FileNotFoundError):
        earlier = path.stat()
        mode = stat.S_IMODE(earlier.st_mode)
        with draft.open("ab") as file:
            os.fsync(file.fileno())  # or a power cut could lose both
        if hasattr(os, "chown"):
            for owner in ((-1, earlier.st_gid), (earlier.st_uid, -1)):
                with suppress(OSError):
                    os.chown(draft, *owner)
        if draft.stat().st_gid != earlier.st_gid:
            mode &= ~stat.S_IRWXG  # those rights were another group's
        with suppress(PermissionError):  # some file systems have no modes
            draft.chmod(mode)
    draft.replace(path)


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    draft = folder / f".guspee-{uuid4().hex}{DRAFT_SUFFIX}"
    try:
        yield draft
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)
