"""Score facts on RegulaTome devel. Name sections to run only those; the default is all."""

import random
import sys
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc

import spacy_guspee
from scripts.facts import extri2, pmid_of
from scripts.sources import corpus_folder, held_out_pmids
from spacy_guspee.cli.parse import parse
from spacy_guspee.database.facts import Fact, written_names
from spacy_guspee.database.pairs import pairs_in
from spacy_guspee.database.reading import Survey, read_database
from spacy_guspee.errors import InputError
from spacy_guspee.events.fact_scoring import PAIRS, TYPED, Judge, score_facts
from spacy_guspee.events.relations import BINDS, read_relation
from spacy_guspee.events.scoring import TOTAL, Counts
from spacy_guspee.events.structures import name_key
from spacy_guspee.formats.fact_files import read_gold
from spacy_guspee.learning.hashed import incidence
from spacy_guspee.models.conditional.batch import Batch
from spacy_guspee.models.pairs.settings import PairSettings
from spacy_guspee.models.pairs.words import mention_pairs
from spacy_guspee.names.grounding import ground_facts
from spacy_guspee.pipeline.corpus import read_docbins
from spacy_guspee.pipeline.names import find_linker
from spacy_guspee.pipeline.training import train_extractor
from spacy_guspee.syntax.trees import Trees

from .experiment import (
    ANNOTATED,
    CORPUS,
    SEEDS,
    percent,
    predict,
    print_table,
    scores,
    trees_of,
)

FOLDER = CORPUS / "regulatome"
SURE, N_DECISIONS = 0.8, 300


def parsed(name: str) -> Path:
    """Parse FOLDER's NAME.jsonl, once."""
    if not (path := FOLDER / f"{name}.spacy").exists():
        parse([path.with_suffix(".jsonl")], path)
    return path


def training_text(name: str, documents: Iterable[dict[str, Any]]) -> Path:
    held_out = held_out_pmids()
    srsly.write_jsonl(
        FOLDER / f"{name}.jsonl",
        (d for d in documents if pmid_of(d["id"]) not in held_out),
    )
    return parsed(name)


@cache
def regulatome() -> tuple[Path, list[Fact]]:
    text = training_text("text", srsly.read_jsonl(FOLDER / "train" / "given.jsonl"))
    return text, read_database([FOLDER / "train" / "database.jsonl"])


@cache
def docs_of(path: Path) -> list[Doc]:
    return [doc for _, doc in read_docbins([path], spacy.blank("en").vocab)]


def counted(docs: Iterable[Doc], least: float = 0) -> dict[str, Counts]:
    statements = {
        doc.user_data["id"]: [
            (f.source.text, read_relation(f.relation), f.target.text)
            for f in doc._.facts
            if f.score >= least and not f.negated
        ]
        for doc in docs
    }
    return score_facts(read_gold(FOLDER / "devel" / "gold.jsonl"), statements)


def read(extractor: Any, kind: str = "given") -> list[Doc]:
    return list(extractor.pipe(doc.copy() for doc in docs_of(parsed(f"devel/{kind}"))))


def train(text: Path, facts: list[Fact], seed: int, **options: Any) -> Language:
    names = find_linker(spacy_guspee.load()).names
    return train_extractor(
        "default", [text], database=Survey(facts, {}), seed=seed, names=names, **options
    )


def uncited(facts: Iterable[Fact]) -> list[Fact]:
    return [fact._replace(documents=()) for fact in facts]


def shuffled(facts: list[Fact], seed: int) -> list[Fact]:
    """Swap each name for one that is about as well known: as many pairs, but false."""
    counts, rng = Counter(written_names(facts)), random.Random(seed)
    by_fame = sorted(counts, key=lambda name: (counts[name], name))
    groups = [by_fame[start : start + 20] for start in range(0, len(by_fame), 20)]
    swaps = {
        a: b for g in groups for a, b in zip(g, rng.sample(g, len(g)), strict=True)
    }
    return ground_facts(facts, swaps.__getitem__, None)


