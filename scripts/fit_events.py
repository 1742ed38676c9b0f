"""Train an extractor by the bundle's recipe, on what `scripts.events` wrote."""

from collections.abc import Sequence
from pathlib import Path

import typer
from spacy.language import Language

from spacy_guspee.pipeline.training import train_extractor

from .events import CORPORA


def fit_events(
    folder: Path, corpora: Sequence[Path], preset: str, seed: int
) -> Language:
    return train_extractor(
        preset,
        annotated=corpora,
        prototypes=folder / "prototypes.json",
        seed=seed,
        schema=folder / "schema.json",
    )


def main(folder: Path, output: Path, preset: str = "default", seed: int = 0) -> None:
    corpora = [folder / f"{name}.spacy" for name in CORPORA]
    output.parent.mkdir(parents=True, exist_ok=True)
    fit_events(folder, corpora, preset, seed).to_disk(output)


if __name__ == "__main__":
    typer.run(main)
