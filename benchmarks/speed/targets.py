"""The headline figures, for this checkout and any others that are built."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from spacy_guspee.formats.documents import read_documents

from ..experiment import print_table
from . import inputs
from .measuring import GUSPEE, Cost, measure_command

HERE = Path(__file__).parents[2]
CALLS = Path(__file__).with_name("calls.py")
ROUNDS, STARTS = 3, 5
FIRST_RESULT = f"import spacy_guspee; spacy_guspee.load()({inputs.SENTENCE!r})._.events"


def environment(checkout: Path) -> dict[str, str]:
    """The checkout comes before any installed copy, and before the working folder."""
    path = os.pathsep.join(filter(None, [str(checkout), os.getenv("PYTHONPATH")]))
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return {**os.environ, **threads, "PYTHONPATH": path, "PYTHONSAFEPATH": "1"}


def run(checkout: Path, *command: object, is_cpu: bool = True) -> Cost:
    cost = measure_command(*command, is_cpu=is_cpu, env=environment(checkout))
    if cost.status:
        sys.exit(f"{' '.join(map(str, command))} failed in {checkout}.")
    return cost


def extract(
    checkout: Path, source: Path, *options: object, is_cpu: bool = True
) -> Cost:
    with TemporaryDirectory() as scratch:
        command = *GUSPEE, "extract", source, "-o", Path(scratch, "found.jsonl")
        return run(checkout, *command, *options, is_cpu=is_cpu)


def call(checkout: Path, way: str, source: Path) -> float:
    command = [sys.executable, str(CALLS), way, str(source)]
    return float(subprocess.check_output(command, env=environment(checkout)))


def cold_starts(checkout: Path, sentence: Path) -> list[float]:
    """Return the seconds of `import spacy`, of a first result, and of `extract`."""
    codes = "import spacy", FIRST_RESULT
    rounds = [
        [
            *(run(checkout, sys.executable, "-c", code).seconds for code in codes),
            extract(checkout, sentence).seconds,
        ]
        for _ in range(STARTS)
    ]
    return list(map(median, zip(*rounds, strict=True)))


def print_targets(folder: Path, others: Sequence[Path]) -> None:
    """Each round times the yardstick and every checkout, as a machine's speed drifts."""
    checkouts = [HERE, *others]
    sentence = inputs.four_sizes(folder)["one sentence"]
    given, raw = (inputs.all_of_genia(folder, s) for s in ((".txt", ".a1"), (".txt",)))
    documents = list(read_documents([raw]))
    texts = inputs.write_jsonl(documents, folder / "genia.jsonl")
    starts = {checkout: cold_starts(checkout, sentence) for checkout in checkouts}
    timers = {
        "`extract`, raw text": lambda c: extract(c, raw).seconds - starts[c][2],
        "`extract`, proteins given": lambda c: extract(c, given).seconds - starts[c][2],
        "`nlp.pipe`": lambda c: call(c, "pipe", texts),
        "`nlp(text)`": lambda c: call(c, "call", texts),
    }
    n_words = sum(len(document.text.split()) for document in documents)
    ratios = {name: {checkout: [] for checkout in checkouts} for name in timers}
    for _ in range(ROUNDS):
        yardstick = call(HERE, "yardstick", texts)
        print(f"The yardstick: {n_words / yardstick:,.0f} words a second", flush=True)
        for name, timer in timers.items():
            for checkout in checkouts:
                ratios[name][checkout].append(yardstick / timer(checkout))
    rows = {f"{n}, yardsticks": map(median, r.values()) for n, r in ratios.items()}
    for column, name in enumerate(("`load()`", "`extract`"), 1):
        rows[f"One sentence through {name}, against `import spacy`"] = [
            seconds[column] / seconds[0] for seconds in starts.values()
        ]
    print_table(
        [f"{len(documents):,} abstracts", *names(others)],
        [[name, *(f"{value:.1f}" for value in row)] for name, row in rows.items()],
    )


def print_scaling(folder: Path, others: Sequence[Path]) -> None:
    small, large = (inputs.pubmed(folder, count) for count in (1400, 14_000))
    columns = []
    for checkout in [HERE, *others]:
        few, many, shared = (
            extract(checkout, source, "--n-process", processes, is_cpu=False)
            for source, processes in ((small, 1), (large, 1), (large, 2))
        )
        costs = (f"{c.seconds:.1f} s, {c.megabytes:,} MB" for c in (few, many, shared))
        ratios = many.seconds / few.seconds, many.seconds / shared.seconds
        columns.append([*costs, *(f"{ratio:.2f}" for ratio in ratios)])
    rows = (
        "1,400 abstracts",
        "14,000 abstracts",
        "14,000 abstracts, two processes",
        "Ten times the input, times as long",
        "Two processes against one",
    )
    print_table(
        ["`guspee extract`, wall clock", *names(others)],
        zip(rows, *columns, strict=True),
    )


def names(others: Sequence[Path]) -> list[str]:
    return ["This checkout", *(checkout.name for checkout in others)]
