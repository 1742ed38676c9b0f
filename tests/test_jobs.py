import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from spacy_guspee import InputError, bundle
from spacy_guspee.formats.citations import SiftedSource
from spacy_guspee.formats.sources import Source
from spacy_guspee.jobs import journal, scanning, shards, work
from spacy_guspee.jobs.extraction import extract_resumably
from spacy_guspee.jobs.outputs import JsonlFile, StandoffFolder
from spacy_guspee.jobs.report import Report
from spacy_guspee.jobs.running import run
from spacy_guspee.pipeline.loading import Recipe

from .helpers import INVENTED, ROOT
from .job_parts import load, load_and_die, obey, vocab_size
from .texts import article, article_set

SENTENCES = (INVENTED / "devel" / "devel-1.txt").read_text().splitlines()


def write_documents(path, count, cues=()):
    """Write documents numbered by line. A cue of None makes its line unreadable."""
    texts = {n: SENTENCES[n % len(SENTENCES)] for n in range(1, count + 1)} | dict(cues)
    path.write_text(
        "".join(
            json.dumps({"id": n, "text": text}) + "\n" if text else "broken\n"
            for n, text in texts.items()
        )
    )
    return path


def numbers(count, *, without=()):
    return [str(n) for n in range(1, count + 1) if n not in without]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("n_process", [1, 2])
def test_bad_documents_are_named_and_the_rest_come_in_order(
    tmp_path, capsys, n_process
):
    cues = {5: "raise", 70: "warn", 71: None, 72: "warn"}
    cues[200] = "die" if n_process > 1 else "raise"
    path, report = write_documents(tmp_path / "a.jsonl", 300, cues), Report()
    results = list(run(obey, [path], load, n_process, report=report))
    assert results == numbers(300, without=(5, 71, 200))
    assert (report.done, report.skipped, report.warned) == (297, 3, 2)
    log = capsys.readouterr().err.replace(str(path), "").splitlines()
    assert log[0] == "Skipped: :5: document 5: KeyError('on cue')"
    assert log[1] == "Warning: :70: document 70: Some events were left out: on cue."
    assert log[2].startswith("Skipped: :71: not valid JSON")
    assert log[4].startswith("Skipped: :200: document 200: ")


def test_a_strict_job_ends_at_the_first_bad_document(tmp_path):
    path = write_documents(tmp_path / "a.jsonl", 9, {5: "raise"})
    with pytest.raises(InputError, match="document 5"):
        list(run(obey, [path], load, report=Report(strict=True)))


def test_no_document_is_blamed_for_a_pipeline_that_cannot_load(tmp_path):
    with pytest.raises(InputError, match="die while they load"):
        list(run(obey, [write_documents(tmp_path / "a.jsonl", 1)], load_and_die, 2))


