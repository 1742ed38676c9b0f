"""`guspee evaluate`"""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import srsly
from typer import Argument, Option

from ..errors import InputError
from ..events.scoring import Counts, score_events, score_modifications
from ..formats.documents import read_annotated
from ..formats.files import stem_of
from ..formats.folders import find_files
from ..formats.standoff import read_standoff
from .common import progress, replacing


def evaluate(
    gold_dir: Annotated[Path, Argument(help="A folder of .txt, .a1 and .a2 files.")],
    predicted_dir: Annotated[Path, Argument(help="A folder of .a2 files.")],
    strict: Annotated[
        bool, Option("--strict", help="Require exact triggers and whole nested events.")
    ] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Also write the scores to this JSON file."),
    ] = None,
) -> None:
    """Score events as BioNLP'09 does: approximate span and recursive matching.

    Negation and Speculation (Task 3) follow the Total, if the gold data marks any.
    """
    predicted = {stem_of(path): path for path in find_files(predicted_dir, [".a2"])}
    texts = find_files(gold_dir, [".txt"])
    missing = [stem_of(text) for text in texts if stem_of(text) not in predicted]
    if len(missing) == len(texts):
        raise InputError(
            f"No .a2 in {predicted_dir} is named after a .txt in {gold_dir}. Check both folders."
        )
    if missing:
        print(
            f"{len(missing)} documents, such as {missing[0]}, have no .a2 and "
            "count as having no events.",
            file=sys.stderr,
        )
    pairs = [
        (
            gold,
            []
            if gold.id not in predicted
            else read_standoff(text, predicted[gold.id]).events or [],
        )
        for text, gold in zip(
            progress(texts, "Scoring"), read_annotated(texts), strict=True
        )
    ]
    scores = score_events(pairs, strict=strict)
    modifications = score_modifications(pairs, strict=strict)
    if any(counts.gold for counts in modifications.values()):
        scores |= modifications
    print(format_scores(scores))
    if output:
        report = {
            name: {
                **asdict(c),
                "recall": c.recall,
                "precision": c.precision,
                "f1": c.f1,
            }
            for name, c in scores.items()
        }
        with replacing(output) as path:
            srsly.write_json(path, report)


def format_scores(scores: dict[str, Counts]) -> str:
    width = max(map(len, ["Event type", *scores]))
    rows = [
        f"{'Event type':{width}}   gold (match)  answer (match)  recall   prec.      F1"
    ]
    rows += [
        f"{name:{width}}  {c.gold:5} ({c.gold_matched:5})   {c.answers:5} ({c.answers_matched:5})"
        f"  {100 * c.recall:6.2f}  {100 * c.precision:6.2f}  {100 * c.f1:6.2f}"
        for name, c in scores.items()
    ]
    return "\n".join(rows)
