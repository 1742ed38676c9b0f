"""`guspee evaluate`"""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import srsly
from typer import Argument, Option

from ..errors import InputError
from ..events.fact_scoring import score_facts
from ..events.scoring import Counts, as_annotated, score_events, score_modifications
from ..formats.documents import read_annotated
from ..formats.fact_files import read_gold, read_statements
from ..formats.files import file_beside, has_suffix, is_stream, stem_of
from ..formats.folders import ANNOTATIONS, find_files
from ..formats.omissions import Omissions
from ..formats.output import Guard, replacing
from ..formats.sources import Source
from ..formats.standoff import read_standoff
from .common import OverwriteOption, progress
from .inputs import InputFiles, objection_within, show


def evaluate(
    gold: Annotated[
        Path,
        Argument(
            help="A folder of .txt, .a1 and .a2 files, or JSON Lines of relations."
        ),
    ],
    predicted: Annotated[
        Path, Argument(help="A folder of .a2 files, or JSON Lines from `extract`.")
    ],
    strict: Annotated[
        bool, Option("--strict", help="Require exact triggers and whole nested events.")
    ] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Also write the scores to this JSON file."),
    ] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Score events as BioNLP'09 does, or facts against relations like RegulaTome's.

    Events are scored with approximate span and recursive matching.
    Negation and Speculation (Task 3) follow the Total, if the gold data marks any.
    Families and chemicals are left out of the answers, unless the gold data marks some.
    """
    found = InputFiles()

    def check_output() -> None:
        if output:
            Guard(overwrite, found).check(output)

    if has_suffix(gold, ".jsonl", ".ndjson", ".json") or is_stream(gold):
        if strict:
            raise InputError("Facts have no triggers to match. Leave out --strict.")
        found.add([gold, predicted])
        check_output()
        scores = _fact_scores(gold, predicted)
        print(format_scores(scores, "Label"))
    else:
        scores = _event_scores(gold, predicted, strict, found, check_output)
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


def _fact_scores(gold: Path, predicted: Path) -> dict[str, Counts]:
    golds, statements = read_gold(gold), read_statements(predicted)
    missing = [document.id for document in golds if document.id not in statements]
    if len(missing) == len(golds):
        raise InputError(f"No id in {predicted} is in {gold}. Check both files.")
    if missing:
        print(
            f"{len(missing)} documents, such as {missing[0]}, have no result and "
            "count as having no facts.",
            file=sys.stderr,
        )
    return score_facts(golds, statements)


def _event_scores(
    gold_dir: Path,
    predicted_dir: Path,
    strict: bool,
    found: InputFiles,
    check_output: Callable[[], None],
) -> dict[str, Counts]:
    omissions = Omissions()
    # Either folder may lie within the other.
    answers = find_files(
        predicted_dir,
        [".a2"],
        omissions,
        companions=[".txt", *ANNOTATIONS],
        objection=objection_within(
            gold_dir, [predicted_dir], bool, "files of the gold folder"
        ),
    )
    is_predicted = objection_within(
        predicted_dir, [gold_dir], bool, "files of the predicted folder"
    )
    texts = found.texts([gold_dir], annotated=True, objection=is_predicted)
    found.add([*answers, *filter(None, (file_beside(a, ".a1") for a in answers))])
    check_output()
    predicted = _predictions(texts, gold_dir, answers, predicted_dir)
    for file in sorted(set(answers) - set(predicted.values())):
        omissions.add(".a2 files without a gold document", file)
    show(omissions)
    missing = [text.path for text in texts if text not in predicted]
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
            if text not in predicted
            else read_standoff(text.path, predicted[text]).events or [],
        )
        for text, gold in zip(
            progress(texts, "Scoring"), read_annotated(texts), strict=True
        )
    ]
    pairs = as_annotated(pairs)
    scores = score_events(pairs, strict=strict)
    modifications = score_modifications(pairs, strict=strict)
    if any(counts.gold for counts in modifications.values()):
        scores |= modifications
    return scores


def _predictions(
    texts: Sequence[Source],
    gold_dir: Path,
    answers: Sequence[Path],
    predicted_dir: Path,
) -> dict[Source, Path]:
    """Find each text's `.a2`: under the same relative path, or else by a unique stem."""

    def place(file: Path, folder: Path) -> Path:
        return file.relative_to(folder).parent / stem_of(file)

    by_place = {place(file, predicted_dir): file for file in reversed(answers)}
    by_stem = defaultdict(list)
    for where, file in by_place.items():
        by_stem[where.name].append(file)
    predicted = {}
    for text in texts:
        if (where := place(text.path, gold_dir)) in by_place:
            predicted[text] = by_place[where]
        elif not text.long_name and (files := by_stem.get(stem_of(text.path))):
            if len(files) > 1:
                raise InputError(
                    f"Both {files[0]} and {files[1]} are named after {text.path}. "
                    "Give the folder of one system's output."
                )
            predicted[text] = files[0]
    return predicted


def format_scores(scores: dict[str, Counts], heading: str = "Event type") -> str:
    width = max(map(len, [heading, *scores]))
    rows = [f"{heading:{width}}   gold (match)  answer (match)  recall   prec.      F1"]
    rows += [
        f"{name:{width}}  {c.gold:5} ({c.gold_matched:5})   {c.answers:5} ({c.answers_matched:5})"
        f"  {100 * c.recall:6.2f}  {100 * c.precision:6.2f}  {100 * c.f1:6.2f}"
        for name, c in scores.items()
    ]
    return "\n".join(rows)
