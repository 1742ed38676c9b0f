"""Let "it", "this kinase" and "the latter" stand for a mention, so that they form pairs."""

import numpy as np

from ...kernels.arrays import is_in
from ...kernels.hashing import hashes
from ...syntax.stems import stem
from ...syntax.trees import Trees

SUBJECTS = ("nsubj", "nsubjpass")
CLAUSES = {"ccomp", "xcomp", "csubj"}  # "it is known that"
NOUNS = {
    *("protein", "enzyme", "kinase", "phosphatase", "ligase", "protease", "gtpase"),
    *("deubiquitinase", "acetyltransferase", "deacetylase", "methyltransferase"),
    *("demethylase", "factor", "receptor", "cytokine", "adaptor", "gene", "microrna"),
}
PLACES = {"latter": -1, "former": -2}
CUES = hashes(map(stem, ["it", "this", *PLACES]))


def with_antecedents(trees: Trees) -> Trees:
    """An antecedent is in the same sentence, or else in the one just before."""
    found = {}
    for cue in np.flatnonzero(is_in(trees.stem_hashes, CUES)).tolist():
        node = _anaphor(trees, cue)
        if node is not None and (named := _antecedent(trees, node)) is not None:
            found[node] = trees.mention_at[named]
    return trees.with_mentions(found) if found else trees


def _children(trees: Trees, node: int) -> list[int]:
    sentence = trees.sentences[node]
    start, end = trees.bounds[sentence : sentence + 2]
    return (start + np.flatnonzero(trees.heads[start:end] == node)).tolist()


def _anaphor(trees: Trees, cue: int) -> int | None:
    word, head = trees.words[cue].lower(), trees.heads.item(cue)
    if head < 0:
        return None
    if word == "it":
        labels = {trees.labels[n] for n in _children(trees, head)}
        is_dummy = labels & CLAUSES or trees.tags[head] == "JJ"
        return cue if trees.labels[cue] in SUBJECTS and not is_dummy else None
    if trees.labels[cue] not in ("det", "amod"):
        return cue if word in PLACES else None
    # "This kinase, AKT1," needs no antecedent.
    is_named = trees.mention_at[[head, *_children(trees, head)]].max() >= 0
    return head if trees.words[head].lower() in NOUNS and not is_named else None


def _antecedent(trees: Trees, node: int) -> int | None:
    words = {trees.words[n].lower() for n in (node, *_children(trees, node))}
    sentence = trees.sentences.item(node)
    start = trees.bounds.item(sentence)
    named = _named(trees, start, node)
    if not named and _follows_another(trees, sentence):
        named = _named(trees, trees.bounds.item(sentence - 1), start)
    for word in words & PLACES.keys():
        return named[PLACES[word]] if len(named) >= 2 else None
    if len({trees.name(n) for n in named}) == 1:
        return named[-1]
    subjects = [n for n in named if trees.labels[n] in SUBJECTS]
    if len(subjects) != 1:
        return None
    # "It" goes on with the subject, and so does "this kinase" if that was being defined.
    is_defined = trees.tags[trees.heads[subjects[0]]].startswith("N")
    return subjects[0] if "it" in words or is_defined else None


def _named(trees: Trees, start: int, end: int) -> list[int]:
    """A second name in brackets is no other entity."""
    nodes = (start + np.flatnonzero(trees.mention_at[start:end] >= 0)).tolist()
    return [
        n
        for n in nodes
        if not (trees.labels[n] == "appos" and trees.mention_at[trees.heads[n]] >= 0)
    ]


def _follows_another(trees: Trees, sentence: int) -> bool:
    """The trees lack the sentences without a mention, and one may lie between."""
    if not sentence or trees.documents[sentence - 1] != trees.documents[sentence]:
        return False
    first = trees.bounds[sentence]
    between = trees.texts[trees.documents[sentence]][
        trees.ends[first - 1] : trees.starts[first]
    ]
    return not any(map(str.isalnum, between))
