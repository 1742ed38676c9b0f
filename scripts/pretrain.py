"""Let the pair scorer's network imitate an ensemble on plain abstracts."""

from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
import typer
from spacy.util import fix_random_seed

from spacy_guspee.kernels.arrays import Floats, Ints, maxima
from spacy_guspee.models.pairs.model import MentionPairs, PairScorer
from spacy_guspee.models.pairs.network import Network
from spacy_guspee.pipeline.predicting import facts_of_events
from spacy_guspee.syntax.trees import Trees

from .network import (
    BATCH_WORDS,
    Batch,
    Labelled,
    Loss,
    Text,
    blank_network,
    fit,
    read_trees,
)

TEACHER_PASSES = 8
PASSES, LEARN_RATE = 3, 0.003
# Most plain sentences state no fact, so only a share of the unlikely ones is read.
MIN_CHANCE, UNLIKELY_SHARE, MAX_MENTIONS = 0.15, 0.08, 12


def main(
    model: Path, folder: Path, output: Path, sources: list[str], seed: int = 0
) -> None:
    """Write the network to OUTPUT.

    The teachers are MODEL's linear scorer, and a network that learns from FOLDER's SOURCES.
    """
    pipe: Any = spacy.load(model).get_pipe("guspee")
    scorer = pipe.model.attrs["pairs"]
    fix_random_seed(seed)
    labelled = Labelled(scorer, folder, sources)
    own = labelled.text.batches(labelled.sentences(share=1))
    labelled.teach(teacher := blank_network(scorer, own), TEACHER_PASSES, LEARN_RATE)
    text, linear = likely_sentences(pipe, read_trees([folder / "plain.spacy"])[0])
    batches = text.batches(np.ones(len(text.trees.documents), bool), 2 * BATCH_WORDS)
    student = blank_network(scorer, batches + own)
    loss = imitation(scorer, linear, teacher, batches)
    fit(student, [batches] * PASSES, loss, scorer.settings.prior, LEARN_RATE)
    srsly.write_msgpack(output, student.stored())


def likely_sentences(pipe: Any, trees: Trees) -> tuple[Text, Floats]:
    """Return the text to imitate the teachers on, and the linear model's scores of it."""
    scorer = pipe.model.attrs["pairs"]
    counts = np.add.reduceat(trees.mention_at >= 0, trees.bounds[:-1], dtype=int)
    trees = trees.select(np.flatnonzero((counts >= 2) & (counts <= MAX_MENTIONS)))
    signs, scores, kept = [], [], []
    for _, part in trees.parts():
        facts = facts_of_events(pipe.model, pipe.threshold, part)
        pairs = MentionPairs(part, scorer.settings, facts)
        rows, sentences = (
            pairs.inputs(scorer.relations),
            part.sentences[pairs.paths.sources],
        )
        own = scorer.scores(pairs, rows).astype(np.float32)
        chances = scorer.relations.marginals(own).max(axis=1)
        best = maxima(chances, sentences, len(part.documents))
        kept.append(
            (best > MIN_CHANCE) | (np.random.random(len(best)) < UNLIKELY_SHARE)
        )
        signs.append(rows.signs[kept[-1][sentences]])
        scores.append(own[kept[-1][sentences]])
    trees = trees.select(np.flatnonzero(np.concatenate(kept)))
    return Text(trees, np.vstack(signs), scorer.settings), np.vstack(scores)


def imitation(
    scorer: PairScorer, linear: Floats, network: Network, batches: list[Batch]
) -> Loss:
    """Return the cross-entropy from the mean of the linear and the network's scores."""
    relations, taught = scorer.relations, np.empty_like(linear)
    for graph, signs, rows in batches:
        own = relations.scores(network.model.predict(network.read(graph)), signs)
        taught[rows] = relations.marginals(
            (linear[rows] + scorer.settings.prior + own) / 2
        )

    def loss(rows: Ints, scores: Floats) -> tuple[float, Floats]:
        d_scores = relations.marginals(scores) - taught[rows]
        return float(np.abs(d_scores).sum()), d_scores  # cheaper, and as telling

    return loss


if __name__ == "__main__":
    typer.run(main)
