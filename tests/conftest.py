import gzip
import os
import sys
from pathlib import Path

import pytest
import spacy

import spacy_guspee
from spacy_guspee.cli.main import main
from spacy_guspee.database.facts import fact_of
from spacy_guspee.database.jsonl import write_database
from spacy_guspee.formats.docbin_writing import write_docbin
from spacy_guspee.formats.documents import read_annotated
from spacy_guspee.jobs.parsing import parses

from .helpers import INVENTED


@pytest.fixture(scope="session")
def nlp():
    return spacy_guspee.load()


@pytest.fixture
def guspee(monkeypatch, capsys, tmp_path):
    """Run the command in a scratch folder. Return its output, or its error message.

    `guspee.stderr` is what the last run wrote to standard error.
    """
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["guspee", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        assert bool(stop.value.code) == fails, stop.value.code
        output, run.stderr = capsys.readouterr()
        return stop.value.code if fails else output

    return run


@pytest.fixture(scope="session")
def web_model():
    if not os.environ.get("CI"):
        pytest.importorskip("en_core_web_sm")
    return lambda **options: spacy.load("en_core_web_sm", **options)


@pytest.fixture(scope="session")
def public_data():
    if not os.environ.get("GUSPEE_DATA"):
        pytest.skip("GUSPEE_DATA is not set")
    return Path(os.environ["GUSPEE_DATA"]).absolute()


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """A folder with the invented corpus parsed, and its train events as a database."""
    folder = tmp_path_factory.mktemp("prepared")
    for part in ("train", "devel"):
        bins = parses([INVENTED / part], None, annotated=True)
        write_docbin(bins, folder / f"{part}.spacy")
    events = [
        e for document in read_annotated([INVENTED / "train"]) for e in document.events
    ]
    write_database(map(fact_of, events), folder / "database.jsonl")
    return folder


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        content = content if isinstance(content, bytes) else content.encode()
        is_gzipped = name.lower().endswith(".gz")
        (tmp_path / name).write_bytes(gzip.compress(content) if is_gzipped else content)
        return tmp_path / name

    return save
