"""`guspee export-database`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..database.facts import fact_of
from ..database.jsonl import write_database
from ..formats.documents import read_annotated
from ..formats.output import Guard, replacing
from .common import OverwriteOption
from .inputs import InputFiles


def export_database(
    inputs: Annotated[
        list[Path], Argument(help="Folders of .txt with .a1 and .a2, or with .ann.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The .jsonl file to write.")],
    overwrite: OverwriteOption = False,
) -> None:
    """Turn annotations into a database: names and structure, no triggers or offsets."""
    found = InputFiles()
    sources = found.texts(inputs, annotated=True)
    Guard(overwrite, found).check(output)
    events = (
        event for document in read_annotated(sources) for event in document.events or ()
    )
    with replacing(output) as path:
        count = write_database(map(fact_of, events), path)
    print(f"Wrote {count} facts to {output}")
