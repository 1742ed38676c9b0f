"""From annotated events to the nodes of trees, and to the slots of a graph."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..events.structures import Event, Mention, anchor, with_inner_events
from ..kernels.arrays import Flags, Floats, Ints, join, ranges
from ..kernels.hashing import joined_keys
from ..syntax.trees import Trees, position
from .candidates import Candidates, Graph
from .signatures import Signatures
from .table import EventTable

Annotations = Sequence[Sequence[Event] | None]  # by document; None for plain text


def align(
    trees: Trees, signatures: Signatures, annotations: Annotations
) -> tuple[EventTable, list[Event]]:
    """Return the events that the trees and the schema can hold, as a table and a list.

    They lack the arguments that those cannot hold.
    """
    listed = [
        (document, event)
        for document in np.unique(trees.documents).tolist()
        for event in with_inner_events(annotations[document] or ())
        if event.type in signatures.type_numbers
    ]
    words = _head_words(trees, [(d, event.trigger) for d, event in listed])
    listed = [pair for pair, word in zip(listed, words, strict=True) if word >= 0]
    words, rows = words[words >= 0], {id(e): row for row, (_, e) in enumerate(listed)}
    entities = {
        (trees.document_of(node), mention.start_char, mention.end_char): node
        for node in np.flatnonzero(trees.mention_at >= 0).tolist()
        for mention in [trees.mention(node)]
    }
    types = np.array([signatures.type_numbers[event.type] for _, event in listed], int)
    nodes, inner = np.full((2, len(listed), signatures.max_places), -1)
    for row, (document, event) in enumerate(listed):
        slots: Counter[str] = Counter()
        for role, value in sorted(
            event.arguments, key=lambda a: anchor(a[1]).start_char
        ):
            place = signatures.place_of(types[row], role, slots[role])
            slots[role] += 1
            if place is None:
                continue
            cell = row, signatures.ranks[place]
            if isinstance(value, Mention):
                nodes[cell] = entities.get(
                    (document, value.start_char, value.end_char), -1
                )
            elif id(value) in rows:
                nodes[cell], inner[cell] = words[rows[id(value)]], rows[id(value)]
    table = EventTable(
        trees, signatures, words, types, np.ones(len(types)), nodes, inner
    )
    return table, [event for _, event in listed]


def _head_words(trees: Trees, triggers: Sequence[tuple[int, Mention]]) -> Ints:
    """Return the topmost plain word that each trigger touches, or -1."""
    extents = [
        (position(d, t.start_char), position(d, t.end_char)) for d, t in triggers
    ]
    starts, ends = np.array(extents, np.int64).reshape(-1, 2).T
    firsts = (trees.positions.searchsorted(starts) - 1).clip(min=0)
    owners, nodes = ranges(firsts, trees.positions.searchsorted(ends) - firsts)
    node_ends = trees.positions[nodes] + trees.ends[nodes] - trees.starts[nodes]
    touches = (node_ends > starts[owners]) & (trees.mention_at[nodes] < 0)
    owners, nodes = owners[touches], nodes[touches]
    order = np.lexsort((nodes, trees.depths[nodes]))[::-1]
    words = np.full(len(starts), -1)
    words[owners[order]] = nodes[order]  # the last one stays
    return words


def gold_counts(graph: Candidates, gold: EventTable) -> Floats:
    """Count the annotated events that have each of the graph's slots."""
    counts = np.zeros(graph.n_slots)
    typed, linked = graph.split(counts)
    ours, theirs = _matches(
        [graph.words, graph.signature], [gold.words, gold.signature]
    )
    np.add.at(typed, (ours, gold.types[theirs]), 1)
    holders, places, nodes, inner = gold.arguments()
    ours, _ = _matches(
        [
            graph.words[graph.source],
            graph.place,
            graph.target_node,
            np.append(graph.signature, -1)[graph.inner],
        ],
        [gold.words[holders], places, nodes, np.append(gold.signature, -1)[inner]],
    )
    np.add.at(linked, ours, 1)
    return counts


def _matches(ours: list[Ints], theirs: list[Ints]) -> tuple[Ints, Ints]:
    return join(*(joined_keys("row", len(side[0]), *side) for side in (ours, theirs)))


def in_scope(
    trees: Trees, signatures: Signatures, corpora: Sequence[str], nodes: Ints
) -> list[Flags]:
    """For each node, flag the types, places and entity types that its corpus labels."""
    documents, rows = np.unique(
        trees.documents[trees.sentences[nodes]], return_inverse=True
    )
    names = [corpora[document] for document in documents.tolist()]
    scopes = {name: signatures.labelled(name) for name in {"", *names}}
    return [
        np.array([scopes[name][part] for name in [*names, ""]])[rows]
        for part in range(3)
    ]


def unlabelled_links(graph: Graph, corpora: Sequence[str]) -> Flags:
    """Flag the links whose role or entity type their corpus does not label."""
    _, places, kinds = in_scope(graph.trees, graph.signatures, corpora, graph.words)
    is_unlabelled = ~places[graph.source, graph.place]
    if not kinds.all():
        links = np.flatnonzero(graph.inner < 0)
        own = graph.signatures.entity_types_at(graph.trees, graph.target_node[links])
        is_unlabelled[links] |= ~kinds[graph.source[links], own]
    return is_unlabelled


def unlabelled_slots(
    graph: Candidates, allowed: Flags, is_gold: Flags, corpora: Sequence[str]
) -> Flags:
    """Flag the slots of the events that the annotators would not have marked.

    Those are of a type, or have an argument, that is outside their corpus's scope.
    allowed: [trigger, type]
    """
    is_labelled, _, _ = in_scope(graph.trees, graph.signatures, corpora, graph.words)
    is_unmarked = graph.split(is_gold)[0].sum(axis=1) == 0
    typed = allowed & ~is_labelled & is_unmarked[:, None]
    is_outside = typed.sum(axis=1) > 0
    linked = (
        unlabelled_links(graph, corpora) | np.append(is_outside, False)[graph.inner]
    )
    themes = graph.source[linked & graph.is_required]
    is_above = (
        is_unmarked & ~is_outside & (np.bincount(themes, minlength=len(typed)) > 0)
    )
    linked |= is_outside[graph.source] | (is_above[graph.source] & ~graph.is_required)
    return np.append(typed | is_above[:, None], linked)
