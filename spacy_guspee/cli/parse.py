"""`guspee parse`"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from spacy.language import Language
from spacy.tokens import DocBin
from typer import Argument, Option

from ..events.document import Document
from ..formats.documents import read_annotated, read_documents
from ..pipeline.docs import process
from ..pipeline.loading import (
    EXTRACTORS,
    load_pipeline,
)
from .common import (
    ModelOption,
    OverwriteOption,
    ProcessesOption,
    progress,
    refuse_existing,
    replacing,
)


def parse(
    inputs: Annotated[list[Path], Argument(help="Files or folders of .txt or .jsonl.")],
    output: Annotated[Path, Option("--output", "-o", help="The .spacy file to write.")],
    annotated: Annotated[
        bool, Option("--annotated", help="Keep the .a2 events.")
    ] = False,
    model: ModelOption = None,
    n_process: ProcessesOption = 1,
    overwrite: OverwriteOption = False,
) -> None:
    """Parse text once, for `guspee train` or `spacy train` to read many times."""
    refuse_existing(output, overwrite)
    documents = read_annotated(inputs) if annotated else read_documents(inputs)
    write_parses(load_pipeline(model, exclude=EXTRACTORS), documents, output, n_process)


def write_parses(
    nlp: Language, documents: Iterable[Document], output: Path, n_process: int = 1
) -> None:
    docs = (doc for doc, _ in progress(process(nlp, documents, n_process), "Parsing"))
    with replacing(output) as path:
        DocBin(docs=docs, store_user_data=True).to_disk(path)
