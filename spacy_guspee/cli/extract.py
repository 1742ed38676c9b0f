"""`guspee extract`"""

import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from spacy.tokens import Doc
from typer import Argument, Option

from ..errors import InputError
from ..events.document import Document
from ..events.mentions import get_mentions
from ..formats.documents import read_documents
from ..formats.jsonl import format_jsonl
from ..formats.standoff import format_standoff
from ..pipeline.docs import process
from ..pipeline.loading import (
    Recipe,
    load_for_extraction,
)
from .common import (
    ExtractorOption,
    ModelOption,
    NamesOption,
    OverwriteOption,
    ProcessesOption,
    ThresholdOption,
    progress,
    refuse_existing,
    replacing,
)


class Format(StrEnum):
    jsonl = "jsonl"
    standoff = "standoff"


def extract(
    inputs: Annotated[
        list[Path],
        Argument(help="Files or folders of .txt or .jsonl; - is standard input."),
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A file, or for standoff a folder. Default: standard output.",
        ),
    ] = None,
    model: ModelOption = None,
    extractor: ExtractorOption = None,
    format: Annotated[Format, Option(help="The output format.")] = Format.jsonl,
    threshold: ThresholdOption = None,
    names: NamesOption = None,
    n_process: ProcessesOption = 1,
    overwrite: OverwriteOption = False,
) -> None:
    """Extract events. A .txt with an .a1 beside it has its proteins given."""
    if format is Format.standoff and output is None:
        raise InputError("--format standoff writes a folder. Name it with -o.")
    if format is Format.jsonl and output is not None:
        refuse_existing(output, overwrite)
    documents = read_documents(inputs)
    nlp = load_for_extraction(
        Recipe(model, extractor, threshold, tuple(map(str, names or ())))
    )
    untagged: set[str] = set()
    if format is Format.standoff:
        documents = _noting_untagged(documents, untagged)
    results = progress(process(nlp, documents, n_process), "Extracting")
    lines = (format_jsonl(id_, doc._.events) for doc, id_ in results)
    if output is None:
        sys.stdout.writelines(lines)
    elif format is Format.standoff:
        write_standoff(results, untagged, output, overwrite)
    else:
        with replacing(output) as path, path.open("w", encoding="utf8") as file:
            file.writelines(lines)


def _noting_untagged(
    documents: Iterable[Document], ids: set[str]
) -> Iterator[Document]:
    for document in documents:
        if document.mentions is None:
            ids.add(document.id)
        yield document


def write_standoff(
    results: Iterable[tuple[Doc, str]],
    untagged: set[str],
    folder: Path,
    overwrite: bool,
) -> None:
    """Write each `.a2`. For `untagged` documents, write the `.a1` and text too."""
    written = set()
    for doc, id_ in results:
        if Path(f"{id_}.a2").name != f"{id_}.a2" or id_ in written:
            raise InputError(
                f"The id {id_!r} is repeated or is not a file name, and standoff needs "
                "a file for each document. Change the id, or use --format jsonl."
            )
        written.add(id_)
        mentions = get_mentions(doc)
        a1, a2 = format_standoff(mentions, doc._.events)
        files = {"a2": a2}
        if id_ in untagged:
            files.update(a1=a1, txt=doc.text)
        contents = {
            folder / f"{id_}.{suffix}": text.encode() for suffix, text in files.items()
        }
        for path, content in contents.items():
            if path.exists() and path.read_bytes() != content:
                refuse_existing(path, overwrite)
        for path, content in contents.items():
            with replacing(path) as partial:
                partial.write_bytes(content)
