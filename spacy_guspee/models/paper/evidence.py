"""The paper's virtual evidence: +κ for a sub-event in the database, -κ for another."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations, groupby, product

import numpy as np

from ..._dp import DUMMY_PATH, EMPTY_PATH
from ...database.facts import Fact
from ...database.subevents import Path, PathAlgebra
from ...kernels.grammar import PairEvidence
from ...syntax.trees import Trees
from .chart import Condensed
from .states import States


def pair_evidence(
    states: States,
    facts: Sequence[Fact],
    trees: Trees,
    condensed: Condensed,
    kappa: float,
) -> PairEvidence:
    """Track the proteins of each sentence. Any name of a conjunct may make the match."""
    algebra = PathAlgebra(states.schema)
    known: dict[tuple[str, str], set[tuple[Path, Path]]] = defaultdict(set)
    for fact in facts:
        for (path, name), (other_path, other_name) in algebra.sub_events(fact):
            known[name, other_name].add((path, other_path))
            known[other_name, name].add((other_path, path))

    nodes = np.flatnonzero(condensed.is_protein)
    names = [
        [trees.name(member) for member in condensed.conjuncts[node]]
        for node in nodes.tolist()
    ]
    matches: set[tuple[int, Path, int, Path]] = set()
    for _, tracked in groupby(
        range(len(nodes)), condensed.sentences[nodes].__getitem__
    ):
        for one, other in combinations(tracked, 2):
            for pair in product(names[one], names[other]):
                matches.update(
                    (one, ours, other, theirs) for ours, theirs in known.get(pair, ())
                )

    sources = cache(algebra.sources)
    ends = {end for match in matches for end in (match[:2], match[2:])}
    paths = sorted({(), *(source for _, path in ends for source in sources(path))})
    numbers = {path: number for number, path in enumerate(paths, EMPTY_PATH)}
    steps = states.steps
    extend = np.full((EMPTY_PATH + len(paths), len(steps)), DUMMY_PATH, np.int32)
    for path, number in numbers.items():
        extend[number] = [
            numbers.get(algebra.extend(path, s), DUMMY_PATH) for s in steps
        ]
    useful = np.zeros((len(nodes), len(extend)), np.uint8)
    for row, path in ends:
        useful[row, [numbers[source] for source in sources(path)]] = True
    rows = [
        (one, numbers[ours], other, numbers[theirs])
        for one, ours, other, theirs in matches
    ]
    return PairEvidence(
        nodes,
        extend,
        useful,
        np.array(rows, np.int64).reshape(-1, 4),
        match_scores=np.full(len(rows), float(kappa)),
        miss_score=-kappa,
    )
