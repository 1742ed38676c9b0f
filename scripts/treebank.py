"""Convert the GENIA treebank to DocBins, less the held-out abstracts."""

import html
from collections.abc import Iterable, Iterator
from pathlib import Path

import typer
from spacy.tokens import Doc, DocBin
from spacy.training.converters import conllu_to_docs

from .sources import corpus_folder, held_out_pmids

PARTS = {"train": ("train", "test", "future_use"), "dev": ("dev",)}
PENN_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
}


def unescape(form: str) -> str:
    for escape, character in PENN_ESCAPES.items():
        form = form.replace(escape, character).replace(escape.lower(), character)
    return html.unescape(form)


def with_plain_forms(sentence: Doc) -> Doc:
    words = [unescape(token.text) for token in sentence]
    lemmas = [unescape(token.lemma_) for token in sentence]
    return Doc(
        sentence.vocab,
        words=words,
        # The treebank lower-cases every lemma, but a symbol's case is part of its name.
        lemmas=[
            word if word.lower() == lemma and not word[1:].islower() else lemma
            for word, lemma in zip(words, lemmas, strict=True)
        ],
        tags=[token.tag_ for token in sentence],
        heads=[token.head.i for token in sentence],
        deps=[token.dep_ for token in sentence],
    )


def read_part(part: str, held_out: set[str]) -> Iterator[Doc]:
    folder = corpus_folder("genia-dependency-trees")
    pmids = (folder / f"{part}_per_sentence.pmids").read_text("utf8").split()
    rows = (folder / f"{part}.conllu").read_text("utf8").splitlines()
    # The universal-tag column repeats the Penn tag, which spaCy refuses there.
    cells = (row.split("\t") for row in rows)
    conllu = "\n".join("\t".join([*c[:3], "X", *c[4:]]) if c[0] else "" for c in cells)
    sentences = conllu_to_docs(conllu, n_sents=1, no_print=True)
    for pmid, sentence in zip(pmids, sentences, strict=True):
        if pmid.lstrip("0") not in held_out:
            yield with_plain_forms(sentence)


def some_without_stop(sentences: Iterable[Doc]) -> Iterator[Doc]:
    """Titles, captions and typed queries end without a full stop; the treebank never."""
    for number, sentence in enumerate(sentences):
        is_cut = number % 5 == 0 and sentence[-1].text == "."
        yield sentence[:-1].as_doc() if is_cut else sentence


def main(output: Path) -> None:
    """Write train.spacy and dev.spacy to OUTPUT."""
    output.mkdir(parents=True, exist_ok=True)
    held_out = held_out_pmids()
    for name, parts in PARTS.items():
        sentences = (doc for part in parts for doc in read_part(part, held_out))
        docs = DocBin(
            docs=some_without_stop(sentences) if name == "train" else sentences
        )
        docs.to_disk(output / f"{name}.spacy")
        print(f"{name}: {len(docs)} sentences")


if __name__ == "__main__":
    typer.run(main)
