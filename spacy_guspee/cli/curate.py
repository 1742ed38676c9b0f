"""`guspee curate`"""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

from spacy.tokens import Doc
from typer import Argument, Option

from ..curation import KnownFacts, Row, Status, Tally, find_evidence
from ..curation.evidence import Findings
from ..curation.indra import write_statements
from ..curation.page import write_page
from ..curation.tables import write_sif, write_tsv
from ..database.reading import read_database
from ..errors import InputError
from ..events.document import Document
from ..events.schema import GENIA_SIGNS
from ..formats.documents import document_files
from ..jobs.extraction import recipe_loader
from ..jobs.report import Report
from ..jobs.running import run
from ..jobs.work import Preloaded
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
    refuse_existing,
    refuse_two_kinds_of_worker,
    replacing,
)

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
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file. Name a folder to write.")
    for name in (*EXPORTS, PAGE):
        refuse_existing(output / name, overwrite)
    inputs = document_files(inputs)
    facts = read_database(database) if database else None
    load = recipe_loader(
        Recipe(model, extractor, threshold, tuple(map(str, names or ())))
    )
    nlp = load()
    if facts and (linker := find_linker(nlp)):
        facts = linker.names.ground(facts, lift=False)
    types = keep_one_extractor(nlp, extractor).schema.types
    signs = GENIA_SIGNS | {t.name: t.sign for t in types if t.sign is not None}
    known = None if facts is None else KnownFacts(facts, signs)
    # Opened first, so that a folder that cannot be written costs no extraction.
    with ExitStack() as replacements, ExitStack() as open_files:
        files = {}
        for name in (*EXPORTS, PAGE):
            path = replacements.enter_context(replacing(output / name))
            files[name] = open_files.enter_context(
                path.open("w", encoding="utf8", errors="backslashreplace", newline="")
            )
        tally, report = Tally(), Report()
        task = partial(_findings, signs)
        load = Preloaded(load, nlp)
        for findings in run(task, inputs, load, n_process, scheduler, report=report):
            tally.add(findings)
        rows = tally.rows(known)
        written = {name: write(rows, files[name]) for name, write in EXPORTS.items()}
        write_page(rows, tally.documents, files[PAGE])
    print(_summary(tally, rows))
    for name, kept in written.items():
        print(f"{output / name}: {_losses(rows, kept)}")
    print(f"{output / PAGE}: every fact, with its best sentences drawn in full")
    finish(report)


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
