"""The default model under each kind of supervision."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from spacy_guspee.events.scoring import TOTAL, Counts, score_events
from spacy_guspee.events.structures import in_text_order
from spacy_guspee.factories import conditional_model
from spacy_guspee.learning.supervision import gather_supervision
from spacy_guspee.models.conditional.batch import Batch
from spacy_guspee.models.conditional.objective import nearest_labelling
from spacy_guspee.structure.assembly import assemble, unfold

from .experiment import (
    SEEDS,
    Setup,
    gold,
    in_parallel,
    parsed,
    percent,
    predict,
    print_table,
    scores,
    train,
    trees_of,
)
from .metrics import calibration_error, sub_event_counts

SETUPS = {
    "database only": Setup(database=1),
    "database + prototypes": Setup(database=1, prototypes=True),
    "a tenth of the database + prototypes": Setup(database=0.1, prototypes=True),
    "prototypes alone": Setup(prototypes=True),
    "annotations": Setup(annotated=True),
}


def ceiling() -> Counts:
    """Turn devel's gold events into states and back. Nothing is learned or kept."""
    trees = trees_of(parsed("devel"))
    events = [doc._.events for doc in parsed("devel")]
    model, supervision = (
        conditional_model(passes=0),
        gather_supervision(trees.mentions, [], {}, events),
    )
    model.initialize(Y=supervision.schema).attrs["fit"](model, trees, supervision)
    batch = Batch(model, trees)
    unfolded, cores, _ = unfold(
        batch.candidates, nearest_labelling(batch, events) * 1.0
    )
    found = assemble(unfolded, cores, 0.5).events()
    return score_events(zip(gold("devel"), map(in_text_order, found), strict=True))[
        TOTAL
    ]


class Measures(NamedTuple):
    events: Counts
    sub_events: Counts
    calibration: float


def measure(setup: Setup, seed: int) -> Measures:
    nlp = train(setup, seed)
    docs, schema = predict(nlp), nlp.get_pipe("guspee").schema
    return Measures(
        scores(docs)[TOTAL],
        sub_event_counts(schema, gold("devel"), docs),
        calibration_error(gold("devel"), docs),
    )


def middle(counts: Sequence[Counts]) -> list[str]:
    chosen = sorted(counts, key=lambda c: c.f1)[len(counts) // 2]
    return percent(chosen.recall, chosen.precision, chosen.f1)


def main() -> None:
    rows, others = [], [["ceiling", *middle([ceiling()])]]
    for name, setup in SETUPS.items():
        runs = in_parallel(measure, [(setup, seed) for seed in SEEDS])
        events, sub_events, errors = zip(*runs, strict=True)
        by_seed = ", ".join(percent(*(counts.f1 for counts in events)))
        rows.append([name, *middle(events), by_seed, f"{median(errors):.3f}"])
        if name == "database only":
            others.append([f"Table 4, {name}", *middle(sub_events)])
    figures = ["Recall", "Precision", "F1"]
    print_table(["Supervision", *figures, "F1 by seed", "Calibration error"], rows)
    print_table(["Measure", *figures], others)


if __name__ == "__main__":
    main()
