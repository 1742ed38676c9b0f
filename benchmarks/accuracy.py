"""The default model under each kind of supervision."""

from statistics import median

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
    run,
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


def sub_events(setup: Setup, seed: int) -> Counts:
    nlp = train(setup, seed)
    return sub_event_counts(nlp.get_pipe("guspee").schema, gold("devel"), predict(nlp))


def calibration(setup: Setup, seed: int) -> float:
    return calibration_error(gold("devel"), predict(train(setup, seed)))


def middle(counts: list[Counts]) -> list[str]:
    chosen = sorted(counts, key=lambda c: c.f1)[len(counts) // 2]
    return percent(chosen.recall, chosen.precision, chosen.f1)


def main() -> None:
    rows = []
    for name, setup in SETUPS.items():
        counts, seconds = zip(
            *in_parallel(run, [(setup, seed) for seed in SEEDS]), strict=True
        )
        rows.append(
            [
                name,
                *middle(counts),
                ", ".join(percent(*(c.f1 for c in counts))),
                f"{max(seconds):.0f}",
            ]
        )
    print_table(
        ["Supervision", "Recall", "Precision", "F1", "F1 by seed", "Seconds"], rows
    )
    database, annotations = (
        [(SETUPS[name], seed) for seed in SEEDS]
        for name in ("database only", "annotations")
    )
    print_table(
        ["Measure", "Recall", "Precision", "F1"],
        [
            ["ceiling", *middle([ceiling()])],
            ["Table 4, database only", *middle(in_parallel(sub_events, database))],
        ],
    )
    for name, jobs in (("annotations", annotations), ("database only", database)):
        print(
            f"Calibration error, {name}: {median(in_parallel(calibration, jobs)):.3f}"
        )


if __name__ == "__main__":
    main()
