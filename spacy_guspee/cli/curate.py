"""`guspee curate`"""

import sys
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Annotated, TextIO

from typer import Argument, Option

from ..collector import collector_paused
from ..curation import KnownFacts
from ..curation.genes import about_genes, in_the_list_s_names, read_genes
from ..curation.indra import write_statements
from ..curation.page import write_page
from ..curation.store import Reading, Store, open_store, read, saved_decisions
from ..curation.summary import (
    describe_decisions,
    describe_export,
    describe_genes,
    describe_list,
    describe_round,
)
from ..curation.tables import write_sif, write_tsv
from ..database.decisions import merged, read_rows, require_aspects
from ..errors import InputError
from ..events.relations import step
from ..events.schema import GENIA_SIGNS
from ..formats.folders import STORE, UNFINISHED_STORE
from ..formats.output import (
    Guard,
    entries,
    making_folder,
    put_in_place,
    real,
    refuse_file,
    refuse_folder,
    replacing_folder,
)
from ..jobs.extraction import recipe_loader
from ..jobs.fingerprints import recipe_fingerprints
from ..jobs.report import Report
from ..jobs.running import run_shards
from ..jobs.work import Outcome, Preloaded, Work
from ..learning.report import describe_files
from ..names import Names
from ..pipeline.loading import Recipe, keep_one_extractor
from ..pipeline.names import find_linker
from .common import (
    INPUT_HELP,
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
from .inputs import OWN_OUTPUT, InputFiles

EXPORTS = {
    "facts.tsv": write_tsv,
    "facts.sif": write_sif,
    "statements.json": write_statements,
}
PAGE = "index.html"
FIRST_PROGRESS, MAX_PROGRESS = 2, 60  # seconds between two lines of a log


@collector_paused()
def curate(
    inputs: Annotated[
        list[Path], Argument(help=INPUT_HELP, default_factory=list, show_default=False)
    ],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    database: Annotated[
        list[Path] | None, Option(help="A database to compare the facts with.")
    ] = None,
    names: NamesOption = None,
    model: ModelOption = None,
    extractor: ExtractorOption = None,
    threshold: ThresholdOption = None,
    n_process: ProcessesOption = 1,
    scheduler: SchedulerOption = None,
    overwrite: OverwriteOption = False,
    update: Annotated[
        bool,
        Option("--update", help="Add the input to the list that the folder holds."),
    ] = False,
    decisions: Annotated[
        Path | None, Option(help="A table of accepted and rejected facts.")
    ] = None,
    genes: Annotated[
        Path | None, Option(help="List only facts about these genes, one a line.")
    ] = None,
) -> None:
    """List the facts that the text states, ranked and compared with a database."""
    refuse_two_kinds_of_worker(n_process, scheduler)
    refuse_file(output)
    has_list = (output / STORE).exists()
    is_continued = update and has_list
    found = InputFiles(model)
    found.names(names)
    found.add(filter(None, (decisions, genes)))
    decided = read_rows(decisions) if decisions else {}
    wanted = read_genes(genes) if genes else []
    survey = found.database(database)
    sources = found.texts(
        _texts(inputs, is_continued), objection=partial(_if_earlier_export, output)
    )
    _check_output(output, Guard(overwrite or is_continued, found), update)
    if database:
        _say(describe_files(survey))

    recipe = Recipe(model, extractor, threshold, tuple(map(str, names or ())))
    load = recipe_loader(recipe)
    nlp = load()
    tables = linker.names if (linker := find_linker(nlp)) else Names()
    types = keep_one_extractor(nlp, extractor).schema.types
    signs = GENIA_SIGNS | {t.name: t.sign for t in types if t.sign is not None}
    known = KnownFacts(survey.facts, signs, tables) if database else None
    work = Work(partial(read, signs), Preloaded(load, nlp), is_plain=True)
    report = Report()

    # A new list is built beside the old one, which stays whole until the end.
    path = output / (STORE if is_continued else UNFINISHED_STORE)
    is_heir = has_list and not (update or decisions)
    inherited = saved_decisions(output / STORE) if is_heir else []
    marks = recipe_fingerprints(recipe, "curate")
    with making_folder(output), open_store(path, marks) as store:
        earlier = [*inherited, *store.decisions()]
        aspects = {step(t.name, signs).aspect for t in types}
        require_aspects(decided, aspects | {d.relation.aspect for d in earlier})
        # If a document killed the last run, a child process lets this one go on.
        processes = n_process if n_process > 1 or store.waiting() else 0
        shards = run_shards(work, sources, processes, scheduler, select=store.unread)
        with closing(shards), collector_paused(False):
            _read_into(store, shards, report)
        papers, tally = store.settle(), store.tally()
        latest = in_the_list_s_names(decided, tally.names(), tables)
        store.keep(standing := merged([*earlier, *latest]))
        rows, gone = store.mark_changes(tally.rows(known, standing))
        lines = [describe_round(papers, rows, gone)] if is_continued else []
        if standing:
            lines.append(describe_decisions(standing, rows))
        if wanted:
            rows, unmet = about_genes(rows, wanted, tables)
            lines.append(describe_genes(wanted, unmet))
        with replacing_folder(output) as draft:
            for name, write in EXPORTS.items():
                with _opened(draft / name) as file:
                    kept = write(rows, file)
                lines.append(f"{output / name}: {describe_export(rows, kept)}")
            with _opened(draft / PAGE) as file:
                write_page(
                    rows, tally.documents, file, standing, tables, store.new_papers()
                )
        store.commit()
    if not is_continued:
        put_in_place(path, output / STORE)
    print(describe_list(tally, rows), *lines, sep="\n")
    print(f"{output / PAGE}: every fact, with all its papers")
    finish(report)


def _texts(inputs: Sequence[Path], is_continued: bool) -> list[Path]:
    """A month may bring nothing."""
    if not (inputs or is_continued):
        raise InputError(
            "Name the text to read. Only --update on an earlier list can do without."
        )
    return [p for p in inputs if not (is_continued and p.is_dir() and not entries(p))]


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def _check_output(output: Path, guard: Guard, update: bool) -> None:
    for name in (*EXPORTS, PAGE, STORE):
        refuse_folder(output / name)
        guard.refuse_input(output / name)
        try:
            guard.check(output / name)
        except InputError as error:
            if (output / STORE).exists():
                raise InputError(f"{error} To add to its list, use --update.") from None
            if update:
                raise InputError(
                    f"{output} has no {STORE}, so its list cannot be updated. Curate all "
                    "its text once more, with --overwrite."
                ) from None
            raise


def _read_into(
    store: Store, outcomes: Iterable[Outcome[Reading]], report: Report
) -> None:
    if changed := store.changed_marks():
        _say(
            f"Since the last run, {' and '.join(changed)} changed, so the stored papers "
            "are read again."
        )
    if waiting := store.waiting():
        _say(f"Resuming after {waiting:,} documents")
    started, due = monotonic(), FIRST_PROGRESS
    for outcome in outcomes:
        store.save(outcome.results)
        report.add(outcome)
        # A terminal has its bar.
        if not sys.stderr.isatty() and (seconds := monotonic() - started) > due:
            _say(f"Documents read: {report.done:,}, in {seconds:.0f} s")
            due += min(due, MAX_PROGRESS)
    if not store.found:
        report.require_results()
    if strays := store.strays():
        _say(
            f"Left out: {strays:,} documents that an unfinished run had read, and that "
            "this input lacks. To add them, give their files again with --update."
        )


def _if_earlier_export(output: Path, file: Path) -> str | None:
    is_export = file.name in EXPORTS and real(file.parent) == real(output)
    return OWN_OUTPUT if is_export and (output / PAGE).exists() else None


def _opened(path: Path) -> TextIO:
    return path.open("w", encoding="utf8", errors="backslashreplace", newline="")
