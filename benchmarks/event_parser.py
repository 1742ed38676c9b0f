"""Measure the event parser. Name sections to run only those; the default is all."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc
from thinc.api import Model

import spacy_guspee
from scripts.sources import corpus_folder
from spacy_guspee.cli.parse import parse
from spacy_guspee.events.document import Document
from spacy_guspee.events.scoring import TOTAL, Counts, score_events
from spacy_guspee.events.structures import Event, in_text_order
from spacy_guspee.formats.documents import read_annotated
from spacy_guspee.kernels.arrays import Floats
from spacy_guspee.learning.choices import softmax
from spacy_guspee.learning.supervision import Supervision, gather_supervision
from spacy_guspee.models.event_parser.arcs import Arcs
from spacy_guspee.models.event_parser.labels import Labels
from spacy_guspee.models.event_parser.parsing import (
    Parse,
    likely_events,
)
from spacy_guspee.models.event_parser.settings import ParserTraining
from spacy_guspee.models.event_parser.training import Stages
from spacy_guspee.models.event_parser.vertices import Vertices
from spacy_guspee.pipeline.docs import process
from spacy_guspee.pipeline.training import train_extractor
from spacy_guspee.structure.assembly import assemble, unfold

from .experiment import (
    ANNOTATED,
    DATABASE,
    TEXT,
    gold,
    parsed,
    percent,
    print_table,
    train_split,
    trees_of,
)

PRESETS = {"guspee": "default", "event_parser": "event_parser"}
POOLED = ["1P", "2P", "2N"]


def counts(documents: Sequence[Document], found: Iterable[list[Event]]) -> Counts:
    return score_events(zip(documents, map(in_text_order, found), strict=True))[TOTAL]


def figures(total: Counts) -> list[str]:
    return percent(total.recall, total.precision, total.f1)


class Trial:
    """Train the stages by hand, to retrain the later ones under other settings."""

    def __init__(
        self, docs: Sequence[Doc], documents: Sequence[Document], **settings: Any
    ) -> None:
        np.random.seed(0)
        config = {"model": settings}
        pipe: Any = spacy.blank("en").add_pipe("event_parser", config=config)
        self.model: Model[Any, Any] = pipe.model
        self.threshold, self.defaults = pipe.threshold, self.model.attrs["settings"]
        trees = trees_of(docs)
        supervision = gather_supervision(
            trees.mentions,
            (),
            {},
            [document.events for document in documents],
        )
        self.model.initialize(Y=supervision.schema)
        self.stages = Stages(self.model, trees, supervision, ParserTraining())
        self.anchors = self.stages.fit_anchors()

    def fit(self, given_anchors: bool = False, **changes: Any) -> None:
        self.model.attrs["settings"] = replace(self.defaults, **changes)
        self.stages.fit_parser(
            self.stages.labels.anchors if given_anchors else self.anchors
        )


class Reading:
    """A trial's lists for some documents, and ways to choose from them."""

    def __init__(
        self,
        trial: Trial,
        docs: Sequence[Doc],
        documents: Sequence[Document],
        given_anchors: bool = False,
    ) -> None:
        trees, self.documents = trees_of(docs), documents
        self.threshold = trial.threshold
        vertices = Vertices(trees, trial.stages.vertices.signatures)
        annotations = [d.events for d in documents]
        supervision = Supervision(
            vertices.signatures.schema, annotations, [""] * len(docs)
        )
        self.labels = Labels(vertices, supervision)
        anchors = self.labels.anchors if given_anchors else None
        self.parse = Parse(trial.model, trees, anchors)
        self.lists = self.parse.lists

    def marginal(self, reranked: bool = True) -> Counts:
        unranked = softmax(self.lists.scores, self.lists.components, -np.inf)
        probabilities = self.parse.probabilities if reranked else unranked
        found = likely_events(self.lists, probabilities, self.threshold)
        return counts(self.documents, found.events())

    def best(self, scores: Floats) -> Counts:
        is_best = (self.lists.ranks(scores) == 0).astype(float)
        return counts(self.documents, likely_events(self.lists, is_best, 0).events())

    def oracles(self) -> list[str]:
        values, ranks = (
            self.labels.gains(self.lists, ParserTraining.answer_cost),
            self.lists.ranks(self.lists.scores),
        )
        limited = (np.where(ranks < n, values, -np.inf) for n in (1, 2, 10, np.inf))
        return percent(*(self.best(scores).f1 for scores in limited))

    def converted(self) -> Counts:
        """Turn the gold events into the arcs that the parser could choose, and back."""
        own = self.lists.forest.arcs
        arcs = Arcs(own.vertices, self.labels.anchors, own.settings)
        marginals = arcs.certain(arcs.anchors.types)
        arcs.split(marginals)[1][:] = self.labels.of_arcs(arcs)[0]
        unfolded, cores, _ = unfold(arcs, marginals)
        return counts(self.documents, assemble(unfolded, cores, 0.5).events())


