"""Compile the tagger's lexicon: listed names, and word clusters from plain text."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import typer
from scipy.cluster.vq import kmeans2
from scipy.sparse import csr_matrix, hstack
from scipy.sparse.linalg import svds

from spacy_guspee.events.document import Document
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.kernels._pieces import cut
from spacy_guspee.models.proteins.lexicon import Kind, Usage, compile_lexicon
from spacy_guspee.spelling import Folded

from .mentions import UNSURE, read_corpora, relabelled, unseen_pmids
from .name_tables import human_genes, is_placeholder, mouse_genes, rows

MIN_COUNT = 3  # for a cluster
CONTEXT_WORDS, DIMENSIONS = 3000, 64
CLASSES, CLUSTERS_IN_CLASS = 63, 16
PLAIN_COUNT, PLAIN_SHARE = 40, 0.004
NUMBER = re.compile(r"[ ,]*(type |member |subunit )?\d+[A-Z]?$")
CHEMICAL_SPACES = {"CHEBI", "CHEMBL", "HMDB", "PUBCHEM"}


def listed_names() -> Iterator[tuple[str, Kind]]:
    for gene in human_genes():
        if "protein" in gene.locus:
            yield from [(gene.symbol, Kind.SYMBOL), (gene.name, Kind.FULL_NAME)]
            yield from ((alias, Kind.ALIAS) for alias in gene.aliases)
            for whole in gene.symbol, gene.name:
                if number := NUMBER.search(whole):
                    yield whole[: number.start()], Kind.ROOT
        elif "pseudogene" not in gene.locus:
            yield gene.symbol, Kind.OTHER
    for _, symbol, synonyms in mouse_genes():
        yield from ((name, Kind.MOUSE) for name in [symbol, *synonyms])
    yield from ((row[0], Kind.FAMILY) for row in rows("famplex", "entities.csv"))
    for name, space, *_ in rows("famplex", "grounding_map.csv"):
        if space in CHEMICAL_SPACES:
            yield name, Kind.CHEMICAL
        elif space in ("FPLX", "HGNC", "UP"):
            yield name, Kind.FAMILY if space == "FPLX" else Kind.ALIAS


def cluster_words(texts: list[list[str]]) -> dict[str, int]:
    """Cluster words by their neighbours: classes first, and then within each class."""
    counts = Counter(word for words in texts for word in words)
    vocabulary = [word for word, count in counts.most_common() if count >= MIN_COUNT]
    numbers = defaultdict(
        lambda: len(vocabulary), zip(vocabulary, range(len(vocabulary)), strict=True)
    )
    stream = np.array([numbers[word] for words in texts for word in words])
    shape = len(vocabulary) + 1, CONTEXT_WORDS + 1
    contexts = stream.clip(max=CONTEXT_WORDS)
    ones = np.ones(len(stream), np.float32)
    pairs = hstack(
        [
            csr_matrix((ones, (stream, np.roll(contexts, n))), shape)
            for n in (-2, -1, 1, 2)
        ]
    ).tocoo()
    # Positive pointwise mutual information, with smoothed context counts.
    columns = np.bincount(pairs.col, pairs.data) ** 0.75
    expected = np.bincount(pairs.row, pairs.data)[pairs.row] * columns[pairs.col]
    pairs.data = np.log(pairs.data * columns.sum() / expected).clip(0).astype("f")
    left, values, _ = svds(pairs.tocsr()[:-1], DIMENSIONS, random_state=0)
    vectors = left * values**0.5
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    classes = kmeans2(vectors, CLASSES, 20, minit="points", seed=0)[1]
    clusters = 1 + classes * CLUSTERS_IN_CLASS
    for number in range(CLASSES):
        if len(own := np.flatnonzero(classes == number)) > CLUSTERS_IN_CLASS:
            clusters[own] += kmeans2(
                vectors[own], CLUSTERS_IN_CLASS, minit="points", seed=0
            )[1]
    return dict(zip(vocabulary, clusters.tolist(), strict=True))


def plain_words(documents: Iterable[Document]) -> set[str]:
    """Return the common words that the corpora all but never have in a name."""
    total: Counter[str] = Counter()
    named: Counter[str] = Counter()
    for document in documents:
        total.update(words_of(document.text))
        for mention in document.mentions or ():
            if mention.label != UNSURE:
                named.update(words_of(mention.text))
    return set(".,:;") | {
        word
        for word, count in total.items()
        if count >= PLAIN_COUNT
        and named[word] <= PLAIN_SHARE * count
        and not word.isdigit()
    }


def casing(word: str, counts: Counter[str]) -> int:
    """Grade a word in lower case by its count, and any other by that of its lower case."""
    if word.islower():
        return 5 + bisect((20, 300), counts[word])
    return 1 + bisect((0.01, 0.5, 3), counts[word.lower()] / counts[word])


def words_of(text: str) -> list[str]:
    return cut(Folded(text).text)[0]


def main(text: Path, output: Path) -> None:
    """Write the lexicon to OUTPUT. TEXT is unannotated."""
    corpora = list(read_corpora())
    labelled = [relabelled(c, d) for c in corpora for d in c.documents]
    plain = [d for d in read_documents([text]) if d.id not in unseen_pmids()]
    texts = list(
        map(
            words_of,
            {d.id.removeprefix("PMID-"): d.text for d in labelled + plain}.values(),
        )
    )
    counts = Counter(word for words in texts for word in words)
    is_plain = plain_words(
        relabelled(c, d) for c in corpora if len(c.unlabelled) < 3 for d in c.documents
    )
    usage = {}
    for word, cluster in cluster_words(texts).items():
        usage[word] = Usage(cluster, casing(word, counts), word in is_plain)
    names: dict[str, Kind] = defaultdict(lambda: Kind(0))
    for name, kind in listed_names():
        if len(name) > 1 and not name.isdigit() and not is_placeholder(name):
            names[Folded(name).text] |= kind
    lexicon = compile_lexicon(names, usage)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(lexicon.to_bytes())
    print(
        f"{len(lexicon.names.keys):,} names, {len(usage):,} words, {len(is_plain):,} plain"
    )


if __name__ == "__main__":
    typer.run(main)
