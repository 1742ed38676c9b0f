"""Parse text into DocBins on disk, and find them again."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import mkdtemp

from spacy.tokens import Doc, DocBin

from ..events.document import Document
from ..formats.documents import document_files, events_beside
from ..pipeline.loading import Recipe, load_for_parsing
from .fingerprints import fingerprints
from .report import Report
from .running import run

SHARD_DOCUMENTS = 1000


def parses(
    inputs: Iterable[Path],
    model: str | None,
    n_process: int = 1,
    *,
    annotated: bool = False,
    every_sentence: bool = True,
    report: Report | None = None,
) -> Iterator[bytes]:
    """Yield a packed DocBin for each document. Without a report, a bad one ends the job."""
    load = partial(load_for_parsing, model, every_sentence)
    report = report or Report(strict=True)
    return run(_packed, inputs, load, n_process, report=report, annotated=annotated)


def _packed(doc: Doc, document: Document) -> bytes:
    """A pickled DocBin would forget that it stores user data."""
    doc.user_data["id"] = document.id
    return DocBin(docs=[doc], store_user_data=True).to_bytes()


def merged(bins: Iterable[bytes]) -> DocBin:
    whole = DocBin(store_user_data=True)
    for packed in bins:
        whole.merge(DocBin(store_user_data=True).from_bytes(packed))
    return whole


def write_shards(bins: Iterator[bytes], folder: Path) -> None:
    """The folder appears only when it is whole."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(mkdtemp(".partial", f".{folder.name}.", folder.parent))
    try:
        shards = iter(lambda: list(islice(bins, SHARD_DOCUMENTS)), [])
        for number, shard in enumerate(shards):
            merged(shard).to_disk(draft / f"{number:06}.spacy")
        draft.replace(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def cached_parses(
    inputs: Sequence[Path],
    cache: Path,
    model: str | None,
    n_process: int,
    annotated: bool,
    report: Report,
) -> Path:
    """Return the folder in the cache that holds this input as this model parses it."""
    files = document_files(inputs, annotated)
    events = [events_beside(file) for file in files] if annotated else []
    marks = fingerprints([*files, *events], Recipe(model), f"parses {annotated}")
    folder = cache / hashlib.sha256(repr(marks).encode()).hexdigest()[:16]
    if not folder.is_dir():
        bins = parses(
            files,
            model,
            n_process,
            annotated=annotated,
            every_sentence=False,
            report=report,
        )
        write_shards(bins, folder)
    return folder