@pytest.mark.parametrize("limit", ["KEPT_STRINGS", "MAX_NEW_STRINGS"])
def test_the_vocab_does_not_grow_with_the_input(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(work, limit, 1000)
    cues = {n: " ".join(f"w{n}x{i}" for i in range(10)) for n in range(1, 1001)}
    path = write_documents(tmp_path / "a.jsonl", 0, cues)
    sizes = list(run(vocab_size, [path], load, is_plain=limit == "KEPT_STRINGS"))
    assert max(sizes) - min(sizes) < 4000


def test_dropping_a_shard_s_words_changes_no_result(guspee, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_DOCUMENTS", 1)
    outputs = []
    for kept in (10**6, -1):
        monkeypatch.setattr(work, "KEPT_STRINGS", kept)
        guspee("parse", INVENTED / "train", "-o", parsed := Path(f"{abs(kept)}.spacy"))
        outputs.append((parsed.read_bytes(), guspee("extract", INVENTED / "train")))
    assert outputs[0] == outputs[1]


def test_shards_are_the_same_after_a_resume_and_on_a_cluster(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "OWN_SHARDS_BYTES", range(5000, 10**6))
    monkeypatch.setattr(shards, "MANY_FILES", 2)
    counts = [3, 200, 150, 30, 30, 30, 0, 130]
    files = [write_documents(tmp_path / f"{i}.jsonl", n) for i, n in enumerate(counts)]
    sources = [SiftedSource(Source(file)) for file in files]

    def cut(start, on_cluster):
        return [
            shard.records
            for piece in shards.cut_shards(sources, start, on_cluster)
            for shard in ([piece] if isinstance(piece, shards.Shard) else piece.split())
        ]

    whole = cut(shards.Position(), False)
    assert sum(map(len, whole)) == sum(counts) + 1  # the empty file is passed over
    assert cut(shards.Position(), True) == whole
    for done, records in enumerate(whole, 1):
        assert cut(records[-1][0], False) == cut(records[-1][0], True) == whole[done:]


def test_a_killed_job_resumes_with_nothing_lost_or_doubled(tmp_path):
    path = write_documents(tmp_path / "a.jsonl", 700, {2: None})
    output, folder = tmp_path / "out.jsonl", tmp_path / "out.jsonl.job"
    command = [sys.executable, "-m", "spacy_guspee", "extract", path, "-o", output]
    with subprocess.Popen([*command, "--n-process", "2"]) as job:
        results = folder / "results"
        wait_for(lambda: results.exists() and results.stat().st_size > 20_000)
        children = psutil.Process(job.pid).children()
        psutil.Process(job.pid).suspend()
        with pytest.raises(InputError, match="Another job is writing"):
            extract_resumably([path], JsonlFile(output, True), Recipe())
        job.kill()
    assert len(children) >= 2
    wait_for(lambda: not any(map(is_alive, children)))
    assert not output.exists()
    with results.open("a") as file:
        file.write('{"id": "half a li')
    resumed = subprocess.run(command, capture_output=True, text=True)
    assert resumed.returncode == 3 and "Resuming after" in resumed.stderr
    assert "699 documents done, 0 of them with a warning; 1 skipped" in resumed.stderr
    assert not folder.exists()
    extract_resumably([path], JsonlFile(tmp_path / "once", False), Recipe())
    for suffix in ("", ".problems.log"):
        once, twice = (tmp_path / (name + suffix) for name in ("once", "out.jsonl"))
        assert once.read_bytes() == twice.read_bytes()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def interrupt(monkeypatch, owner, method, call, *job):
    """Run a job, and press Ctrl-C after the given call of a method."""
    original, calls = getattr(owner, method), []

    def interrupted(*arguments):
        calls.append(original(*arguments))
        if len(calls) == call:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(owner, method, interrupted)
        extract_resumably(*job)


def test_a_resumed_job_refuses_any_change(tmp_path, monkeypatch):
    texts = shutil.copytree(INVENTED / "devel", tmp_path / "texts")
    model = shutil.copytree(bundle.BUNDLED, tmp_path / "model")
    recipe, output = Recipe(str(model)), StandoffFolder(tmp_path / "out", True)
    interrupt(monkeypatch, journal.Journal, "append", 1, [texts], output, recipe)

    def refused(cause, recipe):
        with pytest.raises(InputError, match=f"{cause}.* delete .*guspee.job"):
            extract_resumably([texts], output, recipe)

    refused("the settings changed", recipe._replace(threshold=0.9))
    refused("the names changed", recipe._replace(names=(str(texts / "devel-1.a1"),)))
    for path, cause in [
        (texts / "devel-2.txt", "the input changed"),
        (texts / "devel-1.a1", "the input changed"),
        (model / "guspee" / "cfg", "the model changed"),
        (output.job_folder / "results", "damaged"),
        (output.job_folder / "manifest.json", "damaged"),
    ]:
        content = path.read_bytes()
        path.write_bytes(content[:-2])
        refused(cause, recipe)
        path.write_bytes(content)
    assert extract_resumably([texts], output, recipe).done == 2
    assert sorted(p.name for p in output.path.iterdir()) == ["devel-1.a2", "devel-2.a2"]


def test_a_job_stopped_as_it_ends_still_ends(tmp_path, monkeypatch):
    path = write_documents(tmp_path / "a.jsonl", 3, {2: None})
    job = [path], JsonlFile(tmp_path / "out", False), Recipe()
    interrupt(monkeypatch, JsonlFile, "publish", 1, *job)
    assert extract_resumably(*job).skipped == 1
    assert len((tmp_path / "out").read_text().splitlines()) == 2
    assert len(list(tmp_path.iterdir())) == 3


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and two workers. The one that is killed stays dead."""
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:
        local = distributed.LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        )
        address = stack.enter_context(local).scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address]
        command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        command += ["--no-dashboard", "--no-nanny", "--nthreads", "1"]
        command += ["--local-directory", tmp_path]

        def add_worker():
            worker = stack.enter_context(subprocess.Popen(command, cwd=ROOT))
            stack.callback(worker.kill)
            return worker

        workers = {worker.pid: worker for worker in (add_worker(), add_worker())}
        wait_for(lambda: len(local.scheduler.workers) == 2)
        yield address, workers


def test_a_cluster_outlives_a_worker(tmp_path, monkeypatch, cluster):
    address, workers = cluster
    mark = tmp_path / "pid"
    path = write_documents(tmp_path / "a.jsonl", 600, {100: f"hang-once {mark}"})
    with ThreadPoolExecutor() as threads:
        results = threads.submit(list, run(obey, [path], load, scheduler=address))
        wait_for(lambda: mark.exists() or (results.done() and results.result()))
        workers[int(mark.read_text())].kill()
        assert results.result() == numbers(600)

    # Many files: the workers read them, and the output is that of one process.
    monkeypatch.setattr(shards, "OWN_SHARDS_BYTES", range(10**6))
    monkeypatch.setattr(shards, "MANY_FILES", 2)
    monkeypatch.setattr(scanning, "BATCH_BYTES", 1)
    files = [tmp_path / f"{n}.xml" for n in range(3)]
    for number, file in enumerate(files):  # each revises five papers of the one before
        first = 1 + number * (3 * len(SENTENCES) - 5)
        records = (article(n, text) for n, text in enumerate(SENTENCES * 3, first))
        file.write_text(article_set(*records, article("", "No PMID")))
    here, there = (JsonlFile(tmp_path / name, False) for name in ("here", "there"))
    extract_resumably(files, here, Recipe())
    monkeypatch.setattr("spacy_guspee.formats.sources.read_records", None)
    report = extract_resumably(files, there, Recipe(), scheduler=address)
    assert (report.done, report.skipped) == (9 * len(SENTENCES) - 10, 3)
    assert here.path.read_bytes() == there.path.read_bytes()


def test_a_cluster_adds_to_a_curated_list(guspee, cluster):
    address, _ = cluster
    Path("names.tsv").write_text("CD23\tOURS\n")  # the workers are in another folder
    Path("1.txt").write_text("MDM2 binds p53.")
    Path("2.txt").write_text("IL-4 induces expression of CD23.")
    options = "-o", "out", "--update", "--names", "names.tsv"
    guspee("curate", "1.txt", *options)
    summary = guspee("curate", "1.txt", "2.txt", *options, "--scheduler", address)
    assert "1 new, 0 changed, 0 withdrawn, 1 unchanged" in summary
    assert sorted(Path("out/facts.sif").read_text().splitlines()) == [
        "IL4\tincreases-expression-of\tOURS",
        "MDM2\tbinds\tTP53",
    ]
