"""`guspee extract`"""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..errors import InputError
from ..formats.output import is_stream
from ..jobs.extraction import extract_resumably, extract_to_stream
from ..jobs.outputs import JsonlFile, StandoffFolder
from ..pipeline.loading import Recipe
from .common import (
    INPUT_HELP,
    PIPE_CLOSED,
    ExtractorOption,
    ModelOption,
    NamesOption,
    OverwriteOption,
    ProcessesOption,
    SchedulerOption,
    ThresholdOption,
    finish,
    refuse_two_kinds_of_worker,
)


class Format(StrEnum):
    jsonl = "jsonl"
    standoff = "standoff"


def extract(
    inputs: Annotated[list[Path], Argument(help=INPUT_HELP)],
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
    scheduler: SchedulerOption = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Extract events. With -o, the same command resumes a job that was stopped.

    A bad document is logged and skipped, and the exit status is then 3.
    """
    refuse_two_kinds_of_worker(n_process, scheduler)
    recipe = Recipe(model, extractor, threshold, tuple(map(str, names or ())))
    job = recipe, n_process, scheduler
    if output is None or output == Path("-"):
        if format is Format.standoff:
            raise InputError("--format standoff writes a folder. Name it with -o.")
        try:
            report = extract_to_stream(inputs, sys.stdout, *job)
        except BrokenPipeError:
            # Python flushes once more as it exits, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise Exit(PIPE_CLOSED) from None
    elif format is Format.standoff:
        report = extract_resumably(inputs, StandoffFolder(output, overwrite), *job)
    elif is_stream(output):
        with output.open("w", encoding="utf8") as stream:
            report = extract_to_stream(inputs, stream, *job)
    else:
        report = extract_resumably(inputs, JsonlFile(output, overwrite), *job)
    finish(report)
