"""Take the default model's parts away, one at a time."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np

from spacy_guspee.database.facts import names_in
from spacy_guspee.events.scoring import Counts
from spacy_guspee.kernels.arrays import Flags
from spacy_guspee.models.conditional.settings import ConditionalSettings
from spacy_guspee.syntax.paths import Paths, find_paths

from .experiment import SEEDS, Setup, in_parallel, median_f1, percent, print_table, run

DATABASE, TENTH = Setup(database=1), Setup(database=0.1, prototypes=True)


def only_paths(keep: Callable[[Paths], Flags]) -> dict[str, Any]:
    def find_some(*arguments: Any) -> tuple[Any, Paths]:
        near, paths = find_paths(*arguments)
        return near[keep(paths)], paths.select(keep(paths))

    return {"candidates.find_paths": find_some}


def with_settings(**values: Any) -> dict[str, Any]:
    return {"model.ConditionalSettings": partial(ConditionalSettings, **values)}


# Each row is a setup, and the names in spacy_guspee.models.conditional to replace.
ROWS: dict[str, tuple[Setup, dict[str, Any]]] = {
    "database only": (DATABASE, {}),
    "- arguments above or beside the trigger (sinking)": (
        DATABASE,
        only_paths(lambda p: p.source_side[:, 0] < 0),
    ),
    "- coordination and apposition": (
        DATABASE,
        only_paths(lambda p: p.coordination == 0),
    ),
    "- the second Theme of Binding": (DATABASE, with_settings(second_filler=-100)),
    "- two events on one word": (
        DATABASE,
        only_paths(lambda p: p.sources != p.targets),
    ),
    "- one-protein facts": (
        DATABASE._replace(keep_fact=lambda f: len(names_in([f])) > 1),
        {},
    ),
    "- the noisy-or across sentences": (DATABASE, {"database_evidence.ELSEWHERE": 0.0}),
    "- induced prototypes, but one a type": (DATABASE, {"induction.PROTOTYPE": np.inf}),
    "- distributional neighbours": (DATABASE, {"neighbours.MIN_COUNT": np.inf}),
    "- the seeds from grammar": (DATABASE, with_settings(path_weight=0)),
    "a tenth of the database + prototypes": (TENTH, {}),
    "- the model of coverage": (
        TENTH,
        {"coverage.SURE": -1.0, "coverage.SEED_PRECISION": 1e-9},
    ),
    "- the database": (Setup(prototypes=True), {}),
}


def run_row(name: str, seed: int) -> tuple[Counts, float]:
    setup, replacements = ROWS[name]
    with ExitStack() as stack:
        for target, value in replacements.items():
            stack.enter_context(
                patch(f"spacy_guspee.models.conditional.{target}", value)
            )
        return run(setup, seed)


def main() -> None:
    rows = (
        [
            name,
            *percent(median_f1(in_parallel(run_row, [(name, seed) for seed in SEEDS]))),
        ]
        for name in ROWS
    )
    print_table(["Model", "F1"], rows)


if __name__ == "__main__":
    main()
