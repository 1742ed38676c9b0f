"""List the common words of plain text, for joining the words that line ends broke."""

import gzip
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import typer

from spacy_guspee.formats.documents import read_documents
from spacy_guspee.spelling import WORDS_FILE, Folded

from .sources import held_out_pmids

WORD = re.compile(r"\b[A-Za-z]?[a-z]+\b")
COMPOUND = re.compile(r"[a-z]+(?:-[a-z]+)+")
MIN_DOCUMENTS = 3
# A line ends at a word's own hyphen far more often than between two given syllables.
AT_HYPHEN = 10
MIN_SHORT = 30  # documents for a word of up to three letters, as most are abbreviations


def main(text: Path) -> None:
    """A word that TEXT often spells with a hyphen, such as "upregulate", is left out."""
    held_out = held_out_pmids()
    whole: Counter[str] = Counter()
    hyphenated: Counter[str] = Counter()
    for document in read_documents([text]):
        if document.id not in held_out:
            plain = Folded(document.text).text
            whole.update({word.lower() for word in WORD.findall(plain)})
            compounds = (found.split("-") for found in COMPOUND.findall(plain.lower()))
            hyphenated.update(
                {a + b for parts in compounds for a, b in pairwise(parts)}
            )
    words = sorted(
        word
        for word, count in whole.items()
        if count
        >= max(
            MIN_DOCUMENTS if len(word) > 3 else MIN_SHORT, AT_HYPHEN * hyphenated[word]
        )
    )
    WORDS_FILE.write_bytes(gzip.compress("\n".join(words).encode(), mtime=0))


if __name__ == "__main__":
    typer.run(main)
