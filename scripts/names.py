"""Compile the bundled name index from HGNC, FamPlex and MGI, and from how papers use them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import typer

from spacy_guspee.definitions import find_definitions
from spacy_guspee.events.document import Document
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.names import Names, read_names
from spacy_guspee.names.abbreviations import PROTEIN_WORD, defined_meaning
from spacy_guspee.names.folding import fold
from spacy_guspee.names.identifiers import FAMILY
from spacy_guspee.names.index import Index
from spacy_guspee.names.lexicon import Rank
from spacy_guspee.names.variants import LOOSE, loose_key, words_of
from spacy_guspee.pipeline.names import FILE
from spacy_guspee.spelling import Folded

from .mentions import pmid, read_corpora, unseen_pmids
from .name_tables import human_genes, is_placeholder, mouse_genes
from .sources import corpus_folder

Record = list[str]
Votes = dict[str, Counter[str]]  # by spelling: the papers for each identifier
NOTHING = ""  # a vote for a family, or for no gene
AGREEMENT = 2 / 3
SYMBOL = re.compile(r"[\w-]*[A-Z\d][\w-]*")


def records(index: Index) -> list[Record]:
    return [line.split("\t") for line in index.to_text().split("\n")]


def word(rank: Rank, spelling: str, target: str) -> Record:
    return [fold(spelling), str(rank), "0", spelling, target]


def with_words(names: Names, words: Iterable[Record]) -> Names:
    indexes = names.words.with_records(words), names.genes, names.parents
    return Names(indexes)


def from_tables() -> Names:
    """Leave out what no paper calls a gene by, which is half of the bytes."""
    names = read_names(
        corpus_folder(f"pathways/{name}") for name in ("hgnc", "famplex")
    )
    minor = {gene.id for gene in human_genes() if "protein" not in gene.locus}
    pseudogenes = {gene.id for gene in human_genes() if "pseudogene" in gene.locus}
    words = [
        [key, rank, "0", spelling, target]
        for key, rank, _, spelling, target in records(names.words)
        if not (int(rank) == Rank.NAME and target in minor)
        and not (
            int(rank) == Rank.ALIAS
            and (is_placeholder(spelling) or target in pseudogenes)
        )
    ]
    genes = [
        [id_, "0", target, *(["", ""] if id_ in minor else details)]
        for id_, _, target, *details in records(names.genes)
        if target not in pseudogenes
    ]
    orthologs = defaultdict(list)
    for gene in human_genes():
        for id_ in gene.orthologs:
            orthologs[id_].append(gene.id)
    known = {(key, target) for key, *_, target in words}
    for id_, symbol, synonyms in mouse_genes():
        if id_ not in orthologs:
            genes.append([id_, "0", symbol, "", ""])
        for target in orthologs.get(id_, [id_]):
            own = [word(Rank.MOUSE_SYMBOL, symbol, target)]
            own += [word(Rank.MOUSE_ALIAS, s, target) for s in synonyms if len(s) > 2]
            words += [w for w in own if w[0] and (w[0], target) not in known]
    indexes = Index().with_records(words), Index().with_records(genes), names.parents
    return Names(indexes)


def with_loose_keys(names: Names) -> Names:
    ranks = Rank.FAMPLEX, Rank.NAME, Rank.USAGE
    keys = {
        (loose_key(spelling), target)
        for _, rank, _, spelling, target in records(names.words)
        if int(rank) in ranks and not spelling.isupper() and names.gene(target)
    }
    # Papers leave out the 1 of "ornithine decarboxylase 1", as there is no second.
    taken = {key for key, _ in keys}
    keys |= {
        (key.replace("1 ", "", 1), target)
        for key, target in keys
        if key.startswith(f"{LOOSE}1 ")
        and taken.isdisjoint(key.replace("1 ", other, 1) for other in ("", "2 "))
    }
    return with_words(names, ([key, target] for key, target in keys if key))


def annotated_votes(names: Names, documents: list[Document]) -> Votes:
    """Count the genes that corpora give each spelling."""
    marked = [
        (pmid(d), Folded(m.text).text, m.id if m.label == "Gene" else None)
        for d in documents
        for m in d.mentions or ()
        if m.label == "FamilyName" or (m.label == "Gene" and str(m.id).isdigit())
    ]
    # The tables lack other species' numbers, but most have a mention that is a symbol.
    symbols: Votes = defaultdict(Counter)
    for _, text, number in marked:
        if (
            number
            and len(found := names.lookup(text)) == 1
            and found[0].name == text.upper()
        ):
            symbols[number][found[0].id] += 1
    votes: Votes = defaultdict(Counter)
    for _, text, number in sorted(set(marked), key=str):
        if not number:
            votes[text][NOTHING] += 1
        elif gene := names.gene(number):
            votes[text][gene.identifier.id] += 1
        elif symbols[number]:
            votes[text][symbols[number].most_common(1)[0][0]] += 1
    return votes


def defined_votes(names: Names, texts: Iterable[str]) -> Votes:
    """Where a text defines an abbreviation, the form that is known tells the other."""
    votes: Votes = defaultdict(Counter)
    for text in texts:
        for short, (long, *_) in find_definitions(text, SYMBOL.fullmatch).items():
            found = defined_meaning(names, short, long)
            target = found[0].id if len(found) == 1 else NOTHING
            if not ((target and names.is_listed(short)) or names.lookup(long)):
                continue
            if names.lookup(long):
                votes[short][target] += 1
            if not names.is_listed(long) and _spells_out(names, long, target):
                votes[long][target] += 1
    return votes


def _spells_out(names: Names, long: str, target: str) -> bool:
    """Tell a gene's name from a few words that only happen to fit its symbol."""
    words = words_of(long)
    gene = names.gene(target)
    if not gene or all(map(PROTEIN_WORD.fullmatch, words)):
        return False
    shared = set(words).intersection(words_of(gene.description))
    is_named = any(len(w) > 4 and not PROTEIN_WORD.fullmatch(w) for w in shared)
    is_numbered = any(map(str.isdigit, words)) and len(words) > 1
    return (
        is_numbered
        or (len(words) > 1 and is_named)
        or (len(words) > 2 and bool(PROTEIN_WORD.fullmatch(words[-1])))
    )


