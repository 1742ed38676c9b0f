"""`guspee parse`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..formats.docbin_writing import write_docbin
from ..formats.output import Guard, entries, replacing
from ..jobs.parsing import (
    SHARD_NAME,
    parses,
    require_room_in_one_docbin,
    write_shards,
)
from ..jobs.report import Report
from .common import (
    INPUT_HELP,
    ModelOption,
    OverwriteOption,
    ProcessesOption,
    finish,
)
from .inputs import InputFiles, objection_within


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
    found, report = InputFiles(model), Report(strict=annotated)
    is_earlier = objection_within(
        output, inputs, lambda file: SHARD_NAME.fullmatch(file.name)
    )
    sources = found.texts(inputs, annotated, is_earlier)
    guard = Guard(overwrite, found)
    for target in (output, *entries(output)):
        guard.check(target)
    bins = parses(sources, model, n_process, report=report)
    if output.is_dir() or not (output.suffix or output.exists()):
        write_shards(bins, output)
    else:
        require_room_in_one_docbin(sources)
        with replacing(output) as path:
            write_docbin(bins, path)
    finish(report)
