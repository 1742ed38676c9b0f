"""Let the pair scorer's network imitate slow teachers on plain abstracts."""

from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
import typer
from spacy.util import fix_random_seed

from spacy_guspee.kernels.arrays import Floats, Ints, maxima
from spacy_guspee.models.pairs.encoder import Encoder
from spacy_guspee.models.pairs.model import MentionPairs, PairScorer
from spacy_guspee.models.pairs.network import Network
from spacy_guspee.models.pairs.settings import PairTraining
from spacy_guspee.models.pairs.words import mention_pairs
from spacy_guspee.pipeline.predicting import facts_of_events
from spacy_guspee.syntax.trees import Trees

from .network import BATCH_WORDS, Labelled, Text, blank_network, fit, read_trees

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ENCODER_PASSES, ENCODER_GENERATED_SHARE, ENCODER_WEIGHT = 5, 0.1, 0.5
PASSES, LEARN_RATE = 3, 0.003
# Most plain sentences state no fact, so only a share of the unlikely ones is read.
MIN_CHANCE, UNLIKELY_SHARE, MAX_MENTIONS = 0.08, 0.15, 12


def main(
    model: Path,
    folder: Path,
    output: Path,
    sources: list[str],
    encoder: str = ENCODER,
    seed: int = 0,
) -> None:
    """Write the network to OUTPUT.

    One teacher is MODEL's linear scorer. The other is the encoder, which learns here from
    FOLDER's SOURCES.
    """
    pipe: Any = spacy.load(model).get_pipe("guspee")
    scorer = pipe.model.attrs["pairs"]
    fix_random_seed(seed)
    labelled = Labelled(scorer, folder, sources)
    teacher = fine_tuned(encoder, labelled)
    text, scores = likely_sentences(pipe, read_trees([folder / "plain.spacy"])[0])
    paths = mention_pairs(text.trees, scorer.settings)
    scores += ENCODER_WEIGHT * (
        teacher.predict(text.trees, paths, scorer.relations) - scores
    )
    srsly.write_msgpack(output, imitating(scorer, text, scores, labelled).stored())


def fine_tuned(name: str, labelled: Labelled) -> Encoder:
    text, encoder = labelled.text, Encoder.pretrained(name)
    rows = np.flatnonzero(labelled.sentences(ENCODER_GENERATED_SHARE)[text.sentences])
    encoder.fit(
        text.trees,
        labelled.lesson.paths.select(rows),
        labelled.evidence(rows),
        text.settings.prior,
        PairTraining(encoder_passes=ENCODER_PASSES),
    )
    return encoder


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
            pairs.inputs(scorer.relations, None),
            part.sentences[pairs.paths.sources],
        )
        own = scorer.scores(rows).astype(np.float32)
        chances = scorer.relations.marginals(own).max(axis=1)
        best = maxima(chances, sentences, len(part.documents))
        kept.append(
            (best > MIN_CHANCE) | (np.random.random(len(best)) < UNLIKELY_SHARE)
        )
        signs.append(rows.signs[kept[-1][sentences]])
        scores.append(own[kept[-1][sentences]])
    trees = trees.select(np.flatnonzero(np.concatenate(kept)))
    return Text(trees, np.vstack(signs), scorer.settings), np.vstack(scores)


def imitating(
    scorer: PairScorer, text: Text, taught: Floats, labelled: Labelled
) -> Network:
    """taught: The teachers' scores. labelled: The network gets room for its features."""
    relations = scorer.relations

    def cross_entropy(rows: Ints, scores: Floats) -> tuple[float, Floats]:
        """What it reports is the distance, which is as telling and costs less."""
        d_scores = relations.marginals(scores) - relations.marginals(taught[rows])
        return float(np.abs(d_scores).sum()), d_scores

    batches = text.batches(np.ones(len(text.trees.documents), bool), 2 * BATCH_WORDS)
    network = blank_network(
        scorer, batches + labelled.text.batches(labelled.sentences(1))
    )
    fit(network, [batches] * PASSES, cross_entropy, scorer.settings.prior, LEARN_RATE)
    return network


if __name__ == "__main__":
    typer.run(main)
