"""Extract events: to a stream, or to a file or folder as a job that can resume."""

import shutil
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import IO

from ..formats.output import replacing
from ..formats.sources import Inputs, find_sources
from ..pipeline.loading import Recipe, load_for_extraction
from .fingerprints import fingerprints
from .journal import open_journal
from .outputs import JsonlFile, StandoffFolder
from .report import Report
from .running import run, run_shards
from .work import Loader, Work


def recipe_loader(recipe: Recipe) -> Loader:
    """Return a loader that also works in a worker with another working folder."""
    if recipe.model and Path(recipe.model).exists():
        recipe = recipe._replace(model=str(Path(recipe.model).absolute()))
    names = tuple(str(Path(name).absolute()) for name in recipe.names)
    return partial(load_for_extraction, recipe._replace(names=names))


def extract_to_stream(
    inputs: Inputs,
    stream: IO[str],
    recipe: Recipe,
    n_process: int = 1,
    scheduler: str | None = None,
) -> Report:
    report, load = Report(), recipe_loader(recipe)
    lines = run(
        JsonlFile.line, inputs, load, n_process, scheduler, report=report, is_plain=True
    )
    with closing(lines):
        for line in lines:
            stream.write(line)
            stream.flush()
    return report


def extract_resumably(
    inputs: Inputs,
    output: JsonlFile | StandoffFolder,
    recipe: Recipe,
    n_process: int = 1,
    scheduler: str | None = None,
) -> Report:
    """Do what is left of the job. The report covers its earlier runs too."""
    sources = find_sources(inputs)
    marks = fingerprints(sources, recipe, type(output).__name__)
    with open_journal(output.job_folder, marks) as journal:
        if journal.has_results:
            print(f"Resuming after {journal.report.done:,} documents", file=sys.stderr)
        if not journal.is_complete:
            # If a document killed the last run, a child process lets this one go on.
            processes = n_process if n_process > 1 or journal.was_interrupted else 0
            work = Work(output.line, recipe_loader(recipe), is_plain=True)
            shards = run_shards(
                work, sources, processes, scheduler, start=journal.position
            )
            with journal.appending(), closing(shards):
                output.begin(journal.results)
                output.guard.check(output.log)
                for outcome in shards:
                    journal.append(output.admit(outcome))
        output.publish(journal.results)
        if not (journal.report.skipped or journal.report.warned):
            output.log.unlink(missing_ok=True)  # it told of the output just replaced
        elif journal.log.exists():
            with replacing(output.log) as draft:
                shutil.copyfile(journal.log, draft)
    return journal.report
