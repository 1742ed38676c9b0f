"""Options and steps that several commands share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

import spacy
from spacy.language import Language
from tqdm import tqdm
from typer import Option

from .. import bundle
from ..errors import InputError
from ..events.mentions import PROTEIN_LABELS
from ..pipeline.checks import offered_labels

T = TypeVar("T")
ModelOption = Annotated[
    str | None,
    Option(help="A pipeline's folder or package name. Default: the bundled one."),
]
OverwriteOption = Annotated[
    bool, Option("--overwrite", help="Replace existing output.")
]
ProcessesOption = Annotated[int, Option(min=1, help="The number of processes.")]


class Extractor(StrEnum):
    guspee = "guspee"
    event_parser = "event_parser"


EXTRACTORS = [extractor.value for extractor in Extractor]


def load_pipeline(model: str | None, **options: Any) -> Language:
    """Load a pipeline. It gets the protein tagger unless it has a source of mentions."""

    nlp = spacy.load(model, **options) if model else bundle.load(**options)
    offered = offered_labels(nlp)
    if (
        "guspee_proteins" not in nlp.pipe_factories.values()
        and offered is not None
        and not {label.lower() for label in offered}.intersection(PROTEIN_LABELS)
    ):
        nlp.add_pipe("guspee_proteins", first=True)
    return nlp


def keep_one_extractor(nlp: Language, chosen: Extractor | None = None) -> Any:
    """Return the chosen extractor, by default the pipeline's own, and remove the other.

    A pipeline that lacks it gets the bundled one.
    """
    present = [name for name in Extractor if name in nlp.pipe_names]
    chosen = chosen or (present[0] if present else Extractor.guspee)
    for name in present:
        if name is not chosen:
            nlp.remove_pipe(name.value)
    return (
        nlp.get_pipe(chosen.value) if chosen in present else nlp.add_pipe(chosen.value)
    )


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
