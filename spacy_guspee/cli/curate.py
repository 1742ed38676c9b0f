"""`guspee curate`"""

import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, TextIO

from spacy.tokens import Doc
from typer import Argument, Option

from ..curation import KnownFacts, Row, Status, Tally, find_evidence
from ..curation.evidence import Findings
from ..curation.indra import write_statements
from ..curation.page import write_page
from ..curation.tables import write_sif, write_tsv
from ..events.document import Document
from ..events.schema import GENIA_SIGNS
from ..formats.output import Guard, real, refuse_file, refuse_folder, replacing_folder
from ..jobs.extraction import recipe_loader
from ..jobs.report import Report
from ..jobs.running import run
from ..jobs.work import Preloaded
from ..learning.report import describe_files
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


def curate(
    inputs: Annotated[list[Path], Argument(help=INPUT_HELP)],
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
) -> None:
    """List the facts that the text states, ranked and compared with a database."""
    refuse_two_kinds_of_worker(n_process, scheduler)
    refuse_file(output)
    found = InputFiles(model)
    found.names(names)
    survey = found.database(database)
    sources = found.texts(inputs, objection=partial(_if_earlier_export, output))
    guard = Guard(overwrite, found)
    for name in (*EXPORTS, PAGE):
        refuse_folder(output / name)
        guard.check(output / name)
    facts = survey.facts if database else None
    if database:
        print(describe_files(survey), file=sys.stderr)
    load = recipe_loader(
        Recipe(model, extractor, threshold, tuple(map(str, names or ())))
    )
    nlp = load()
    tables = linker.names if (linker := find_linker(nlp)) else None
    if facts and tables:
        facts = tables.ground(facts, lift=False)
    types = keep_one_extractor(nlp, extractor).schema.types
    signs = GENIA_SIGNS | {t.name: t.sign for t in types if t.sign is not None}
    known = None if facts is None else KnownFacts(facts, signs, tables)
    # Opened first, so that a folder that cannot be written costs no extraction.
    with replacing_folder(output) as draft:
        tally, report = Tally(), Report()
        task = partial(_findings, signs)
        load = Preloaded(load, nlp)
        for findings in run(task, sources, load, n_process, scheduler, report=report):
            tally.add(findings)
        rows = tally.rows(known)
        written = {}
        for name, write in EXPORTS.items():
            with _opened(draft / name) as file:
                written[name] = write(rows, file)
        with _opened(draft / PAGE) as file:
            write_page(rows, tally.documents, file)
    print(_summary(tally, rows))
    for name, kept in written.items():
        print(f"{output / name}: {_losses(rows, kept)}")
    print(f"{output / PAGE}: every fact, with its best sentences drawn in full")
    finish(report)


def _if_earlier_export(output: Path, file: Path) -> str | None:
    is_export = file.name in EXPORTS and real(file.parent) == real(output)
    return OWN_OUTPUT if is_export and (output / PAGE).exists() else None


def _opened(path: Path) -> TextIO:
    return path.open("w", encoding="utf8", errors="backslashreplace", newline="")


def _findings(signs: dict[str, int], doc: Doc, document: Document) -> Findings:
    return find_evidence(doc, document.id, signs)


def _summary(tally: Tally, rows: Sequence[Row]) -> str:
    counts = Counter(row.status for row in rows if row.status)
    statuses = ", ".join(f"{counts[status]:,} {status}" for status in Status)
    headline = f"{len(rows):,} facts from {tally.documents:,} documents"
    lines = [f"{headline}: {statuses}" if counts else headline]
    if tally.omitted:
        reasons = (f"{count:,} {why}" for why, count in tally.omitted.most_common())
        lines.append(f"Events that give no fact: {', '.join(reasons)}")
    return "\n".join(lines)


def _losses(rows: Sequence[Row], kept: Sequence[Row]) -> str:
    flattened = sum(row.flattened for row in kept)
    text = f"{len(kept):,} facts, of which {flattened:,} lose nesting"
    if left_out := len(rows) - len(kept):
        text += f"; {left_out:,} more that the format cannot express are left out"
    return text
