"""Negation and speculation: on gold events, and end to end as in BioNLP'09 Task 3."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from statistics import median
from time import process_time
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc

from spacy_guspee.arrays import Flags
from spacy_guspee.events.anchors import DocText
from spacy_guspee.events.mentions import read_mentions
from spacy_guspee.events.scoring import Counts, score_modifications
from spacy_guspee.modality.marking import (
    THRESHOLD,
    Weights,
    learn_modality,
    mark_modality,
    probabilities,
)
from spacy_guspee.modality.sites import Sites
from spacy_guspee.pipeline.docs import process
from spacy_guspee.syntax.trees import Trees, build_trees

from .experiment import gold, parsed, percent, print_table

FOLDS = 4


def trees_of(docs: Sequence[Doc]) -> Trees:
    sources = list(map(DocText, docs))
    return build_trees((source, read_mentions(source)) for source in sources)


def flags(trees: Trees, sites: Sites, weights: Weights) -> Flags:
    return probabilities(trees, sites, weights) > THRESHOLD


def counts_by_event(sites: Sites, found: Flags) -> list[Counts]:
    expected = sites.flags
    columns = (
        side.sum(axis=0).tolist() for side in (expected, found, expected & found)
    )
    return [Counts(n, both, m, both) for n, m, both in zip(*columns, strict=True)]


def cells(counts: Sequence[Counts]) -> list[str]:
    each = [" / ".join(percent(c.recall, c.precision, c.f1)) for c in counts]
    return [*each, *percent(sum(counts, Counts()).f1)]


def cross_validated(trees: Trees, sites: Sites, docs: Sequence[Doc]) -> Flags:
    found = np.zeros_like(sites.flags)
    for fold in range(FOLDS):
        rest = [None if i % FOLDS == fold else d._.events for i, d in enumerate(docs)]
        held = sites.documents % FOLDS == fold
        found[held] = flags(trees, sites, learn_modality(trees, rest))[held]
    return found


def main() -> None:
    train = parsed("annotated")
    trees, annotations = trees_of(train), [doc._.events for doc in train]
    sites = Sites(trees, annotations)
    models = {"seeds": [], "learned": learn_modality(trees, annotations)}
    rows = [
        ["train, gold events", "bundled", name, *cells(counts_by_event(sites, found))]
        for name, found in (
            ("seeds", flags(trees, sites, [])),
            (f"learned, {FOLDS} folds", cross_validated(trees, sites, train)),
        )
    ]

    web = spacy.load("en_core_web_sm", exclude=["ner"])
    given = [replace(document, events=None) for document in gold("devel")]
    devel = {
        "bundled": parsed("devel"),
        "en_core_web_sm": [doc for doc, _ in process(web, given)],
    }
    events = [document.events or [] for document in gold("devel")]
    for parser, docs in devel.items():
        trees = trees_of(docs)
        sites = Sites(trees, events)
        for name, weights in models.items():
            counts = counts_by_event(sites, flags(trees, sites, weights))
            rows.append(["devel, gold events", parser, name, *cells(counts)])
    for extractor in ("guspee", "event_parser"):
        pipe: Any = spacy.blank("en").add_pipe(extractor)
        pipe.require_weights()
        for (parser, docs), (name, weights) in product(devel.items(), models.items()):
            pipe.model.attrs["modality"] = weights
            answers = (found for _, found in pipe.predict(docs))
            task = score_modifications(zip(gold("devel"), answers, strict=True))
            label = f"devel, Task 3, `{extractor}`"
            rows.append([label, parser, name, *cells(list(task.values()))])
    header = ["Events", "Parser", "Scores", "Negation", "Speculation", "Both, F1"]
    print_table(header, rows)

    trees = trees_of(devel["bundled"])
    times = []
    for _ in range(9):
        start = process_time()
        mark_modality(trees, events, models["learned"])
        times.append(process_time() - start)
    print(f"{sum(map(len, events))} events marked in {1000 * median(times):.1f} ms")


if __name__ == "__main__":
    main()
