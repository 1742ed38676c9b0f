"""Gather the protein tagger's data from GENIA and the AIONER sets."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import spacy
import typer
from spacy.tokens import DocBin

from spacy_guspee.errors import InputError
from spacy_guspee.events.document import Document
from spacy_guspee.events.mentions import PROTEIN
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.formats.files import open_bytes
from spacy_guspee.formats.pubtator import read_pubtator
from spacy_guspee.pipeline.docs import make_doc

from .sources import corpus_folder, genia_events, held_out_pmids

AIONER_TRAIN = ("NLMgene_Train", "BioRED_TrainDev", "GNormPlus_Train", "GNormPlus_Test")
DEV_SHARE = 0.05


def read_aioner(name: str) -> Iterator[Document]:
    path = corpus_folder("AIONER") / "data" / "pubtator" / f"{name}.PubTator"
    with open_bytes(path) as file:
        # A few of these corpora's offsets miss their names.
        for _, document in read_pubtator(path, file, check_names=False):
            if isinstance(document, InputError):
                raise document
            assert isinstance(document, Document)
            mentions = [
                replace(mention, label=PROTEIN, id=None)
                for mention in document.mentions or ()
                if mention.label == "Gene"
            ]
            yield Document(document.id, document.text.replace("\n", " "), mentions)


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
