"""Print the speed tables. Name sections to run only those."""

import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from scripts.sources import corpus_folder
from spacy_guspee.formats.documents import read_documents

from ..experiment import ANNOTATED, CORPUS, DATABASE, TEXT, print_table
from . import chart, inputs, jobs
from .hard import hard_inputs
from .measuring import GUSPEE, Cost, Job, measure, measure_command


def n_words(source: Path) -> int:
    return sum(len(document.text.split()) for document in read_documents([source]))


def targets(folder: Path) -> None:
    """The headline figures. Start-up is the time for one sentence."""
    sentence = inputs.four_sizes(folder)["one sentence"]
    given, raw = (inputs.all_of_genia(folder, s) for s in ((".txt", ".a1"), (".txt",)))
    yardstick = measure(jobs.yardstick, raw).seconds
    print(f"The yardstick: {n_words(raw) / yardstick:,.0f} words a second")
    start_up = measure(jobs.run_extract, sentence).seconds
    measure(jobs.run_parse, given)

    def middle(job: Job, source: Path) -> float:
        return median(measure(job, source).seconds for _ in range(3))

    seconds = {
        "`guspee extract`, proteins given": middle(jobs.run_extract, given) - start_up,
        "`guspee extract`, raw text": middle(jobs.run_extract, raw) - start_up,
        "the `guspee` component, events read": middle(
            partial(jobs.component, "guspee"), given
        ),
    }
    print_table(
        ["1,210 abstracts", "Yardsticks"],
        [[n, f"{yardstick / s:.1f}"] for n, s in seconds.items()],
    )
    first_result = (
        f"import spacy_guspee; spacy_guspee.load()({inputs.SENTENCE!r})._.events"
    )
    commands = {
        "`import spacy`": [sys.executable, "-c", "import spacy"],
        "`load()` and a first result": [sys.executable, "-c", first_result],
        "`guspee extract` of one sentence": [*GUSPEE, "extract", sentence],
    }
    print_table(
        ["Cold start, median of five", "Seconds"],
        [
            [name, f"{median(measure_command(*command).seconds for _ in range(5)):.2f}"]
            for name, command in commands.items()
        ],
    )


def scaling(folder: Path) -> None:
    runs = [(1400, 1), (14_000, 1), (14_000, 2)]
    costs = {
        f"{count:,} abstracts, --n-process {n}": measure_command(
            *GUSPEE, "extract", inputs.pubmed(folder, count), "--n-process", n,
            "-o", folder / f"{count}-{n}.out",
        )
        for count, n in runs
    }  # fmt: skip
    print_costs("`guspee extract`, wall clock", costs)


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


SECTIONS = {
    section.__name__: section
    for section in (targets, scaling, interfaces, training, databases, hard, recurrence)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(
            f"There is no section {min(unknown)}. Choose from {', '.join(SECTIONS)}."
        )
    for name in sys.argv[1:] or SECTIONS:
        with TemporaryDirectory() as scratch:
            SECTIONS[name](Path(scratch))
