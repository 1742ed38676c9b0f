"""Write the prototype list: each type's five commonest one-word triggers in train."""

import json
from pathlib import Path

import typer

from spacy_guspee.database.prototypes import most_frequent_triggers
from spacy_guspee.formats.documents import read_annotated


def main(annotated: Path, output: Path) -> None:
    events = (
        event
        for document in read_annotated([annotated])
        for event in document.events or ()
    )
    rows = (
        f'  "{name}": {json.dumps(words)}'
        for name, words in most_frequent_triggers(events).items()
    )
    output.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf8")


if __name__ == "__main__":
    typer.run(main)
