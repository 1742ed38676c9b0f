"""Every example in the README and the manual runs, and every link leads somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from .helpers import INVENTED, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SET_UP = "python3 -m venv"


def examples(page):
    """The README's set-up commands are run by .ci/run and by test_project.py."""
    return [
        block
        for block in BLOCK.findall(page.read_text("utf8"))
        if SET_UP not in block[1]
    ]


@pytest.fixture
def workspace(tmp_path, prepared):
    shutil.copytree(INVENTED / "train", tmp_path / "abstracts")
    shutil.copytree(INVENTED / "train", tmp_path / "annotated")
    shutil.copytree(ROOT / "spacy_guspee/configs", tmp_path / "spacy_guspee/configs")
    shutil.copy(prepared / "database.jsonl", tmp_path / "events.jsonl")
    for folder, name in (("databases", "trrust.tsv"), ("names", "names.tsv")):
        (tmp_path / folder).mkdir()
        shutil.copy(INVENTED / name, tmp_path / folder)
    return tmp_path


@pytest.mark.parametrize(
    "page", list(filter(examples, PAGES)), ids=lambda page: page.name
)
def test_the_examples_run_and_print_what_they_show(page, workspace):
    if "en_core_web_sm" in str(examples(page)) and not os.environ.get("CI"):
        pytest.importorskip("en_core_web_sm")
    steps = [
        code
        if language == "python"
        else f"subprocess.run(['sh', '-ec', {code!r}], check=True)"
        for language, code in examples(page)
    ]
    script = "\n".join(["import subprocess", *steps])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        [sys.executable, "-P", "-c", script],
        cwd=workspace,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    for shown in re.findall(r"# > (.*)", script):
        assert shown in result.stdout.splitlines()


def test_ci_runs_the_readme_s_test_command():
    lines = (ROOT / "README.md").read_text("utf8").splitlines()
    [command] = [line for line in lines if line.startswith(SET_UP) and "pytest" in line]
    assert command in (ROOT / ".ci" / "run").read_text("utf8")


def test_links_lead_to_files_and_headings():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for file, anchor in re.findall(
            r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', page.read_text("utf8")
        ):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf8"), re.MULTILINE)
    return {
        re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        for heading in headings
    }
