import json
import random

import pytest

from scripts.regulatome import flat_facts, mentions
from spacy_guspee import InputError
from spacy_guspee.cli.evaluate import evaluate
from spacy_guspee.events.fact_scoring import GoldDocument, Judge, score_facts
from spacy_guspee.events.relations import read_relation
from spacy_guspee.formats.fact_files import read_gold

TEXT = "Tumor necrosis factor (TNF) acts on NF-κB, on AKT1 kinase and on Fas."
NAMES = ["Tumor necrosis factor", "TNF", "NF-κB", "AKT1", "Fas"]
GOLD = GoldDocument(
    "1",
    TEXT,
    NAMES,
    [
        ("TNF", "Regulation_of_transcription", "Fas"),
        ("TNF", "Negative_regulation", "Fas"),
        ("TNF", "Regulation", "Fas"),
        ("NF-κB", "Complex_formation", "AKT1"),
        ("AKT1", "Catalysis_of_dephosphorylation", "Fas"),
        ("TNF", "Out-of-scope", "AKT1"),
    ],
)


@pytest.mark.parametrize(
    "statement, answers, right",
    [
        ("Tumor necrosis factor|decreases-expression-of|FAS", 2, 2),
        ("TNF|increases-expression-of|Fas", 2, 1),
        ("TNF|increases-degradation-of|Fas", 2, 1),
        ("TNF|regulates|Fas", 1, 0),
        ("AKT1 kinase|binds|NF kappa B", 1, 1),
        ("AKT1|decreases-phosphorylation-of|Fas", 1, 1),
        ("Fas|decreases-phosphorylation-of|AKT1", 1, 0),
        ("AKT1|increases-phosphorylation-of|TNF", 0, 0),
        ("AKT1|activates|TNF", 1, 0),
        ("TNF|binds|Tumor necrosis factor", 0, 0),
    ],
)
def test_what_one_statement_counts_for(statement, answers, right):
    source, relation, target = statement.split("|")
    typed = score_facts([GOLD], {"1": [(source, read_relation(relation), target)]})
    counts = typed["typed"]
    assert (counts.gold, counts.answers, counts.gold_matched) == (4, answers, right)


def test_mentions_are_whole_words_and_the_longest():
    gold = GoldDocument("1", "Fas ligand, Fas and FasL", ["Fas", "Fas ligand"], [])
    assert [tuple(m.values()) for m in mentions(gold)] == [(0, 10), (12, 15)]


def test_a_document_s_own_facts_are_right_in_any_order(public_data):
    choose = random.Random(0)
    golds = choose.sample(read_gold(public_data / "regulatome" / "train.jsonl"), 100)
    statements = {
        gold.id: [
            (f["source"], read_relation(f["relation"]), f["target"])
            for f in flat_facts([gold])
        ]
        for gold in golds
    }
    typed = score_facts(golds, statements)["typed"]
    assert typed.precision == 1 and typed.recall > 0.95
    for gold in golds:
        own, judge = statements[gold.id], Judge(gold)
        assert judge.answers(choose.sample(own * 2, 2 * len(own))) == judge.answers(own)


def test_the_command_scores_facts(tmp_path, capsys):
    gold, results = tmp_path / "gold.jsonl", tmp_path / "results.jsonl"
    keys = "source", "type", "target"
    relations = [dict(zip(keys, r, strict=True)) for r in GOLD.relations]
    gold.write_text(json.dumps(GOLD._asdict() | {"relations": relations}))
    fact = {
        "source": {"text": "AKT1"},
        "relation": "binds",
        "target": {"text": "NF-κB"},
    }
    denied = fact | {"relation": "inhibits", "negated": True}
    results.write_text(json.dumps({"id": 1, "facts": [fact, denied]}))
    evaluate(gold, results, output=tmp_path / "scores.json")
    assert capsys.readouterr().out.split()[-3:] == ["25.00", "100.00", "40.00"]
    assert json.loads((tmp_path / "scores.json").read_text())["pairs"]["recall"] == 0.5
    with pytest.raises(InputError, match="jsonl:1: not a document with rel"):
        evaluate(results, gold)
    results.write_text('{"id": "1", "events": []}')
    with pytest.raises(InputError, match="jsonl:1: not a result with facts"):
        evaluate(gold, results)
