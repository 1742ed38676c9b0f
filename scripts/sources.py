"""Find the public corpora, and say which abstracts no model may see."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly

GENIA = "bionlp-st-2009"
ASSETS = Path("assets/public")


def corpus_folder(name: str) -> Path:
    """Return a public corpus's folder, fetching its assets if need be."""
    offline = os.environ.get("GUSPEE_DATA")
    folder = _place(name)
    if not offline and (assets := _missing_assets(folder)):
        _fetch(assets)
    if not folder.is_dir() or (not offline and _missing_assets(folder)):
        raise FileNotFoundError(
            f"The corpus {folder} is missing. Set GUSPEE_DATA to a folder that holds "
            f"{name}/. Only the assets in project.yml are fetched, given a network."
        )
    return folder


def _place(name: str) -> Path:
    return Path(os.environ.get("GUSPEE_DATA") or ASSETS) / name


def _missing_assets(folder: Path) -> list[dict[str, Any]]:
    return [
        {**asset, "dest": str(path.absolute())}
        for asset in srsly.read_yaml("project.yml")["assets"]
        if (path := Path(asset["dest"])).is_relative_to(folder) and not path.exists()
    ]


def _fetch(assets: list[dict[str, Any]]) -> None:
    """Weasel fetches all of a project's assets, so these get a project of their own."""
    ASSETS.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as project:
        srsly.write_yaml(Path(project, "project.yml"), {"assets": assets})
        command = ["spacy", "project", "assets", project, "--extra"]
        subprocess.run([sys.executable, "-m", *command], check=False)


def genia_events(part: str) -> Path:
    """Return the folder of BioNLP'09 `train`, `devel` or `test`."""
    return corpus_folder(GENIA) / "original-data" / part


def held_out_pmids() -> set[str]:
    """Return the papers that are for reporting only.

    They are BioNLP'09 devel and test, and RegulaTome devel if that is at hand.
    """
    pmids = {
        path.stem
        for part in ("devel", "test")
        for path in genia_events(part).glob("*.txt")
    }
    if (devel := _place("regulatome") / "devel.jsonl").exists():
        # A paragraph of a full paper is named PMID_NUMBER.
        pmids.update(row["id"].partition("_")[0] for row in srsly.read_jsonl(devel))
    return pmids
