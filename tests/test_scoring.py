import re
from dataclasses import astuple

import pytest

from spacy_guspee.cli.evaluate import evaluate
from spacy_guspee.events.scoring import TOTAL, score_events, score_modifications
from spacy_guspee.formats.documents import read_annotated
from spacy_guspee.formats.standoff import read_standoff

from .helpers import ROOT

TEXT = "A (A1) blocks the gene expression of B strongly."
A1 = "T1\tProtein 0 1\tA\nT2\tProtein 3 5\tA1\nT3\tProtein 37 38\tB\n"
GOLD = """*\tEquiv T1 T2
T4\tNegative_regulation 7 13\tblocks
T5\tGene_expression 23 33\texpression
E1\tGene_expression:T5 Theme:T3
E2\tNegative_regulation:T4 Theme:E1 Cause:T1
"""
NEGATED = GOLD + "M1\tNegation E2\n"


def written(folder, gold_a2, answer_a2):
    (folder / "answers").mkdir()
    files = {"d.txt": TEXT, "d.a1": A1, "d.a2": gold_a2, "answers/d.a2": answer_a2}
    for name, text in files.items():
        (folder / name).write_text(text)
    [gold] = read_annotated([folder])
    return [(gold, read_standoff(folder / "d.txt", folder / "answers/d.a2").events)]


@pytest.mark.parametrize(
    "old, new, approximate, strict",
    [
        ("Cause:T1", "Cause:T2", 2, 2),
        (" Cause:T1", "", 1, 1),
        ("23 33\texpression", "18 22\tgene", 2, 0),
        ("23 33\texpression", "14 17\tthe", 0, 0),
        ("Theme:T3", "Theme:T3 Cause:T1", 1, 0),
    ],
)
def test_matching(tmp_path, old, new, approximate, strict):
    pairs = written(tmp_path, GOLD, GOLD.replace(old, new))
    assert astuple(score_events(pairs)[TOTAL]) == (2, approximate, 2, approximate)
    assert astuple(score_events(pairs, strict=True)[TOTAL]) == (2, strict, 2, strict)


@pytest.mark.parametrize(
    "old, new, approximate, strict",
    [
        ("Cause:T1", "Cause:T2", (1, 1, 1, 1), (1, 1, 1, 1)),
        (" Cause:T1", "", (1, 1, 1, 1), (1, 0, 1, 0)),
        ("Theme:T3", "Theme:T1", (1, 0, 1, 0), (1, 0, 1, 0)),
        ("Negation E2", "Negation E1", (1, 0, 1, 0), (1, 0, 1, 0)),
        ("Negation E2", "Speculation E2", (1, 0, 0, 0), (1, 0, 0, 0)),
    ],
)
def test_matching_modifications(tmp_path, old, new, approximate, strict):
    pairs = written(tmp_path, NEGATED, NEGATED.replace(old, new))
    assert astuple(score_modifications(pairs)["Negation"]) == approximate
    assert astuple(score_modifications(pairs, strict=True)["Negation"]) == strict
    assert astuple(score_events(pairs)[TOTAL])[::2] == (2, 2)


@pytest.mark.parametrize(
    "gold, last_rows", [(GOLD, [TOTAL]), (NEGATED, [TOTAL, "Negation", "Speculation"])]
)
def test_task_3_is_reported_where_the_gold_has_it(tmp_path, capsys, gold, last_rows):
    written(tmp_path, gold, NEGATED)
    evaluate(tmp_path, tmp_path / "answers")
    rows = capsys.readouterr().out.splitlines()
    assert [row.split()[0] for row in rows[3:]] == last_rows


@pytest.mark.parametrize("system", ["system-a", "system-b"])
@pytest.mark.parametrize("mode", ["strict", "approximate"])
def test_every_count_of_the_shared_task_s_scorer(public_data, system, mode):
    cases = public_data / "scorer-cases"
    devel = public_data / "bionlp-st-2009" / "original-data" / "devel"
    report = (
        (cases / f"{system}.{mode}.txt").read_text().replace("==[ALL-TOTAL]==", TOTAL)
    )
    rows = re.findall(
        r"^ *(\w+) +(\d+) \( *(\d+)\) +(\d+) \( *(\d+)\)", report, re.MULTILINE
    )
    pairs = []
    for gold in read_annotated([devel]):
        answer = cases / system / f"{gold.id}.a2"
        pairs.append(
            (
                gold,
                read_standoff(devel / f"{gold.id}.txt", answer).events
                if answer.exists()
                else [],
            )
        )
    scores = score_events(pairs, strict=mode == "strict")
    assert len(rows) == 10
    assert {name: astuple(counts) for name, counts in scores.items()} == {
        name: tuple(map(int, counts)) for name, *counts in rows
    }


def test_a_second_answer_for_one_gold_modification_is_dropped():
    case = ROOT / "tests" / "cases" / "task3-duplicates"
    [gold] = read_annotated([case / "gold"])
    answers = read_standoff(case / "gold" / "1.txt", case / "pred" / "1.a2").events
    assert astuple(score_modifications([(gold, answers)])["Negation"]) == (1, 1, 1, 1)
    assert astuple(score_events([(gold, answers)])[TOTAL]) == (1, 1, 2, 1)


def expressions(*triggers):
    return "".join(
        f"T{n}\tGene_expression {TEXT.index(word)} {TEXT.index(word) + len(word)}\t{word}\n"
        f"E{n}\tGene_expression:T{n} Theme:T3\n"
        for n, word in enumerate(triggers, 4)
    )


@pytest.mark.parametrize(
    "gold, answers, expected",
    [
        (["expression"], ["gene", "expression", "strongly"], (1, 1, 2, 1)),
        (["gene expression", "expression"], ["expression", "the"], (2, 2, 2, 2)),
        (["gene expression", "expression"], ["the", "expression"], (2, 2, 2, 2)),
    ],
)
def test_right_answers_count_up_to_the_gold_events_they_match(
    tmp_path, gold, answers, expected
):
    pairs = written(tmp_path, expressions(*gold), expressions(*answers))
    assert astuple(score_events(pairs)[TOTAL]) == expected
