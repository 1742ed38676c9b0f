"""Write the prototype list: each type's five commonest one-word triggers in train."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import typer

from spacy_guspee.database.prototypes import Prototypes
from spacy_guspee.events.structures import Event
from spacy_guspee.formats.documents import read_annotated


def most_frequent_triggers(events: Iterable[Event], count: int = 5) -> Prototypes:
    """Stand in for an expert as the paper does, with each type's commonest triggers."""
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for event in {id(event.trigger): event for event in events}.values():
        if len(event.trigger.text.split()) == 1:
            words[event.type][event.trigger.text.lower()] += 1
    return {
        name: sorted(counts, key=lambda word: (-counts[word], word))[:count]
        for name, counts in sorted(words.items())
    }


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
