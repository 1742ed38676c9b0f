"""Add the names that the tags miss: one that is tagged once is so throughout its text.

Runs are rows of (first piece, last piece, label number).
"""

from collections import defaultdict

import numpy as np

from ...kernels.arrays import Flags, Ints, distinct
from .pieces import Pieces

MIN_LETTERS = 3  # a shorter name is too often something else
RARE = 5  # the highest `casing` of a word that is not common in lower case


def _untagged(pieces: Pieces, runs: Ints) -> Flags:
    edges = np.zeros(len(pieces.words) + 1, np.int8)
    edges[runs[:, 0]] += 1
    edges[runs[:, 1] + 1] -= 1
    return edges.cumsum(dtype=np.int8)[:-1] == 0


def _added(runs: Ints, more: list[tuple[int, int, int]]) -> Ints:
    return np.vstack([runs, more]) if more else runs


def with_abbreviations(pieces: Pieces, runs: Ints) -> Ints:
    """What a text defines as short for a name is a name."""
    is_free = _untagged(pieces, runs)
    labels = dict(zip(*runs.T[1:].tolist(), strict=True))  # by the last piece
    more = []
    for first, last, long_first, long_last in pieces.definitions.tolist():
        short = slice(first, last + 1)
        if long_last in labels and not is_free[long_first] and is_free[short].all():
            more.append((first, last, labels[long_last]))
            is_free[short] = False
    return _added(runs, more)


def with_drugs(pieces: Pieces, runs: Ints, number: int) -> Ints:
    """A drug that is newer than the corpora is known by its ending."""
    places = (_untagged(pieces, runs) & (pieces["drug"] > 0)).nonzero()[0]
    return _added(runs, [(at, at, number) for at in places.tolist()])


def with_variants(pieces: Pieces, runs: Ints) -> Ints:
    """Add "Rabs" and "rab" to "Rab", but not "set" to "SET"."""
    keys = pieces["stem"] + pieces.documents
    is_long = pieces.ends - pieces.starts >= MIN_LETTERS
    firsts, _, numbers = runs[(runs[:, 0] == runs[:, 1]) & is_long[runs[:, 0]]].T
    labels = dict(zip(keys[firsts].tolist(), numbers.tolist(), strict=True))
    is_free = _untagged(pieces, runs) & is_long & (pieces["casing"] <= RARE)
    places = pieces.open[is_free[pieces.open]]
    pairs = zip(places.tolist(), keys[places].tolist(), strict=True)
    return _added(runs, [(at, at, labels[key]) for at, key in pairs if key in labels])


def throughout(pieces: Pieces, runs: Ints) -> Ints:
    """Give each name its commonest label, and add its other places. Sort the runs."""
    words = pieces.words
    firsts, lasts, numbers = runs.T
    keys = pieces["word"] + pieces.documents
    # Names that start and end alike, and are as long, are taken for one.
    name_keys = keys[firsts] * 31 + keys[lasts] + lasts - firsts
    examples, names = distinct(name_keys)
    votes = np.zeros((len(examples), numbers.max(initial=0) + 1), np.int64)
    np.add.at(votes, (names, numbers), 1)
    runs = np.column_stack([firsts, lasts, votes.argmax(1)[names]])

    is_free = _untagged(pieces, runs)
    places = pieces.open[is_free[pieces.open]]
    free_keys = keys[places].tolist()
    wanted = set(free_keys)
    starting: dict[int, dict[tuple[str, ...], int]] = defaultdict(dict)
    for key, (first, last, number) in zip(
        keys[firsts].tolist(), runs.tolist(), strict=True
    ):
        if (
            key in wanted
            and len("".join(name := words[first : last + 1])) >= MIN_LETTERS
        ):
            starting[key][tuple(name)] = number
    more = []
    for first, key in zip(places.tolist(), free_keys, strict=True):
        if key in starting:
            for own in sorted(starting[key], key=len, reverse=True):
                run = slice(first, first + len(own))
                if tuple(words[run]) == own and is_free[run].all():
                    more.append((first, run.stop - 1, starting[key][own]))
                    is_free[run] = False
    runs = _added(runs, more)
    return runs[runs[:, 0].argsort()]
