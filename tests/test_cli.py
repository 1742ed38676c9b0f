import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

from spacy_guspee.formats.documents import read_annotated
from spacy_guspee.jobs import parsing
from spacy_guspee.pipeline.corpus import read_docbins

from .helpers import INVENTED, NESTED, SENTENCE, described, with_names
from .texts import ANN, ANNOTATED, PUBMED, TEXT

DEVEL = INVENTED / "devel"


def test_standard_input_to_json_lines():
    command = [sys.executable, "-m", "spacy_guspee", "extract", "-"]
    text = "IL-4 induces expression of CD23."
    outer, inner = json.loads(subprocess.check_output(command, input=text.encode()))[
        "events"
    ]
    assert outer["trigger"] == {"text": "induces", "start": 5, "end": 12}
    theme, cause = outer["arguments"]
    assert theme == {"role": "Theme", "event": inner}
    assert cause["mention"].items() >= {"text": "IL-4", "start": 0, "end": 4}.items()


def test_from_a_database_to_a_scored_pipeline(guspee, tmp_path):
    guspee("export-database", INVENTED / "train", "-o", "facts $1.jsonl")
    guspee(
        "train",
        "-o",
        "model",
        "--text",
        INVENTED / "train",
        "--database",
        "facts $1.jsonl",
    )
    guspee("extract", DEVEL, "--model", "model", "--format", "standoff", "-o", "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "devel-1.a2",
        "devel-2.a2",
    ]
    assert float(guspee("evaluate", DEVEL, "out").split()[-1]) > 90
    nlp = spacy.load("model")
    assert described(nlp(with_names(nlp.make_doc(SENTENCE)))) == NESTED


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_deleting_every_a2_changes_nothing(guspee, tmp_path, prepared, preset):
    shutil.copytree(INVENTED / "train", "bare", ignore=shutil.ignore_patterns("*.a2"))
    options = ["--database", prepared / "database.jsonl", "--preset", preset]
    guspee("train", "-o", "with", "--text", INVENTED / "train", *options)
    guspee("train", "-o", "without", "--text", "bare", *options)
    guspee("train", "-o", "parsed", "--text", prepared / "train.spacy", *options)
    guspee("parse", "bare", "-o", "bare.spacy")
    guspee("train", "-o", "parsed bare", "--text", "bare.spacy", *options)
    weights = {p.parts[-3]: p.read_bytes() for p in tmp_path.glob("*/guspee/model")}
    assert weights["with"] == weights["without"]
    assert weights["parsed"] == weights["parsed bare"]


def test_standoff_from_raw_text_brings_its_proteins_and_can_be_scored(guspee, tmp_path):
    shutil.copytree(DEVEL, "raw", ignore=shutil.ignore_patterns("*.a?"))
    guspee("extract", "raw", "--format", "standoff", "-o", "out")
    assert len(list((tmp_path / "out").iterdir())) == 6
    assert float(guspee("evaluate", DEVEL, "out").split()[-1]) > 30


def test_the_learned_triggers_are_listed(guspee, prepared):
    inputs = [
        "--text",
        prepared / "train.spacy",
        "--database",
        prepared / "database.jsonl",
    ]
    guspee("train", "-o", "model", *inputs)
    lines = guspee("triggers", "--model", "model", "--top", 1).splitlines()
    assert len(lines) == 5
    assert lines[0].startswith("Binding: binds (")


def test_two_processes_give_the_same_output(guspee):
    assert guspee("extract", DEVEL, "--n-process", 2) == guspee("extract", DEVEL)


@pytest.mark.parametrize("name", ["a.pubtator", "bioc.xml", "pubmed.xml", "11.ann"])
def test_standoff_from_any_format_stands_alone(guspee, tmp_path, name):
    (tmp_path / "in").mkdir()
    files = {name: {**ANNOTATED, "pubmed.xml": PUBMED, "11.ann": ANN}[name]}
    for file, content in (files | {"11.txt": TEXT} if "ann" in name else files).items():
        (tmp_path / "in" / file).write_bytes(content.encode())
    guspee("extract", "in", "--format", "standoff", "-o", "out")
    document = next(read_annotated([tmp_path / "out"]))
    assert (document.id, document.text) == ("11", TEXT)
    assert "STAT1" in [v.text for e in document.events for _, v in e.arguments]


