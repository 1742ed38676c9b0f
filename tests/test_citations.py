"""A paper is one document under its PMID, across all of a command's input."""

import json
import os
import random
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from spacy_guspee.formats.documents import read_documents
from spacy_guspee.formats.omissions import Omissions
from spacy_guspee.jobs import journal, scanning
from spacy_guspee.jobs.extraction import extract_resumably
from spacy_guspee.jobs.outputs import JsonlFile
from spacy_guspee.jobs.report import Report
from spacy_guspee.jobs.running import run
from spacy_guspee.pipeline.loading import Recipe

from .helpers import PROTOTYPES, ROOT
from .job_parts import load, obey
from .test_jobs import interrupt
from .texts import PUBTATOR, article, article_set

CASES = ROOT / "tests" / "cases"
BASELINE, UPDATE = CASES / "update-1-baseline.xml", CASES / "update-2.xml"
ANNOTATED = "annotated copies of papers that another record gives"
RETRACTION = (
    "<PublicationTypeList><PublicationType>Retracted Publication</PublicationType>"
    "</PublicationTypeList></Article>"
)


def record(pmid, title="A study.", version=1, kind="paper"):
    if kind == "deletion":
        return f"<DeleteCitation><PMID>{pmid}</PMID></DeleteCitation>"
    text = article(pmid, title).replace("<PMID>", f'<PMID Version="{version}">', 1)
    return text.replace("</Article>", RETRACTION) if kind == "retracted" else text


def test_an_update_replaces_deletes_and_retracts(guspee):
    guspee("curate", BASELINE, UPDATE, "-o", "out")
    [row] = Path("out/facts.tsv").read_text().splitlines()[1:]
    assert row.split("\t")[:3] == ["IL4", "decreases-expression-of", "FCER2"]
    for reason in ("same paper replaces", "deleted papers", "retracted papers"):
        assert f"{reason}: 1, such as {BASELINE}:" in guspee.stderr


def test_a_retracted_paper_supports_nothing_and_a_repeated_one_counts_once():
    documents = read_documents([CASES / "retracted-other-abstract-mathml.xml"])
    ids = [document.id for document in documents]
    assert "1" not in ids and [ids.count(pmid) for pmid in "235"] == [1, 1, 1]


def test_it_is_no_error_if_no_paper_remains(guspee):
    Path("a.xml").write_text(article_set(record(1, kind="retracted")))
    for command in ("extract", "curate", "parse"):
        guspee(command, "a.xml", "-o", command)
        assert "retracted papers: 1" in guspee.stderr and Path(command).exists()
    train = "train", "--text", "a.xml", "--prototypes", PROTOTYPES, "-o", "m"
    assert "retracted papers: 1" in guspee(*train, fails=True)


def test_full_text_is_preferred_and_documents_without_a_citation_stay(tmp_path):
    (tmp_path / "b.xml").write_text(article_set(record(108, version=2)))
    (tmp_path / "c.jsonl").write_text('{"id": "108", "text": "Mine."}\n' * 2)
    omissions = Omissions()
    full, *own = read_documents([CASES / "article.nxml", tmp_path], omissions)
    assert full.citation.is_full_text and [d.text for d in own] == ["Mine."] * 2
    assert omissions.counts == {"abstracts of papers that are given in full": 1}


def pubtator(id_, title="IL-2 binds.", abstract="So.", label="Gene"):
    return f"{id_}|t|{title}\n{id_}|a|{abstract}\n{id_}\t0\t4\tIL-2\t{label}\n\n"


def test_one_abstract_as_pubtator_and_bioc_is_one_paper(public_data):
    omissions = Omissions()
    files = sorted((public_data / "text-formats").glob("tutorial.*"))
    [paper] = read_documents(files, omissions)
    assert paper.id == "12098649" and paper.mentions
    assert omissions.counts == {ANNOTATED: 2}


def test_the_copy_that_marks_genes_is_kept(tmp_path):
    (tmp_path / "a.pubtator").write_text(pubtator(7, "IL-2 binds IkBalpha."))
    (tmp_path / "b.pubtator").write_text(pubtator(7, "IL-2 binds IkBα", label="Drug"))
    (tmp_path / "c.xml").write_text(article_set(record(7, "IL-2 binds IkBα.")))
    omissions = Omissions()
    [paper] = read_documents([tmp_path], omissions)
    assert [mention.label for mention in paper.mentions] == ["Gene"]
    assert omissions.counts[ANNOTATED] == 1 and sum(omissions.counts.values()) == 2


