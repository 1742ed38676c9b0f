"""The bundled tagger and name index, on papers that neither has seen."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.language import Language

import spacy_guspee
from scripts.mentions import LABELS, held_out_biored, read_regulatome
from spacy_guspee import Mention, get_mentions
from spacy_guspee.events.document import Document
from spacy_guspee.events.mentions import FAMILY, PROTEIN
from spacy_guspee.events.scoring import Counts
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.names import Names
from spacy_guspee.pipeline.names import find_linker

from .experiment import CORPUS, percent, print_table
from .speed import inputs, jobs
from .speed.__main__ import n_words
from .speed.measuring import measure

GENES = PROTEIN, FAMILY
COMPONENTS = ["guspee_proteins", "guspee_names"]


def overlaps(first: Mention, second: Mention) -> bool:
    return first.start_char < second.end_char and second.start_char < first.end_char


def count_matches(gold: Sequence[Mention], found: Sequence[Mention]) -> Counts:
    """Each found mention matches at most one gold mention that it overlaps."""
    left = list(gold)
    for mention in found:
        if match := next((each for each in left if overlaps(mention, each)), None):
            left.remove(match)
    matched = len(gold) - len(left)
    return Counts(len(gold), matched, len(found), matched)


def count_exact(gold: Sequence[Mention], found: Sequence[Mention]) -> Counts:
    ours, theirs = (
        {(m.start_char, m.end_char) for m in side} for side in (found, gold)
    )
    return Counts(len(theirs), len(ours & theirs), len(ours), len(ours & theirs))


def tag(
    nlp: Language, documents: Iterable[Document], labels: Collection[str]
) -> list[list[Mention]]:
    docs = nlp.pipe(document.text for document in documents)
    return [[m for m in get_mentions(doc) if m.label in labels] for doc in docs]


def grounded(
    names: Names, documents: list[Document], found: list[list[Mention]]
) -> list[str]:
    """Of the gold mentions with a human gene: the shares by what overlaps them."""
    total = first = alone = family = 0
    for document, mentions in zip(documents, found, strict=True):
        for gold in document.mentions or ():
            genes = filter(None, map(names.gene, re.split("[,;]", gold.id or "")))
            if right := {gene.identifier for gene in genes}:
                answers = [
                    m.identifiers
                    for m in mentions
                    if m.identifiers and overlaps(m, gold)
                ]
                is_right = any(own[0] in right for own in answers)
                holders = {f for _, name in right for f in names.families(name)}
                total += 1
                first += is_right
                alone += any(own[0] in right and len(own) == 1 for own in answers)
                family += not is_right and any(
                    own[0].name in holders for own in answers
                )
    return [str(total), *percent(first / total, alone / total, family / total)]


def tag_and_ground(tokenized: bool, source: Path, scratch: Path) -> jobs.Work:
    nlp = spacy_guspee.load(enable=COMPONENTS)
    texts = list(jobs.texts(source))
    docs = list(map(jobs.warm(nlp).make_doc, texts)) if tokenized else texts
    return lambda: jobs.drain(nlp.pipe(docs))


def start(exclude: list[str], source: Path, scratch: Path) -> jobs.Work:
    return lambda: jobs.warm(spacy_guspee.load(exclude=exclude))


def speed(folder: Path) -> None:
    sample = inputs.pubmed(folder, 300)
    per_word = measure(jobs.yardstick, sample).seconds / n_words(sample)
    rows = []
    for source in sample, inputs.pubmed(folder, 3000):
        costs = (measure(partial(tag_and_ground, t), source) for t in (True, False))
        speeds = (f"{per_word * n_words(source) / c.seconds:.1f}" for c in costs)
        rows.append([sum(1 for _ in jobs.texts(source)), *speeds])
    print_table(["Abstracts", "Yardsticks", "With the tokenizer"], rows)
    less, more = (
        min(measure(partial(start, exclude), sample) for _ in range(3))
        for exclude in (["guspee_names"], [])
    )
    seconds, megabytes = more.seconds - less.seconds, more.megabytes - less.megabytes
    print(f"The index adds {seconds:.2f} s and {megabytes} MB to a start.")


def accuracy() -> None:
    nlp = spacy_guspee.load(enable=COMPONENTS)
    biored = [
        replace(d, mentions=[m for m in d.mentions or () if m.label == "Gene"])
        for d in held_out_biored()
    ]
    genia = list(read_documents([CORPUS / "genia" / "devel"]))
    rows = []
    for name, documents, labels in (
        ("RegulaTome devel", read_regulatome("devel"), LABELS),
        ("BioRED genes", biored, GENES),
        ("BioRED genes", biored, [PROTEIN]),
        ("BioNLP'09 devel proteins", genia, [PROTEIN]),
    ):
        pairs = [
            *zip(
                (d.mentions for d in documents),
                tag(nlp, documents, labels),
                strict=True,
            )
        ]
        loose = sum((count_matches(*pair) for pair in pairs), Counts())
        exact = sum((count_exact(*pair) for pair in pairs), Counts())
        values = percent(loose.recall, loose.precision, loose.f1, exact.f1)
        rows.append([name, len(documents), ", ".join(labels), *values])
    print_table(
        ["Mentions", "Documents", "Labels", "Recall", "Precision", "F1", "Exact F1"],
        rows,
    )
    print_table(
        [
            "Human gene mentions",
            "Right id first",
            "Right id alone",
            "Its family instead",
        ],
        [grounded(find_linker(nlp).names, biored, tag(nlp, biored, GENES))],
    )


if __name__ == "__main__":
    accuracy()
    with TemporaryDirectory() as scratch:
        speed(Path(scratch))
