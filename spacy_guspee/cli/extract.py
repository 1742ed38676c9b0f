"""`guspee extract`"""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..errors import InputError
from ..formats.files import file_beside, has_suffix, is_stream
from ..formats.output import real
from ..formats.sources import Source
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
from .inputs import InputFiles, objection_within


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
    found = InputFiles(model)
    found.names(names)
    output = None if output == Path("-") else output
    if format is Format.standoff:
        if output is None:
            raise InputError("--format standoff writes a folder. Name it with -o.")
        sources, folder = _standoff_job(inputs, output, overwrite, found)
        report = extract_resumably(sources, folder, *job)
        output.mkdir(parents=True, exist_ok=True)  # even if no document is left
        return finish(report)
    sources = found.texts(inputs)
    if output is None:
        try:
            report = extract_to_stream(sources, sys.stdout, *job)
        except BrokenPipeError:
            # Python flushes once more as it exits, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise Exit(PIPE_CLOSED) from None
    elif is_stream(output):
        with output.open("w", encoding="utf8") as stream:
            report = extract_to_stream(sources, stream, *job)
    else:
        report = extract_resumably(sources, JsonlFile(output, overwrite, found), *job)
    finish(report)


def _standoff_job(
    inputs: list[Path], output: Path, overwrite: bool, found: InputFiles
) -> tuple[list[Source], StandoffFolder]:
    is_earlier = objection_within(output, inputs, lambda file: file_beside(file, ".a2"))
    sources = found.texts(inputs, objection=is_earlier)
    in_place = [path for path in inputs if real(path) == real(output)]
    beside = (
        source
        for source in sources
        if has_suffix(source.path, ".txt")
        and any(map(source.path.is_relative_to, in_place))
    )
    return sources, StandoffFolder(output, overwrite, found, beside)
