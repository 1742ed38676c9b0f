"""Options and steps that several commands share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

from tqdm import tqdm
from typer import Option

from ..errors import InputError
from ..pipeline.loading import Extractor

T = TypeVar("T")
ModelOption = Annotated[
    str | None,
    Option(help="A pipeline's folder or package name. Default: the bundled one."),
]
OverwriteOption = Annotated[
    bool, Option("--overwrite", help="Replace existing output.")
]
ProcessesOption = Annotated[int, Option(min=1, help="The number of processes.")]
NamesOption = Annotated[
    list[Path] | None,
    Option(help="The HGNC table, FamPlex's folder, or a table of your own synonyms."),
]
ExtractorOption = Annotated[
    Extractor | None,
    Option(help="The component to use. Default: the model's own, or else guspee."),
]
ThresholdOption = Annotated[
    float | None,
    Option(min=0, max=1, help="The least score of an event. Default: the model's."),
]


def progress(items: Iterable[T], description: str) -> Iterable[T]:
    return tqdm(items, desc=description, unit=" docs")


def refuse_existing(path: Path, overwrite: bool) -> None:
    if overwrite or not path.exists():
        return
    if any(path.iterdir()) if path.is_dir() else path.stat().st_size:
        raise InputError(
            f"{path} already exists. Choose another path, or add --overwrite."
        )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write. It takes the place of `path` only if all goes well."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if path.exists() and not path.is_file():  # a pipe or a device
        yield path
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