def test_bad_documents_are_logged_and_the_rest_go_on(guspee, tmp_path):
    good = '{"id": "1", "text": "IL-2 binds STAT1."}\n'
    (tmp_path / "docs.jsonl").write_text(f"{good}not JSON\n{good}")
    assert guspee("extract", "docs.jsonl", "-o", "out.jsonl", fails=True) == 3
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 2
    log = tmp_path / "out.jsonl.problems.log"
    assert log.read_text().startswith("Skipped: docs.jsonl:2: not valid JSON")
    options = ["--format", "standoff", "-o", "out"]
    assert guspee("extract", "docs.jsonl", *options, fails=True) == 3
    assert "1: the id is repeated" in (tmp_path / "out" / "problems.log").read_text()
    (tmp_path / "docs.jsonl").write_text(good)
    guspee("extract", "docs.jsonl", "-o", "out.jsonl", "--overwrite")
    assert not log.exists()


def test_results_come_before_the_input_ends_and_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "spacy_guspee", "extract", "-"]
    line = b'{"id": "1", "text": "IL-2 binds STAT1."}\n'
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as job:
        job.stdin.write(line)
        assert json.loads(job.stdout.readline())["id"] == "1"
        job.stdout.close()
        job.stdin.write(line)
        job.stdin.close()
        assert (job.stderr.read(), job.wait()) == (b"", 141)


def test_existing_output_is_kept_unless_asked(guspee, tmp_path):
    kept = tmp_path / "out" / "devel-1.a2"
    kept.parent.mkdir()
    kept.write_text("precious")
    for options in (["-o", kept], ["--format", "standoff", "-o", "out"]):
        assert "--overwrite" in guspee("extract", DEVEL, *options, fails=True)
        assert kept.read_text() == "precious"
    guspee("extract", DEVEL, "--format", "standoff", "-o", "out", "--overwrite")
    assert kept.read_text().startswith("T")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("extract missing.txt", "missing.txt does not exist"),
        ("extract latin.txt -o out.jsonl", "latin.txt is not UTF-8"),
        (
            "extract docs.jsonl --format standoff -o out",
            "'../up' is not a file name",
        ),
        ("extract facts.jsonl", 'facts.jsonl:1: a document needs a "text"'),
        ("extract docs.jsonl --format standoff", "-o"),
        ("train -o out --text docs.jsonl", "Add --database"),
        ("train -o out --text docs.jsonl --database docs.jsonl", "docs.jsonl:1:"),
        ("train -o out --text docs.jsonl --database facts.jsonl", "matches no protein"),
        ("train -o out --annotated latin.txt", "latin.a1 is missing"),
        ("evaluate . .", "holds no .a2"),
    ],
)
def test_bad_input_gets_a_message_and_leaves_no_output(
    guspee, tmp_path, arguments, message
):
    (tmp_path / "latin.txt").write_bytes("café".encode("latin-1"))
    (tmp_path / "docs.jsonl").write_text('{"id": "../up", "text": "IL-2 binds STAT1."}')
    (tmp_path / "facts.jsonl").write_text('{"type": "Binding", "Theme": "P04637"}')
    assert message in guspee(*arguments.split(), fails=True)
    assert len(list(tmp_path.iterdir())) == 3


REAL = ["--database", INVENTED / "trrust.tsv", "--names", INVENTED / "names.tsv"]


def test_a_trained_pipeline_remembers_its_names(guspee):
    Path("own.tsv").write_text("Hdm2\tMDM2\np53\tTP53\n")
    guspee(
        "train",
        "-o",
        "m",
        "--continue",
        "--text",
        INVENTED / "train",
        *REAL,
        "--names",
        "own.tsv",
    )
    Path("own.tsv").unlink()
    Path("a.txt").write_text("Overexpression of p53 induced expression of Hdm2.")
    Path("known.sif").write_text("p53\tincreases-expression-of\tMDM2\n")
    guspee("curate", "a.txt", "-o", "out", "--model", "m", "--database", "known.sif")
    [row] = Path("out/facts.tsv").read_text().splitlines()[1:]
    assert row.startswith("TP53\tincreases-expression-of\tMDM2\t")
    assert "\tknown\t" in row


