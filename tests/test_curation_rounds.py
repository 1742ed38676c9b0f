"""`guspee curate` from month to month: updates, resuming, decisions and gene lists."""

import json
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from spacy_guspee import InputError
from spacy_guspee.curation import find_evidence
from spacy_guspee.curation.genes import read_genes
from spacy_guspee.curation.packing import (
    pack_document,
    pack_findings,
    unpack_document,
    unpack_findings,
)
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.pipeline.docs import process

from .helpers import INVENTED, ROOT
from .test_curation_files import table

CASES = ROOT / "tests" / "cases"
INDUCES = "IL4 increases-expression-of FCER2"
TRAF2, MDM2, GRB2 = "CD40 binds TRAF2", "MDM2 binds TP53", "EGFR binds GRB2"
SENTENCES = {
    INDUCES: "IL-4 induces expression of CD23.",
    TRAF2: "TRAF2 interacts with CD40.",
    MDM2: "MDM2 interacts with p53.",
    GRB2: "GRB2 interacts with EGFR.",
}
HEADER = "source\trelation\ttarget\tdecision\tdocument\tnote\n"


def papers(name, facts):
    lines = ({"id": id_, "text": SENTENCES[fact]} for id_, fact in facts.items())
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return name


def listed(folder, *columns):
    rows = table(Path(folder, "facts.tsv").read_text())
    return {
        f"{row['source']} {row['relation']} {row['target']}": [row[c] for c in columns]
        for row in rows
    }


def test_the_store_gives_back_what_it_was_given(nlp):
    documents = list(read_documents([INVENTED / "devel", CASES / "article.nxml"]))
    for (doc, id_), document in zip(process(nlp, documents), documents, strict=True):
        findings = find_evidence(doc, id_)
        assert findings.evidence
        assert unpack_findings(pack_findings(findings)) == findings
        again = unpack_document(pack_document(document))
        for part in ("id", "text", "mentions", "sections", "year"):
            assert getattr(again, part) == getattr(document, part)


def test_an_update_gives_the_list_of_a_fresh_run_and_marks_what_is_new(guspee):
    old, new = {1: INDUCES, 2: TRAF2, 3: GRB2}, {1: INDUCES, 3: MDM2, 4: TRAF2}
    guspee("curate", papers("old.jsonl", old), "-o", "out", "--update")
    assert all(change == [""] for change in listed("out", "change").values())
    Path("old.jsonl").unlink()
    update = "curate", papers("new.jsonl", new), "-o", "out"
    assert "--update" in guspee(*update, fails=True)
    summary = guspee(*update, "--update")
    assert "3 facts from 4 documents" in summary
    assert "1 new, 1 changed, 0 withdrawn, 1 unchanged" in summary
    assert "1 added, 1 with more papers, 1 gone" in summary
    assert listed("out", "change", "new_papers") == {
        INDUCES: ["", "0"],
        TRAF2: ["more papers", "1"],
        MDM2: ["added", "0"],
    }
    guspee("curate", papers("all.jsonl", old | new), "-o", "fresh")
    columns = "score", "papers", "documents", "sentence_1"
    assert [*listed("out", *columns).items()] == [*listed("fresh", *columns).items()]

    before = Path("out/facts.tsv").read_text()
    Path("empty").mkdir()
    summary = guspee(*update, "--update", "empty", papers("none.jsonl", {}))
    assert "No paper is new" in summary
    assert Path("out/facts.tsv").read_text() == before


def test_deletions_and_retractions_reach_the_stored_papers(guspee):
    baseline, update = CASES / "update-1-baseline.xml", CASES / "update-2.xml"
    unmarked = baseline.read_text().replace("Retracted Publication", "Letter")
    Path("first.xml").write_text(unmarked)
    guspee("curate", "first.xml", "-o", "out")
    assert {*map(tuple, listed("out", "documents").values())} == {*zip("123")}
    summary = guspee("curate", baseline, update, "-o", "out", "--update")
    assert "0 new, 1 changed, 2 withdrawn" in summary
    assert listed("out", "documents") == {"IL4 decreases-expression-of FCER2": ["1"]}
    guspee("curate", "first.xml", "-o", "out", "--update")
    assert ["3"] not in listed("out", "documents").values()
    assert "retracted papers: 1" in guspee.stderr


