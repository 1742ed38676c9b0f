"""Run a task over every document of the input, in this process or on workers."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial

from tqdm import tqdm

from ..formats.citations import sifted
from ..formats.records import Record
from ..formats.sources import Inputs, Source, find_sources
from .processes import Processes
from .report import Report
from .scanning import scan_on
from .shards import Position, as_shards, cut_shards
from .work import Loader, Outcome, Task, Work, forget_pipelines
from .workers import Workers, in_order
lazy from .cluster import Cluster

BEGINNING = Position()


def run[T](
    task: Task[T],
    inputs: Inputs,
    load: Loader,
    n_process: int = 1,
    scheduler: str | None = None,
    *,
    report: Report | None = None,
    annotated: bool = False,
    is_plain: bool = False,
) -> Generator[T]:
    """Yield `task(doc, document)` for each document, in input order.

    task: A picklable function from a processed Doc and its Document to a plain value.
    inputs: Files and folders, as `read_documents` takes them.
    load: A picklable function that returns the pipeline. Each worker calls it.
    n_process: The number of worker processes. With 1, this process does the work.
    scheduler: The address of a Dask scheduler, whose workers then do the work.
    report: Counts the documents, and what is passed over. A bad one is logged.
    annotated: Read as `read_annotated` does.
    is_plain: No value refers to its Doc, as a Span or a Mention does. Saves memory.
    """
    report = report or Report()
    sources = find_sources(inputs, annotated, report.passed_over)
    processes = n_process if n_process > 1 else 0
    work = Work(task, load, is_plain)
    with closing(run_shards(work, sources, processes, scheduler)) as outcomes:
        for outcome in outcomes:
            report.add(outcome)
            yield from outcome.results
    report.require_results()


def run_shards[T](
    work: Work[T],
    sources: Sequence[Source],
    processes: int,
    scheduler: str | None,
    *,
    start: Position = BEGINNING,
    select: Callable[[Iterator[Record]], Iterable[Record]] | None = None,
) -> Generator[Outcome[T]]:
    """Yield each shard's outcome. With no processes or scheduler, do the work here.

    select: Sees all records in this process, and returns those to work on.
    """
    with ExitStack() as stack:
        workers = _workers(stack, processes, scheduler)
        files = stack.enter_context(sifted(sources, partial(scan_on, workers)))
        pieces = (
            as_shards(select(record for file in files for record in file.records()))
            if select
            else cut_shards(files, start, on_cluster=bool(scheduler))
        )
        outcomes: Iterable[Outcome[T]]
        if workers:
            outcomes = in_order(workers, work, pieces)
        else:
            stack.callback(forget_pipelines)
            outcomes = map(work, pieces)
        bar = stack.enter_context(tqdm(unit=" docs", disable=None, delay=2))
        for outcome in outcomes:
            bar.update(len(outcome.results))
            yield outcome


def _workers(stack: ExitStack, processes: int, scheduler: str | None) -> Workers | None:
    if scheduler:
        return stack.enter_context(closing(Cluster(scheduler)))
    return stack.enter_context(closing(Processes(processes))) if processes else None