def test_the_report_comes_before_training(tmp_path):
    (tmp_path / "a.txt").write_text(
        "STAT3 induces expression of SOCS3. JAK2 is active."
    )
    (tmp_path / "db.tsv").write_text(
        "STAT3\tSOCS3\tActivation\t1\nSTAT3\tMYC\tRepression\t2\nSTAT3\t2-Sep\tUnknown\t3\n"
    )
    command = [
        "train",
        "-o",
        "m",
        "--continue",
        "--text",
        "a.txt",
        "--database",
        "db.tsv",
    ]
    result = subprocess.run(
        [sys.executable, "-m", "spacy_guspee", *command],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    report = result.stderr.split("Pass 1: loss")[0]
    for line in (
        "Database: 2 distinct facts",
        "TRRUST: 3 rows read",
        "1 skipped: a gene symbol that a spreadsheet turned into a date",
        "match nothing in the text: 1 of 3, most often MYC",
        "match nothing in the database: 1 of 3, most often JAK2",
        "Positive_regulation: 1\n",
        "Negative_regulation: 0\n",
    ):
        assert line in report


def test_continuing_keeps_what_was_known_and_learns_a_new_type(guspee):
    Path("new").mkdir()
    for n in range(30):
        name = f"ABC{n:02}"
        Path(f"new/{n}.txt").write_text(f"Acetylation of {name} was seen.")
        Path(f"new/{n}.a1").write_text(f"T1\tProtein 15 20\t{name}\n")
        Path(f"new/{n}.a2").write_text(
            "T2\tAcetylation 0 11\tAcetylation\nE1\tAcetylation:T2 Theme:T1\n"
        )
    text = "JAK2 phosphorylates STAT5. Acetylation of STAT3 was seen."
    found = {}
    for folder, options in (("kept", ["--continue"]), ("blank", [])):
        guspee("train", "-o", folder, "--annotated", "new", *options)
        found[folder] = {event.type for event in spacy.load(folder)(text)._.events}
    assert found["blank"] == {"Acetylation"}
    assert found["kept"] >= {"Acetylation", "Phosphorylation"}
    options = "--annotated", "new", "--continue", "--preset", "paper"
    assert "default preset" in guspee("train", "-o", "x", *options, fails=True)


def test_parses_are_cached_until_the_input_changes(guspee):
    shutil.copytree(INVENTED / "devel", "text")

    def cached_after_training():
        guspee(
            "train", "-o", "m", "--overwrite", "--annotated", "text", "--cache", "cache"
        )
        return {
            path: path.stat().st_mtime_ns for path in Path("cache").glob("*/*.spacy")
        }

    first = cached_after_training()
    assert len(first) == 1
    assert min(first).parent.stat().st_mode & 0o077 == 0
    assert cached_after_training() == first
    min(Path("text").glob("*.a2")).write_text("")
    assert len(cached_after_training()) == 2


def test_two_processes_parse_as_one_does(guspee):
    for n in (1, 2):
        guspee("parse", DEVEL, "--annotated", "-o", f"{n}.spacy", "--n-process", n)
    assert Path("1.spacy").read_bytes() == Path("2.spacy").read_bytes()
    [(_, doc), *_] = read_docbins([Path("2.spacy")], spacy.blank("en").vocab)
    assert doc.user_data["id"] == min(DEVEL.glob("*.txt")).stem
    assert doc._.events


def test_parsing_into_a_folder(guspee, monkeypatch):
    def stored(path):
        docs = read_docbins([Path(path)], spacy.blank("en").vocab)
        return [(doc.user_data["id"], doc.to_json()) for _, doc in docs]

    guspee("parse", DEVEL, "-o", "one.spacy")
    monkeypatch.setattr(parsing, "SHARD_BYTES", 1)
    guspee("parse", INVENTED / "train", "-o", "parses")
    assert len(list(Path("parses").iterdir())) == 6
    assert "--overwrite" in guspee("parse", DEVEL, "-o", "parses", fails=True)
    guspee("parse", DEVEL, "-o", "parses", "--overwrite")
    assert stored("parses") == stored("one.spacy")

    Path("parses/notes.txt").write_text("mine")
    again = "parse", DEVEL, "-o", "parses", "--overwrite"
    assert "notes.txt" in guspee(*again, fails=True)
    assert len(list(Path("parses").iterdir())) == 3


def test_too_much_text_for_one_docbin_is_refused_before_parsing(guspee, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_DOCBIN_CHARACTERS", 100)
    monkeypatch.setattr(parsing, "load_for_parsing", lambda *_: pytest.fail("parsed"))
    assert "a folder" in guspee("parse", DEVEL, "-o", "one.spacy", fails=True)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command", ["extract", "curate"])
def test_a_cluster_takes_no_processes(guspee, command):
    options = "-o", "out", "--n-process", 2, "--scheduler", "unused"
    assert "own workers" in guspee(command, DEVEL, *options, fails=True)


def test_curate_loads_its_pipeline_once(guspee, monkeypatch):
    loads, load = [], spacy.load
    monkeypatch.setattr(spacy, "load", lambda *a, **k: loads.append(a) or load(*a, **k))
    assert "from 2 documents" in guspee("curate", DEVEL, "-o", "out")
    assert len(loads) == 1
