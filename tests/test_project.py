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
