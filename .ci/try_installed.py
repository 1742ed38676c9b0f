"""Run the main jobs away from the checkout, with a Python that has the package installed.

It needs no network, and runs on every platform that gets a wheel.
"""

import os
import subprocess
import sys
import sysconfig
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

DATA = Path(__file__).absolute().parents[1] / "assets" / "invented"
GUSPEE = Path(sysconfig.get_path("scripts"), "guspee")
SENTENCE = "STAT1 was phosphorylated."
# spaCy must find the component without an import.
FROM_PYTHON = f"""
import spacy

assert "Binding" in spacy.blank("en").add_pipe("guspee").schema.names

import spacy_guspee

spacy_guspee.render(spacy_guspee.load()({SENTENCE!r}), "picture.html")
"""


def run(*command: str | Path, stdin: str = "", path: str = "") -> str:
    environment = {**os.environ, "PYTHONPATH": path}
    return subprocess.check_output(
        command, input=stdin, env=environment, encoding="utf8"
    )


def read(name: str) -> str:
    return Path(name).read_text("utf8")


def main() -> None:
    for extractor in ("guspee", "event_parser"):
        found = run(GUSPEE, "extract", "-", "--extractor", extractor, stdin=SENTENCE)
        assert "Phosphorylation" in found

    text, database = DATA / "devel", ("--database", DATA / "trrust.tsv")
    names = "--names", DATA / "names.tsv"
    run(GUSPEE, "train", "-o", "model", "--text", DATA / "train", *database, *names)
    run(
        GUSPEE,
        "extract",
        text,
        "--model",
        "model",
        "-o",
        "events.jsonl",
        "--n-process",
        "2",
    )
    assert "regulation" in read("events.jsonl")
    for update in ((), ("--update",)):
        run(GUSPEE, "curate", text, *database, "-o", "facts", *update)
        assert "increases-" in read("facts/index.html")

    run(sys.executable, "-c", FROM_PYTHON)
    assert "Phosphorylation" in read("picture.html")

    run(
        sys.executable,
        "-m",
        "spacy",
        "package",
        "model",
        ".",
        "--name",
        "demo",
        "--build",
        "sdist",
    )
    [sdist] = Path().glob("en_demo-*/dist/*.tar.gz")
    offline = "--no-deps", "--no-index", "--no-build-isolation"
    run(sys.executable, "-m", "pip", "install", *offline, "--target", "packaged", sdist)
    found = run(GUSPEE, "extract", text, "--model", "en_demo", path="packaged")
    assert found == read("events.jsonl")
    print("The installed package works.")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chdir(scratch):
        main()
