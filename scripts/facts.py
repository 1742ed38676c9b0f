"""Lay out the bundled fact scorer's training text, each source with its database."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

import srsly
import typer

from spacy_guspee.cli.parse import parse
from spacy_guspee.events.fact_scoring import MODIFICATIONS, OUT_OF_SCOPE, GoldDocument
from spacy_guspee.events.relations import Relation
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.formats.fact_files import read_gold

from . import regulatome
from .phrases import MODIFYING
from .phrasings import generate
from .sources import corpus_folder, held_out_pmids

GENERATED, N_GENERATED = "generated", 12_000
# RegulaTome's names for the reactions that its scorer does not tell apart.
REACTION = re.compile(r"catalysis_of_(de)?(.*)")
OTHER_ASPECTS = {"geranylgeranylation": "prenylation", "farnesylation": "prenylation"}
TAG = re.compile(r"<(TF|TG)>(.*?)</\1>")
MODES = {"ACTIVATION": 1, "REPRESSION": -1, "UNDEFINED": 0}
Example = tuple[dict[str, Any], list[dict[str, Any]]]  # a document and its facts


def main(abstracts: Path, output: Path) -> None:
    """Write SOURCE.jsonl, SOURCE.spacy and SOURCE-facts.jsonl to OUTPUT.

    The ABSTRACTS have no facts, and become plain.spacy.
    """
    held_out = held_out_pmids()
    golds = read_gold(corpus_folder("regulatome") / "train.jsonl")
    output.mkdir(parents=True, exist_ok=True)
    sources = {
        "regulatome": (annotated(gold) for gold in golds if not is_for_tuning(gold.id)),
        "tuning": (annotated(gold) for gold in golds if is_for_tuning(gold.id)),
        GENERATED: generated(N_GENERATED),
    }
    for name, examples in sources.items():
        write(
            output, name, (e for e in examples if pmid_of(e[0]["id"]) not in held_out)
        )
    held_out |= {pmid_of(gold.id) for gold in golds}
    plain = ({"id": d.id, "text": d.text} for d in read_documents([abstracts]))
    write_text(output / "plain.jsonl", (d for d in plain if d["id"] not in held_out))


def pmid_of(id_: str) -> str:
    return id_.partition("_")[0]


def is_for_tuning(id_: str) -> bool:
    """Say whether a document is kept from the model whose settings it judges."""
    return crc32(pmid_of(id_).encode()) % 3 == 0


def write(output: Path, name: str, examples: Iterable[Example]) -> None:
    documents, facts = zip(*examples, strict=True)
    write_text(output / f"{name}.jsonl", documents)
    srsly.write_jsonl(
        output / f"{name}-facts.jsonl", (fact for own in facts for fact in own)
    )


def write_text(path: Path, documents: Iterable[dict[str, Any]]) -> None:
    srsly.write_jsonl(path, documents)
    parse([path], path.with_suffix(".spacy"), overwrite=True)


def flat(
    source: str, relation: Relation | str, target: str, id_: str
) -> dict[str, Any]:
    return {
        "source": source,
        "relation": str(relation),
        "target": target,
        "documents": [id_],
    }


def annotated(gold: GoldDocument) -> Example:
    facts = regulatome.flat_facts([gold])
    for source, kind, target in gold.relations:
        if kind == OUT_OF_SCOPE:
            # It covers indirect effects on these, so such a pair is no negative example.
            types = [*map(str.capitalize, MODIFYING), "Localization"]
            for cause, theme in ((source, target), (target, source)):
                facts.append(
                    {
                        "type": "Regulation",
                        "Cause": cause,
                        "Theme": {"type": types, "Theme": theme},
                    }
                )
        elif (reaction := REACTION.search(kind.lower())) and reaction[
            2
        ] not in MODIFICATIONS:
            aspect = OTHER_ASPECTS.get(reaction[2], reaction[2])
            sign = -1 if reaction[1] or "removal" in aspect else 1
            relation = Relation(aspect if aspect in MODIFYING else "modification", sign)
            facts.append(flat(source, relation, target, gold.id))
    return {
        "id": gold.id,
        "text": gold.text,
        "mentions": regulatome.mentions(gold),
    }, facts


def generated(count: int) -> Iterator[Example]:
    with (corpus_folder("pathways/hgnc") / "hgnc_entries.tsv").open(
        encoding="utf8"
    ) as file:
        rows = csv.DictReader(file, delimiter="\t")
        symbols = [
            row["Approved symbol"]
            for row in rows
            if row["Locus type"] == "gene with protein product"
        ]
    for number, (text, spans, facts) in enumerate(generate(symbols, count)):
        id_, mentions = (
            f"{GENERATED}-{number}",
            [{"start": a, "end": b} for a, b in spans],
        )
        yield (
            {"id": id_, "text": text, "mentions": mentions},
            [flat(*fact, id_) for fact in facts],
        )


def extri2() -> Iterator[Example]:
    """Yield ExTRI2's sentences, each under its PMID and its number."""
    path = (
        corpus_folder("ExTRI2") / "classifiers_training" / "data" / "MoR_span_data.tsv"
    )
    by_sentence = defaultdict(list)
    with path.open(encoding="utf8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            by_sentence[
                row["#TRI ID"].partition(":")[0], TAG.sub(r"\2", row["texts"])
            ].append(row)
    for number, ((pmid, text), rows) in enumerate(by_sentence.items()):
        id_, spans, facts = f"{pmid}_{number}", set(), []
        for row in rows:
            ends = {}
            for tag in TAG.finditer(row["texts"]):
                start = len(TAG.sub(r"\2", row["texts"][: tag.start()]))
                spans.add((start, start + len(tag[2])))
                ends[tag[1]] = tag[2]
            if len(ends) == 2:
                facts.append(
                    flat(
                        ends["TF"],
                        Relation("expression", MODES[row["Type"]]),
                        ends["TG"],
                        id_,
                    )
                )
        yield (
            {
                "id": id_,
                "text": text,
                "mentions": [{"start": a, "end": b} for a, b in sorted(spans)],
            },
            facts,
        )


if __name__ == "__main__":
    typer.run(main)
