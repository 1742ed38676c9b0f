"""From the marginals of triggers and links to nested events.

`unfold` gives each trigger its likely sets of arguments. There, an argument that is an
event stands for any with its core. `assemble` then puts whole events in its place.
"""

import numpy as np

from ..events.structures import MAX_DEPTH
from ..kernels.arrays import Flags, Floats, Ints, join, maxima
from .candidates import Graph
from .derivations import Derivations
from .limits import warn_of_limit, within_limit
from .table import EventTable


def unfold(
    graph: Graph,
    marginals: Floats,
    floor: float = 0.5,
    max_nesting: int = MAX_DEPTH,
    rival_share: float = 1,
) -> tuple[EventTable, Ints, Ints]:
    """Return the events, and for each its core and its trigger.

    A core is the row of one of its events. It keeps the ways to fill its other places that
    reach `floor` and `rival_share` of the best way, or else just the best.
    """
    found = Derivations(graph, marginals, floor, max_nesting)
    ranks, width = graph.signatures.ranks[graph.place], graph.signatures.max_places
    # [trigger, rank]: the log probability that the place stays empty.
    empty = np.zeros((len(graph.words), width))
    np.add.at(empty, (graph.source, ranks), np.log(found.unused))
    logs = np.log(found.probability)
    parts = np.full(
        (len(found.cores), width), -1
    )  # the derivation that fills each place
    parts[:, 0] = found.cores
    scores = logs[found.cores] + empty.sum(axis=1)[found.trigger[found.cores]]
    extras = np.arange(found.n_bare + len(found.cores), len(logs))
    for rank in range(1, width):
        own = extras[ranks[found.link[extras]] == rank]
        if not len(own):
            continue
        rows, picks = join(parts[:, 0], found.base[own])
        kept = within_limit(found.trigger[parts[rows, 0]])
        rows, added = rows[kept], own[picks[kept]]
        more = parts[rows]
        more[:, rank] = added
        gains = logs[added] - logs[more[:, 0]] - empty[found.trigger[added], rank]
        parts, scores = (
            np.vstack([parts, more]),
            np.append(scores, scores[rows] + gains),
        )
    scores, cores = np.minimum(np.exp(scores), 1), parts[:, 0]
    best = maxima(scores, cores, len(logs))[cores]
    # The slack lets certain events tie, in spite of rounding.
    kept = _or_best(
        scores >= np.maximum(floor, rival_share * best - 1e-6), scores, cores
    )
    parts, scores, cores = parts[kept], scores[kept], cores[kept]
    row_of = np.full(len(logs) + 1, -1)
    row_of[cores] = np.arange(len(cores))
    table = EventTable(
        graph.trees,
        graph.signatures,
        graph.words[found.trigger[cores]],
        found.type[cores],
        scores,
        np.append(graph.target_node, -1)[np.append(found.link, -1)[parts]],
        row_of[np.append(found.inner, -1)[parts]],
    )
    _order_fillers(table)
    return table, row_of[cores], found.trigger[cores]


def _order_fillers(table: EventTable) -> None:
    holders, places, nodes, _ = table.arguments()
    ranks = table.signatures.ranks[places]
    is_early = table.signatures.is_repeat[places] & (
        nodes < table.nodes[holders, ranks - 1]
    )
    own, before = ((holders[is_early], ranks[is_early] - n) for n in (0, 1))
    for column in table.nodes, table.inner:
        column[own], column[before] = column[before], column[own]


def assemble(unfolded: EventTable, cores: Ints, threshold: float) -> EventTable:
    """Return the events that reach the threshold and all that nest in them, inner first.

    A nested event comes in each of its forms that reach it, or else in its best one.
    """
    is_wanted = unfolded.scores >= threshold
    is_pending = _or_best(is_wanted, unfolded.scores, cores)
    triggers = unfolded.words * len(unfolded.signatures.signature_of) + unfolded.types
    rows, inner = np.zeros(0, int), unfolded.inner[:0]
    for _ in range(MAX_DEPTH):
        waits = (
            np.bincount(cores[is_pending], minlength=len(cores) + 1)[unfolded.inner] > 0
        )
        if not (is_pending & ~waits.any(axis=1)).any():
            # Only an optional argument can close a cycle.
            is_pending &= ~waits[:, 1:].any(axis=1)
            if not is_pending.any():
                break
            continue
        ready = (is_pending & ~waits.any(axis=1)).nonzero()[0]
        is_pending[ready] = False
        built = (
            np.append(cores[rows], -1) + 1
        )  # the last stands for an entity, or nothing
        counts, chosen = (
            np.bincount(built, minlength=len(cores) + 1),
            unfolded.inner[ready] + 1,
        )
        for rank in range(chosen.shape[1]):
            kept = within_limit(triggers[ready], counts[chosen[:, rank]])
            ours, theirs = join(chosen[kept, rank], built)
            ready, chosen = ready[kept][ours], chosen[kept][ours]
            chosen[:, rank] = np.where(theirs < len(rows), theirs, -1)
        kept = within_limit(triggers[np.append(rows, ready)])[len(rows) :]
        rows, inner = np.append(rows, ready[kept]), np.vstack([inner, chosen[kept]])
    if is_pending.any():
        warn_of_limit(f"they nest more than {MAX_DEPTH} deep")
    is_kept = np.append(is_wanted[rows], True)
    while not is_kept[below := inner[is_kept[:-1]]].all():
        is_kept[below] = True
    numbers = np.append(is_kept[:-1].cumsum() - 1, -1)
    return unfolded.select(rows[is_kept[:-1]], numbers[inner[is_kept[:-1]]])


def _or_best(is_kept: Flags, scores: Floats, groups: Ints) -> Flags:
    """Also keep the best of each group."""
    order = np.lexsort((scores, groups))
    is_kept, ordered = is_kept.copy(), groups[order]
    is_kept[order[:-1][ordered[:-1] != ordered[1:]]] = is_kept[order[-1:]] = True
    return is_kept
