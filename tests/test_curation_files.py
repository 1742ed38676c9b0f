import csv
import io
import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import jsonschema
import pytest

from spacy_guspee import Identifier, InputError, Mention
from spacy_guspee.cli.curate import curate
from spacy_guspee.curation import Findings, KnownFacts, Tally, find_evidence
from spacy_guspee.curation.indra import write_statements
from spacy_guspee.curation.summary import describe_export, describe_list
from spacy_guspee.curation.tables import write_sif, write_tsv
from spacy_guspee.database.decisions import Decision
from spacy_guspee.database.reading import read_database
from spacy_guspee.database.relations import MODIFICATIONS
from spacy_guspee.events.relations import Relation

from .events_by_hand import doc_with, on, simple, tally_of
from .helpers import NEG, POS

FILES = ["facts.sif", "facts.tsv", "index.html", "statements.json", "store.sqlite"]


def written(write, *docs, ids=None):
    file = io.StringIO()
    write(tally_of(*docs, ids=ids).rows(), file)
    return file.getvalue()


def table(text):
    return list(csv.DictReader(io.StringIO(text), dialect="excel-tab"))


def acts_on(event_type, inner):
    event = on(event_type, "alters", on(inner, "change", "B") if inner else "B", by="A")
    return doc_with("A alters B change.", event)


@pytest.mark.parametrize("name", ["=1+1", "+A", "-A", "@SUM(A1)", '"=A1"', '"open'])
def test_cells_are_never_formulas(name):
    doc = simple(name, "Z")
    [row] = table(written(write_tsv, doc, ids=[" =2+2"]))
    assert (row["source"], row["document_1"]) == (f"'{name}", "' =2+2")
    assert row["sentence_1"] == f"'{doc.text}"
    assert written(write_sif, doc) == f"'{name}\tincreases-expression-of\tZ\n"


def test_breaks_and_quotes_keep_rows_and_offsets_whole():
    text = 'Now A\tactivates\r\n"B\u2028" here'
    doc = doc_with(text, on(POS, "activates", "B", by="A"))
    content = written(write_tsv, doc, ids=["a\tb\n"])
    [row] = table(content)
    assert content.splitlines()[1].split("\t") == list(row.values())
    assert row["sentence_1"] == 'Now A activates  "B " here'
    assert (row["start_1"], row["end_1"]) == ("0", str(len(text)))


def test_sif_leaves_out_what_it_cannot_say():
    docs = [simple(speculated=True), acts_on(POS, "Folding"), acts_on(NEG, None)]
    assert written(write_sif, *docs) == "A\tinhibits\tB\n"
    assert len(table(written(write_tsv, *docs))) == 3


STATEMENTS = [
    (POS, None, "Activation"),
    (NEG, None, "Inhibition"),
    (POS, "Transcription", "IncreaseAmount"),
    (NEG, "Gene_expression", "DecreaseAmount"),
    (POS, "Protein_catabolism", "DecreaseAmount"),
    (POS, "Phosphorylation", "Phosphorylation"),
    (NEG, "Phosphorylation", "Dephosphorylation"),
    (POS, "Ubiquitination", "Ubiquitination"),
    (POS, "Localization", None),
    ("Regulation", "Phosphorylation", None),
]


@pytest.mark.parametrize(("outer", "inner", "expected"), STATEMENTS)
def test_statement_types(outer, inner, expected):
    statements = json.loads(written(write_statements, acts_on(outer, inner)))
    assert [s["type"] for s in statements] == [expected] * bool(expected)


@pytest.mark.parametrize("sign", [POS, NEG])
def test_the_exports_of_modifications_read_back_as_known(save, sign):
    docs = [
        acts_on(sign, name.capitalize()) for name in (*MODIFICATIONS, "modification")
    ]
    for name, write, left_out in [
        ("facts.sif", write_sif, set()),
        (
            "statements.json",
            write_statements,
            {"cleavage", "neddylation", "prenylation", "modification"},
        ),
    ]:
        known = KnownFacts(read_database([save(name, written(write, *docs))]))
        rows = tally_of(*docs).rows(known)
        assert {r.relation.aspect for r in rows if r.status != "known"} == left_out


def test_statements_carry_grounding_and_evidence():
    identifiers = {
        "p65": [Identifier("HGNC:9955", "RELA"), Identifier("HGNC:16769", "GORASP1")],
        "Fos": [Identifier("NCBIGene:2353", "FOS")],
    }
    docs = [simple("p65", "Fos", identifiers=identifiers, speculated=s) for s in (0, 1)]
    [statement] = json.loads(written(write_statements, *docs, ids=["123", "notes"]))
    assert statement["subj"]["db_refs"] == {"TEXT": "p65", "HGNC": "9955"}
    assert statement["obj"] == {
        "name": "FOS",
        "db_refs": {"TEXT": "Fos", "EGID": "2353"},
    }
    first, second = statement["evidence"]
    assert (first["pmid"], second.get("pmid")) == ("123", None)
    assert not first["epistemics"]["hypothesis"] and second["epistemics"]["hypothesis"]
    agents = first["annotations"]["agents"]
    assert [first["text"][a:b] for a, b in agents["coords"]] == ["p65", "Fos"]
    assert agents["candidates"][0] == ["HGNC:9955", "HGNC:16769"]


