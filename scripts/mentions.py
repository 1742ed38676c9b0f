"""Gather the tagger's data from every corpus, each for the labels that it marks."""

import csv
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import spacy
import srsly
import typer
from spacy.tokens import DocBin

from spacy_guspee.errors import InputError
from spacy_guspee.events.document import Document
from spacy_guspee.events.mentions import CHEMICAL, FAMILY, PROTEIN
from spacy_guspee.events.structures import Mention
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.formats.files import open_bytes
from spacy_guspee.formats.pubtator import read_pubtator
from spacy_guspee.names import Names, read_names
from spacy_guspee.pipeline.docs import make_doc
from spacy_guspee.pipeline.proteins import HABITS, UNLABELLED
from spacy_guspee.spelling import Folded

from .sources import corpus_folder, held_out_pmids

LABELS = (PROTEIN, FAMILY, CHEMICAL)
GENE, ANY = f"{PROTEIN}|{FAMILY}", "|".join(LABELS)
UNSURE = f"{ANY}|O"
HELD_OUT_BIORED = 5  # one abstract in this many
DEV = 40  # likewise, to watch training by


class Corpus(NamedTuple):
    name: str
    documents: list[Document]
    labels: Mapping[str, str]  # from its own to the tagger's
    unlabelled: tuple[str, ...] = ()
    has_own_habits: bool = True


@cache
def read_aioner(name: str) -> list[Document]:
    path = corpus_folder("AIONER") / "data" / "pubtator" / f"{name}.PubTator"
    documents = []
    with open_bytes(path) as file:
        # A few of these corpora's offsets miss their names.
        for _, document in read_pubtator(path, file, check_names=False):
            if isinstance(document, InputError):
                raise document
            assert isinstance(document, Document)
            text = document.text.replace("\n", " ")
            documents.append(Document(document.id, text, document.mentions or []))
    return documents


def read_regulatome(part: str) -> list[Document]:
    """The files give each document's names, so a mention is any place that has one."""
    documents = []
    for row in srsly.read_jsonl(corpus_folder("regulatome") / f"{part}.jsonl"):
        taken: set[int] = set()
        mentions = []
        for name in sorted(row["entities"], key=len, reverse=True):
            whole = rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])"
            for match in re.finditer(whole, row["text"]):
                if taken.isdisjoint(range(*match.span())):
                    taken.update(range(*match.span()))
                    mentions.append(Mention(name, *match.span(), "Entity"))
        mentions.sort(key=lambda mention: mention.start_char)
        documents.append(Document(row["id"], row["text"], mentions))
    return documents


def _with_doubts(document: Document) -> Document:
    """Matching by name marks every "2" of a text with "ERK1/2", and no "pAkt"."""
    mentions = [
        replace(m, label="Unsure") if re.fullmatch(r"\W*(\d+|\w)\W*", m.text) else m
        for m in document.mentions or ()
    ]
    for name in {m.text for m in mentions if len(m.text) > 2}:
        for match in re.finditer(re.escape(name), document.text):
            mentions.append(Mention(name, *match.span(), "Unsure"))
    # The first of two that overlap decides, and the longer comes first.
    taken = {
        n for m in document.mentions or () for n in range(m.start_char, m.end_char)
    }
    own = len(document.mentions or ())
    more = [
        m for m in mentions[own:] if taken.isdisjoint(range(m.start_char, m.end_char))
    ]
    return replace(document, mentions=mentions[:own] + more)


def read_bionlp(name: str, *parts: str) -> list[Document]:
    folder = corpus_folder(f"bionlp-st-{name}") / "original-data"
    return list(read_documents([folder / part for part in parts]))


