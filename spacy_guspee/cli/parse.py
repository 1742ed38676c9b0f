"""`guspee parse`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..jobs.parsing import merged, parses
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
    output: Annotated[Path, Option("--output", "-o", help="The .spacy file to write.")],
    annotated: Annotated[
        bool, Option("--annotated", help="Keep the events of the .a2 or .ann files.")
    ] = False,
    model: ModelOption = None,
    n_process: ProcessesOption = 1,
    overwrite: OverwriteOption = False,
) -> None:
    """Parse text into one DocBin, for `spacy train` or `guspee train` to read."""
    refuse_existing(output, overwrite)
    report = Report(strict=annotated)
    with replacing(output) as path:
        merged(
            parses(inputs, model, n_process, annotated=annotated, report=report)
        ).to_disk(path)
    finish(report)
