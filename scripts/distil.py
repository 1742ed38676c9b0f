"""Add a teacher's parses of plain text to the treebank, for a smaller parser to learn."""

import random
import shutil
from pathlib import Path

import spacy
import typer
from spacy.tokens import DocBin

from spacy_guspee.formats.documents import read_documents
from spacy_guspee.syntax.sentences import split_sentences

from .sources import held_out_pmids

N_DOCUMENTS = 7000
MAX_TOKENS = 60
GOLD_COPIES = 3


def main(teacher: Path, text: Path, gold: Path, output: Path) -> None:
    """Write TEXT as TEACHER parses it, and copies of the GOLD DocBin, to OUTPUT."""
    held_out = held_out_pmids()
    texts = [d.text for d in read_documents([text]) if d.id not in held_out]
    random.Random(0).shuffle(texts)
    nlp = spacy.load(teacher)
    docs = (split_sentences(nlp.make_doc(text)) for text in texts[:N_DOCUMENTS])
    sentences = (
        span.text.strip()
        for doc in docs
        for span in doc.sents
        if len(span) <= MAX_TOKENS
    )
    # Splitting again keeps the parser from breaking a sentence in two.
    parsed = nlp.pipe(split_sentences(nlp.make_doc(text)) for text in sentences if text)
    output.mkdir(parents=True, exist_ok=True)
    DocBin(docs=parsed).to_disk(output / "taught.spacy")
    for number in range(GOLD_COPIES):
        shutil.copyfile(gold, output / f"gold-{number}.spacy")


if __name__ == "__main__":
    typer.run(main)
