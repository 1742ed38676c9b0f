"""Score facts against relations between names, document by document, as in RegulaTome."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

from .relations import BINDS, GENERAL, Relation
from .scoring import Counts

TYPED, PAIRS = "typed", "pairs"
OUT_OF_SCOPE = "Out-of-scope"
BINDING, UNSIGNED, OTHER = "binding", "unsigned", "other modification"
SIGNS = {1: "positive", -1: "negative", 0: UNSIGNED}
LABELS = {
    "Complex_formation": BINDING,
    "Positive_regulation": SIGNS[1],
    "Negative_regulation": SIGNS[-1],
    "Regulation": UNSIGNED,
    "Regulation_of_degradation": "degradation",
    **{
        f"Regulation_of_{step}": "expression"
        for step in ("transcription", "gene_expression", "translation")
    },
}
EFFECTS = {*SIGNS.values(), "expression", "degradation"}
MODIFICATIONS = {
    *("phosphorylation", "ubiquitination", "acetylation", "methylation", "sumoylation")
}
# The label of an effect on an amount, and the sign of more of it on the protein.
AMOUNTS = {
    "expression": ("expression", 1),
    "promoter-binding": ("expression", 1),
    "degradation": ("degradation", -1),
}
Statement = tuple[str, Relation, str]  # the names as the text spells them
Labelled = tuple[str, str, str]  # the two entities' keys, and a label
_Pair = tuple[str, str]


class GoldDocument(NamedTuple):
    id: str
    text: str
    entities: list[str]
    relations: list[tuple[str, str, str]]  # source, the corpus's type, target

    @classmethod
    def from_json(cls, line: Mapping[str, Any]) -> GoldDocument:
        relations = [(r["source"], r["type"], r["target"]) for r in line["relations"]]
        return cls(str(line["id"]), line["text"], line["entities"], relations)


def label_of(corpus_type: str) -> str:
    reaction = corpus_type.lower().removeprefix("catalysis_of_")
    return LABELS.get(corpus_type) or _modification(reaction)


def _modification(reaction: str) -> str:
    return reaction if reaction.removeprefix("de") in MODIFICATIONS else OTHER


def labels_of(relation: Relation) -> set[str]:
    """A signed effect on an amount has two labels, as in the corpus."""
    aspect, sign = relation
    if relation == BINDS:
        return {BINDING}
    if aspect == GENERAL:
        return {SIGNS[sign]}
    if aspect in AMOUNTS:
        label, potency = AMOUNTS[aspect]
        return {label, SIGNS[sign * potency]} - {UNSIGNED}
    if aspect in ("transport", "binding") or not sign:
        return {UNSIGNED}
    return {_modification(aspect if sign > 0 else f"de{aspect}")}


def _spelled(name: str) -> str:
    def in_letters(greek: re.Match[str]) -> str:
        return unicodedata.name(greek[0]).rpartition(" ")[2].lower()

    return "".join(filter(str.isalnum, re.sub("[α-ω]", in_letters, name.lower())))


class Judge:
    """Compares statements with one document's gold relations."""

    def __init__(self, gold: GoldDocument) -> None:
        self._text = gold.text.lower()
        self._places = sorted(
            (*found.span(), _spelled(name))
            for name in gold.entities
            for found in re.finditer(re.escape(name), gold.text)
        )
        self._aliases = {key: key for *_, key in self._places}
        self._join_abbreviations(gold.text)
        self._labels: dict[_Pair, set[str]] = defaultdict(set)
        self._out_of_scope: set[frozenset[str]] = set()
        for source, kind, target in gold.relations:
            pair = self._key(source), self._key(target)
            if kind == OUT_OF_SCOPE:
                self._out_of_scope.add(frozenset(pair))
            else:
                self._labels[pair].add(label_of(kind))
        self.gold = _labelled(self._labels)

    def _join_abbreviations(self, text: str) -> None:
        """In "long form (SHORT)", both name one entity."""
        bracketed = defaultdict(list)
        for start, end, key in self._places:
            if text[start - 1 : start] == "(" and text[end : end + 1] in "),;":
                bracketed[start].append(key)
        for _, end, key in self._places:
            for short in bracketed.get(end + len(" ("), ()):
                self._aliases[self._resolved(key)] = self._resolved(short)

    def _resolved(self, key: str) -> str:
        alias = self._aliases.get(key, key)
        return key if alias == key else self._resolved(alias)

    def _key(self, name: str) -> str:
        """A name that the corpus lacks stands for the entity that it overlaps most."""
        key, start = _spelled(name), self._text.find(name.lower())
        if key not in self._aliases and start >= 0:
            end = start + len(name)
            overlaps = (
                ((min(b, end) - max(a, start)) / (max(b, end) - min(a, start)), other)
                for a, b, other in self._places
                if a < end and start < b
            )
            _, key = max(overlaps, default=(0, key))
        return self._resolved(key)

    def is_one_entity(self, first: str, second: str) -> bool:
        return self._key(first) == self._key(second)

    def answers(self, statements: Iterable[Statement]) -> set[Labelled]:
        """An effect that may be indirect counts neither way on a pair out of scope."""
        found: dict[_Pair, set[str]] = defaultdict(set)
        for source, relation, target in statements:
            pair, labels = (self._key(source), self._key(target)), labels_of(relation)
            if (
                relation.aspect in (GENERAL, BINDS.aspect, *AMOUNTS)
                or frozenset(pair) not in self._out_of_scope
                or labels <= self._labels.get(pair, set())
            ):
                found[pair] |= labels
        return _labelled(found)


def _labelled(labels_by_pair: Mapping[_Pair, Set[str]]) -> set[Labelled]:
    """Binding has no order, and an unsigned effect yields to any other."""
    return {
        (min(a, b), max(a, b), label) if label == BINDING else (a, b, label)
        for (a, b), labels in labels_by_pair.items()
        for label in labels
        if a != b and not (label == UNSIGNED and labels & EFFECTS != {UNSIGNED})
    }


def score_facts(
    golds: Iterable[GoldDocument], statements: Mapping[str, Sequence[Statement]]
) -> dict[str, Counts]:
    """Count each label, then `PAIRS` and `TYPED`.

    statements: What is stated, and not denied, in the document of each id.
    RETURNS: `TYPED` sums the labels. `PAIRS` counts unordered pairs that bind or
        modify each other, in the documents that have one.
    """
    labels: dict[str, Counts] = defaultdict(Counts)
    pairs = Counts()
    for gold in golds:
        judge = Judge(gold)
        sides = judge.gold, judge.answers(statements.get(gold.id, ()))
        for label in {item[2] for side in sides for item in side}:
            labels[label] += _counts(*({i for i in s if i[2] == label} for s in sides))
        true, found = (
            {frozenset(i[:2]) for i in s if i[2] not in EFFECTS} for s in sides
        )
        if true:
            pairs += _counts(true, found)
    rows = dict(sorted(labels.items(), key=lambda row: (-row[1].gold, row[0])))
    return rows | {PAIRS: pairs, TYPED: sum(labels.values(), Counts())}


def _counts(gold: Set[Any], answers: Set[Any]) -> Counts:
    right = len(gold & answers)
    return Counts(len(gold), right, len(answers), right)
