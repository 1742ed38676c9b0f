"""No command loses a file, or leaves half of one."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

from spacy_guspee import bundle
from spacy_guspee.formats.output import replacing, replacing_folder
from spacy_guspee.formats.signals import exiting_on_signals

from .helpers import INVENTED
from .test_jobs import wait_for, write_documents
from .texts import ANN, TEXT

DEVEL = INVENTED / "devel"
GUSPEE = [sys.executable, "-m", "spacy_guspee"]


def contents(folder="."):
    return {p: p.is_file() and p.read_bytes() for p in Path(folder).rglob("*")}


def mode(path):
    return os.stat(path).st_mode & 0o777


def test_a_model_outlives_a_failed_save_and_can_be_trained_in_place(guspee):
    shutil.copytree(bundle.BUNDLED, "m")
    Path("m/guspee/notes.txt").write_text("mine")
    Path("m/guspee/model").chmod(0o600)
    Path("m").chmod(0o750)
    before = contents()
    train = ["train", "--continue", "--model", "m", "-o", "m", "--overwrite"]
    train += ["--annotated", DEVEL]
    limited = ["sh", "-c", 'ulimit -f 1000; exec "$@"', "sh", *GUSPEE, *train]
    failed = subprocess.run(limited, capture_output=True, text=True)
    assert failed.returncode == 1 and "File too large" in failed.stderr
    assert contents() == before
    guspee(*train)
    assert Path("m/guspee/model").read_bytes() != before[Path("m/guspee/model")]
    assert Path("m/guspee/notes.txt").read_text() == "mine"
    assert (mode("m"), mode("m/guspee/model")) == (0o750, 0o600)
    assert spacy.load("m")("JAK2 phosphorylates STAT5.")._.events


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("extract a.jsonl -o a.jsonl", "is an input"),
        ("extract a.jsonl -o link.jsonl", "is an input"),
        ("extract a.jsonl -o hard.jsonl", "is an input"),
        ("extract . -o a.jsonl", "is an input"),
        ("extract a.jsonl --names own.tsv -o own.tsv", "is an input"),
        ("extract gold -o gold/devel-1.a2", "is an input"),
        ("extract gold -o gold --format standoff", "is an input"),
        ("extract brat -o brat --format standoff", "would hide"),
        ("extract brat/sub/11.txt -o brat/sub --format standoff", "would hide"),
        ("parse a.jsonl -o a.jsonl", "is an input"),
        ("curate a.jsonl --database db/facts.sif -o db", "is an input"),
        ("train --annotated gold -o gold", "is an input"),
        ("train --annotated gold --prototypes db/meta.json -o db", "is an input"),
        ("evaluate gold gold -o gold/devel-1.a1", "is an input"),
        ("export-database gold -o gold/devel-1.txt", "is an input"),
    ],
)
def test_no_output_takes_the_place_of_an_input(guspee, arguments, message):
    write_documents(Path("a.jsonl"), 1)
    os.symlink("a.jsonl", "link.jsonl")
    os.link("a.jsonl", "hard.jsonl")
    shutil.copytree(DEVEL, "gold")
    for name, text in {
        "own.tsv": "p53\tTP53\n",
        "brat/sub/11.txt": TEXT,
        "brat/sub/11.ann": ANN,
        "db/facts.sif": "A1\tincreases-expression-of\tB1\n",
        "db/meta.json": '{"Binding": ["binds"]}',
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    before = contents()
    assert message in guspee(*arguments.split(), "--overwrite", fails=True)
    assert contents() == before


def test_standoff_may_go_beside_text_that_has_no_events(guspee):
    shutil.copytree(DEVEL, "text/sub", ignore=shutil.ignore_patterns("*.a2"))
    Path("text/raw.txt").write_text("\ufeffIL-2 binds STAT1.")
    before = contents()
    guspee("extract", "text", "-o", "text", "--format", "standoff")
    added = sorted(path.as_posix() for path, _ in contents().items() - before.items())
    assert added == [
        "text/raw.a1",
        "text/raw.a2",
        "text/sub/devel-1.a2",
        "text/sub/devel-2.a2",
    ]


@pytest.mark.parametrize(
    "command",
    [["extract", DEVEL], ["evaluate", DEVEL, DEVEL], ["export-database", DEVEL]],
)
def test_a_file_is_replaced_only_if_asked_and_keeps_its_mode_and_link(guspee, command):
    Path("private").write_text("old")
    Path("private").chmod(0o600)
    Path("out").symlink_to("private")
    assert "--overwrite" in guspee(*command, "-o", "out", fails=True)
    assert Path("private").read_text() == "old"
    guspee(*command, "-o", "out", "--overwrite")
    assert Path("private").read_text().startswith("{") and mode("private") == 0o600
    assert sorted(os.listdir()) == ["out", "private"] and Path("out").is_symlink()


def test_drafts_are_private_and_a_new_file_has_the_usual_mode(tmp_path):
    (tmp_path / "usual").touch()
    with replacing(tmp_path / "usual") as file, replacing_folder(tmp_path) as folder:
        assert (mode(file), mode(folder)) == (0o600, 0o700)
        (folder / "new").write_text("new")
    assert mode(tmp_path / "new") == mode(tmp_path / "usual") != 0o600


def test_a_pipe_within_a_folder_is_written_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        with replacing_folder(tmp_path) as draft:
            (draft / "pipe").write_text("new")
        assert pipe.read() == "new"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_leaves_all_of_a_folder_or_none(tmp_path, monkeypatch, number):
    def write(text, signalled=False):
        with exiting_on_signals(), replacing_folder(tmp_path / "a" / "b") as draft:
            for name in "xy":
                (draft / name).write_text(text)
            if signalled:
                signal.raise_signal(number)

    earlier = signal.signal(number, signal.default_int_handler)  # even under nohup
    try:
        with pytest.raises((SystemExit, KeyboardInterrupt)):
            write("lost", signalled=True)
        assert not contents(tmp_path)
        write("old")
        replace = Path.replace
        monkeypatch.setattr(
            Path,
            "replace",
            lambda *paths: (replace(*paths), signal.raise_signal(number)),
        )
        with pytest.raises((SystemExit, KeyboardInterrupt)):
            write("new")
    finally:
        signal.signal(number, earlier)
    assert list(contents(tmp_path / "a" / "b").values()) == [b"new", b"new"]


@pytest.mark.parametrize(
    "arguments, sign",
    [
        ("train --text a.jsonl --database db.sif --n-process 1", "tmp/*/.*.partial"),
        ("extract a.jsonl", "out.job/manifest.json"),
    ],
)
def test_sigterm_leaves_only_what_can_resume(guspee, tmp_path, arguments, sign):
    def has_begun():
        found = list(tmp_path.glob(sign))
        return found and (found[0].is_dir() or '"done": 0' not in found[0].read_text())

    write_documents(Path("a.jsonl"), 1500)
    Path("db.sif").write_text("VOK1\tincreases-expression-of\tBOT7\n")
    Path("tmp").mkdir()
    before, arguments = contents(), [*arguments.split(), "-o", "out"]
    environment = {**os.environ, "TMPDIR": str(tmp_path / "tmp")}
    with subprocess.Popen([*GUSPEE, *arguments], env=environment) as job:
        wait_for(has_begun)
        job.terminate()
    assert job.returncode == 143
    if "extract" in arguments:
        guspee(*arguments)
        assert "Resuming after" in guspee.stderr
        assert len(Path("out").read_text().splitlines()) == 1500
        Path("out").unlink()
    assert contents() == before
