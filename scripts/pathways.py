"""Lay out real databases, name tables and text for the curation workflow."""

import os
import shutil
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

import srsly
import typer

from .sources import corpus_folder, genia_events

PARTS = {"databases": ("pid-sif", "trrust"), "names": ("hgnc", "famplex")}
PID_FILES = "test_dir/pid_EXTENDED_BINARY_SIF_2016-09-24T14:04:47.203937/*.sif"
SAMPLE = "bionlp09-train.jsonl"


def main(output: Path) -> None:
    """Write databases/, names/ and text/ to OUTPUT.

    text/ gets GUSPEE_DATA's pubmed-text if there is one. Add your own files to it.
    While it has none, it gets BioNLP'09 train's text as a sample.
    """
    for part, sources in PARTS.items():
        (output / part).mkdir(parents=True, exist_ok=True)
        for source in sources:
            for file in corpus_folder(f"pathways/{source}").iterdir():
                if file.suffix == ".zip":
                    _unpack_pid(file, output / part)
                elif file.suffix in (".csv", ".tsv", ".sif"):
                    shutil.copyfile(file, output / part / file.name)
    _gather_text(output / "text")


def _unpack_pid(archive: Path, folder: Path) -> None:
    with ZipFile(archive) as files:
        for path in map(PurePosixPath, files.namelist()):
            if path.match(PID_FILES):
                (folder / path.name).write_bytes(files.read(str(path)))


def _gather_text(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    (folder / SAMPLE).unlink(missing_ok=True)
    if offline := os.environ.get("GUSPEE_DATA"):
        for file in Path(offline, "pubmed-text").glob("*.jsonl.gz"):
            shutil.copyfile(file, folder / file.name)
    if not any(folder.glob("[!.]*")):
        files = sorted(genia_events("train").glob("*.txt"))
        sample = ({"id": file.stem, "text": file.read_text("utf8")} for file in files)
        srsly.write_jsonl(folder / SAMPLE, sample)
        print(f"{folder} has no abstracts of yours, so it gets a sample: {SAMPLE}")


if __name__ == "__main__":
    typer.run(main)