def read_extri() -> list[Document]:
    """Each row marks two genes of a sentence, and leaves the others out."""
    path = corpus_folder("ExTRI2") / "classifiers_training/data/MoR_span_data.tsv"
    found: dict[tuple[str, str], set[Mention]] = {}
    with path.open(encoding="utf8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            parts = re.split("</?T[FG]>", row["texts"])
            own = found.setdefault(
                (row["#TRI ID"].split(":")[0], "".join(parts)), set()
            )
            for number in range(1, len(parts), 2):
                start, name = len("".join(parts[:number])), parts[number]
                if name.strip():
                    own.add(Mention(name, start, start + len(name), "Gene"))
    papers: dict[str, Document] = {}
    for (pmid, text), mentions in found.items():
        paper = papers.setdefault(pmid, Document(pmid, "", []))
        shift = len(paper.text)
        paper.text += text + " "
        paper.mentions = (paper.mentions or []) + [
            replace(m, start_char=m.start_char + shift, end_char=m.end_char + shift)
            for m in sorted(mentions, key=lambda m: (m.start_char, m.end_char))
        ]
    return list(papers.values())


def pmid(document: Document) -> str:
    return document.id.removeprefix("PMID-").partition("_")[0]


def _one_in(count: int, document: Document, purpose: str) -> bool:
    return zlib.crc32(f"{purpose} {pmid(document)}".encode()) % count == 0


def held_out_biored() -> list[Document]:
    return [
        document
        for document in read_aioner("BioRED_TrainDev")
        if _one_in(HELD_OUT_BIORED, document, "report")
    ]


@cache
def unseen_pmids() -> set[str]:
    """Return the papers that neither the tagger nor the name index may learn from."""
    return held_out_pmids() | set(map(pmid, held_out_biored()))


def read_corpora() -> Iterator[Corpus]:
    regulatome = list(map(_with_doubts, read_regulatome("train")))
    only_proteins = {"Protein": PROTEIN}, (FAMILY, CHEMICAL)
    with_families = {"Gene": PROTEIN, "FamilyName": FAMILY}, (CHEMICAL,)
    with_chemicals = {"Gene": GENE, "Chemical": CHEMICAL}
    pathways = {"Gene_or_gene_product": GENE, "Simple_chemical": CHEMICAL}
    for corpus in (
        Corpus("regulatome", regulatome, {"Entity": ANY, "Unsure": UNSURE}, (), False),
        Corpus("biored", read_aioner("BioRED_TrainDev"), with_chemicals, (), False),
        Corpus("genia", read_bionlp("2009", "train"), *only_proteins, False),
        Corpus("ge", read_bionlp("2013-ge", "train"), *only_proteins, False),
        Corpus("epi", read_bionlp("2011-epi", "train"), *only_proteins, False),
        Corpus(
            "pc",
            read_bionlp("2013-pc", "train", "devel"),
            pathways | {"Complex": FAMILY},
        ),
        Corpus("cg", read_bionlp("2013-cg", "train", "devel"), pathways),
        Corpus("nlm-gene", _aioner("NLMgene_Train", "NLMgene_Test"), *with_families),
        Corpus(
            "gnormplus", _aioner("GNormPlus_Train", "GNormPlus_Test"), *with_families
        ),
        Corpus("drugprot", read_aioner("DrugProt_Test"), with_chemicals),
        Corpus(
            "bc5cdr", read_aioner("BC5CDR_TrainDev"), with_chemicals, (PROTEIN, FAMILY)
        ),
        Corpus("extri", read_extri(), {"Gene": GENE}, LABELS),
    ):
        seen = [d for d in corpus.documents if pmid(d) not in unseen_pmids()]
        yield corpus._replace(documents=seen)


def _aioner(*names: str) -> list[Document]:
    return [document for name in names for document in read_aioner(name)]


def relabelled(corpus: Corpus, document: Document) -> Document:
    mentions = [
        replace(mention, label=corpus.labels[mention.label], id=None, identifiers=())
        for mention in document.mentions or ()
        if mention.label in corpus.labels
    ]
    return Document(document.id, document.text, mentions)


def narrowed(names: Names, mention: Mention) -> Mention:
    """Where a corpus does not tell proteins from families, the tables often do."""
    if mention.label not in (GENE, ANY):
        return mention
    found = names.lookup(text := Folded(mention.text).text)
    if len(found) == 1 and found[0].id.startswith("FPLX:"):
        return replace(mention, label=FAMILY)
    is_symbol = len(text) > 2 and found and found[0].name == text
    return replace(mention, label=PROTEIN) if is_symbol else mention


def main(output: Path) -> None:
    """Write train.spacy and dev.spacy to OUTPUT."""
    names = read_names(corpus_folder(f"pathways/{n}") for n in ("hgnc", "famplex"))
    nlp = spacy.blank("en")
    train, dev = DocBin(store_user_data=True), DocBin(store_user_data=True)
    for corpus in read_corpora():
        for document in corpus.documents:
            own = relabelled(corpus, document)
            own.mentions = [narrowed(names, mention) for mention in own.mentions or ()]
            doc = make_doc(nlp, own)
            doc.user_data[UNLABELLED] = corpus.unlabelled
            if corpus.has_own_habits:
                doc.user_data[HABITS] = corpus.name
            is_dev = not corpus.has_own_habits and _one_in(DEV, document, "tune")
            (dev if is_dev else train).add(doc)
        print(f"{corpus.name}: {len(corpus.documents):,} documents")
    output.mkdir(parents=True, exist_ok=True)
    train.to_disk(output / "train.spacy")
    dev.to_disk(output / "dev.spacy")


if __name__ == "__main__":
    typer.run(main)
