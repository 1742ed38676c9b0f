"""Lay out real databases, name tables and text for the curation workflow."""

import os
import shutil
from pathlib import Path

import typer

from ..formats.folders import find_files
from .sources import corpus_folder

PARTS = {"databases": ("pid-sif", "trrust"), "names": ("hgnc", "famplex")}


def main(output: Path) -> None:
    """Write databases/, names/ and text/ to OUTPUT.

    text/ gets GUSPEE_DATA's pubmed-text if there is one. Add your own files to it.
    """
    for part, sources in PARTS.items():
        (output / part).mkdir(parents=True, exist_ok=True)
        for source in sources:
            folder = corpus_folder(f"pathways/{source}")
            for file in find_files(folder, [".csv", ".tsv", ".sif"]):
                shutil.copyfile(file, output / part / file.name)
    (output / "text").mkdir(exist_ok=True)
    if offline := os.environ.get("GUSPEE_DATA"):
        for file in Path(offline, "pubmed-text").glob("*.jsonl.gz"):
            shutil.copyfile(file, output / "text" / file.name)
    if not any((output / "text").iterdir()):
        raise SystemExit(
            f"{output / 'text'} is empty. Put abstracts there, such as a file of "
            "PubMed's baseline, and run the workflow again."
        )


if __name__ == "__main__":
    typer.run(main)