def test_a_number_alone_ties_no_records_together(tmp_path):
    parts = pubtator(1, abstract="One part."), pubtator(1, abstract="Another.")
    (tmp_path / "a.pubtator").write_text("".join([*parts, pubtator(2), pubtator(3)]))
    others = record(1), record(2, kind="retracted"), record(3, kind="deletion")
    (tmp_path / "b.xml").write_text(article_set(*others))
    assert [d.id for d in read_documents([tmp_path])] == ["1", "1", "2", "3", "1"]


def test_an_annotated_copy_of_a_retracted_paper_supports_nothing(tmp_path):
    (tmp_path / "a.pubtator").write_text(pubtator(7))
    retracted = record(7, "IL-2 binds.", kind="retracted")
    (tmp_path / "b.xml").write_text(article_set(retracted))
    assert not list(read_documents([tmp_path]))


@pytest.mark.parametrize("seed", range(10))
def test_the_papers_are_those_of_applying_each_record_in_turn(tmp_path, seed):
    rng, papers, retracted = random.Random(seed), {}, set()
    for file in range(3):
        records = []
        for place in range(100 * file, 100 * file + 20):
            pmid, version = rng.randint(1, 15), rng.randint(1, 3)
            [kind] = rng.choices(["paper", "deletion", "retracted"], [15, 3, 1])
            records.append(record(pmid, place, version, kind))
            if kind == "retracted":
                retracted.add(pmid)
            elif kind == "deletion":
                papers.pop(pmid, None)
            else:
                papers[pmid] = max(papers.get(pmid, (0, 0)), (version, place))
        (tmp_path / f"{file}.xml").write_text(article_set(*records))
    kept = sorted(place for pmid, (_, place) in papers.items() if pmid not in retracted)
    assert [int(document.text) for document in read_documents([tmp_path])] == kept


def test_workers_read_ahead_and_give_the_same(monkeypatch):
    def job(n_process):
        report = Report()
        return list(
            run(obey, [BASELINE, UPDATE], load, n_process, report=report)
        ), report

    alone = job(1)
    monkeypatch.setattr(scanning, "BATCH_BYTES", 1)
    with monkeypatch.context() as patch:
        patch.setattr(scanning, "scan", None)  # in this process only
        assert job(2) == alone
    assert alone[0] == ["1"]


def test_a_resumed_job_gives_and_counts_the_same(tmp_path, monkeypatch):
    first = tmp_path / "first.xml"
    first.write_text(article_set(*map(record, range(100, 0, -1))))
    inputs, recipe = [first, BASELINE, UPDATE], Recipe()
    once, twice = (JsonlFile(tmp_path / name, False) for name in ("once", "twice"))
    interrupt(monkeypatch, journal.Journal, "append", 2, inputs, twice, recipe)
    report = extract_resumably(inputs, twice, recipe)
    assert report == extract_resumably(inputs, once, recipe) and report.done == 98
    assert once.path.read_bytes() == twice.path.read_bytes()


def test_standard_input_updates_a_file():
    command = [sys.executable, "-m", "spacy_guspee", "extract", BASELINE, "-"]
    paper = json.loads(subprocess.check_output(command, input=UPDATE.read_bytes()))
    assert (paper["id"], paper["events"][0]["trigger"]["text"]) == ("1", "inhibits")


def test_a_pipe_that_cannot_hold_citations_is_not_read_ahead():
    reading, writing = os.pipe()
    os.write(writing, (PUBTATOR + "\n").encode() * 3)
    with ThreadPoolExecutor() as threads, open(reading, "rb"), open(writing, "wb"):
        first = threads.submit(next, read_documents([Path(f"/dev/fd/{reading}")]))
        assert first.result(timeout=30).id == "11"


def test_the_citations_are_not_held_in_memory(tmp_path):
    def peak(count):
        path = tmp_path / f"{count}.xml"
        path.write_text(article_set(*map(record, range(1, count + 1))))
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_documents([path])) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(7500) < peak(2500) + 50_000  # past the readers' own buffers