def slides() -> None:
    """The slides' two tables, on devel."""
    trial, rows, oracles = Trial(parsed("annotated"), gold("annotated")), [], []
    default = list(trial.defaults.decoders)
    for name, given in (("gold", True), ("predicted", False)):
        for decoders in (default, ["2P"], POOLED):
            trial.fit(given, decoders=decoders)
            reading = Reading(trial, parsed("devel"), gold("devel"), given)
            oracles.append([name, ", ".join(decoders), *reading.oracles()])
            if decoders is default:
                ways = {
                    "the parser's best graph": reading.best(reading.lists.scores),
                    "the reranker's best graph": reading.best(
                        reading.parse.probabilities
                    ),
                    "the parser's marginals": reading.marginal(reranked=False),
                    "the reranker's marginals": reading.marginal(),
                }
                rows += [[name, way, *figures(total)] for way, total in ways.items()]
    rows.insert(0, ["gold", "the gold graph", *figures(reading.converted())])
    print_table(["Anchors", "Events from", "Recall", "Precision", "F1"], rows)
    print_table(["Anchors", "Decoders", "1", "2", "10", "All"], oracles)
    is_found = np.isin(
        reading.labels.anchors.vertices, reading.lists.forest.arcs.anchors.vertices
    )
    print(f"Anchor recall: {percent(is_found.mean())[0]}\n")


def settings() -> None:
    """Each setting, on held-out train abstracts."""
    seen, held = zip(
        train_split(parsed("annotated")), train_split(gold("annotated")), strict=True
    )
    trial, rows = Trial(*seen), []
    changes: list[dict[str, Any]] = [
        {},
        {"shared_arguments": not trial.defaults.shared_arguments},
        {"cross_sentence": not trial.defaults.cross_sentence},
        *({"decoders": names} for names in (["1P"], ["2P"], ["1N"], POOLED)),
        {"guided": False},
    ]
    for change in changes:
        if "guided" in change:
            trial = Trial(*seen, **change)
        trial.fit(**change)
        rows.append([change or "defaults", *figures(Reading(trial, *held).marginal())])
    print_table(["Setting", "Recall", "Precision", "F1"], rows)


def compare(
    title: str, docs: Sequence[Doc], documents: Sequence[Document], **inputs: Any
) -> None:
    """Train both extractors as `guspee train` does, and score them."""
    rows = []
    for name, preset in PRESETS.items():
        nlp = train_extractor(preset, **inputs)
        found = (doc._.events for doc in nlp.pipe(doc.copy() for doc in docs))
        rows.append([name, *figures(counts(documents, found))])
    print_table([title, "Recall", "Precision", "F1"], rows)


def annotations() -> None:
    compare("Annotations", parsed("devel"), gold("devel"), annotated=[ANNOTATED])


def database() -> None:
    inputs = {"text": [TEXT], "database": [DATABASE]}
    compare("Database only", parsed("devel"), gold("devel"), **inputs)


def pathways() -> None:
    folder = corpus_folder("bionlp-st-2013-pc") / "original-data"
    parser = spacy_guspee.load(exclude=["guspee"])
    documents = list(read_annotated([folder / "devel"]))
    docs = [doc for doc, _ in process(parser, documents)]
    with TemporaryDirectory() as scratch:
        train = Path(scratch, "train.spacy")
        parse([folder / "train"], train, annotated=True)
        compare("Pathway Curation", docs, documents, annotated=[train])


SECTIONS: dict[str, Callable[[], None]] = {
    section.__name__: section
    for section in (annotations, slides, settings, database, pathways)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"No section is named {min(unknown)}. Use {', '.join(SECTIONS)}.")
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
