"""The curated list: how far its score can be trusted, and what updates and the page cost."""

import csv
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Annotated

import numpy as np
import typer
from matplotlib.figure import Figure
from playwright.sync_api import Page, sync_playwright

from scripts.fit_list import judged_rows, log_loss
from spacy_guspee import Identifier, Mention
from spacy_guspee.collector import collector_paused
from spacy_guspee.curation import KnownFacts, Row, Tally, find_evidence
from spacy_guspee.curation.page import write_page
from spacy_guspee.curation.scoring import Paper
from spacy_guspee.database.reading import read_database
from spacy_guspee.events.fact_scoring import TYPED, GoldDocument, score_facts
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.formats.fact_files import read_gold
from spacy_guspee.formats.folders import STORE
from spacy_guspee.pipeline.docs import process
from spacy_guspee.pipeline.loading import Recipe, load_for_extraction
from spacy_guspee.pipeline.names import find_linker

from .experiment import CORPUS, percent, print_table
from .speed.inputs import PUBMED, write_jsonl
from .speed.jobs import DATABASES
from .speed.measuring import GUSPEE, Cost, measure_command

IMAGE = Path("docs/images/calibration.png")
OLD_PAPERS, NEW_PAPERS = 9500, 500
PAGE_PAPERS, PAGE_FACTS = 500, 75_000
BINS, REPEATS = 10, 5
RANKINGS: dict[str, Callable[[Row], float]] = {
    "`score`, with PID and TRRUST": lambda row: row.score,
    "`text_score`": lambda row: row.text_score,
    "the best sentence's score": lambda row: min(row.evidence[0].score, 0.999),
}
FILTERS = {
    "search for a gene": ["query", "TP53"],
    "filter by relation": ["relation", "binds"],
    "filter by organism": ["organism", "mouse"],
    "look for words, the first time": ["text", "kinase"],
    "look for other words": ["text", "mice"],
}
FILTER = """async ([name, value]) => {
  const field = document.forms[0].elements[name];
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  do await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  while (document.getElementById("shown").textContent.startsWith("Reading"));
}"""


