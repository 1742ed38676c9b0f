"""Read the words around a mention: "X siRNA" stands for less X, not for X."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ..spelling import Folded
from .structures import Mention

WINDOW = 60  # characters read on each side of a mention
RNA = "(?:si|sh)RNAs?|RNAi|antisense|(?:small|short) (?:interfering|hairpin) RNAs?"
LOSS = (
    "knock[- ]?(?:down|out)s?|silencing|depletion|deletion|ablation|deficiency"
    "|loss|inhibition|inactivation|suppression|blockade|neutrali[sz]ation|disruption"
    "|down-?regulation|inhibitors?|antagonists?"
)
LOSING = (
    "inhibiting|blocking|silencing|depleting|deleting|suppressing|neutrali[sz]ing"
    "|lacking|knocking (?:down|out)|knock-?down|deficient (?:in|for)"
)
FILLER = (
    "(?:(?:the|either|both|endogenous|human|mouse|murine) )*"
    "(?:(?:expression|activity|levels?|function) of )?"
)
# Each pattern has the sign that it gives, and its group is the cue. A loss wins.
AFTER = [
    (
        -1,
        rf"\)?[- ](?:(?:gene|protein|kinase|receptor|pathway|signall?ing"
        rf"|activity|specific|selective|targeting|targeted) )?"
        rf"({RNA}|(?:{LOSS})(?! of)|deficient|null|KO|depleted|silenced|deleted"
        rf"|neutrali[sz]ing|blocking antibod\w+|dominant.negative)\b",
    ),
    (-1, r" ?\(?([-+]/-)"),
    (0, r"[- ](mutants?|mutations?|antibod(?:y|ies)|mAbs?)\b"),
]
BEFORE = [
    (-1, rf"\b(dominant.negative)(?: (?:mutant|form|version)s?)?(?: of)? {FILLER}"),
    (-1, r"\b((?-i:si|sh|dn|DN))-?"),
    (
        -1,
        rf"\b({RNA})(?: (?:directed|specific))?(?: (?:against|targeting|for|to|of))? ",
    ),
    (0, r"\b(anti)-"),
    (0, rf"\b(mutant|mutated|mutations? (?:of|in)|antibod\w+ (?:to|against)) {FILLER}"),
]
# These govern a whole phrase: in "inhibition of X-induced Y" they say nothing of X.
BEFORE_PHRASE = [
    (-1, rf"\b({LOSS}|absence|lack|reduction|blocking|blockage) of {FILLER}"),
    (-1, rf"\b({LOSING}) {FILLER}"),
]
MODIFIER = re.compile(
    r"\)?(?:- ?(?:\w+ed|driven|dependent|responsive)| (?:mediated|dependent))\b",
    re.IGNORECASE,
)
# Verbs that pass their subject on: "X knockdown led to increased Y".
LINKING = re.compile("show|exhibit|display|result|lead|led|caus|had|ha[sv]")

_AFTER = [(sign, re.compile(p, re.IGNORECASE)) for sign, p in AFTER]
_BEFORE = [(sign, re.compile(rf"{p}\Z", re.IGNORECASE)) for sign, p in BEFORE]
_PHRASE = [(sign, re.compile(rf"{p}\Z", re.IGNORECASE)) for sign, p in BEFORE_PHRASE]
# Most mentions have none. Without IGNORECASE, one search tells so in a quarter of the time.
_ANY_BEFORE = re.compile(
    r"\b(?:{})\Z".format(
        "|".join(p.removeprefix(r"\b").lower() for _, p in BEFORE + BEFORE_PHRASE)
    )
)


class Perturbation(NamedTuple):
    sign: int  # -1 for a loss; 0 for mutants and antibodies, which may work either way
    start_char: int
    end_char: int

    def as_mention(self, text: str) -> Mention:
        sign, start, end = self
        return Mention(text[start:end], start, end, "loss" if sign else "altered")

    def is_among(self, triggers: Iterable[Mention]) -> bool:
        return any(
            trigger.start_char < self.end_char and self.start_char < trigger.end_char
            for trigger in triggers
        )


def is_modifier(folded: Folded, mention: Mention) -> bool:
    """Tell whether the mention only qualifies something else, as in "X-induced Y"."""
    return bool(MODIFIER.match(folded.text, folded.offset(mention.end_char)))


def find_perturbation(folded: Folded, mention: Mention) -> Perturbation | None:
    start, end = folded.offset(mention.start_char), folded.offset(mention.end_char)
    text, first = folded.text, max(start - WINDOW, 0)
    matches = [(sign, p.match(text, end, end + WINDOW)) for sign, p in _AFTER]
    if _ANY_BEFORE.search(text[first:start].lower()):
        before = _BEFORE if is_modifier(folded, mention) else _BEFORE + _PHRASE
        matches += [(sign, p.search(text, first, start)) for sign, p in before]
    if not (found := [(sign, match.span(1)) for sign, match in matches if match]):
        return None
    sign, cue = min(found, key=itemgetter(0))
    return Perturbation(sign, *folded.original_extents([cue])[0])


def agent_phrases(doc: Doc, trigger: Mention) -> list[range]:
    """Return the characters of whatever the parse says brings a trigger about."""
    span = doc.char_span(trigger.start_char, trigger.end_char, alignment_mode="expand")
    if span is None or span.start_char != trigger.start_char:
        return []
    word = span.root
    if word.i and _is_hyphen(word.nbor(-1).text):  # "LPS-induced" has its agent
        return []
    agents = [child for child in word.children if _is_by_phrase(child)]
    if not agents:
        verbs = filter(_is_predicate, chain([word], word.ancestors))
        verb = next(verbs, None)
        if verb is not None and (verb == word or LINKING.match(verb.lower_)):
            agents = _subjects(verb)
    return [
        range(a.left_edge.idx, a.right_edge.idx + len(a.right_edge)) for a in agents
    ]


@lru_cache(1 << 12)
def _is_hyphen(word: str) -> bool:
    return Folded(word).text == "-"


def _is_by_phrase(word: Token) -> bool:
    return word.dep_ == "agent" or any(
        child.dep_ == "case" and child.lower_ == "by" for child in word.children
    )


def _is_predicate(word: Token) -> bool:
    return word.tag_.startswith("VB") and word.dep_ != "amod"


def _subjects(verb: Token) -> list[Token]:
    """A coordinated verb with no subject of its own shares the first verb's."""
    while verb.dep_ == "conj" and not any("subj" in c.dep_ for c in verb.children):
        verb = verb.head
    return [child for child in verb.children if child.dep_ == "nsubj"]
