"""The rows of features that score a batch's triggers and links."""

import numpy as np

from ...kernels.arrays import Flags, Ints, distinct, ranges
from ...learning.features import (
    MODIFICATION,
    Words,
    add_words_between,
    pair_features,
    trigger_features,
)
from ...learning.hashed import Bag, Features
from ...structure.candidates import Candidates
from ...syntax.trees import Trees
from .clauses import SUBJECT_LABELS
from .neighbours import OBJECT_LABELS
from .priors import Triggers
from .settings import ConditionalSettings

BITS = 20
TOPIC_WINDOW = 25  # words on each side


class Describer:
    def __init__(self, triggers: Triggers, settings: ConditionalSettings) -> None:
        self.triggers = triggers
        self.words = Words(triggers.trees, triggers.modifying_words)
        self.frames = Frames(triggers, settings) if settings.context_features else None

    def trigger_rows(self) -> Features:
        """Return a row for each [trigger, type]."""
        triggers = self.triggers
        signatures, allowed = triggers.signatures, np.isfinite(triggers.priors)
        firsts, node_of = distinct(triggers.words)
        nodes = triggers.words[firsts]
        rows, types = allowed.nonzero()
        slots = np.flatnonzero(allowed)
        by_type, by_signature = trigger_features(self.words, nodes)
        if self.frames:
            self.frames.add_to_triggers(by_signature, self.words, nodes)
        _add_topic(by_type, self.words, nodes)
        signature_keys = signatures.signature_keys[signatures.signature_of]
        parts = [
            (by_type, node_of[rows], signatures.type_keys[types], slots),
            (by_signature, node_of[rows], signature_keys[types], slots),
        ]
        return Features(parts, allowed.size, BITS)

    def link_rows(self, candidates: Candidates) -> Features:
        signatures, slots = candidates.signatures, np.arange(len(candidates.pair))
        by_place, by_role = pair_features(self.words, candidates)
        if self.frames:
            self.frames.add_to_pairs(by_place, self.words, candidates)
            add_words_between(by_place, self.words, candidates.paths)
        parts = [
            (by_place, candidates.pair, signatures.place_keys[candidates.place], slots),
            (by_role, candidates.pair, signatures.role_keys[candidates.place], slots),
        ]
        return Features(parts, len(slots), BITS)


def _add_topic(bag: Bag, words: Words, nodes: Ints) -> None:
    """Only the rest of its sentence tells whether "methylation" is of DNA or of a protein."""
    own = (words.stem[nodes] == MODIFICATION).nonzero()[0]
    if not len(own):
        return
    trees, sentences = words.trees, words.trees.sentences[nodes[own]]
    centres = nodes[own]
    starts, ends = trees.bounds[sentences], trees.bounds[sentences + 1]
    starts = np.maximum(centres - TOPIC_WINDOW, starts)
    ends = np.minimum(centres + TOPIC_WINDOW, ends)
    rows, others = ranges(starts, ends - starts)
    bag.add("topic", trees.stem_hashes[others], rows=own[rows])


class Frames:
    """By node, the event that it could head: its signature, and which names it has.

    A regulation of a regulation is marked mostly where each has an agent of its own.
    """

    def __init__(self, triggers: Triggers, settings: ConditionalSettings) -> None:
        trees, priors = triggers.trees, triggers.priors.max(axis=1, initial=-np.inf)
        rows = (priors >= settings.likely_trigger).nonzero()[0]
        rows = rows[np.argsort(priors[rows], kind="stable")]
        keys = triggers.signatures.signature_keys[triggers.signature[rows]]
        self.kind = np.zeros(len(trees), np.uint64)
        self.kind[triggers.words[rows]] = keys  # the likeliest stays
        is_name = trees.mention_at >= 0
        inside = trees.has_label("compound", "amod", "nmod:of", "hyphen")
        holds_name = is_name | _has_child(trees, is_name & inside)
        self.has_object, self.has_agent = (
            _has_child(trees, holds_name & trees.has_label(*labels))
            for labels in ((*OBJECT_LABELS, "compound"), SUBJECT_LABELS)
        )

    def add_to_triggers(self, bag: Bag, words: Words, nodes: Ints) -> None:
        rows, children = words.children(nodes)
        is_trigger = self.kind[children] > 0
        rows, children = rows[is_trigger], children[is_trigger]
        label, outer = words.label[children], nodes[rows]
        has_object = self.has_object[children]
        agents = self.has_agent[outer], self.has_agent[children]
        bag.add(
            "frame", words.tag[nodes], self.has_object[nodes], self.has_agent[nodes]
        )
        bag.add("inner object", label, has_object, rows=rows)
        bag.add("inner kind", label, self.kind[children], has_object, rows=rows)
        bag.add("inner agent", label, has_object, *agents, rows=rows)

    def add_to_pairs(self, bag: Bag, words: Words, candidates: Candidates) -> None:
        rows = (candidates.pair_inner >= 0).nonzero()[0]
        paths = candidates.paths.select(rows)
        outer, inner = paths.sources, paths.targets
        edge = np.minimum(paths.lengths, 2), words.label[paths.target_side[:, 0]]
        has_object = self.has_object[inner]
        agents = self.has_agent[outer], self.has_agent[inner]
        bag.add("inner object", *edge, has_object, rows=rows)
        bag.add("inner kind", *edge, self.kind[inner], has_object, rows=rows)
        bag.add("inner agent", *edge, has_object, *agents, rows=rows)


def _has_child(trees: Trees, is_child: Flags) -> Flags:
    return trees.marks(trees.heads[is_child])[:-1]
