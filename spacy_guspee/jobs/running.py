"""Run a task over every document of the input, in this process or on workers."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from ..formats.documents import document_files
from .report import Report
from .shards import Position, cut_shards
from .work import Loader, Outcome, Task, Work, forget_pipelines
from .workers import Workers, in_order

T = TypeVar("T")
BEGINNING = Position()


def run(
    task: Task[T],
    inputs: Iterable[Path],
    load: Loader,
    n_process: int = 1,
    scheduler: str | None = None,
    *,
    report: Report | None = None,
    annotated: bool = False,
) -> Generator[T, None, None]:
    """Yield `task(doc, document)` for each document, in input order.

    task: A picklable function from a processed Doc and its Document to a plain value.
    inputs: Files and folders, as `read_documents` takes them.
    load: A picklable function that returns the pipeline. Each worker calls it.
    n_process: The number of worker processes. With 1, this process does the work.
    scheduler: The address of a Dask scheduler, whose workers then do the work.
    report: Counts the documents. A bad one is logged, and yields nothing.
    annotated: Read as `read_annotated` does.
    """
    report = report or Report()
    files = document_files(inputs, annotated)
    processes = n_process if n_process > 1 else 0
    work = Work(task, load)
    with closing(
        run_shards(work, files, processes, scheduler, annotated=annotated)
    ) as outcomes:
        for outcome in outcomes:
            report.add(len(outcome.results), outcome.problems)
            yield from outcome.results
    report.require_results()


def run_shards(
    work: Work[T],
    files: Sequence[Path],
    processes: int,
    scheduler: str | None,
    *,
    start: Position = BEGINNING,
    annotated: bool = False,
) -> Generator[Outcome[T], None, None]:
    """Yield each shard's outcome. With no processes or scheduler, do the work here."""
    pieces = cut_shards(files, start, annotated, on_cluster=bool(scheduler))
    with ExitStack() as stack:
        outcomes: Iterable[Outcome[T]]
        if scheduler or processes:
            outcomes = in_order(_workers(stack, processes, scheduler), work, pieces)
        else:
            stack.callback(forget_pipelines)
            outcomes = map(work, pieces)
        bar = stack.enter_context(tqdm(unit=" docs", disable=None, delay=2))
        for outcome in outcomes:
            bar.update(len(outcome.results))
            yield outcome


def _workers(stack: ExitStack, processes: int, scheduler: str | None) -> Workers:
    if scheduler:
        from .cluster import Cluster

        return stack.enter_context(closing(Cluster(scheduler)))
    from .processes import Processes

    return stack.enter_context(closing(Processes(processes)))
