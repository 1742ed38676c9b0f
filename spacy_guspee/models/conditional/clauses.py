"""Words with a subject and an object, which say that one thing acts on another."""

from typing import NamedTuple

import numpy as np

from ...kernels.arrays import Flags, Ints, join
from ...kernels.hashing import conjoin
from ...syntax.trees import Trees
from .linking import scored_links
from .neighbours import OBJECT_LABELS

SUBJECT_LABELS = ("nsubj", "nmod:by", "hyphen")
MIN_SUBJECT_SCORE, MIN_OBJECT_SCORE = 0.0, -1.0
MAX_PER_WORD = 8  # subjects, and objects, which bounds the cost of a long list


class Clauses(NamedTuple):
    words: Ints  # nodes, as are the rest
    subjects: Ints
    objects: Ints


def clauses_over_names(trees: Trees, is_known: Flags) -> Clauses:
    """Join the known names, also through words such as "expression of"."""
    entities = np.flatnonzero(is_known)
    has_two = np.bincount(trees.sentences[entities], minlength=len(trees.documents)) > 1
    words = np.flatnonzero(trees.is_content_word & has_two[trees.sentences])
    subjects, objects = [], []
    for links, as_object, as_subject in scored_links(trees, words, entities):
        subjects.append(links[:, as_subject >= MIN_SUBJECT_SCORE])
        objects.append(links[:, as_object >= MIN_OBJECT_SCORE])
    return _joined(np.hstack(subjects), np.hstack(objects))


def clauses_over_words(trees: Trees) -> Clauses:
    """Join any words by single edges."""
    firsts = trees.first_conjuncts

    def below(labels: tuple[str, ...]) -> Ints:
        nodes = np.flatnonzero(trees.has_label(*labels)[firsts])
        return np.stack([trees.heads[firsts[nodes]], nodes])

    participles = below(("amod",))[::-1]  # "IL-2-induced growth"
    return _joined(
        below(SUBJECT_LABELS), np.hstack([below(OBJECT_LABELS), participles])
    )


def paraphrases(trees: Trees) -> tuple[Ints, Ints]:
    """Return pairs of stems that join one subject to one object.

    Plain words mean the same only within a document, and a name anywhere.
    """
    words, subjects, objects = clauses_over_words(trees)
    keys = trees.stem_hashes + trees.name_hashes
    is_plain = (trees.mention_at[subjects] < 0) & (trees.mention_at[objects] < 0)
    scope = np.where(is_plain, trees.documents[trees.sentences[words]], -1)
    frames = conjoin(conjoin(keys[subjects], keys[objects]), scope)
    frames, stems = np.unique([frames, trees.stem_hashes[words]], axis=1)
    frames, stems = _first_few(np.stack([frames, stems]))
    ours, theirs = join(frames, frames)
    return stems[ours[ours != theirs]], stems[theirs[ours != theirs]]


def _joined(subject_links: Ints, object_links: Ints) -> Clauses:
    words, subjects = _first_few(subject_links)
    other_words, objects = _first_few(object_links)
    ours, theirs = join(words, other_words)
    return Clauses(words[ours], subjects[ours], objects[theirs])


def _first_few(links: Ints) -> Ints:
    links = links[:, np.argsort(links[0], kind="stable")]
    ranks = np.arange(links.shape[1]) - links[0].searchsorted(links[0])
    return links[:, ranks < MAX_PER_WORD]
