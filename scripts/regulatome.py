"""Lay out RegulaTome as the inputs of `extract`, `train` and `evaluate`."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from pathlib import Path
from typing import Any

import srsly
import typer

from spacy_guspee.events.fact_scoring import (
    AMOUNTS,
    BINDING,
    MODIFICATIONS,
    OUT_OF_SCOPE,
    SIGNS,
    GoldDocument,
    label_of,
)
from spacy_guspee.events.relations import BINDS, GENERAL, Relation
from spacy_guspee.formats.fact_files import read_gold

from .sources import corpus_folder


def main(output: Path) -> None:
    """Write train/ and devel/ to OUTPUT.

    Each gets gold.jsonl, raw.jsonl (text alone), given.jsonl (text with mentions) and
    database.jsonl (flat facts that cite their documents).
    """
    for part in ("train", "devel"):
        file, folder = corpus_folder("regulatome") / f"{part}.jsonl", output / part
        golds = read_gold(file)
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / "gold.jsonl")
        raw = [{"id": gold.id, "text": gold.text} for gold in golds]
        given = (r | {"mentions": mentions(g)} for r, g in zip(raw, golds, strict=True))
        srsly.write_jsonl(folder / "raw.jsonl", raw)
        srsly.write_jsonl(folder / "given.jsonl", given)
        srsly.write_jsonl(folder / "database.jsonl", flat_facts(golds))


def mentions(gold: GoldDocument) -> list[Any]:
    """The corpus lists names without offsets. Of two that overlap, the longer wins."""
    spans: list[tuple[int, int]] = []
    for name in sorted(gold.entities, key=lambda name: -len(name)):
        whole = f"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])"
        for start, end in (found.span() for found in re.finditer(whole, gold.text)):
            if all(end <= a or b <= start for a, b in spans):
                spans.append((start, end))
    return [{"start": start, "end": end} for start, end in sorted(spans)]


def flat_facts(golds: Iterable[GoldDocument]) -> list[dict[str, Any]]:
    documents = defaultdict(set)
    for gold in golds:
        labels = defaultdict(set)
        for source, kind, target in gold.relations:
            if kind != OUT_OF_SCOPE:
                labels[source, target].add(label_of(kind))
        for (source, target), own in labels.items():
            for relation in _relations(own):
                documents[source, str(relation), target].add(gold.id)
    keys = "source", "relation", "target", "documents"
    return [
        dict(zip(keys, (*fact, sorted(documents[fact])), strict=True))
        for fact in sorted(documents)
    ]


def _relations(labels: Set[str]) -> Iterator[Relation]:
    """Beside expression or degradation, a sign is that effect's, and no fact itself."""
    signs = [sign for sign, label in SIGNS.items() if label in labels]
    amounts = labels & AMOUNTS.keys()
    yield from (Relation(name, sum(signs) * AMOUNTS[name][1]) for name in amounts)
    yield from (Relation(GENERAL, sign) for sign in signs if not amounts)
    for name in MODIFICATIONS:
        directions = {name: 1, f"de{name}": -1}
        yield from (
            Relation(name, directions[label]) for label in labels & {*directions}
        )
    if BINDING in labels:
        yield BINDS


if __name__ == "__main__":
    typer.run(main)
