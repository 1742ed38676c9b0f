"""Let a slow teacher label plain abstracts, for the fast scorer of facts to learn from."""

from collections import Counter
from heapq import nlargest
from pathlib import Path

import spacy
import srsly
import typer
from spacy.tokens import Doc, DocBin

import spacy_guspee
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.pipeline.corpus import read_docbins
from spacy_guspee.pipeline.docs import process
from spacy_guspee.pipeline.loading import load_for_parsing

from .facts import flat, pmid_of
from .sources import held_out_pmids

N_DOCUMENTS = 4000
# Above the default, since the student is read at the default in its turn.
THRESHOLD = 0.3


def choose(text: Path, folder: Path) -> None:
    """Parse those abstracts in TEXT that name the most pairs of genes, into FOLDER."""
    annotated = (
        srsly.read_jsonl(folder / f"{name}.jsonl") for name in ("regulatome", "tuning")
    )
    left_out = held_out_pmids() | {
        pmid_of(row["id"]) for rows in annotated for row in rows
    }
    documents = {d.id: d for d in read_documents([text]) if d.id not in left_out}
    tagger = spacy_guspee.load(enable=["guspee_proteins", "guspee_sentences"])
    counts = {
        id_: sentences_with_pairs(doc)
        for doc, id_ in process(tagger, documents.values())
    }
    chosen = map(
        documents.__getitem__, nlargest(N_DOCUMENTS, counts, counts.__getitem__)
    )
    docs = DocBin(store_user_data=True)
    for doc, id_ in process(load_for_parsing(None, every_sentence=False), chosen):
        doc.user_data["id"] = id_
        docs.add(doc)
    docs.to_disk(folder / "taught.spacy")


def sentences_with_pairs(doc: Doc) -> int:
    genes = (m for m in spacy_guspee.get_mentions(doc) if m.label != "Chemical")
    named = {(m.span.sent.start, m.name) for m in genes if m.span}
    return sum(count > 1 for count in Counter(start for start, _ in named).values())


def label(teacher: Path, folder: Path) -> None:
    """Write the facts that TEACHER reads in the chosen abstracts."""
    nlp = spacy.load(
        teacher,
        enable=["guspee_names", "guspee"],
        config={"components.guspee.threshold": THRESHOLD},
    )
    facts = (
        flat(fact.source.text, fact.relation, fact.target.text, doc.user_data["id"])
        for doc in nlp.pipe(
            doc for _, doc in read_docbins([folder / "taught.spacy"], nlp.vocab)
        )
        for fact in doc._.facts
        if not fact.negated
    )
    srsly.write_jsonl(folder / "taught-facts.jsonl", facts)


if __name__ == "__main__":
    app = typer.Typer()
    app.command()(choose)
    app.command()(label)
    app()
