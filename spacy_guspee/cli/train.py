"""`guspee train`"""

import logging
import sys
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from ..errors import InputError
from ..events.schema import read_schema
from ..formats.output import Guard, refuse_file, replacing_folder
from ..formats.sources import Source
from ..jobs.parsing import cached_parses
from ..jobs.processes import usable_cores
from ..jobs.report import Report
from ..pipeline.loading import EXTRACTORS, Extractor, keep_one_extractor, load_pipeline
from .common import ModelOption, NamesOption, OverwriteOption, finish
from .inputs import InputFiles
lazy from ..database.decisions import read_decisions
lazy from ..database.prototypes import read_prototypes
lazy from ..pipeline.learned import Given, describe_learning
lazy from ..pipeline.names import attach_names, find_linker
lazy from ..pipeline.training import copy_pipe, train_extractor

# Starting a worker takes as long as parsing this much text.
BYTES_PER_PROCESS = 400_000


class Preset(StrEnum):
    default = "default"
    paper = "paper"
    event_parser = "event_parser"


def train(
    output: Annotated[
        Path, Option("--output", "-o", help="The pipeline folder to write.")
    ],
    text: Annotated[
        list[Path] | None,
        Option(
            help="Unannotated text, as `extract` reads it. A .spacy must be parsed."
        ),
    ] = None,
    database: Annotated[
        list[Path] | None,
        Option(
            help="TRRUST, SIF, SIGNOR, OmniPath, BioGRID, MITAB, INDRA, BioPAX or "
            "JSON Lines: a file or a folder."
        ),
    ] = None,
    prototypes: Annotated[
        Path | None,
        Option(help="A JSON file from event type to example trigger words."),
    ] = None,
    annotated: Annotated[
        list[Path] | None,
        Option(
            help="A corpus: a folder of standoff or brat files, or a parsed .spacy."
        ),
    ] = None,
    schema: Annotated[
        Path | None,
        Option(help="A JSON file of event types, and of what each corpus labels."),
    ] = None,
    decisions: Annotated[
        Path | None,
        Option(
            help="A table of accepted and rejected facts. Alone, it means --continue."
        ),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(
            help="A BERT's name or folder, to fine-tune on the pairs. Needs the encoder extra."
        ),
    ] = None,
    names: NamesOption = None,
    preset: Annotated[Preset, Option(help="The model to train.")] = Preset.default,
    keep_weights: Annotated[
        bool,
        Option("--continue", help="Start from the weights of --model's extractor."),
    ] = False,
    seed: Annotated[int, Option(min=0, help="The random seed.")] = 0,
    model: ModelOption = None,
    cache: Annotated[
        Path | None, Option(help="A folder that keeps the parses for later runs.")
    ] = None,
    n_process: Annotated[
        int | None, Option(min=1, help="The processes that parse. Default: one a core.")
    ] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Train an extractor, and save it behind --model's parser."""
    refuse_file(output)
    if not (text or annotated):
        raise InputError("There is no text to train on. Give --text or --annotated.")
    if not (database or prototypes or annotated):
        if not decisions:
            raise InputError(
                "Text alone cannot teach. Add --database, --prototypes or --annotated."
            )
        keep_weights = True
    if keep_weights and preset != Preset.default:
        raise InputError(
            "Only the default preset can --continue. Leave out one of them."
        )
    # Report a bad file now, not after the parsing.
    found = InputFiles()  # without --model, which may be trained in place
    found.names(names)
    survey = found.database(database)
    found.add(filter(None, [prototypes, schema, decisions]))
    words = read_prototypes(prototypes) if prototypes else {}
    read_schema(schema)
    if decisions:
        read_decisions(decisions)
    plain = found.texts(text)
    taught = {p.as_posix(): found.texts([p], annotated=True) for p in annotated or ()}
    guard = Guard(overwrite, found)
    guard.check(output)
    nlp = load_pipeline(model, exclude=EXTRACTORS)
    linker = attach_names(nlp, names) if names else find_linker(nlp)
    start = (
        keep_one_extractor(load_pipeline(model), Extractor.guspee)
        if keep_weights
        else None
    )
    _show_reports()
    # Entered first, so that a folder that cannot be written costs no training.
    with replacing_folder(output, guard) as draft, TemporaryDirectory() as scratch:
        folder = cache or Path(scratch)
        texts, report = _parsed(plain, folder, model, n_process)
        annotations = {
            corpus: _parsed(sources, folder, model, n_process)[0]
            for corpus, sources in taught.items()
        }
        if not (texts or any(annotations.values())):
            raise InputError(f"No document is left to train on.\n{report.passed_over}")
        trained = train_extractor(
            preset,
            texts,
            annotations,
            survey,
            prototypes,
            seed,
            schema=schema,
            names=linker.names if linker else None,
            start=start,
            decisions=decisions,
            encoder=encoder,
        )
        name, extractor = trained.pipeline[-1]
        given = Given(len(survey.facts), words, bool(taught), bool(names), start)
        learned = describe_learning(extractor, given)
        # This pipeline has read no text, so no word of it is saved in the vocab.
        copy_pipe(name, trained, nlp)
        nlp.to_disk(draft)
    print(learned, file=sys.stderr)
    print(f"Saved the pipeline to {output}")
    finish(report)


def _parsed(
    sources: list[Source], cache: Path, model: str | None, n_process: int | None
) -> tuple[list[Path], Report]:
    """Return DocBins: those given, and the parses of the rest."""
    parsed = [source.path for source in sources if source.path.suffix == ".spacy"]
    plain = [source for source in sources if source.path.suffix != ".spacy"]
    if not plain:
        return parsed, Report()
    size = sum(s.path.stat().st_size for s in plain if s.path.is_file())
    n_process = n_process or min(usable_cores(), 1 + size // BYTES_PER_PROCESS)
    folder, report = cached_parses(plain, cache, model, n_process)
    return [*parsed, folder] if report.done else parsed, report


def _show_reports() -> None:
    logger = logging.getLogger("spacy.guspee")
    logger.setLevel(logging.INFO)
    logger.handlers, logger.propagate = [logging.StreamHandler()], False
