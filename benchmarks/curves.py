"""The paper's Figures 3 and 4, for the default model with prototypes."""

from functools import cache
from pathlib import Path

import typer
from matplotlib.figure import Figure

from .experiment import SEEDS, Setup, in_parallel, median_f1, run

SHARES = (0.1, 0.25, 0.5, 1.0)


@cache
def f1(database: float, text: float) -> float:
    setup = Setup(database=database, text=text, prototypes=True)
    return 100 * median_f1(in_parallel(run, [(setup, seed) for seed in SEEDS]))


def plot(path: Path, x_label: str, curves: dict[str, list[float]]) -> None:
    figure = Figure(figsize=(5.5, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, values in curves.items():
        axes.plot(SHARES, values, marker="o", label=name)
        print(f"{name}: {', '.join(f'{value:.1f}' for value in values)}")
    axes.axhline(f1(0, 1), color="grey", linestyle="--", label="prototypes alone")
    axes.set(xlabel=x_label, ylabel="Event F1 on devel", xticks=SHARES)
    axes.legend()
    figure.savefig(path, dpi=110)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    partial = {
        "partial database, all text": [f1(share, 1) for share in SHARES],
        "whole database, partial text": [f1(1, share) for share in SHARES],
    }
    plot(folder / "partial-data.png", "Share of the train abstracts", partial)
    growing = {
        f"{size:.0%} of the database": [f1(size, share) for share in SHARES]
        for size in (0.5, 0.1)
    }
    plot(folder / "more-text.png", "Share of the train text", growing)


if __name__ == "__main__":
    typer.run(main)