def calibration(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Return the mean score and the share that is right, in each tenth of the list."""
    parts = np.array_split(np.argsort(-scores, kind="stable"), BINS)
    return np.array([(scores[part].mean(), truth[part].mean()) for part in parts])


def typed_precision(rows: Iterable[Row], golds: Sequence[GoldDocument]) -> float:
    """As `guspee evaluate` counts it: by label and document."""
    statements = defaultdict(list)
    for item in (item for row in rows for paper in row.standing for item in paper):
        statement = item.source.text, item.relation, item.target.text
        statements[item.document].append(statement)
    return score_facts(golds, statements)[TYPED].precision


def accuracy(model: str | None) -> None:
    golds = read_gold(CORPUS / "regulatome" / "devel" / "gold.jsonl")
    rows, verdicts = zip(*judged_rows(model, golds, DATABASES), strict=True)
    truth, table = np.array(verdicts), []
    print(f"{len(rows):,} facts, of which {truth.mean():.1%} are right")
    figure = Figure(figsize=(4.4, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="lightgray")
    for name, ranking in RANKINGS.items():
        scores = np.array(list(map(ranking, rows)))
        means, right = calibration(scores, truth).T
        errors = np.abs(means - right).mean(), log_loss(scores, truth) / len(rows)
        top = sorted(rows, key=ranking, reverse=True)[: len(rows) // BINS]
        shares = percent(
            right[0], typed_precision(top, golds), right[: BINS // 2].mean()
        )
        table.append([name, *shares, *(f"{error:.3f}" for error in errors)])
        axes.plot(means, right, "o-", markersize=4, label=name.replace("`", ""))
    print_table(
        [
            "Ranked by",
            "Top tenth right",
            "By label",
            "Top half",
            "Calibration error",
            "Log loss",
        ],
        table,
    )
    axes.set(xlabel="Mean score of a tenth of the list", ylabel="Share that is right")
    axes.legend()
    figure.savefig(IMAGE, dpi=110)


def curate(model: str | None, *arguments: object) -> Cost:
    options = ["--database", DATABASES, *(["--model", model] if model else [])]
    cost = measure_command(*GUSPEE, "curate", *arguments, *options, is_cpu=True)
    assert cost.status == 0
    return cost


def lines_of(folder: Path) -> list[tuple[str, ...]]:
    """Only an update marks what is new."""
    with (folder / "facts.tsv").open(encoding="utf8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(*(row | {"change": "", "new_papers": ""}).values(),) for row in rows]


def update(model: str | None, folder: Path) -> None:
    documents = list(read_documents([PUBMED / "recent.jsonl.gz"]))
    old = write_jsonl(documents[:OLD_PAPERS], folder / "old.jsonl")
    new = write_jsonl(documents[OLD_PAPERS:][:NEW_PAPERS], folder / "new.jsonl")
    fresh = curate(model, old, new, "-o", folder / "fresh")
    curate(model, old, "-o", folder / "updated")
    old.unlink()
    added = curate(model, new, "-o", folder / "updated", "--update")
    runs = {"all at once": fresh, f"the last {NEW_PAPERS}, with `--update`": added}
    print_table(
        ["Run", "CPU seconds", "Share", "Peak MB"],
        (
            [name, f"{c.seconds:.1f}", f"{c.seconds / fresh.seconds:.2f}", c.megabytes]
            for name, c in runs.items()
        ),
    )
    first, second = lines_of(folder / "fresh"), lines_of(folder / "updated")
    megabytes = (folder / "updated" / STORE).stat().st_size >> 20
    print(
        f"{len(first):,} and {len(second):,} facts; {len({*first} - {*second})} rows "
        f"differ; same order: {first == second}. The store takes {megabytes} MB.\n"
    )


def multiplied(rows: Sequence[Row]) -> list[Row]:
    """Each further copy of the list has genes, papers and sentences of its own."""

    def copied(papers: list[Paper], copy: int) -> list[Paper]:
        return [
            [
                e._replace(
                    document=f"{e.document}{copy}", sentence=f"{e.sentence} {copy}"
                )
                for e in paper
            ]
            for paper in papers
        ]

    def renamed(mention: Mention, copy: int) -> Mention:
        own = Identifier(f"COPY:{mention.name}.{copy}", f"{mention.name}.{copy}")
        return replace(mention, identifiers=(own,)) if copy else mention

    copies = (
        row._replace(
            source=renamed(row.source, n),
            target=renamed(row.target, n),
            standing=copied(row.standing, n),
        )
        for n in count()
        for row in rows
    )
    return sorted(islice(copies, PAGE_FACTS), key=lambda row: -row.score)


@collector_paused()
def write_long_page(model: str | None, path: Path) -> None:
    nlp, tally = load_for_extraction(Recipe(model)), Tally()
    documents = islice(read_documents([PUBMED / "recent.jsonl.gz"]), PAGE_PAPERS)
    for doc, id_ in process(nlp, documents):
        tally.add(find_evidence(doc, id_))
    names = find_linker(nlp).names
    rows = tally.rows(KnownFacts(read_database([DATABASES]), names=names))
    with path.open("w", encoding="utf8") as file:
        write_page(multiplied(rows), tally.documents, file, names=names)


def time_page(path: Path) -> None:
    costs = defaultdict(list)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(REPEATS):
            with browser.new_page() as tab:
                for step, *cost in timed_steps(tab, path):
                    costs[step].append(cost)
    print(f"A page of {PAGE_FACTS:,} facts takes {path.stat().st_size >> 20} MB.")
    print_table(
        ["Step", "Milliseconds by the clock", "CPU milliseconds"],
        (
            [step, *(f"{1000 * seconds:,.0f}" for seconds in np.median(own, axis=0))]
            for step, own in costs.items()
        ),
    )


def timed_steps(tab: Page, path: Path) -> Iterator[tuple[str, float, float]]:
    """Yield the seconds until each step is drawn: by the clock, and of the main thread."""
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def clocks() -> np.ndarray:
        metrics = session.send("Performance.getMetrics")["metrics"]
        busy = next(m["value"] for m in metrics if m["name"] == "TaskDuration")
        return np.array([perf_counter(), busy])

    start = clocks()
    tab.goto(path.as_uri())
    tab.wait_for_selector(".fact")
    yield "open", *(clocks() - start)
    for step, change in FILTERS.items():
        start = clocks()
        tab.evaluate(FILTER, change)
        yield step, *(clocks() - start)
        tab.evaluate(FILTER, [change[0], ""])


def main(
    sections: Annotated[list[str], typer.Argument(help="accuracy, update, page")],
    model: str | None = None,
) -> None:
    # First, since a command's peak memory counts that of the process that starts it.
    with TemporaryDirectory() as name:
        if "update" in sections:
            update(model, Path(name))
        if "page" in sections:
            write_long_page(model, path := Path(name, "long.html"))
            time_page(path)
    if "accuracy" in sections:
        accuracy(model)


if __name__ == "__main__":
    typer.run(main)
