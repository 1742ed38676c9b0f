"""The default model's states.

A subtree offers at most one of its triggers to the rest of the tree, and only one
that will use a link there. So RAISING carries which word is raised, and a link is
scored where its two ends meet, whatever lies between. The link may run downward,
or upward (sinking), and either end may stay on offer for more: that gives
coordinated and shared arguments. Each trigger has its own copies of the entities,
which any number of events can thus share.
"""

from functools import lru_cache
from itertools import product

import numpy as np

from ..._dp import KEEP_LEFT, KEEP_NEITHER, KEEP_RIGHT, Chart
from ...kernels.arrays import Ints, table
from ...kernels.grammar import UNLINKED, Grammar, Rule, Start
from ...structure.candidates import Candidates
from ...structure.signatures import Signatures
from ...syntax.trees import Trees

# What a subtree offers: nothing, a trigger that lacks its Theme, or a whole argument.
CLOSED, LACKING, WHOLE = range(3)
REQUIRED, OPTIONAL = 1, 2  # kinds of link
WORD, ENTITY, FIRST_SIGNATURE = range(3)  # kinds of node


@lru_cache(maxsize=8)
def grammar_for(signatures: Signatures) -> Grammar:
    closed = Start(CLOSED, KEEP_NEITHER)
    starts = [[closed], [closed, Start(WHOLE)]]
    starts += [
        [closed, *(Start(LACKING, offset=t) for t in types)]
        for types in signatures.types
    ]
    rules = [Rule(UNLINKED, CLOSED, CLOSED, CLOSED, KEEP_NEITHER)]
    for state in (LACKING, WHOLE):
        rules.append(Rule(UNLINKED, state, CLOSED, state, KEEP_LEFT))
        rules.append(Rule(UNLINKED, CLOSED, state, state, KEEP_RIGHT))
    for link, sinks, left, right in product(
        (REQUIRED, OPTIONAL), (False, True), *[(LACKING, WHOLE)] * 2
    ):
        ours = WHOLE if link == REQUIRED and not sinks else left
        theirs = WHOLE if link == REQUIRED and sinks else right
        # An end may leave the chart only when it is whole.
        for result, keep, leaving in (
            (ours, KEEP_LEFT, [theirs]),
            (theirs, KEEP_RIGHT, [ours]),
            (CLOSED, KEEP_NEITHER, [ours, theirs]),
        ):
            if LACKING not in leaving:
                rules.append(
                    Rule(link, left, right, result, keep, offset=0, sinks=bool(sinks))
                )
    return Grammar(3, starts, rules, promising=(LACKING, WHOLE))


def lifted_heads(trees: Trees) -> Ints:
    """Make conjuncts siblings. A sentence's root gets the parent len(trees) + sentence."""
    heads = trees.heads[trees.first_conjuncts]
    return np.where(heads < 0, len(trees) + trees.sentences, heads)


def build_chart(candidates: Candidates) -> Chart:
    """The chart's nodes are the triggers, the entities' copies, then the words above."""
    trees = candidates.trees
    heads = np.concatenate([lifted_heads(trees), np.full(len(trees.documents), -1)])
    is_needed = np.zeros(len(heads) + 1, bool)
    is_needed[len(trees) :] = True
    frontier = candidates.words
    while len(frontier):
        is_needed[frontier] = True
        frontier = heads[frontier][~is_needed[heads[frontier]]]
    n_triggers, n_types = len(candidates.words), len(candidates.signatures.signature_of)
    is_copy = candidates.pair_inner < 0
    rows = n_triggers + np.count_nonzero(is_copy) + is_needed.cumsum() - 1
    rows[-1] = -1
    nodes = [
        table(
            rows[candidates.words],
            FIRST_SIGNATURE + candidates.signature,
            n_types * np.arange(n_triggers),
        ),
        table(candidates.pair_source[is_copy], ENTITY, -1),
        table(rows[heads[is_needed[:-1]]], WORD, -1),
    ]
    targets = np.where(
        is_copy, n_triggers + is_copy.cumsum() - 1, candidates.pair_inner
    )
    links = table(
        candidates.source,
        targets[candidates.pair],
        np.where(candidates.is_required, REQUIRED, OPTIONAL),
        np.arange(candidates.n_typed, candidates.n_slots),
    )
    return Chart(
        grammar_for(candidates.signatures),
        np.concatenate(nodes),
        links,
        candidates.n_slots,
    )
