"""Gather the protein tagger's data from GENIA and the AIONER sets."""

import random
from collections.abc import Iterator
from pathlib import Path

import spacy
import typer
from spacy.tokens import DocBin

from ..events.document import Document
from ..events.mentions import PROTEIN
from ..events.structures import Mention
from ..formats.documents import read_documents
from ..formats.files import read_text
from ..pipeline.docs import make_doc
from .sources import corpus_folder, genia_events, held_out_pmids

AIONER_TRAIN = ("NLMgene_Train", "BioRED_TrainDev", "GNormPlus_Train", "GNormPlus_Test")
DEV_SHARE = 0.05


def read_aioner(name: str) -> Iterator[Document]:
    path = corpus_folder("AIONER") / "data" / "pubtator" / f"{name}.PubTator"
    for block in read_text(path).replace("\r", "").strip().split("\n\n"):
        title, abstract, *rows = block.strip().split("\n")
        pmid, _, text = title.split("|", 2)
        text += " " + abstract.split("|", 2)[2]
        mentions = [
            Mention(cells[3], int(cells[1]), int(cells[2]), PROTEIN)
            for cells in (row.split("\t") for row in rows)
            if len(cells) > 4 and cells[4] == "Gene"
        ]
        yield Document(pmid, text, mentions)


def main(output: Path) -> None:
    """Write train, dev and the two reporting sets to OUTPUT, as DocBins."""
    nlm_gene = list(read_aioner("NLMgene_Test"))
    seen = held_out_pmids() | {document.id for document in nlm_gene}
    full_papers = corpus_folder("bionlp-st-2013-ge") / "original-data" / "train"
    documents = []
    for source in [
        read_documents([genia_events("train"), full_papers]),
        *map(read_aioner, AIONER_TRAIN),
    ]:
        for document in source:
            if document.id not in seen:
                seen.add(document.id)
                documents.append(document)
    random.Random(0).shuffle(documents)
    cut = int(DEV_SHARE * len(documents))
    parts = {
        "train": documents[cut:],
        "dev": documents[:cut],
        "nlm-gene": nlm_gene,
        "genia": list(read_documents([genia_events("devel")])),
    }
    output.mkdir(parents=True, exist_ok=True)
    nlp = spacy.blank("en")
    for name, part in parts.items():
        docs = (make_doc(nlp, document) for document in part)
        DocBin(docs=docs, store_user_data=True).to_disk(output / f"{name}.spacy")
        print(f"{name}: {len(part)} documents")


if __name__ == "__main__":
    typer.run(main)
