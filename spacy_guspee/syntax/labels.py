"""Map UD and ClearNLP parses to one scheme: UD v1, with prepositions in the label."""

import numpy as np

from ..kernels.arrays import Ints, chain_tops, climb, join
from .nodes import Nodes, keys

SYNONYMS = {
    "ROOT": "root",
    "acl:relcl": "relcl",
    "attr": "xcomp",
    "acomp": "xcomp",
    "oprd": "xcomp",
    "aux:pass": "auxpass",
    "cc:preconj": "preconj",
    "compound:prt": "prt",
    "csubj": "nsubj",
    "csubjpass": "nsubjpass",
    "dative": "iobj",
    "det:predet": "det",
    "predet": "det",
    "fixed": "mwe",
    "flat": "compound",
    "nmod:npmod": "npadvmod",
    "nmod:tmod": "npadvmod",
    "obl:npmod": "npadvmod",
    "obl:tmod": "npadvmod",
    "nmod:poss": "poss",
    "nsubj:pass": "nsubjpass",
    "obj": "dobj",
    "obl": "nmod",
    "obl:agent": "nmod",
}
FORMS_OF_BE = {"am", "are", "be", "been", "being", "is", "was", "were"}


def unify_labels(nodes: Nodes) -> None:
    _promote_content_words(nodes)
    renamed, synonyms = join(nodes.labels, keys(*SYNONYMS))
    nodes.labels[renamed] = keys(*SYNONYMS.values())[synonyms]
    _hang_conjuncts_on_the_first(nodes)
    _add_markers_to_labels(nodes)


def _promote_content_words(nodes: Nodes) -> None:
    """Put objects above their prepositions, and predicates above their copulas."""
    heads, labels = nodes.heads, nodes.labels
    is_content = nodes.has_label("pobj", "pcomp", "attr", "acomp")
    if not is_content.any():
        return
    predicates = nodes.has_label("attr", "acomp")
    is_content[predicates] = _is_be(nodes, heads[predicates])
    function_words, firsts = np.unique(heads[is_content], return_index=True)
    promoted = np.flatnonzero(is_content)[firsts]
    successors = np.arange(len(nodes))
    successors[function_words] = promoted
    successors = climb(successors)[0]  # "from under X" lifts X past both words
    tops = np.setdiff1d(function_words, promoted, assume_unique=True)
    contents = successors[tops]
    heads[contents], labels[contents] = heads[tops], labels[tops]
    objects = contents[nodes.has_label("prep", "agent", "dative")[contents]]
    is_verb = [tag[:1] == "V" for tag in nodes.spelled(nodes.tags[objects])]
    labels[objects] = np.where(is_verb, *keys("advcl", "nmod"))
    is_copula = _is_be(nodes, function_words)
    labels[function_words] = np.where(is_copula, *keys("cop", "case"))
    heads[function_words] = function_words
    nodes.heads = successors[heads]


def _is_be(nodes: Nodes, rows: Ints) -> list[bool]:
    return [word.lower() in FORMS_OF_BE for word in nodes.words_at(rows)]


def _hang_conjuncts_on_the_first(nodes: Nodes) -> None:
    """ClearNLP chains them."""
    heads, is_conjunct = nodes.heads, nodes.has_label("conj")
    is_chained = is_conjunct & is_conjunct[heads] & (nodes.starts[heads] < nodes.starts)
    if is_chained.any():
        nodes.heads = heads[chain_tops(heads, is_chained)]


def _add_markers_to_labels(nodes: Nodes) -> None:
    """Of several markers the last counts. A nominal modifier with none is a compound."""
    is_infinitive = nodes.has_label("aux") & (nodes.tags == keys("TO"))
    is_marker = nodes.has_label("case", "mark") | is_infinitive
    is_marker &= nodes.has_label("nmod", "advcl", "acl")[nodes.heads]
    markers = is_marker.nonzero()[0]
    marked = nodes.heads[markers]
    pairs = zip(
        nodes.spelled(nodes.labels[marked]), nodes.words_at(markers), strict=True
    )
    labels = [f"{label}:{word.lower()}" for label, word in pairs]
    nodes.labels[nodes.has_label("nmod")] = keys("compound")
    nodes.labels[marked] = np.fromiter(map(nodes.stores[0].add, labels), np.uint64)
