import csv
import os
import shutil
import subprocess
import sys

import srsly

from .helpers import ROOT


def test_the_train_workflow_fetches_its_corpus_and_scores_a_pipeline(
    public_data, tmp_path
):
    remote, project = tmp_path / "remote" / "bionlp-st-2009", tmp_path / "project"
    shutil.copytree(public_data / remote.name, remote, copy_function=shutil.copyfile)
    remote.chmod(0o755)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (
        ["init", "-b", "master"],
        ["add", "."],
        [*identity, "commit", "-m", "corpus"],
    ):
        subprocess.run(["git", *arguments], cwd=remote, check=True, capture_output=True)
    project.mkdir()
    shutil.copy(ROOT / "project.yml", project)
    (project / "spacy_guspee").symlink_to(ROOT / "spacy_guspee")
    environment = {
        **os.environ,
        "GUSPEE_DATA": "",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{remote.parent.as_uri()}/.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/openbiocorpora/",
    }
    command = [sys.executable, "-m", "spacy", "project", "run", "train"]
    subprocess.run(command, cwd=project, env=environment, check=True)
    assert not list((project / "corpus" / "genia" / "text").glob("*.a2"))
    total = srsly.read_json(project / "metrics" / "devel.json")["Total"]
    assert total["gold"] == 1789
    assert total["f1"] > 0.232  # the paper's figure


def test_the_curation_workflow_runs_on_real_databases(public_data, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "pathways").symlink_to(public_data / "pathways")
    shutil.copy(ROOT / "project.yml", tmp_path)
    text = tmp_path / "corpus" / "pathways" / "text"
    text.mkdir(parents=True)
    (text / "1.txt").write_text("Overexpression of p53 induced expression of Mdm2.")
    (text / "2.txt").write_text("IL-4 inhibits expression of STAT3.")
    command = [sys.executable, "-m", "spacy", "project", "run", "curation"]
    environment = {**os.environ, "GUSPEE_DATA": "data"}
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    with (tmp_path / "training" / "curation" / "facts.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert [
        [row[key] for key in ("source", "relation", "target", "status")] for row in rows
    ] == [
        ["TP53", "increases-expression-of", "MDM2", "known"],
        ["IL4", "decreases-expression-of", "STAT3", "new"],
    ]
