import csv
import os
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from zipfile import ZipFile

import pytest
import srsly

from scripts import pathways
from scripts.sources import held_out_pmids

from .helpers import ROOT

ASSETS = srsly.read_yaml(ROOT / "project.yml")["assets"]
TEXTS = {
    "1.txt": "Overexpression of p53 induced expression of Mdm2.",
    "2.txt": "IL-4 inhibits expression of STAT3.",
}


@pytest.fixture
def web(tmp_path, public_data):
    """A folder that stands for the web, with each file that an asset's URL names."""
    web = tmp_path / "web"
    for asset in (asset for asset in ASSETS if "url" in asset):
        served = web / asset["url"].removeprefix("https://")
        served.parent.mkdir(parents=True, exist_ok=True)
        original = public_data / Path(asset["dest"]).relative_to("assets/public")
        if original.suffix != ".zip":
            shutil.copyfile(original, served)
            continue
        top = f"ndexutils-{served.name}"
        with ZipFile(served, "w") as archive:
            archive.writestr(f"{top}/test_dir/other.sif", "No part of PID.")
            for file in original.parent.glob("*.sif"):
                archive.write(
                    file, f"{top}/{pathways.PID_FILES.replace('*', file.stem)}"
                )
    return web


@pytest.fixture
def clone(tmp_path, web, monkeypatch):
    """A fresh clone, whose assets come from `web` by git and over the loopback."""
    handler = partial(SimpleHTTPRequestHandler, directory=web)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        clone = tmp_path / "clone"
        clone.mkdir()
        local = f'url: "http://127.0.0.1:{server.server_port}/'
        project = (ROOT / "project.yml").read_text().replace('url: "https://', local)
        (clone / "project.yml").write_text(project)
        for package in ("spacy_guspee", "scripts"):
            (clone / package).symlink_to(ROOT / package)
        for name, value in {
            "GUSPEE_DATA": "",
            "no_proxy": "127.0.0.1",
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": f"url.{web.as_uri()}/.insteadOf",
            "GIT_CONFIG_VALUE_0": "https://",
        }.items():
            monkeypatch.setenv(name, value)
        yield clone
        server.shutdown()


def repository(web, asset):
    folder = web / asset["git"]["repo"].removeprefix("https://")
    folder.mkdir(parents=True)
    return folder


def commit(folder, branch="master"):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (
        ["init", "-b", branch],
        ["add", "."],
        [*identity, "commit", "-m", "corpus"],
    ):
        subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def project(clone, *arguments):
    command = [sys.executable, "-m", "spacy", "project", *arguments]
    return subprocess.check_output(command, cwd=clone, text=True)


def test_every_asset_is_fetched_as_written(web, clone):
    for asset in (asset for asset in ASSETS if "git" in asset):
        folder = repository(web, asset)
        (folder / "LICENSE").touch()
        commit(folder, asset["git"]["branch"])
    assert "Checksum" not in project(clone, "assets", "--extra")
    assert all((clone / asset["dest"]).exists() for asset in ASSETS)


def test_the_train_workflow_fetches_its_corpus_and_scores_a_pipeline(
    public_data, web, clone
):
    remote = repository(web, ASSETS[0])
    shutil.copytree(
        public_data / remote.name / "original-data", remote / "original-data"
    )
    commit(remote)
    project(clone, "run", "train")
    assert not list((clone / "corpus" / "genia" / "text").glob("*.a2"))
    total = srsly.read_json(clone / "metrics" / "devel.json")["Total"]
    assert total["gold"] == 1789
    assert total["f1"] > 0.50


def test_the_curation_workflow_runs_in_a_fresh_clone(web, clone):
    remote = repository(web, ASSETS[0])
    (remote / "original-data" / "train").mkdir(parents=True)
    for name, text in TEXTS.items():
        (remote / "original-data" / "train" / name).write_text(text)
    commit(remote)
    project(clone, "run", "curation")
    assert len(os.listdir(clone / "corpus" / "pathways" / "databases")) == 207 + 1
    with (clone / "training" / "curation" / "facts.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert sorted(
        [row[key] for key in ("source", "relation", "target", "status")] for row in rows
    ) == [
        ["IL4", "decreases-expression-of", "STAT3", "new"],
        ["TP53", "increases-expression-of", "MDM2", "known"],
    ]


def test_the_user_s_abstracts_replace_the_sample(public_data, tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    for name in ("pathways", "bionlp-st-2009"):
        (tmp_path / "data" / name).symlink_to(public_data / name)
    monkeypatch.setenv("GUSPEE_DATA", str(tmp_path / "data"))
    pathways.main(tmp_path)
    assert len(list(srsly.read_jsonl(tmp_path / "text" / pathways.SAMPLE))) == 800
    (tmp_path / "text" / "mine.txt").touch()
    pathways.main(tmp_path)
    assert os.listdir(tmp_path / "text") == ["mine.txt"]


def test_regulatome_s_devel_papers_are_held_out_if_it_is_at_hand(tmp_path, monkeypatch):
    monkeypatch.setenv("GUSPEE_DATA", str(tmp_path))
    for pmid, part in enumerate(["train", "devel", "test"]):
        folder = tmp_path / "bionlp-st-2009" / "original-data" / part
        folder.mkdir(parents=True)
        (folder / f"{pmid}.txt").touch()
    assert held_out_pmids() == {"1", "2"}
    (tmp_path / "regulatome").mkdir()
    for part, ids in {"train": ["3"], "devel": ["4", "5_12"]}.items():
        rows = [{"id": name, "text": "Text."} for name in ids]
        srsly.write_jsonl(tmp_path / "regulatome" / f"{part}.jsonl", rows)
    assert held_out_pmids() == {"1", "2", "4", "5"}
