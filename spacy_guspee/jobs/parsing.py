"""Parse text into DocBins on disk, and find them again."""

import hashlib
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import accumulate
from pathlib import Path

from spacy.tokens import Doc, DocBin

from ..batching import batches_of
from ..errors import InputError
from ..events.document import Document
from ..formats.docbin_writing import write_docbin
from ..formats.files import STDIN
from ..formats.folders import CACHE_REPORT
from ..formats.output import entries, real, replacing_folder
from ..formats.sources import Inputs, Source
from ..pipeline.loading import Recipe, load_for_parsing
from .fingerprints import fingerprints
from .report import Report
from .running import run

SHARD_BYTES = 2_000_000  # packed; about 300 abstracts
SHARD_NAME = re.compile(r"\d{6,}\.spacy")
# A DocBin's tokens are one string of at most 4 GB, and each takes about 100 bytes.
MAX_DOCBIN_CHARACTERS = 200_000_000


def parses(
    inputs: Inputs,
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
    return run(
        _packed,
        inputs,
        load,
        n_process,
        report=report,
        annotated=annotated,
        is_plain=True,
    )


def _packed(doc: Doc, document: Document) -> bytes:
    """A pickled DocBin would forget that it stores user data."""
    doc.user_data["id"] = document.id
    return DocBin(docs=[doc], store_user_data=True).to_bytes()


def write_shards(bins: Iterable[bytes], folder: Path) -> None:
    """The shards appear only when all are there. They replace earlier ones."""
    earlier = entries(real(folder))
    for file in earlier:
        if not SHARD_NAME.fullmatch(file.name):
            raise InputError(
                f"{folder} holds {file.name}, which `guspee parse` did not write. "
                "Choose another folder."
            )
    with replacing_folder(folder, stale=earlier) as draft:
        _write_shards(bins, draft)


def _write_shards(bins: Iterable[bytes], folder: Path) -> None:
    for number, shard in enumerate(batches_of(bins, SHARD_BYTES, len)):
        write_docbin(shard, folder / f"{number:06}.spacy")


def require_room_in_one_docbin(sources: Iterable[Source]) -> None:
    """Reading ahead costs little beside parsing. A pipe can be read only once."""
    lengths = (
        len(record.content.text)
        for source in sources
        if source.path != STDIN and source.path.is_file()
        for record in source.records()
        if isinstance(record.content, Document)
    )
    if any(total > MAX_DOCBIN_CHARACTERS for total in accumulate(lengths)):
        raise InputError(
            f"The input has over {MAX_DOCBIN_CHARACTERS:,} characters, which is more "
            "than one DocBin can hold. Give -o a folder."
        )


def cached_parses(
    sources: Sequence[Source], cache: Path, model: str | None, n_process: int
) -> tuple[Path, Report]:
    """Return the cache's folder of these parses, and the report of when they were made."""
    annotated = sources[0].annotated
    marks = fingerprints(sources, Recipe(model), f"reported parses {annotated}")
    folder = cache / hashlib.sha256(repr(marks).encode()).hexdigest()[:16]
    if folder.is_dir():
        try:
            report = Report.from_dict(json.loads((folder / CACHE_REPORT).read_bytes()))
        except OSError, ValueError, TypeError, AttributeError:
            raise InputError(
                f"The cached parses are damaged: delete {folder}."
            ) from None
        if report.skipped:
            print(
                f"Skipped when it was cached: {report.first_skipped}", file=sys.stderr
            )
        return folder, report
    report = Report(strict=annotated)
    bins = parses(sources, model, n_process, every_sentence=False, report=report)
    # It holds the text, often in a shared place.
    with replacing_folder(folder, mode=0o700) as draft:
        _write_shards(bins, draft)
        (draft / CACHE_REPORT).write_text(json.dumps(asdict(report)))
    return folder, report
