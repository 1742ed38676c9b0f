"""Write files whole or not at all, and never over existing ones unasked."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError


def refuse_existing(path: Path, overwrite: bool) -> None:
    if overwrite or not path.exists():
        return
    if any(path.iterdir()) if path.is_dir() else path.stat().st_size:
        raise InputError(
            f"{path} already exists. Choose another path, or add --overwrite."
        )


def refuse_folder(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")


def is_stream(path: Path) -> bool:
    """Tell a pipe or a device, which can be neither replaced nor read twice."""
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write. It takes the place of `path` only if all goes well."""
    refuse_folder(path)
    if is_stream(path):
        yield path
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
