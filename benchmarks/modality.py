"""Negation and speculation: on gold events, and end to end as in BioNLP'09 Task 3."""

from collections.abc import Sequence
from typing import Any

import spacy

from spacy_guspee.events.scoring import Counts, score_modifications
from spacy_guspee.kernels.arrays import Flags
from spacy_guspee.models.modality.marking import (
    learn_modality,
    probabilities,
)
from spacy_guspee.models.modality.settings import ModalitySettings
from spacy_guspee.models.modality.sites import Sites

from .experiment import gold, parsed, percent, print_table, trees_of


def counts_by_event(sites: Sites, found: Flags) -> list[Counts]:
    expected = sites.flags
    columns = (
        side.sum(axis=0).tolist() for side in (expected, found, expected & found)
    )
    return [Counts(n, both, m, both) for n, m, both in zip(*columns, strict=True)]


def cells(counts: Sequence[Counts]) -> list[str]:
    each = [" / ".join(percent(c.recall, c.precision, c.f1)) for c in counts]
    return [*each, *percent(sum(counts, Counts()).f1)]


def main() -> None:
    train, settings = parsed("annotated"), ModalitySettings()
    learned = learn_modality(trees_of(train), [doc._.events for doc in train], settings)
    rows = []
    trees = trees_of(parsed("devel"))
    sites = Sites(trees, [document.events or [] for document in gold("devel")])
    for name, weights in (("seeds alone", []), ("learned", learned)):
        found = probabilities(trees, sites, weights, settings) > settings.threshold
        rows.append([f"gold events, {name}", *cells(counts_by_event(sites, found))])
    for extractor in ("guspee", "event_parser"):
        pipe: Any = spacy.blank("en").add_pipe(extractor)
        answers = (doc._.events for doc in pipe.pipe(parsed("devel")))
        task = score_modifications(zip(gold("devel"), answers, strict=True))
        rows.append([f"Task 3, bundled `{extractor}`", *cells(list(task.values()))])
    header = ["Events", "Negation", "Speculation", "Both, F1"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
