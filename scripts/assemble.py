"""Put trained pipelines together as the bundled one."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import spacy
import srsly
import typer
from spacy.language import Language

from spacy_guspee.bundle import BUNDLED
from spacy_guspee.learning.hashed import WEIGHTS

STEPS = 64  # in one unit of a weight
DESCRIPTION = (
    "Nested biomedical events from raw text. Corpus annotations (c) GENIA Project."
)


def main(
    syntax: Annotated[Path, typer.Option()] = BUNDLED,
    proteins: Annotated[Path, typer.Option()] = BUNDLED,
    names: Annotated[Path, typer.Option()] = BUNDLED / "guspee_names",
    events: Annotated[Path, typer.Option()] = BUNDLED,
    event_parser: Annotated[Path | None, typer.Option()] = None,
) -> None:
    """Replace parts of the bundled pipeline with those of the given pipelines."""
    tokenizer = {"@tokenizers": "guspee.Tokenizer.v1"}
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": tokenizer, "batch_size": 32}})
    nlp.meta.update(name="guspee", version="0.2.0", description=DESCRIPTION)
    nlp.meta["spacy_version"] = ">=3.8.0,<3.9.0"
    round_weights(nlp.add_pipe("guspee_proteins", source=spacy.load(proteins)))
    nlp.add_pipe("guspee_sentences")
    parser = spacy.load(syntax)
    for name in ("tok2vec", "tagger", "lemmatizer", "parser"):
        nlp.add_pipe(name, source=parser)
    linker: Any = nlp.add_pipe("guspee_names")
    linker.from_disk(names)
    round_weights(nlp.add_pipe("guspee", source=spacy.load(events)))
    nlp.to_disk(BUNDLED)
    srsly.write_json(BUNDLED / "vocab" / "strings.json", needed_strings(nlp))
    if event_parser:
        # Beside the pipeline and not in it, so that `load()` runs one extractor.
        pipe: Any = spacy.load(event_parser).get_pipe("event_parser")
        round_weights(pipe)
        pipe.to_disk(BUNDLED / "event_parser", exclude=["vocab"])


def round_weights(pipe: Any) -> None:
    """Coarse weights score as well as fine ones, and take a fifth of the wheel's bytes."""
    for layer in pipe.model.walk():
        if WEIGHTS in layer.param_names:
            _round(layer, WEIGHTS, STEPS)
    if scorer := pipe.model.attrs.get("pairs"):
        _round(scorer.linear, "W", 4 * STEPS)  # its weights are many and small


def _round(layer: Any, name: str, steps: int) -> None:
    layer.set_param(name, np.round(layer.get_param(name) * steps) / steps + 0)


def needed_strings(nlp: Language) -> list[str]:
    """Return the labels and the lemmatizer's edits; the rest is the training text."""
    lemmatizer: Any = nlp.get_pipe("lemmatizer")
    edits = (lemmatizer.trees[i] for i in range(len(lemmatizer.trees)))
    affixes = {
        nlp.vocab.strings[edit[key]]
        for edit in edits
        for key in ("orig", "subst")
        if key in edit
    }
    return sorted({*affixes, *nlp.pipe_labels["tagger"], *nlp.pipe_labels["parser"]})


if __name__ == "__main__":
    typer.run(main)
