"""Find the public corpora, and say which abstracts no model may see."""

import os
import subprocess
import sys
from pathlib import Path

GENIA = "bionlp-st-2009"
ASSETS = Path("assets/public")


def corpus_folder(name: str) -> Path:
    """Return a public corpus's folder, fetching the project's assets if need be."""
    offline = os.environ.get("GUSPEE_DATA")
    folder = Path(offline or ASSETS) / name
    if not offline and not folder.is_dir():
        extra = [] if name == GENIA else ["--extra"]
        subprocess.run(
            [sys.executable, "-m", "spacy", "project", "assets", ".", *extra],
            check=False,
        )
    if not folder.is_dir():
        raise FileNotFoundError(
            f"The corpus {folder} is missing. Run `spacy project assets` with network "
            f"access, or set GUSPEE_DATA to a folder that holds {name}/."
        )
    return folder


def genia_events(part: str) -> Path:
    """Return the folder of BioNLP'09 `train`, `devel` or `test`."""
    return corpus_folder(GENIA) / "original-data" / part


def held_out_pmids() -> set[str]:
    """Return the PMIDs of BioNLP'09 devel and test, which are for reporting only."""
    return {
        path.stem
        for part in ("devel", "test")
        for path in genia_events(part).glob("*.txt")
    }
