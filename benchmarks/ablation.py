"""Take the default model's parts away, one at a time."""

from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numpy as np

from spacy_guspee.database.facts import names_in
from spacy_guspee.events.scoring import Counts
from spacy_guspee.kernels.arrays import Flags
from spacy_guspee.models.conditional.settings import (
    ConditionalSettings,
    TrainingSettings,
)
from spacy_guspee.syntax.paths import Paths, find_paths

from .experiment import SEEDS, Setup, in_parallel, median_f1, percent, print_table, run

DATABASE, TENTH = Setup(database=1), Setup(database=0.1, prototypes=True)


def with_settings(setup: Setup = DATABASE, **values: Any) -> Setup:
    sections = {"settings": ConditionalSettings, "training": TrainingSettings}
    return setup._replace(
        model={
            section: {
                name: value for name, value in values.items() if hasattr(kind, name)
            }
            for section, kind in sections.items()
        }
    )


ROWS = {
    "database only": DATABASE,
    "- arguments above or beside the trigger (sinking)": DATABASE,
    "- coordination and apposition": DATABASE,
    "- two events on one word": DATABASE,
    "- the second Theme of Binding": with_settings(second_filler=-100),
    "- one-protein facts": DATABASE._replace(
        keep_fact=lambda f: len(names_in([f])) > 1
    ),
    "- the noisy-or across sentences": with_settings(elsewhere=0),
    "- induced prototypes, but one a type": with_settings(prototype_ratio=1e9),
    "- distributional neighbours": with_settings(min_vector_count=10**9),
    "- the priors from grammar": with_settings(path_weight=0),
    "a tenth of the database + prototypes": TENTH,
    "- the model of coverage": with_settings(
        TENTH, sure_curated=-1, prior_precision=1e-9
    ),
    "- the database": Setup(prototypes=True),
}
KEPT_PATHS: dict[str, Callable[[Paths], Flags]] = {
    "- arguments above or beside the trigger (sinking)": lambda p: (
        p.source_side[:, 0] < 0
    ),
    "- coordination and apposition": lambda p: p.coordination == 0,
    "- two events on one word": lambda p: p.sources != p.targets,
}


def run_row(name: str, seed: int) -> tuple[Counts, float]:
    def find_some(*arguments: Any) -> tuple[Any, Paths]:
        near, paths = find_paths(*arguments)
        kept = (
            KEPT_PATHS[name](paths) if name in KEPT_PATHS else np.ones(len(near), bool)
        )
        return near[kept], paths.select(kept)

    with patch("spacy_guspee.structure.candidates.find_paths", find_some):
        return run(ROWS[name], seed)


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
