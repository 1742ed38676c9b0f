"""Parse text into DocBins on disk, and find them again."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from uuid import uuid4

from spacy.tokens import Doc, DocBin

from ..batching import batches_of
from ..errors import InputError
from ..events.document import Document
from ..formats.documents import document_files
from ..formats.files import STDIN
from ..formats.readers import events_beside, read_records
from ..pipeline.loading import Recipe, load_for_parsing
from .fingerprints import fingerprints
from .report import Report
from .running import run

SHARD_BYTES = 2_000_000  # packed; about 300 abstracts
SHARD_NAME = re.compile(r"\d{6,}\.spacy")
# A DocBin's tokens are one string of at most 4 GB, and each takes about 100 bytes.
MAX_DOCBIN_CHARACTERS = 200_000_000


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


def write_shards(bins: Iterable[bytes], folder: Path, mode: int = 0o777) -> None:
    """The folder appears only when it is whole. It replaces one of earlier shards."""
    folder = folder.resolve()
    earlier = list(folder.iterdir()) if folder.exists() else []
    for file in earlier:
        if not SHARD_NAME.fullmatch(file.name):
            raise InputError(
                f"{folder} holds {file.name}, which `guspee parse` did not write. "
                "Choose another folder."
            )
    draft = folder.with_name(f".{folder.name}.{uuid4().hex}.partial")
    draft.mkdir(mode, parents=True)
    try:
        for number, shard in enumerate(batches_of(bins, SHARD_BYTES, len)):
            merged(shard).to_disk(draft / f"{number:06}.spacy")
        for file in earlier:
            file.unlink()
        draft.replace(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def require_room_in_one_docbin(files: Iterable[Path], annotated: bool) -> None:
    """Reading ahead costs little beside parsing. A pipe can be read only once."""
    lengths = (
        len(record.content.text)
        for file in files
        if file != STDIN and file.is_file()
        for record in read_records(file, annotated)
        if isinstance(record.content, Document)
    )
    if any(total > MAX_DOCBIN_CHARACTERS for total in accumulate(lengths)):
        raise InputError(
            f"The input has over {MAX_DOCBIN_CHARACTERS:,} characters, which is more "
            "than one DocBin can hold. Give -o a folder."
        )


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
        write_shards(bins, folder, 0o700)  # it holds the text, often in a shared place
    return folder
