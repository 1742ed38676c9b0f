"""Gather the bundled extractors' data: parsed corpora, a schema and prototypes."""

from collections.abc import Iterator
from pathlib import Path

import srsly
import typer
from spacy.tokens import DocBin

from spacy_guspee.database.prototypes import read_prototypes
from spacy_guspee.events.document import Document
from spacy_guspee.events.mentions import PROTEIN
from spacy_guspee.events.schema import FOUND_SITE, GENIA, EventType, Schema, Scope
from spacy_guspee.formats.standoff import read_standoff
from spacy_guspee.pipeline.docs import process
from spacy_guspee.pipeline.loading import load_for_parsing

from .conventions import MODIFICATIONS, converted
from .enzymes import statements
from .sources import corpus_folder, held_out_pmids

COMMON = ("Phosphorylation", "Dephosphorylation", "Ubiquitination", "Acetylation")
RARE = ("Deubiquitination", "Deacetylation", "Methylation", "Demethylation")
# No corpus has these, so they learn from their prototypes and from generated sentences.
UNANNOTATED = {
    name
    for kind in ("Neddylation", "Palmitoylation", "Sumoylation")
    for name in (kind, f"De{kind.lower()}")
}
GENIA_2009, PAPERS = "bionlp-st-2009", "bionlp-st-2013-ge"
EPI, PATHWAYS, CANCER = "bionlp-st-2011-epi", "bionlp-st-2013-pc", "bionlp-st-2013-cg"
GENERATED = "generated"
# The types that each corpus labels, once it is converted.
CORPORA = {
    GENIA_2009: {*GENIA.names},
    PAPERS: {*GENIA.names, *COMMON, "Deacetylation"},
    EPI: {*MODIFICATIONS} - UNANNOTATED - {"Cleavage"},
    PATHWAYS: {*GENIA.names, *COMMON, *RARE},
    CANCER: {*GENIA.names, *COMMON, "Cleavage", "DNA_methylation"},
    GENERATED: {*GENIA.names, *MODIFICATIONS},
}


def read_corpus(name: str, part: str = "train") -> Iterator[Document]:
    """Yield the documents as they are annotated, but for those that are for reporting."""
    held_out = held_out_pmids()
    for path in sorted((corpus_folder(name) / "original-data" / part).glob("*.txt")):
        if path.stem.removeprefix("PMID-") not in held_out:
            yield read_standoff(path, path.with_suffix(".a2"), sites=True)


def training_documents(name: str) -> list[Document]:
    if name == GENERATED:
        return list(statements())
    parts = ["train", "devel"] if name in (PATHWAYS, CANCER) else ["train"]
    return [converted(each) for part in parts for each in read_corpus(name, part)]


def schema() -> Schema:
    types = GENIA.for_entities([PROTEIN]).by_name
    roles = *types["Phosphorylation"].roles, FOUND_SITE
    types |= {name: EventType(name, roles) for name in MODIFICATIONS}
    scopes = (
        Scope(f"{name}.spacy", tuple(sorted(own))) for name, own in CORPORA.items()
    )
    return Schema(tuple(types.values()), (PROTEIN,), tuple(scopes)).with_stand_ins()


def main(prototypes: Path, output: Path) -> None:
    """Write a DocBin for each corpus, schema.json and prototypes.json to OUTPUT."""
    output.mkdir(parents=True, exist_ok=True)
    (output / "schema.json").write_text(schema().to_json(), "utf8")
    taken = {word for words in MODIFICATIONS.values() for word in words}
    listed = {
        name: [word for word in words if word not in taken]
        for name, words in read_prototypes(prototypes).items()
    }
    srsly.write_json(output / "prototypes.json", {**listed, **MODIFICATIONS})
    nlp = load_for_parsing(None, every_sentence=False)
    for name in CORPORA:
        documents = training_documents(name)
        docs = (doc for doc, _ in process(nlp, documents))
        DocBin(docs=docs, store_user_data=True).to_disk(output / f"{name}.spacy")
        print(f"{name}: {len(documents)} documents")


if __name__ == "__main__":
    typer.run(main)
