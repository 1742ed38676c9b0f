"""`guspee train`"""

import logging
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from ..errors import InputError
from ..formats.documents import document_files
from ..jobs.parsing import cached_parses
from ..jobs.processes import usable_cores
from ..jobs.report import Report
from ..pipeline.loading import EXTRACTORS, Extractor, keep_one_extractor, load_pipeline
from .common import ModelOption, NamesOption, OverwriteOption, finish, refuse_existing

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
            help="TRRUST, SIF, SIGNOR, INDRA, BioPAX or JSON Lines: a file or a folder."
        ),
    ] = None,
    prototypes: Annotated[
        Path | None,
        Option(help="A JSON file from event type to example trigger words."),
    ] = None,
    annotated: Annotated[
        list[Path] | None,
        Option(help="A folder of standoff or brat files, or a parsed .spacy."),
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
    # Only this command needs them, and they take a while to import.
    from ..database.prototypes import read_prototypes
    from ..database.reading import survey_database
    from ..pipeline.names import attach_names, find_linker
    from ..pipeline.training import copy_pipe, train_extractor

    refuse_existing(output, overwrite)
    if output.is_file():
        raise InputError(f"{output} is a file. Name a folder to write.")
    if not (text or annotated):
        raise InputError("There is no text to train on. Give --text or --annotated.")
    if not (database or prototypes or annotated):
        raise InputError(
            "Text alone cannot teach. Add --database, --prototypes or --annotated."
        )
    if keep_weights and preset != Preset.default:
        raise InputError(
            "Only the default preset can --continue. Leave out one of them."
        )
    # Report a bad file now, not after the parsing.
    survey = survey_database(database or ())
    if prototypes:
        read_prototypes(prototypes)
    nlp = load_pipeline(model, exclude=EXTRACTORS)
    linker = attach_names(nlp, names) if names else find_linker(nlp)
    start = (
        keep_one_extractor(load_pipeline(model), Extractor.guspee)
        if keep_weights
        else None
    )
    _show_reports()
    report = Report()
    with TemporaryDirectory() as scratch:
        folder = cache or Path(scratch)
        trained = train_extractor(
            preset,
            _parsed(text or [], False, folder, model, n_process, report),
            _parsed(
                annotated or [], True, folder, model, n_process, Report(strict=True)
            ),
            survey,
            prototypes,
            seed,
            names=linker.names if linker else None,
            start=start,
        )
    # This pipeline has read no text, so no word of it is saved in the vocab.
    copy_pipe(trained.pipe_names[-1], trained, nlp)
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    print(f"Saved the pipeline to {output}")
    finish(report)


def _parsed(
    paths: list[Path],
    annotated: bool,
    cache: Path,
    model: str | None,
    n_process: int | None,
    report: Report,
) -> list[Path]:
    """Return DocBins: those given, and the parses of the rest."""
    files = document_files(paths, annotated)
    parsed = [file for file in files if file.suffix == ".spacy"]
    if plain := [file for file in files if file.suffix != ".spacy"]:
        size = sum(file.stat().st_size for file in plain if file.is_file())
        n_process = n_process or min(usable_cores(), 1 + size // BYTES_PER_PROCESS)
        parsed.append(cached_parses(plain, cache, model, n_process, annotated, report))
    return parsed


def _show_reports() -> None:
    logger = logging.getLogger("spacy.guspee")
    logger.setLevel(logging.INFO)
    logger.handlers, logger.propagate = [logging.StreamHandler()], False
