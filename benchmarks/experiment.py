"""Train on BioNLP'09 train under some supervision, and score on devel."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain
from multiprocessing import Pool
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_guspee import get_mentions
from spacy_guspee.database.facts import Fact, fact_of
from spacy_guspee.database.jsonl import write_database
from spacy_guspee.events.anchors import DocText
from spacy_guspee.events.document import Document
from spacy_guspee.events.scoring import TOTAL, Counts, as_annotated, score_events
from spacy_guspee.formats.documents import read_annotated
from spacy_guspee.jobs.processes import usable_cores
from spacy_guspee.pipeline.corpus import read_docbins
from spacy_guspee.pipeline.training import train_extractor
from spacy_guspee.syntax.trees import Trees, build_trees

CORPUS = Path("corpus")
TEXT, ANNOTATED = CORPUS / "text.spacy", CORPUS / "annotated.spacy"
DATABASE, PROTOTYPES = CORPUS / "database.jsonl", Path("assets/prototypes.json")
SEEDS = range(3)


class Setup(NamedTuple):
    database: float = 0  # the share of train abstracts whose events it holds
    prototypes: bool = False
    text: float = 1  # the share of train abstracts that is read
    annotated: bool = False
    preset: str = "default"
    keep_fact: Callable[[Fact], bool] = bool
    model: dict[str, Any] | None = None  # sections of the model's config


@cache
def gold(part: str) -> list[Document]:
    return list(read_annotated([CORPUS / "genia" / part]))


@cache
def parsed(name: str) -> list[Doc]:
    return [
        doc
        for _, doc in read_docbins([CORPUS / f"{name}.spacy"], spacy.blank("en").vocab)
    ]


def train_split[T](items: Sequence[T]) -> tuple[list[T], list[T]]:
    """Hold out every fourth train abstract, for comparing settings."""
    return [item for i, item in enumerate(items, 1) if i % 4], list(items[3::4])


def trees_of(docs: Iterable[Doc]) -> Trees:
    return build_trees((DocText(doc), get_mentions(doc)) for doc in docs)


def train(setup: Setup, seed: int) -> Language:
    rng = random.Random(seed)
    with TemporaryDirectory() as scratch:
        database, text = Path(scratch, "database.jsonl"), TEXT
        facts = [
            fact_of(e)
            for d in _sample(gold("annotated"), setup.database, rng)
            for e in d.events or ()
        ]
        write_database(filter(setup.keep_fact, facts), database)
        if setup.text < 1:
            text = Path(scratch, "text.spacy")
            DocBin(
                docs=_sample(parsed("text"), setup.text, rng), store_user_data=True
            ).to_disk(text)
        return train_extractor(
            setup.preset,
            text=[] if setup.annotated else [text],
            annotated=[ANNOTATED] if setup.annotated else [],
            database=[database],
            prototypes=PROTOTYPES if setup.prototypes else None,
            seed=seed,
            overrides={
                f"components.guspee.model.{k}": v
                for k, v in (setup.model or {}).items()
            },
        )


def _sample[T](items: Sequence[T], share: float, rng: random.Random) -> list[T]:
    return [
        items[i]
        for i in sorted(rng.sample(range(len(items)), round(share * len(items))))
    ]


def predict(nlp: Language) -> list[Doc]:
    return list(nlp.pipe(doc.copy() for doc in parsed("devel")))


def scores(docs: Iterable[Doc]) -> dict[str, Counts]:
    pairs = zip(gold("devel"), (doc._.events for doc in docs), strict=True)
    return score_events(as_annotated(list(pairs)))


def run(setup: Setup, seed: int) -> tuple[Counts, float]:
    """Return the devel counts, and the seconds that training took."""
    start = perf_counter()
    nlp = train(setup, seed)
    seconds = perf_counter() - start
    return scores(predict(nlp))[TOTAL], seconds


def in_parallel[T](
    function: Callable[..., T], jobs: Iterable[tuple[Any, ...]]
) -> list[T]:
    with Pool(usable_cores()) as pool:
        return pool.starmap(function, jobs, chunksize=1)


def percent(*values: float) -> list[str]:
    return [f"{100 * value:.1f}" for value in values]


def median_f1(results: Iterable[tuple[Counts, float]]) -> float:
    return median(counts.f1 for counts, _ in results)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print(flush=True)