def usage(names: Names, *all_votes: Votes) -> Iterator[Record]:
    """Yield the spellings that papers agree on, where the tables say otherwise or nothing."""
    merged: Votes = defaultdict(Counter)
    spellings: dict[str, str] = {}
    for votes in all_votes:
        for spelling, counts in votes.items():
            merged[fold(spelling)] += counts
            spellings.setdefault(fold(spelling), spelling)
    for key, counts in merged.items():
        spelling = spellings[key]
        [(target, papers)] = counts.most_common(1)
        found = [each.id for each in names.lookup(spelling)]
        is_risky = len(key) < 4 or (found and target not in found)
        if (
            target != NOTHING
            and papers >= max(AGREEMENT * counts.total(), 2 if is_risky else 1)
            and len(key) > 1
            and names.gene(target)
            and [each.id for each in names.readings(spelling).all] != [target]
            and not (found and found[0].startswith(FAMILY))
        ):
            yield word(Rank.USAGE, spelling, target)


def with_papers(names: Names, texts: Iterable[str]) -> Names:
    """Count the papers that use each gene's symbol. They order an ambiguous name's genes."""
    papers = Counter(
        symbol
        for text in texts
        for symbol in {w.upper().replace("-", "") for w in SYMBOL.findall(text)}
    )
    genes = (
        [*record, str(papers[record[2]])]
        if len(record) > 3 and len(record[2]) > 3 and papers[record[2]]
        else record
        for record in records(names.genes)
    )
    return Names((names.words, Index().with_records(genes), names.parents))


def compile_names(annotated: list[Document], texts: list[str]) -> Names:
    tables = with_papers(from_tables(), texts)
    names = with_loose_keys(tables)
    learned = list(
        usage(names, annotated_votes(names, annotated), defined_votes(names, texts))
    )
    return with_loose_keys(with_words(tables, learned))


def main(text: Path, output: Path) -> None:
    """Write the index to the folder OUTPUT. TEXT is unannotated."""
    labelled = [document for corpus in read_corpora() for document in corpus.documents]
    plain = [d for d in read_documents([text]) if d.id not in unseen_pmids()]
    texts = {pmid(d): Folded(d.text).text for d in labelled + plain}
    names = compile_names(labelled, list(texts.values()))
    output.mkdir(parents=True, exist_ok=True)
    (output / FILE).write_bytes(names.to_bytes())
    print(f"{len(names):,} keys")


if __name__ == "__main__":
    typer.run(main)
