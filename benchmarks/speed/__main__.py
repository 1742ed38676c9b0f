"""Print the speed tables."""

from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.sources import corpus_folder
from spacy_guspee.formats.documents import read_documents

from ..experiment import ANNOTATED, CORPUS, DATABASE, TEXT, print_table
from . import chart, inputs, jobs
from .hard import hard_inputs
from .measuring import Cost, measure
from .targets import print_scaling, print_targets


def n_words(source: Path) -> int:
    return sum(len(document.text.split()) for document in read_documents([source]))


def interfaces(folder: Path) -> None:
    sources = inputs.four_sizes(folder)
    yardsticks = {
        size: measure(jobs.yardstick, source).seconds
        for size, source in sources.items()
    }

    def cell(size: str, cost: Cost) -> str:
        if size == "one sentence":
            return f"{1000 * cost.seconds:,.1f} ms"
        return f"{yardsticks[size] / cost.seconds:,.1f} ({cost.megabytes:,})"

    rows = (
        [name, *(cell(size, measure(job, source)) for size, source in sources.items())]
        for name, job in jobs.INTERFACES.items()
    )
    print_table(["Yardsticks (peak MB)", *sources], rows)


def training(folder: Path) -> None:
    real = {"database": [jobs.DATABASES], "keep_weights": True}
    simulated = {"database": [DATABASE]}
    small = inputs.pubmed(folder, 1400)
    runs = {
        "database, 800 parsed abstracts": (simulated, TEXT),
        "the same, `--preset paper`": ({**simulated, "preset": "paper"}, TEXT),
        "annotations, 800 parsed abstracts": ({"annotated": True}, ANNOTATED),
        "the same, `--preset event_parser`": (
            {"annotated": True, "preset": "event_parser"},
            ANNOTATED,
        ),
        "GENIA's database, 1,400 raw abstracts": (simulated, small),
        "PID + TRRUST, `--continue`, 1,400 raw abstracts": (real, small),
        "the same, 24,000 raw abstracts": (real, CORPUS / "pathways" / "text"),
    }
    costs = {
        name: measure(partial(jobs.run_train, o), source)
        for name, (o, source) in runs.items()
    }
    print_costs("`guspee train`, CPU time", costs)


def databases(folder: Path) -> None:
    sources = ("trrust", "pid-sif", "signor", "indra", "pid-biopax")
    data = corpus_folder("pathways")
    costs = {
        name: measure(jobs.read_facts, data / name)
        for name in sources
        if (data / name).is_dir()
    }
    print_costs(
        "Reading", {**costs, "HGNC and FamPlex": measure(jobs.read_tables, jobs.NAMES)}
    )


def hard(folder: Path) -> None:
    print_costs("Hard input, wall clock", hard_inputs(folder))


def recurrence(folder: Path) -> None:
    chart.main()


def print_costs(title: str, costs: dict[str, Cost]) -> None:
    rows = [
        [name, f"{c.seconds:.1f}", f"{c.megabytes:,}", c.status]
        for name, c in costs.items()
    ]
    print_table([title, "Seconds", "Peak MB", "Exit status"], rows)


def main() -> None:
    others: list[Path] = []
    sections = {
        "targets": partial(print_targets, others=others),
        "scaling": partial(print_scaling, others=others),
        **{s.__name__: s for s in (interfaces, training, databases, hard, recurrence)},
    }
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", choices=sections, help="by default, all")
    parser.add_argument(
        "--against",
        type=Path,
        action="append",
        default=[],
        metavar="CHECKOUT",
        help="another built checkout, for `targets` and `scaling`",
    )
    options = parser.parse_args()
    others += map(Path.resolve, options.against)
    for checkout in others:
        if not (checkout / "spacy_guspee").is_dir():
            parser.error(f"{checkout} is no checkout of spacy-guspee.")
    for name in options.sections or sections:
        with TemporaryDirectory() as scratch:
            sections[name](Path(scratch))


if __name__ == "__main__":
    main()
