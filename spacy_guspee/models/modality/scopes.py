"""The words that each cue applies to, by English grammar alone."""

from functools import cache

import numpy as np

from ...kernels.arrays import Flags, Ints, is_in, join, ranges
from ...kernels.hashing import hashes
from ...syntax.paths import MAX_GAP
from ...syntax.trees import Trees
from .cues import NEGATION, Cues, Kind, is_among
from .settings import ModalitySettings

PREMODIFIERS = "compound amod det case hyphen nummod advmod aux auxpass cop poss"
SUBJECTS = "nsubj nsubjpass"
CORE_ARGUMENTS = f"{SUBJECTS} dobj"
COMPLEMENTS = (
    "xcomp ccomp dobj nsubjpass nmod:of acl:to acl:of acl:that advcl:of advcl:to"
)
EXAMPLES = "nmod:of nmod:such nmod:as nmod:including dep"  # "but not others, such as A"
LEADING = np.array([Kind.ADVERB, Kind.DETERMINER, Kind.CONTRAST])
NOUNS, FINITE_VERBS = "NN NNS NNP", "VBZ VBD VBP"


class Scopes:
    """owners: [modality, node], the cue that applies to the node, or -1."""

    def __init__(
        self, trees: Trees, cues: Cues, is_trigger: Flags, settings: ModalitySettings
    ) -> None:
        self.trees, self.cues, self.settings = trees, cues, settings
        self.foci = self._foci()
        self.owners = np.full((2, len(trees)), -1)
        owners, nodes = self._starts(is_trigger)
        for _ in range(self.settings.max_steps):
            if not len(nodes):
                break
            owners, nodes = self._with_conjuncts(owners, nodes)
            self.owners[cues.modalities[owners], nodes] = owners
            is_open = ~is_trigger[nodes] | self._governs(owners, nodes)
            owners, nodes = self._complements(owners[is_open], nodes[is_open])

    def _starts(self, is_trigger: Flags) -> tuple[Ints, Ints]:
        """Return the cues that apply, with their foci and, for determiners, the verbs."""
        trees, cues = self.trees, self.cues
        owners = ((cues.kinds != Kind.HINT) & ~self._cancelled()).nonzero()[0]
        nodes, kinds = self.foci[owners], cues.kinds[owners]
        is_spent = is_trigger[nodes] & is_among(
            trees.stem_hashes[cues.nodes[owners]], self.settings.losses
        )
        owners, nodes, kinds = owners[~is_spent], nodes[~is_spent], kinds[~is_spent]
        rises = (kinds == Kind.DETERMINER) & ~is_trigger[nodes]
        phrases = trees.first_conjuncts[nodes]
        is_partitive = trees.heads[phrases] == cues.nodes[owners]  # "none of the drugs"
        phrases = np.where(is_partitive, cues.nodes[owners], phrases)
        rises &= self.has_label(phrases, CORE_ARGUMENTS) & (trees.heads[phrases] >= 0)
        verbs = trees.heads[phrases[rises]]
        return np.append(owners, owners[rises]), np.append(nodes, verbs)

    def has_label(self, nodes: Ints, labels: str) -> Flags:
        return is_in(self.trees.label_hashes[nodes], _keys_of(labels))

    def _has_tag(self, nodes: Ints, tags: str) -> Flags:
        return is_in(self.trees.tag_hashes[nodes], _keys_of(tags))

    def _governs(self, owners: Ints, nodes: Ints) -> Flags:
        cues = self.cues
        return (nodes == cues.nodes[owners]) & (cues.kinds[owners] == Kind.GOVERNOR)

    def _foci(self) -> Ints:
        """Return the word that each cue applies to first.

        Parsers disagree on where "not" and "nor" attach, so word order decides.
        """
        trees, nodes, kinds = self.trees, self.cues.nodes, self.cues.kinds
        after = np.minimum(nodes + 1, trees.bounds[trees.sentences[nodes] + 1] - 1)
        own = np.arange(len(trees))
        climbs = (trees.heads > own) & self.has_label(own, PREMODIFIERS)
        above = np.where(climbs, trees.heads, own)
        for _ in range(self.settings.max_steps):
            after = above[after]
        leads = is_in(kinds, LEADING)
        modifies = (kinds == Kind.MODIFIER) & (trees.heads[nodes] >= 0)
        # The parse is the better guide in "did not, however, induce".
        is_apart = (kinds == Kind.ADVERB) & self.has_label(nodes, "neg")
        modifies |= is_apart & (trees.heads[nodes] > after)
        return np.where(modifies, trees.heads[nodes], np.where(leads, after, nodes))

    def _cancelled(self) -> Flags:
        """Flag both halves of a double negation: "did not fail to"."""
        cues = self.cues
        denies = (cues.modalities == NEGATION) & (cues.kinds != Kind.HINT)
        outer = denies & (self.foci != cues.nodes) & (cues.kinds != Kind.CONTRAST)
        inner = denies & (self.foci == cues.nodes)
        is_doubled = self.trees.marks(self.foci[outer]) & self.trees.marks(
            self.foci[inner]
        )
        return denies & is_doubled[self.foci]

    def _with_conjuncts(self, owners: Ints, nodes: Ints) -> tuple[Ints, Ints]:
        """Add later conjuncts, up to a "but" or one with a subject or tense of its own."""
        trees = self.trees
        rows, later = join(trees.first_conjuncts[nodes], trees.first_conjuncts)
        follows = (later > nodes[rows]) & (later <= nodes[rows] + MAX_GAP)
        rows, later = rows[follows], later[follows]
        if not len(rows):
            return owners, nodes
        first = nodes[rows]
        holders, children = join(later, trees.heads)
        gaps, between = ranges(first, later - first)
        words = trees.stem_hashes[between]
        is_shared = trees.tag_hashes[first] == trees.tag_hashes[later]
        is_denial = self.cues.modalities[owners[rows]] == NEGATION
        is_shared &= ~(is_denial & self._has_tag(later, FINITE_VERBS))
        is_shared |= self._has_tag(first, NOUNS) & self._has_tag(later, NOUNS)
        is_shared[gaps[is_among(words, "or nor")]] = True
        is_shared &= first != self.cues.nodes[owners[rows]]
        is_shared[holders[self.has_label(children, f"{SUBJECTS} aux auxpass")]] = False
        is_shared[gaps[is_among(words, "but yet whereas ;")]] = False
        return (
            np.append(owners, owners[rows[is_shared]]),
            np.append(nodes, later[is_shared]),
        )

    def _complements(self, owners: Ints, nodes: Ints) -> tuple[Ints, Ints]:
        trees, cues = self.trees, self.cues
        is_light = is_among(trees.stem_hashes[nodes], self.settings.light_words)
        is_left_out = (cues.kinds[owners] == Kind.CONTRAST) & (
            trees.mention_at[nodes] < 0
        )
        is_left_out &= ~is_light & (nodes == self.foci[owners])
        passes = is_light | is_left_out | (nodes == cues.nodes[owners])
        is_left_out = is_left_out[passes]
        owners, nodes = owners[passes], nodes[passes]
        if not len(nodes):
            return owners, nodes
        rows, children = join(nodes, trees.heads)
        stems = trees.stem_hashes[nodes[rows]]
        # By the tag, as "detect" and "evidence" have the stems of these adjectives.
        is_intransitive = is_among(stems, "detectable evident")
        is_intransitive &= self._has_tag(nodes[rows], "JJ")
        is_intransitive |= is_among(stems, self.settings.intransitive)
        is_intransitive |= cues.kinds[owners[rows]] == Kind.PREDICATE
        is_complement = np.where(
            is_intransitive,
            self.has_label(children, SUBJECTS),
            self.has_label(children, COMPLEMENTS),
        )
        np.copyto(
            is_complement, self.has_label(children, EXAMPLES), where=is_left_out[rows]
        )
        for label, words in self.settings.prepositions.items():
            is_complement |= is_among(stems, words) & self.has_label(children, label)
        # In "A was not found to bind", the subject is not what was not found.
        has_verb = trees.marks(nodes[rows[self.has_label(children, "xcomp")]])
        is_complement &= ~(has_verb[nodes[rows]] & self.has_label(children, SUBJECTS))
        return owners[rows[is_complement]], children[is_complement]


@cache
def _keys_of(names: str) -> Ints:
    return hashes(names.split())
