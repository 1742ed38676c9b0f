"""`guspee parse`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..formats.documents import document_files
from ..jobs.parsing import merged, parses, require_room_in_one_docbin, write_shards
from ..jobs.report import Report
from .common import (
    INPUT_HELP,
    ModelOption,
    OverwriteOption,
    ProcessesOption,
    finish,
    refuse_existing,
    replacing,
)


def parse(
    inputs: Annotated[list[Path], Argument(help=INPUT_HELP)],
    output: Annotated[
        Path, Option("--output", "-o", help="A .spacy file, or for much text a folder.")
    ],
    annotated: Annotated[
        bool, Option("--annotated", help="Keep the events of the .a2 or .ann files.")
    ] = False,
    model: ModelOption = None,
    n_process: ProcessesOption = 1,
    overwrite: OverwriteOption = False,
) -> None:
    """Parse text into DocBins, for `spacy train` or `guspee train` to read."""
    refuse_existing(output, overwrite)
    files, report = document_files(inputs, annotated), Report(strict=annotated)
    bins = parses(files, model, n_process, annotated=annotated, report=report)
    if output.is_dir() or not (output.suffix or output.exists()):
        write_shards(bins, output)
    else:
        require_room_in_one_docbin(files, annotated)
        with replacing(output) as path:
            merged(bins).to_disk(path)
    finish(report)
