"""Every command reads all that it is given, or says what it passed over."""

import json
import shutil
from pathlib import Path

import pytest

from spacy_guspee.formats.documents import read_documents

from .helpers import INVENTED, PROTOTYPES, ROOT

DEVEL = INVENTED / "devel"


def ids(output):
    return [json.loads(line)["id"] for line in output.splitlines()]


@pytest.mark.parametrize(
    "arguments",
    [
        "extract in -o in/out.jsonl",
        "extract in -o in/out --format standoff",
        "curate in -o in/out",
        "curate in -o in",
        "train --annotated in -o in/out --cache in/cache",
        "parse in -o in/out",
        "evaluate in in -o in/out.json",
        "export-database in -o in/out.jsonl",
    ],
)
def test_every_command_reads_subfolders_but_not_its_own_output(guspee, arguments):
    shutil.copytree(DEVEL, "in/deep/down")
    for name in ("a.pdf", "deep/b.pdf", "README.txt"):
        Path("in", name).write_text("IL-2 binds STAT1.")

    def run():
        output = guspee(*arguments.split(), "--overwrite")
        assert "Passed over: .pdf files: 2, such as in/a.pdf\n" in guspee.stderr
        assert "Passed over: notes: 1, such as in/README.txt\n" in guspee.stderr
        assert ".a1" not in guspee.stderr
        return output, {p: p.is_file() and p.read_bytes() for p in Path().rglob("*")}

    assert run() == run()


def test_curate_and_train_tell_what_they_pass_over_among_databases_and_names(guspee):
    for name in ("db/sub", "names/famplex/export"):
        Path(name).mkdir(parents=True)
    shutil.copy(ROOT / "tests/cases/unknown-relation.sif", "db/sub")
    shutil.copy(INVENTED / "trrust.tsv", "db")
    Path("db/more.xlsx").write_text("?")
    Path("names/famplex/relations.csv").write_text("HGNC,AKT1,isa,FPLX,AKT\n")
    Path("names/famplex/equivalences.csv").write_text("?")
    Path("names/famplex/export/hgnc_symbol_map.csv").write_text("?")
    options = "--database", "db", "--names", "names"
    for command in (
        ["curate", DEVEL],
        ["train", "--continue", "--text", INVENTED / "train"],
    ):
        guspee(*command, "-o", command[0], *options)
        assert guspee.stderr.count(".xlsx files: 1, such as db/more.xlsx") == 1
        assert "files in FamPlex's subfolders: 1" in guspee.stderr
        assert "1 skipped: " in guspee.stderr


def test_equal_stems_are_told_apart_by_their_paths(guspee):
    for folder, number in zip(["a", "b", "c/d"], "123", strict=True):
        Path("gold", folder).mkdir(parents=True)
        for file in (INVENTED / "train").glob(f"train-{number}.*"):
            shutil.copy(file, f"gold/{folder}/abstract{file.suffix}")
    for file in DEVEL.glob("devel-1.*"):
        shutil.copy(file, "gold/c")
    expected = ["a/abstract", "b/abstract", "c/d/abstract", "devel-1"]
    assert ids(guspee("extract", "gold")) == expected
    assert ids(guspee("extract", "gold/a", "gold/b", "gold/c", "gold")) == expected
    assert "given twice: 4" in guspee.stderr
    guspee("extract", "gold", "-o", "out", "--format", "standoff")
    assert sorted(Path("out").rglob("*.a2")) == [Path(f"out/{i}.a2") for i in expected]
    assert float(guspee("evaluate", "gold", "out").split()[-1]) > 70
    assert "no .a2" not in guspee.stderr
    assert guspee("evaluate", "gold", "gold").split()[-1] == "100.00"
    assert "one system" in guspee("evaluate", "gold/a", "out", fails=True)


def test_gold_files_within_the_predicted_folder_are_no_answers(guspee):
    shutil.copytree(DEVEL, "gold")
    shutil.copy(DEVEL / "devel-1.a2", ".")
    assert float(guspee("evaluate", "gold", ".").split()[-1]) < 80


def test_only_ids_made_of_file_names_grow(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "7.jsonl").write_text(
            '{"text": "x"}\n{"id": 7, "text": "x"}'
        )
    for name in ("x.txt", "x.TXT"):
        (tmp_path / name).write_text("x")
    expected = ["a/7.jsonl:1", "7", "b/7.jsonl:1", "7", "x.TXT", "x.txt"]
    assert [document.id for document in read_documents([tmp_path])] == expected


def test_articles_without_an_id_are_told_apart_too(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "paper.nxml").write_text(
            "<article><front><article-meta/></front>"
            "<body><p>IL-2 binds STAT1.</p></body></article>"
        )
    assert [d.id for d in read_documents([tmp_path])] == ["a/paper", "b/paper"]


def test_cached_parses_remember_the_documents_that_were_skipped(guspee):
    Path("a.jsonl").write_text('{"text": "IL-2 binds STAT1."}\nbroken\n')
    train = "train", "--text", "a.jsonl", "--prototypes", PROTOTYPES, "--cache", "cache"
    for output in ("first", "second"):
        assert guspee(*train, "-o", output, fails=True) == 3
        assert "a.jsonl:2: not valid JSON" in guspee.stderr
        assert "No weight changed, so arguments are linked by grammar" in guspee.stderr
    assert "when it was cached" in guspee.stderr


def test_train_says_that_one_fact_is_too_little(guspee, prepared):
    Path("one.jsonl").write_text('{"type": "Phosphorylation", "Theme": "BOT7"}')
    train = "train", "--text", prepared / "train.spacy", "--database", "one.jsonl"
    guspee(*train, "-o", "weak")
    assert "Warning: the database has only 1 fact," in guspee.stderr
    assert "SCORE" not in guspee.stderr
    message = guspee(*train, "-o", "none", "--preset", "paper", fails=True)
    assert "Nothing was learned" in message and "1 fact." in message
    assert not Path("none").exists()


def test_a_database_that_changes_nothing_is_an_error(guspee):
    Path("a.txt").write_text("IL-4 activates STAT6. IL-2 activates STAT3.")
    Path("db.sif").write_text("IL-4\tactivates\tSTAT3\nIL-2\tactivates\tSTAT6\n")
    train = "train", "--text", "a.txt", "--database", "db.sif", "-o", "m"
    assert "no weight changed" in guspee(*train, "--continue", fails=True)
    assert not Path("m").exists()
    guspee(*train, "--prototypes", PROTOTYPES)
    assert "Warning: the database taught nothing" in guspee.stderr
