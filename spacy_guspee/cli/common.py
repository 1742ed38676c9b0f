"""Options and steps that several commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from tqdm import tqdm
from typer import Exit, Option

from ..errors import InputError
from ..jobs.report import Report
from ..pipeline.loading import Extractor
from .inputs import show

# Exit statuses. 1 is bad input that ended the command, and 2 a bad option.
SOME_SKIPPED = 3
PIPE_CLOSED = 141  # as a shell shows for SIGPIPE

INPUT_HELP = (
    "Files or folders of plain text, standoff, JSON Lines, PubMed's XML and exports, "
    "JATS, RIS, PubTator, BioC or DocBins; - is standard input."
)
ModelOption = Annotated[
    str | None,
    Option(help="A pipeline's folder or package name. Default: the bundled one."),
]
OverwriteOption = Annotated[
    bool, Option("--overwrite", help="Replace existing output.")
]
ProcessesOption = Annotated[int, Option(min=1, help="The number of processes.")]
SchedulerOption = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="A Dask scheduler, whose workers do the work."),
]
NamesOption = Annotated[
    list[Path] | None,
    Option(help="The HGNC table, FamPlex's folder, or a table of your own synonyms."),
]
ExtractorOption = Annotated[
    Extractor | None,
    Option(help="The component to use. Default: the model's own, or else guspee."),
]
ThresholdOption = Annotated[
    float | None,
    Option(min=0, max=1, help="The least score of an event. Default: the model's."),
]


def progress[T](items: Iterable[T], description: str) -> Iterable[T]:
    return tqdm(items, desc=description, unit=" docs")


def refuse_two_kinds_of_worker(n_process: int, scheduler: str | None) -> None:
    if scheduler and n_process > 1:
        raise InputError("The cluster has its own workers. Leave out --n-process.")


def finish(report: Report) -> None:
    """Sum up what gave no result. If a document was skipped, exit with that status."""
    show(report.passed_over)
    if report.skipped or report.warned:
        print(report, file=sys.stderr)
    if report.skipped:
        raise Exit(SOME_SKIPPED)