def test_a_change_of_model_is_said_and_the_stored_papers_are_read_again(guspee):
    guspee("curate", papers("a.jsonl", {1: TRAF2}), "-o", "out")
    Path("a.jsonl").unlink()
    Path("names.tsv").write_text("TRAF2\tOURS\n")
    guspee("curate", "-o", "out", "--update", "--names", "names.tsv")
    assert "the names changed" in guspee.stderr
    assert listed("out", "documents") == {"CD40 binds OURS": ["1"]}


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_resumes_with_nothing_lost_or_doubled(guspee, number):
    """The input is a pipe that stays open, so the kill comes midway."""
    is_update = number == signal.SIGKILL
    if is_update:
        guspee("curate", papers("first.jsonl", {"first": MDM2}), "-o", "out")
    options = ["-o", "out", *["--update"] * is_update]
    text = Path(papers("a.jsonl", dict.fromkeys(range(200), TRAF2))).read_text()
    script = "from spacy_guspee.cli import curate, main; curate.FIRST_PROGRESS = 0; main.main()"
    with subprocess.Popen(
        [sys.executable, "-c", script, "curate", "-", *options],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as job:
        print(text, file=job.stdin, flush=True)
        assert any(re.match(r"Documents read: \d\d", line) for line in job.stderr)
        job.send_signal(number)
        job.wait()
    if is_update:
        assert list(listed("out")) == [MDM2]
    else:
        assert [p.name for p in Path("out").iterdir()] == ["store.unfinished.sqlite"]
    guspee("curate", "a.jsonl", *options)
    assert re.search(r"Resuming after \d\d+ documents", guspee.stderr)
    assert listed("out", "papers") == {TRAF2: ["200"]} | (
        {MDM2: ["1"]} if is_update else {}
    )
    assert len(list(Path("out").iterdir())) == 5


def test_a_store_that_cannot_be_used_gets_a_message(guspee):
    assert "Name the text" in guspee("curate", "-o", "out", "--update", fails=True)
    update = "curate", papers("a.jsonl", {1: TRAF2}), "-o", "out", "--update"
    Path("out").mkdir()
    Path("out/facts.tsv").write_text("from the first release")
    assert "cannot be updated" in guspee(*update, fails=True)
    with closing(sqlite3.connect("out/store.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "Another run is using it" in guspee(*update, fails=True)
    Path("out/store.sqlite").write_text("something else" * 100)
    assert "is damaged" in guspee(*update, fails=True)
    assert Path("out/facts.tsv").read_text() == "from the first release"


def test_decisions_last_and_rejected_facts_leave_the_exports(guspee):
    text = papers("a.jsonl", {1: INDUCES, 2: TRAF2, 3: TRAF2, 4: MDM2, 5: GRB2})
    Path("d.tsv").write_text(
        f"{HEADER}p53\tbinds\tMdm2\trejected\t\t'=old news\n"
        "IL4\tincreases-expression-of\tFCER2\taccepted\t1\t\n"
        "TRAF2\tbinds\tCD40\trejected\t2\t\n"
        "EGFR\tbinds\tGRB2\trejected\t5\t\n"
        "JUN\tbinds\tFOS\trejected\t\t\n"
    )
    summary = guspee("curate", text, "-o", "out", "--decisions", "d.tsv")
    assert "1 accepted, 2 rejected. Decisions kept on unlisted facts: 1," in summary
    columns = "decision", "documents", "note"
    expected = {
        INDUCES: ["accepted", "1", ""],
        TRAF2: ["", "3", ""],
        MDM2: ["rejected", "4", "'=old news"],
        GRB2: ["rejected", "", ""],
    }
    assert listed("out", *columns) == expected
    network = Path("out/facts.sif").read_text().replace("\t", " ").splitlines()
    assert sorted(network) == [TRAF2, INDUCES]
    assert len(json.loads(Path("out/statements.json").read_text())) == 2

    guspee("curate", text, "-o", "out", "--overwrite")
    assert listed("out", *columns) == expected
    Path("d.tsv").write_text(f"{HEADER}TRAF2\tbinds\tCD40\t\t2\t\n")
    more = papers("b.jsonl", {6: MDM2, 7: GRB2})
    guspee("curate", more, "-o", "out", "--update", "--decisions", "d.tsv")
    assert listed("out", *columns) == expected | {
        TRAF2: ["", "2|3", ""],
        MDM2: ["rejected", "4|6", "'=old news"],
        GRB2: ["", "7", ""],
    }


@pytest.mark.parametrize(
    "row, message",
    [
        ("A\tincreases-expresion-of\tB\trejected", "not a relation"),
        ("p53\tbinds\tMDM2\trejected", "both accepted and rejected.*d.tsv:2"),
    ],
)
def test_a_bad_decision_is_named_by_its_line(guspee, row, message):
    Path("d.tsv").write_text(f"{HEADER}MDM2\tbinds\tTP53\taccepted\t\t\n{row}\t\t\n")
    text = papers("a.jsonl", {1: MDM2})
    error = guspee("curate", text, "-o", "out", "--decisions", "d.tsv", fails=True)
    assert re.search(f"d.tsv:3: .*{message}", error)
    assert not Path("out/facts.tsv").exists()


def test_a_gene_list_narrows_the_files_and_not_the_store(guspee):
    Path("genes.txt").write_text("p53\nHGNC:4566\nBRCA1\n")
    text = papers("a.jsonl", dict(enumerate(SENTENCES)))
    summary = guspee("curate", text, "-o", "out", "--genes", "genes.txt")
    assert "2 of 3 have facts; none on BRCA1" in summary
    assert set(listed("out")) == {MDM2, GRB2}
    guspee("curate", "-o", "out", "--update")
    assert set(listed("out")) == set(SENTENCES)


@pytest.mark.parametrize(
    "content",
    [
        b"TP53\nIL-6\n",
        b"# ours\r\nTP53\r\n\r\n IL-6 ",
        b"TP53, IL-6",
        b'rank;"Gene symbol"\n1;"TP53"\n2;"IL-6"\n',
        "TP53\t0.1\nIL-6\t0.2\n".encode("utf-16"),
        "gene\nTP53\nIL-6\n".encode("utf-8-sig"),
    ],
)
def test_gene_lists_as_people_save_them(save, content):
    assert read_genes(save("genes.csv", content)) == ["TP53", "IL-6"]


@pytest.mark.parametrize(
    "content, message", [("TP53\n2-Sep\n", r"genes.txt:2: .*date"), ("\n", "no gene")]
)
def test_a_bad_gene_list_gets_a_message(save, content, message):
    with pytest.raises(InputError, match=message):
        read_genes(save("genes.txt", content))