def teaching() -> None:
    """A blank model under each database, beside its control."""
    text, facts = regulatome()
    sentences = ({"id": d["id"], "text": d["text"]} for d, _ in extri2())
    trrust = read_database(
        [corpus_folder("pathways/trrust") / "trrust_rawdata.human.tsv"]
    )
    setups = {
        "RegulaTome train's pairs, with citations": (text, facts, 1, TYPED),
        "the same, without citations": (text, uncited(facts), 1, TYPED),
        "a random third, without citations": (text, uncited(facts), 1 / 3, TYPED),
        "TRRUST, ExTRI2's sentences": (
            training_text("extri2", sentences),
            trrust,
            1,
            "expression",
        ),
    }

    def run(
        text: Path, facts: list[Fact], seed: int, label: str
    ) -> tuple[float, Counts, float]:
        start = process_time()
        try:
            nlp = train(text, facts, seed)
        except InputError:  # nothing can be learned
            return 0, Counts(), process_time() - start
        seconds = process_time() - start
        counts = counted(read(nlp))[label]
        return counts.f1, counts, seconds

    def row(
        name: str, text: Path, facts: list[Fact], share: float, label: str
    ) -> list[Any]:
        samples = [
            random.Random(seed).sample(facts, round(share * len(facts)))
            for seed in SEEDS
        ]
        runs = [
            run(text, own, seed, label)
            for seed, own in zip(SEEDS, samples, strict=True)
        ]
        _, middle, seconds = sorted(runs, key=lambda run: run[0])[len(runs) // 2]
        control = run(text, shuffled(samples[0], 0), 0, label)[0]
        by_seed = ", ".join(percent(*(f1 for f1, _, _ in runs)))
        return [
            name,
            *percent(middle.recall, middle.precision, middle.f1, control),
            by_seed,
            round(seconds),
        ]

    header = [
        "Database",
        "Recall",
        "Precision",
        "F1",
        "Shuffled",
        "F1 by seed",
        "Seconds",
    ]
    print_table(header, (row(name, *setup) for name, setup in setups.items()))


def continuing() -> None:
    start = train_extractor("default", annotated=[ANNOTATED])
    text, facts = regulatome()
    models = {"GENIA alone": start}
    for name, own in (
        ("continued", facts),
        ("continued, shuffled", shuffled(facts, 0)),
    ):
        models[name] = train(text, own, 0, start=start.get_pipe("guspee"))
    rows = (
        [name, *percent(counted(read(nlp))[TYPED].f1, scores(predict(nlp))[TOTAL].f1)]
        for name, nlp in models.items()
    )
    print_table(["Model", "RegulaTome, typed", "BioNLP'09 events"], rows)


def answered(extractor: Any, text: Path, path: Path) -> Path:
    """Write the gold answers to the facts that an extractor is least sure of."""
    judges = {
        gold.id: Judge(gold) for gold in read_gold(FOLDER / "train" / "gold.jsonl")
    }
    docs = extractor.pipe(doc.copy() for doc in docs_of(text))
    facts = [
        (doc.user_data["id"], f) for doc in docs for f in doc._.facts if not f.negated
    ]
    rows: dict[Any, list[str]] = {}
    for id_, fact in sorted(facts, key=lambda found: abs(found[1].score - 0.5)):
        stated = fact.source.text, read_relation(fact.relation), fact.target.text
        if len(rows) < N_DECISIONS and (answers := judges[id_].answers([stated])):
            verdict = "accepted" if answers <= judges[id_].gold else "rejected"
            row = [fact.source.name, fact.relation, fact.target.name, verdict, id_]
            rows.setdefault((id_, frozenset(map(name_key, row[:3:2]))), row)
    header = ["source", "relation", "target", "decision", "document"]
    return write_rows(path, [header, *rows.values()])


def write_rows(path: Path, rows: Iterable[list[str]]) -> Path:
    path.write_text("".join("\t".join(row) + "\n" for row in rows))
    return path


def with_shuffled_verdicts(path: Path) -> Path:
    header, *rows = (line.split("\t") for line in path.read_text().splitlines())
    column = header.index("decision")
    verdicts = random.Random(0).sample([row[column] for row in rows], len(rows))
    for row, verdict in zip(rows, verdicts, strict=True):
        row[column] = verdict
    return write_rows(path.with_stem("shuffled-decisions"), [header, *rows])


def deciding() -> None:
    """Both models take the decisions on what the first one reads in RegulaTome train."""
    text, _ = regulatome()
    genia = train_extractor("default", annotated=[ANNOTATED]).get_pipe("guspee")
    path, rows = answered(genia, text, FOLDER / "decisions.tsv"), []
    for name, start, decisions in (
        ("GENIA alone", genia, path),
        ("GENIA alone, verdicts shuffled", genia, with_shuffled_verdicts(path)),
        ("bundled", spacy_guspee.load().get_pipe("guspee"), path),
    ):
        taught = train(text, [], 0, start=start, decisions=decisions).get_pipe("guspee")
        for kind in ("given", "raw"):
            counts = [counted(read(extractor, kind)) for extractor in (start, taught)]
            figures = (c[key].f1 for key in (TYPED, PAIRS) for c in counts)
            rows.append([name, kind, *percent(*figures)])
    print_table(
        ["Model", "Mentions", "Typed before", "after", "Pairs before", "after"], rows
    )


def joinable(batch: Batch) -> Iterable[tuple[int, int]]:
    """Return the pairs of nodes that some labelling joins, whatever their relation."""
    graph = batch.candidates
    sizes = len(graph.words), len(graph.trees)

    def linked(is_used: Any) -> tuple[Any, Any]:
        to_event, to_entity = is_used & (graph.inner >= 0), is_used & (graph.inner < 0)
        return (
            incidence(
                graph.source[to_event], graph.inner[to_event], sizes[0], sizes[0]
            ),
            incidence(graph.source[to_entity], graph.target_node[to_entity], *sizes),
        )

    inner, themes = linked(graph.is_required)
    for _ in range(3):
        themes = themes + inner @ themes
    causing, causes = linked(~graph.is_required)
    return zip(*((causes + causing @ themes).T @ themes).nonzero(), strict=True)


def ceiling() -> None:
    """The share of the train facts that each model could express at all."""
    text, facts = regulatome()
    docs, model = docs_of(text), train(text, facts, 0).get_pipe("guspee").model
    ids, trees = [doc.user_data["id"] for doc in docs], trees_of(docs)
    names = {
        (ids[trees.document_of(node)], name_key(trees.mention(node).text))
        for node in np.flatnonzero(trees.mention_at >= 0).tolist()
    }
    wanted = [
        (
            id_,
            name_key(pair.source),
            name_key(pair.target),
            BINDS.aspect in pair.aspects,
        )
        for pair in pairs_in(facts)
        for id_ in {*pair.documents} & {id_ for id_, _ in names}
    ]

    def in_paths(part: Trees, length: int) -> Iterable[tuple[int, int]]:
        paths = mention_pairs(part, PairSettings(max_path_length=length))
        return zip(paths.sources, paths.targets, strict=True)

    ways = {
        "the pair scorer": lambda part: in_paths(part, PairSettings.max_path_length),
        "the chart, with the lexicon that these facts teach": lambda part: joinable(
            Batch(model, part)
        ),
        "the chart, with the bundled lexicon": lambda part: joinable(
            Batch(bundled, part)
        ),
    }
    bundled, rows = spacy_guspee.load().get_pipe("guspee").model, []
    for name, pairs in ways.items():
        found = {
            (
                ids[part.document_of(a)],
                *(name_key(part.mention(n).text) for n in (a, b)),
            )
            for part in map(trees.select, trees.batches())
            for a, b in pairs(part)
        }
        is_met = [
            (id_, a, b) in found or (binds and (id_, b, a) in found)
            for id_, a, b, binds in wanted
        ]
        rows.append([name, *percent(np.mean(is_met))])
    print_table(["Within reach of", "Share"], rows)


def bundled() -> None:
    pipe, rows = spacy_guspee.load().get_pipe("guspee"), []
    for kind in ("raw", "given"):
        docs = read(pipe, kind)
        every, sure = counted(docs), counted(docs, SURE)[TYPED]
        typed = every[TYPED]
        figures = (
            typed.recall,
            typed.precision,
            typed.f1,
            every[PAIRS].f1,
            sure.precision,
            sure.recall,
        )
        rows.append([kind, *percent(*figures)])
        print({label: percent(counts.f1)[0] for label, counts in every.items()})
    print_table(
        [
            "Mentions",
            "Recall",
            "Precision",
            "Typed",
            "Pairs",
            "Sure: precision",
            "recall",
        ],
        rows,
    )


SECTIONS = {
    section.__name__: section
    for section in (teaching, continuing, deciding, ceiling, bundled)
}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
