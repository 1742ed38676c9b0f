"""Flat facts, citations and decisions."""

import csv
import json
import random

import pytest

from spacy_guspee import InputError
from spacy_guspee.database.decisions import Decision, read_decisions
from spacy_guspee.database.facts import outermost
from spacy_guspee.database.pairs import pairs_in
from spacy_guspee.database.reading import read_database
from spacy_guspee.events.relations import BINDS, GENERAL, Relation

ASPECTS = "expression phosphorylation transport degradation binding ubiquitination"
RELATIONS = ["binds", "activates", "inhibits", "regulates"] + [
    f"{verb}-{aspect}-of"
    for verb in ("increases", "decreases", "controls")
    for aspect in (*ASPECTS.split(), "cleavage", "promoter-binding")
]


@pytest.fixture
def read(tmp_path):
    def read(*lines, name="db.jsonl"):
        lines = (json.dumps(x) if isinstance(x, dict) else x for x in lines)
        (tmp_path / name).write_text("\n".join(lines))
        return read_database([tmp_path / name])

    return read


def flat(relation, **more):
    return {"source": "A", "relation": relation, "target": "B", **more}


@pytest.mark.parametrize("relation", RELATIONS)
def test_a_flat_fact_flattens_to_itself(read, relation):
    (pair,) = pairs_in(read(flat(relation, documents=["x", 7])))
    assert (str(pair), pair.documents) == (f"A {relation} B", ("7", "x"))


def test_equal_facts_stand_once_with_all_their_documents(read):
    binding = {"type": "binding", "Theme": ["B", "A"]}
    outer = {"type": "Regulation", "Cause": "C", "Theme": binding}
    lines = [
        flat("binds", documents=["2"]),
        flat("binds"),
        binding | {"documents": "1"},
    ]
    facts = read(*lines, outer)
    assert [fact.documents for fact in facts] == [("1", "2"), ()]
    assert outermost(facts) == {facts[1]}


@pytest.mark.parametrize(
    "line, message",
    [
        (flat("likes"), "'likes' is not a relation"),
        (flat("binds", target=None), '"target" must be a name'),
        (flat("binds", documents=[{}]), '"documents" must be a list'),
    ],
)
def test_a_bad_flat_fact_is_named_by_its_line(read, line, message):
    with pytest.raises(InputError, match=f"db.jsonl:2: {message}"):
        read(flat("binds"), line)


def mitab(kind, *roles):
    cells = ["x:1", "x:2", "uniprotkb:B", "uniprotkb:A", "-", "-", "-", "-"]
    cells += ["omim:5|pubmed:12|pubmed:unassigned3", "taxid:1", "taxid:1", kind]
    return "\t".join([*cells, *"----", *roles])


@pytest.mark.parametrize(
    "text, expected",
    [
        ("A\tB\tRepression\t12;12.0", "A decreases-expression-of B"),
        ("PMID,TF,target,mode\n12,A,B,Unknown", "A controls-expression-of B"),
        (
            "source,type,target,pmids\nA,deacetylates,B,PMID:12",
            "A decreases-acetylation-of B",
        ),
        (
            "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\tINTERACTION_PUBMED_ID\nA\tin-complex-with\tB\t12",
            "A binds B",
        ),
        (
            "ENTITYA;TYPEA;ENTITYB;TYPEB;EFFECT;MECHANISM;PMID\nA;protein;B;protein;unknown;polyubiquitination;12",
            "A increases-ubiquitination-of B",
        ),
        (
            "enzyme\tsubstrate\tmodification\treferences\nA\tB\tdesumoylation\tHPRD:12;dbPTM:12",
            "A decreases-sumoylation-of B",
        ),
        (
            mitab(
                'psi-mi:"MI:0570"(protein cleavage)', "x(enzyme target)", "x(enzyme)"
            ),
            "A increases-cleavage-of B",
        ),
        (
            json.dumps(
                {
                    "type": "Demethylation",
                    "enz": {"name": "A"},
                    "sub": {"name": "B"},
                    "evidence": [
                        {"pmid": "12"},
                        {"pmid": "9", "epistemics": {"negated": True}},
                        {},
                    ],
                }
            ),
            "A decreases-methylation-of B",
        ),
    ],
)
def test_every_format_keeps_modifications_and_citations(read, text, expected):
    found = {str(p): p.documents for p in pairs_in(read(text, name="db.txt"))}
    assert found[expected] == ("12",)


def test_a_reaction_without_roles_is_only_a_binding(read):
    row = mitab('psi-mi:"MI:0217"(phosphorylation reaction)')
    assert list(map(str, pairs_in(read(row, name="db.txt")))) == ["A binds B"]


DECISIONS = [
    ["source", "relation", "target", "decision", "document", "note"],
    ["MDM2", "binds", "TP53", "accepted", "", 'see "Fig. 2"; β, too'],
    ["AKT1", "inhibits", "GSK3B", "rejected", "123", "'=1+1"],
    ["AKT1", "inhibits", "GSK3B", "accepted", "", ""],
    ["AKT1", "activates", "MTOR", "", "", ""],
]


def saved(path, rows, encoding="utf8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **{"delimiter": "\t", **dialect}).writerows(rows)
    return path


@pytest.mark.parametrize("seed", range(12))
def test_decisions_saved_again_by_a_spreadsheet_load_the_same(tmp_path, seed):
    choose = random.Random(seed)
    order = choose.sample(range(6), 6)
    rows = [[row[n] for n in order] + [""] for row in DECISIONS] + [[""] * 7]
    rows[0] = [choose.choice([str.upper, str.title])(cell) for cell in rows[0]]
    path = saved(
        tmp_path / "d.csv",
        rows,
        choose.choice(["utf8", "utf-8-sig", "utf-16"]),
        delimiter=choose.choice("\t,;"),
        quoting=choose.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
        lineterminator=choose.choice(["\r\n", "\n", "\r"]),
    )
    inhibits = Relation(GENERAL, -1)
    assert read_decisions(path) == [
        Decision("MDM2", BINDS, "TP53", True, None, 'see "Fig. 2"; β, too'),
        Decision("AKT1", inhibits, "GSK3B", False, "123", "=1+1"),
        Decision("AKT1", inhibits, "GSK3B", True),
    ]


@pytest.mark.parametrize(
    "row, message",
    [
        (["A", "likes", "B", "accepted"], "'likes' is not a relation"),
        (["A", "binds", "B", "maybe"], "must be accepted or rejected"),
        (["A", "binds", "2-Sep", "accepted"], "into the date"),
        (["tp53", "binds", "Mdm2", "rejected"], "both accepted and rejected.*d.tsv:2"),
    ],
)
def test_a_bad_decision_is_named_by_its_line(tmp_path, row, message):
    with pytest.raises(InputError, match=f"d.tsv:6: .*{message}"):
        read_decisions(saved(tmp_path / "d.tsv", [*DECISIONS, row]))
