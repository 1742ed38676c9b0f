"""Fit the constants of the curated list's score to RegulaTome's relations."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import srsly
import typer
from scipy.optimize import minimize

from spacy_guspee.curation import KnownFacts, Row, Tally, find_evidence
from spacy_guspee.curation.scoring import FITTED_FILE, Weights
from spacy_guspee.database.reading import read_database
from spacy_guspee.events.fact_scoring import GoldDocument, Judge
from spacy_guspee.formats.fact_files import read_gold
from spacy_guspee.pipeline.loading import Recipe, load_for_extraction
from spacy_guspee.pipeline.names import find_linker

from .facts import is_for_tuning
from .sources import corpus_folder

# Denials and speculation are rare, so each constant is drawn towards a plain guess: a
# sentence's own score stands, and shared partners say nothing.
GUESS = Weights(
    repeat=0.5,
    speculated=0.5,
    bias=0.5,
    binding=0,
    support=1.3,
    denied=-2,
    opposite=-2,
    partners=0,
)
SPREAD = Weights(
    repeat=0.3,
    speculated=0.3,
    bias=2,
    binding=0.5,
    support=1,
    denied=1,
    opposite=1,
    partners=0.5,
)
BOUNDS = {
    "repeat": (0.05, 0.95),
    "speculated": (0.05, 0.95),
    "denied": (None, -0.1),
    "opposite": (None, -0.1),
    "partners": (0, None),
}


def judged_rows(
    model: str | None, golds: Sequence[GoldDocument], databases: Path
) -> list[tuple[Row, bool]]:
    """Curate the raw text. Leave out the rows that the corpus puts out of its scope."""
    nlp, tally = load_for_extraction(Recipe(model)), Tally()
    for gold, doc in zip(golds, nlp.pipe(gold.text for gold in golds), strict=True):
        tally.add(find_evidence(doc, gold.id))
    linker = find_linker(nlp)
    assert linker
    rows = tally.rows(KnownFacts(read_database([databases]), names=linker.names))
    judges = {gold.id: Judge(gold) for gold in golds}
    verdicts = ((row, _verdicts(row, judges)) for row in rows)
    return [(row, any(own)) for row, own in verdicts if own]


def _verdicts(row: Row, judges: dict[str, Judge]) -> list[bool]:
    """A sentence is right if its document has all the labels of its fact."""
    verdicts = []
    for item in (*paper for paper in row.standing):
        judge = judges[item.document]
        labels = judge.answers([(item.source.text, item.relation, item.target.text)])
        if labels or judge.is_one_entity(item.source.text, item.target.text):
            verdicts.append(bool(labels) and labels <= judge.gold)
    return verdicts


def log_loss(scores: Sequence[float], truth: Sequence[bool]) -> float:
    return float(-np.log(np.where(truth, scores, 1 - np.array(scores))).sum())


def fit(judged: Sequence[tuple[Row, bool]]) -> Weights:
    """Fit the text's constants without the database, and then the partners' alone."""
    rows, truth = zip(*judged, strict=True)

    def text_scores(weights: Weights) -> list[float]:
        return [weights.text_score(r.standing, r.denying, r.opposing) for r in rows]

    def loss(weights: Weights) -> float:
        pairs = zip(text_scores(weights), rows, strict=True)
        scores = [weights.with_partners(s, row.shared_partners) for s, row in pairs]
        distances = (np.array(weights) - GUESS) / SPREAD
        return log_loss(scores, truth) + distances @ distances / 2

    def fitted(start: Weights, *names: str) -> Weights:
        def with_values(values: Sequence[float]) -> Weights:
            return start._replace(**dict(zip(names, map(float, values), strict=True)))

        best = minimize(
            lambda values: loss(with_values(values)),
            [getattr(start, name) for name in names],
            bounds=[BOUNDS.get(name, (None, None)) for name in names],
        )
        return with_values(best.x.round(2))

    of_text = (name for name in Weights._fields if name != "partners")
    return fitted(fitted(GUESS, *of_text), "partners")


def main(model: str, databases: Path) -> None:
    """Write the package's constants.

    MODEL must be trained as the bundled pipeline is, but without the third of
    RegulaTome train that is for tuning. On its own training text it is too sure.
    """
    golds = read_gold(corpus_folder("regulatome") / "train.jsonl")
    judged = judged_rows(model, [g for g in golds if is_for_tuning(g.id)], databases)
    weights = fit(judged)
    srsly.write_json(FITTED_FILE, weights._asdict())
    print(f"From {len(judged):,} facts: {weights}")


if __name__ == "__main__":
    typer.run(main)