def test_only_one_word_for_cause_and_change_is_direct():
    change = on("Phosphorylation", "phosphorylates", "B")
    direct = doc_with("A phosphorylates B.", on(POS, "phosphorylates", change, by="A"))
    docs = direct, acts_on(POS, "Phosphorylation")
    [statement] = json.loads(written(write_statements, *docs))
    assert [e["epistemics"]["direct"] for e in statement["evidence"]] == [True, False]


def test_statements_pass_the_schema_of_indra(public_data):
    path = public_data / "pathways" / "indra" / "statements_schema.json"
    docs = [acts_on(outer, inner) for outer, inner, _ in STATEMENTS]
    docs.append(doc_with("A binds B.", on("Binding", "binds", "A", "B")))
    statements = json.loads(written(write_statements, *docs))
    assert len({statement["id"] for statement in statements}) == 9
    jsonschema.validate(statements, json.loads(path.read_text()))


def test_the_columns_to_filter_by():
    [evidence] = find_evidence(simple(), "1").evidence
    mouse = replace(evidence.target, organism="mouse")
    tally = Tally()
    for paper, site, year, section in [
        ("1", "serine 473", 2001, "abstract"),
        ("2", "S473", 2020, "results"),
        ("3", "Thr-308", None, "introduction"),
    ]:
        item = evidence._replace(
            document=paper,
            target=mouse,
            site=Mention(site, 0, len(site), "Site"),
            year=year,
            section=section,
            background=section == "introduction",
        )
        tally.add(Findings([item], Counter()))
    write_tsv(tally.rows(), file := io.StringIO())
    [row] = table(file.getvalue())
    assert (
        row.items()
        >= {
            "site": "Ser473|Thr308",
            "organism": "mouse",
            "year": "2020",
            "first_year": "2001",
            "section": "abstract|introduction|results",
            "papers": "3",
            "own_papers": "2",
        }.items()
    )


def test_the_command(tmp_path):
    texts = [
        "IL-4 induces expression of CD23.",
        "PTEN inhibited Akt phosphorylation.",
        "TRAF2 interacts with CD40. IL-4 regulates STAT6.",
    ]
    (tmp_path / "text.jsonl").write_text(
        "\n".join(json.dumps({"id": i, "text": text}) for i, text in enumerate(texts))
    )
    (tmp_path / "known.jsonl").write_text(
        '{"type": "Binding", "Theme": ["cd40", "TRAF-2"]}\n'
        '{"type": "Negative_regulation", "Cause": "IL4",'
        ' "Theme": {"type": "Transcription", "Theme": "CD23"}}'
    )
    arguments = ["curate", "text.jsonl", "-o", "out", "--database", "known.jsonl"]
    summary = subprocess.check_output(
        [sys.executable, "-m", "spacy_guspee", *arguments], cwd=tmp_path, text=True
    )
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == FILES
    rows = table((tmp_path / "out" / "facts.tsv").read_text())
    assert {(r["source"], r["relation"], r["target"], r["status"]) for r in rows} == {
        ("IL4", "increases-expression-of", "FCER2", "contradicting"),
        ("PTEN", "decreases-phosphorylation-of", "AKT", "new"),
        ("CD40", "binds", "TRAF2", "known"),
        ("IL4", "regulates", "STAT6", "new"),
    }
    assert "4 facts from 3 documents: 1 known, 2 new, 1 contradicting" in summary
    assert "statements.json: 3 facts" in summary


def test_the_summary_says_what_is_lost():
    event = on(NEG, "inhibits", on(POS, "induced", "Z", by="Y"), by="X")
    docs = (
        doc_with("X inhibits Y-induced Z.", event),
        acts_on("Regulation", None),
        simple(),
    )
    tally = tally_of(*docs)
    rows = tally.rows(None, [Decision("A", Relation("expression", 1), "B", False)])
    assert "1 only inside an inhibition" in describe_list(tally, rows)
    assert describe_export(rows, write_statements(rows, io.StringIO())) == (
        "1 facts, of which 1 lose nesting; 1 more that the format cannot express are "
        "left out; 1 rejected are left out"
    )


def test_earlier_output_survives_a_refusal_and_a_failure(tmp_path):
    text, output = tmp_path / "text.jsonl", tmp_path / "out"
    text.write_text('{"text": "Nothing happened."}\n')
    curate([text], output)
    before = {path.name: path.read_bytes() for path in output.iterdir()}
    assert json.loads(before["statements.json"]) == []
    text.write_text("\nbroken")
    with pytest.raises(InputError, match="--overwrite"):
        curate([text], output)
    with pytest.raises(InputError, match=r"text\.jsonl:2"):
        curate([text], output, overwrite=True)
    with pytest.raises(InputError, match="is a file"):
        curate([text], text, overwrite=True)
    assert {path.name: path.read_bytes() for path in output.iterdir()} == before
