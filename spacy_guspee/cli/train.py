"""`guspee train`"""

from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from ..database.prototypes import read_prototypes
from ..database.reading import read_database
from ..errors import InputError
from ..formats.documents import read_annotated, read_documents
from ..pipeline.loading import (
    EXTRACTORS,
    load_pipeline,
)
from ..pipeline.training import copy_pipe, train_extractor
from .common import (
    ModelOption,
    OverwriteOption,
    ProcessesOption,
    refuse_existing,
)
from .parse import write_parses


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
            help="Unannotated text: .txt, .jsonl, a folder of those, or a parsed .spacy."
        ),
    ] = None,
    database: Annotated[
        list[Path] | None, Option(help="A .jsonl file of events, or a folder of them.")
    ] = None,
    prototypes: Annotated[
        Path | None,
        Option(help="A JSON file from event type to example trigger words."),
    ] = None,
    annotated: Annotated[
        list[Path] | None,
        Option(help="A folder of .txt, .a1 and .a2, or a parsed .spacy."),
    ] = None,
    preset: Annotated[Preset, Option(help="The model to train.")] = Preset.default,
    seed: Annotated[int, Option(min=0, help="The random seed.")] = 0,
    model: ModelOption = None,
    n_process: ProcessesOption = 1,
    overwrite: OverwriteOption = False,
) -> None:
    """Train an extractor from blank weights, and save it behind --model's parser."""
    refuse_existing(output, overwrite)
    if output.is_file():
        raise InputError(f"{output} is a file. Name a folder to write.")
    if not (text or annotated):
        raise InputError("There is no text to train on. Give --text or --annotated.")
    if not (database or prototypes or annotated):
        raise InputError(
            "Text alone cannot teach. Add --database, --prototypes or --annotated."
        )
    # Report a bad file now, not after the parsing.
    read_database(database or ())
    if prototypes:
        read_prototypes(prototypes)
    nlp = load_pipeline(model, exclude=EXTRACTORS)
    with TemporaryDirectory() as scratch:
        parsed = {}
        for name, paths, read in (
            ("text", text or [], read_documents),
            ("annotated", annotated or [], read_annotated),
        ):
            parsed[name] = [path for path in paths if path.suffix == ".spacy"]
            if unparsed := [path for path in paths if path.suffix != ".spacy"]:
                parsed[name].append(Path(scratch, f"{name}.spacy"))
                write_parses(nlp, read(unparsed), parsed[name][-1], n_process)
        trained = train_extractor(
            preset,
            parsed["text"],
            parsed["annotated"],
            database or [],
            prototypes,
            seed,
        )
    # A fresh copy, so that no word of the training text is saved in its vocab.
    nlp = load_pipeline(model, exclude=EXTRACTORS)
    copy_pipe(trained.pipe_names[0], trained, nlp)
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
    print(f"Saved the pipeline to {output}")
