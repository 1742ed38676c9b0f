"""Train on PID and TRRUST: event F1 on devel, and the ranking of hidden gene pairs."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations, groupby
from operator import attrgetter
from pathlib import Path
from statistics import median

import numpy as np
import typer
from matplotlib.figure import Figure
from spacy.language import Language
from spacy.tokens import Doc

import spacy_guspee
from spacy_guspee.curation import KnownFacts, Row, Tally, find_evidence
from spacy_guspee.database.facts import Fact, names_in
from spacy_guspee.database.reading import Survey, read_database
from spacy_guspee.events.scoring import TOTAL, Counts
from spacy_guspee.events.structures import name_key
from spacy_guspee.names import Names, read_names
from spacy_guspee.pipeline.corpus import read_docbins
from spacy_guspee.pipeline.training import train_extractor

from .experiment import (
    CORPUS,
    PROTOTYPES,
    SEEDS,
    TEXT,
    in_parallel,
    percent,
    predict,
    print_table,
    scores,
)
from .facts import shuffled

FOLDER = CORPUS / "pathways"
TEXTS = [TEXT, CORPUS / "pubmed.spacy"]
HIDDEN_SHARE = 0.2
# Each is the database, and what training starts from.
SETUPS = {
    "PID + TRRUST + prototypes": ("real", "prototypes"),
    "the same, with the databases' names shuffled": ("shuffled", "prototypes"),
    "PID + TRRUST alone": ("real", "nothing"),
    "PID + TRRUST, continuing from the bundled weights": ("real", "bundled"),
}
Pair = tuple[str, str]


@cache
def names() -> Names:
    return read_names([FOLDER / "names"])


@cache
def real_facts() -> list[Fact]:
    return names().ground(read_database([FOLDER / "databases"]), lift=False)


def train(facts: list[Fact], start: str, seed: int) -> Language:
    return train_extractor(
        "default",
        TEXTS,
        database=Survey(facts, {}),
        prototypes=PROTOTYPES if start == "prototypes" else None,
        seed=seed,
        names=names(),
        start=spacy_guspee.load().get_pipe("guspee") if start == "bundled" else None,
    )


def run(database: str, start: str, seed: int) -> Counts:
    facts = real_facts()
    if database == "shuffled":
        facts = shuffled(facts, seed)
    return scores(predict(train(facts, start, seed)))[TOTAL]


def pair_of(fact: Fact) -> tuple[str, ...]:
    return tuple(sorted(names_in([fact])))


def hidden_pair_curves(seed: int) -> dict[str, np.ndarray]:
    """Rank the gene pairs that share a sentence and that the rest of the database lacks."""
    pairs = sorted(set(map(pair_of, real_facts())))
    hidden = set(random.Random(seed).sample(pairs, round(HIDDEN_SHARE * len(pairs))))
    rest = [fact for fact in real_facts() if pair_of(fact) not in hidden]
    nlp, known, tally = train(rest, "bundled", seed), KnownFacts(rest), Tally()
    together: Counter[Pair] = Counter()
    docs = (doc for _, doc in read_docbins(TEXTS, nlp.vocab))
    for number, doc in enumerate(nlp.pipe(docs, batch_size=64)):
        tally.add(find_evidence(doc, str(number)))
        together.update(co_occurrences(doc))
    candidates = sorted(together.keys() - (set(pairs) - hidden))
    is_hidden = np.array([pair in hidden for pair in candidates])
    print(f"Seed {seed}: {len(candidates):,} pairs, {is_hidden.sum():,} of them hidden")
    rows = tally.rows(known)
    rankings = {
        "score": best_by_pair(rows, "score"),
        "co-occurrences": together,
        "shared partners, no text": {p: known.shared_partners(*p) for p in candidates},
    }
    return {
        name: curve(np.array([ranking.get(pair, 0) for pair in candidates]), is_hidden)
        for name, ranking in rankings.items()
    }


def best_by_pair(rows: list[Row], column: str) -> dict[tuple[str, ...], float]:
    return {
        tuple(sorted(name_key(m.name) for m in (row.source, row.target))): getattr(
            row, column
        )
        for row in sorted(rows, key=attrgetter(column))
    }


def co_occurrences(doc: Doc) -> Iterator[Pair]:
    marks, offsets = doc.to_array(["SENT_START", "IDX"]).T
    starts = offsets[marks == 1].tolist()
    genes = [
        mention
        for mention in spacy_guspee.get_mentions(doc)
        if mention.identifiers and mention.identifiers[0].id.startswith("HGNC")
    ]
    for _, group in groupby(genes, lambda m: bisect_right(starts, m.start_char)):
        yield from combinations(sorted({name_key(m.name) for m in group}), 2)


def curve(values: np.ndarray, is_right: np.ndarray) -> np.ndarray:
    """Return recall and precision down the ranking, taking tied items together."""
    _, ranks = np.unique(-values, return_inverse=True)
    right = np.bincount(ranks, is_right).cumsum()
    return np.stack([right / right[-1], right / np.bincount(ranks).cumsum()])


def average_precision(points: np.ndarray) -> float:
    return float(np.diff(points[0], prepend=0) @ points[1])


def accuracy() -> None:
    rows = []
    for name, setup in SETUPS.items():
        counts = run(*setup, seed=0)
        rows.append([name, *percent(counts.recall, counts.precision, counts.f1)])
    print_table(["Supervision", "Recall", "Precision", "F1"], rows)


def ranking(image: Path) -> None:
    runs = in_parallel(hidden_pair_curves, [(seed,) for seed in SEEDS])
    precisions = {
        name: [average_precision(found[name]) for found in runs] for name in runs[0]
    }
    print_table(
        ["Ranking", "Average precision", "By seed"],
        (
            [name, f"{median(own):.3f}", ", ".join(f"{v:.3f}" for v in own)]
            for name, own in precisions.items()
        ),
    )
    figure = Figure(figsize=(5.5, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, points in runs[0].items():
        axes.step(*points, label=name)
    axes.set(xlabel="Recall of the hidden pairs", ylabel="Precision", ylim=(0, 1))
    axes.legend()
    figure.savefig(image, dpi=110)


def main(image: Path) -> None:
    accuracy()
    ranking(image)


if __name__ == "__main__":
    typer.run(main)
