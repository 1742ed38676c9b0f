"""Negation and speculation: on gold events, and end to end as in BioNLP'09 Task 3."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import spacy

from spacy_guspee.events.scoring import Counts, score_modifications
from spacy_guspee.kernels.arrays import Flags
from spacy_guspee.learning.supervision import gather_supervision
from spacy_guspee.models.modality.model import build_modality_model, fit_modality
from spacy_guspee.models.modality.settings import ModalitySettings
from spacy_guspee.structure.alignment import align
from spacy_guspee.structure.signatures import signatures_for

from .experiment import gold, parsed, percent, print_table, trees_of


def counts_by_event(expected: Flags, found: Flags) -> list[Counts]:
    columns = (
        side.sum(axis=0).tolist() for side in (expected, found, expected & found)
    )
    return [Counts(n, both, m, both) for n, m, both in zip(*columns, strict=True)]


def cells(counts: Sequence[Counts]) -> list[str]:
    each = [" / ".join(percent(c.recall, c.precision, c.f1)) for c in counts]
    return [*each, *percent(sum(counts, Counts()).f1)]


def main() -> None:
    trees, annotations = (
        trees_of(parsed("annotated")),
        [d.events for d in gold("annotated")],
    )
    supervision = gather_supervision(trees.mentions, [], {}, annotations)
    blank, learned = (build_modality_model(ModalitySettings()) for _ in range(2))
    np.random.seed(0)
    fit_modality(learned, trees, supervision)
    signatures = signatures_for(supervision.schema)
    table, events = align(
        trees_of(parsed("devel")), signatures, [d.events for d in gold("devel")]
    )
    expected, rows = np.array([(e.negated, e.speculated) for e in events]), []
    for name, model in (("priors alone", blank), ("learned", learned)):
        counts = counts_by_event(expected, model.predict(table))
        rows.append([f"gold events, {name}", *cells(counts)])
    for extractor in ("guspee", "event_parser"):
        pipe: Any = spacy.blank("en").add_pipe(extractor)
        answers = (doc._.events for doc in pipe.pipe(parsed("devel")))
        task = score_modifications(zip(gold("devel"), answers, strict=True))
        rows.append([f"Task 3, bundled `{extractor}`", *cells(list(task.values()))])
    header = ["Events", "Negation", "Speculation", "Both, F1"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
