"""Lay out BioNLP'09 for training, with the annotations set aside from the text."""

import shutil
from pathlib import Path

import typer

from .sources import genia_events

SIZES = {"train": 800, "devel": 150}


def main(output: Path) -> None:
    """Write text/ (train, without events), annotated/ (train) and devel/ to OUTPUT."""
    for part, size in SIZES.items():
        folder = genia_events(part)
        if len(list(folder.glob("*.a2"))) != size:
            raise SystemExit(
                f"{folder} should hold {size} annotated abstracts. Delete it and run again."
            )
    for name, part, pattern in (
        ("text", "train", "*.txt"),
        ("text", "train", "*.a1"),
        ("annotated", "train", "*"),
        ("devel", "devel", "*"),
    ):
        (output / name).mkdir(parents=True, exist_ok=True)
        for file in genia_events(part).glob(pattern):
            shutil.copyfile(file, output / name / file.name)


if __name__ == "__main__":
    typer.run(main)
