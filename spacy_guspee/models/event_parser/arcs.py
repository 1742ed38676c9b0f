"""The arcs that anchors could have, and their first-order features."""

import numpy as np

from ...kernels.arrays import Floats, Ints, ranges
from ...kernels.hashing import joined_keys
from ...learning.choices import Choices, binned, both, log_odds, valued
from ...learning.features import Words, add_words_between, pair_features
from ...learning.hashed import Bag, Features
from ...structure.candidates import Candidates
from ...syntax.paths import Paths
from .anchors import Anchors
from .guide import Guesses
from .settings import ParserSettings
from .vertices import ENTITY, Vertices

BITS = 19
OTHER_SENTENCE = 1 << 8  # a code for `Paths.coordination` that no path has


class Arcs(Candidates):
    """Anchors and their pairs, in the form that `pair_features` reads."""

    def __init__(
        self, vertices: Vertices, anchors: Anchors, settings: ParserSettings
    ) -> None:
        self.vertices, self.anchors, self.settings = vertices, anchors, settings
        words, signature = (
            vertices.node(anchors.vertices),
            vertices.signature(anchors.vertices),
        )
        super().__init__(*vertices, words, signature, settings.max_path_length)
        self.heads = anchors.vertices[self.source]
        self.dependents = vertices.vertex(
            self.target_node, np.append(signature, ENTITY)[self.inner]
        )

    def _pairs(self, max_length: int) -> tuple[Ints, Ints, Paths]:
        sources, inner, paths = super()._pairs(max_length)
        if not self.settings.cross_sentence:
            return sources, inner, paths
        trees = self.trees
        entities, sentences = (
            np.flatnonzero(trees.mention_at >= 0),
            trees.sentences[self.words],
        )
        opening = trees.documents.searchsorted(trees.documents[sentences])
        ends = entities.searchsorted(trees.bounds[sentences])
        starts = np.maximum(
            ends - self.settings.earlier_entities,
            entities.searchsorted(trees.bounds[opening]),
        )
        more, found = ranges(starts, ends - starts)
        nothing, no_side = (
            np.full(len(found), -1),
            np.full((len(found), max_length), -1),
        )
        code = OTHER_SENTENCE * (ends[more] - found)
        far = self.words[more], entities[found], nothing, no_side, no_side, code
        paths = Paths._make(map(np.concatenate, zip(paths, far, strict=True)))
        return np.append(sources, more), np.append(inner, nothing), paths

    def at_both_ends(
        self, by_anchor: Floats, of_entity: float
    ) -> tuple[Floats, Floats]:
        return by_anchor[self.source], np.append(by_anchor, of_entity)[self.inner]


def arc_choices(arcs: Arcs, words: Words, guesses: Guesses) -> Choices:
    """Each pair chooses one label, or none."""
    signatures, size = arcs.signatures, len(arcs.pair)
    own, shared = pair_features(words, arcs)
    add_words_between(own, words, arcs.paths)
    _add_far_heads(own, arcs, words)
    _add_reduced_sentence(own, shared, arcs)
    roles = signatures.role_keys[arcs.place]
    places = signatures.place_keys[arcs.place]
    is_event = arcs.inner >= 0

    head, dependent = arcs.at_both_ends(arcs.anchors.probabilities, 1)
    # A missed gold anchor teaches what its arcs look like, not that it is unlikely.
    is_missed = (head == 0) | (dependent == 0)
    guessed = guesses.of_arcs(arcs.heads, arcs.place, arcs.dependents)
    active = arcs.at_both_ends(guesses.of_anchors(arcs.anchors.vertices), 1)
    beliefs = {
        "head": log_odds(head),
        "dependent": log_odds(dependent) * is_event,
        "guide": log_odds(guessed),
        "guide given ends": log_odds(guessed / (active[0] * active[1] + 1e-3)),
    }
    single = Bag(size)
    for name, values in beliefs.items():
        single.add(name, is_missed, is_event, binned(values))
    single.add("unguided", is_missed, guessed == 0, active[0] == 0, active[1] == 0)
    rows = np.arange(size)
    indicators = Features(
        [
            (own, arcs.pair, places, rows),
            (shared, arcs.pair, roles, rows),
            (single, rows, roles, rows),
        ],
        size,
        BITS,
    ).matrix()
    slopes = [
        (joined_keys(name, size, places, is_missed), values)
        for name, values in beliefs.items()
    ]
    return Choices(both(indicators, valued(slopes, BITS)), arcs.pair)


def _add_far_heads(bag: Bag, arcs: Arcs, words: Words) -> None:
    far = np.flatnonzero(arcs.paths.coordination >= OTHER_SENTENCE)
    rows, children = words.children(arcs.paths.sources[far])
    bag.add("child of a far head", words.stem[children], rows=far[rows])


def _add_reduced_sentence(own: Bag, shared: Bag, arcs: Arcs) -> None:
    """Features of the sentence with only its entities and likely anchors left."""
    trees, anchors = arcs.trees, arcs.anchors
    source, target = arcs.paths.sources, arcs.paths.targets
    is_likely = anchors.probabilities >= 0.3
    kinds = np.zeros(len(trees) + 1, np.int64)
    kinds[:-1][trees.mention_at >= 0] = 1
    kinds[arcs.words[is_likely]] = 2 + arcs.signature[is_likely]
    kept = np.flatnonzero(kinds)
    padded = np.append(kept, -1)

    def beside(nodes: Ints) -> list[Ints]:
        sides = kept.searchsorted(nodes) - 1, kept.searchsorted(nodes, "right")
        return [
            kinds[padded[side]]
            * (trees.sentences[padded[side]] == trees.sentences[nodes])
            for side in sides
        ]

    head_type = anchors.types[arcs.pair_source]
    dependent_type = np.append(anchors.types, -1)[arcs.pair_inner] + 1
    kind = np.append(arcs.signature, ENTITY)[arcs.pair_inner] + 1
    steps = (kept.searchsorted(target) - kept.searchsorted(source)).clip(-5, 5) + 5
    own.add("types", head_type, dependent_type)
    own.add("type steps", head_type, kind, steps)
    own.add("steps", kind, steps)
    for i, around_head in enumerate(beside(source)):
        for j, around_dependent in enumerate(beside(target)):
            context = target > source, around_head, around_dependent
            own.add(f"context {i} {j}", kind, *context)
    # An argument that lies beyond another anchor usually belongs to that one.
    inside = kinds[arcs.paths.inside]
    rows, columns = np.nonzero(inside)
    own.add("passed kind", kind[rows], inside[rows, columns], rows=rows)
    passed = (inside == 1).sum(axis=1), (inside > 1).sum(axis=1)
    own.add("passed kinds", kind > 0, *passed)
    shared.add("passed kinds", kind > 0, *passed)
