"""Gather the evidence of many documents into one ranked row for each fact."""

from collections import Counter
from collections.abc import Iterable
from math import fsum, prod
from typing import NamedTuple

from ..events.flattening import Omission
from ..events.relations import Relation
from ..events.structures import Mention, name_key
from ..names.identifiers import ids_of
from .evidence import Evidence, Findings
from .known import KnownFacts, Status

BEST_SENTENCES = 3
# Papers past this many on one fact are counted, but their ids are not kept.
MAX_PAPERS = 1000
# The most that one paper can give, so that agreement outranks one confident sentence.
RELIABILITY = 0.6
SPECULATION = 0.4  # the weight of a speculated sentence


class Row(NamedTuple):
    source: Mention  # the least ambiguous of the mentions
    relation: Relation
    target: Mention
    score: float
    text_score: float  # before the database has its say
    shared_partners: int  # in the database
    papers: int
    documents: list[str]  # best first
    evidence: list[Evidence]  # the best sentence of each of the best papers
    speculated: bool  # no sentence states it outright
    flattened: bool  # some sentence nests more than the fact can say
    papers_opposite: int  # that give the other sign
    papers_against: int  # that deny it
    against: list[Evidence]
    status: Status | None  # None without a database
    database: list[str]  # all that the database holds on the pair

    @property
    def ambiguous(self) -> list[Mention]:
        return [m for m in (self.source, self.target) if len(m.identifiers) > 1]


def _weight(evidence: Evidence) -> float:
    return evidence.score * (SPECULATION if evidence.speculated else 1)


def _rank(evidence: Evidence) -> tuple[bool, float, str, int]:
    return evidence.speculated, -evidence.score, evidence.document, evidence.start_char


def _best_of_each_paper(evidence: Iterable[Evidence]) -> list[Evidence]:
    best: dict[str, Evidence] = {}
    for item in sorted(evidence, key=_rank):
        best.setdefault(item.document, item)
    return list(best.values())[:BEST_SENTENCES]


def _vagueness(mention: Mention) -> tuple[bool, int, str, str, int]:
    identifiers = mention.identifiers
    return (
        not ids_of(mention),
        len(identifiers),
        mention.name,
        mention.text,
        mention.start_char,
    )


class _Support:
    """The evidence on one fact, in bounded memory."""

    __slots__ = ("best", "flattened", "last", "more", "source", "target", "weights")

    def __init__(self, first: Evidence) -> None:
        self.source, self.target = first.source, first.target
        self.weights: dict[str, float] = {}  # of each paper's best sentence
        self.best: list[Evidence] = []
        self.flattened = False
        self.more, self.last = 0, ""

    def add(self, evidence: Evidence) -> None:
        paper = evidence.document
        if paper in self.weights or len(self.weights) < MAX_PAPERS:
            self.weights[paper] = max(self.weights.get(paper, 0), _weight(evidence))
        elif paper != self.last:
            self.more, self.last = self.more + 1, paper
        self.best = _best_of_each_paper([*self.best, evidence])
        self.source = min(self.source, evidence.source, key=_vagueness)
        self.target = min(self.target, evidence.target, key=_vagueness)
        self.flattened |= evidence.flattened


def _papers(supports: Iterable[_Support]) -> tuple[dict[str, float], int]:
    """Return each paper's weight, and the number of papers."""
    weights: dict[str, float] = {}
    more = 0
    for support in supports:
        more += support.more
        for paper, weight in support.weights.items():
            weights[paper] = max(weights.get(paper, 0), weight)
    return weights, len(weights) + more


def _noisy_or(weights: dict[str, float]) -> float:
    return 1 - prod(1 - RELIABILITY * weight for weight in sorted(weights.values()))


def _with_partners(score: float, shared_partners: int) -> float:
    """Two genes that act in one pathway are likelier to act on each other."""
    return score * (1 + shared_partners) / (1 + score * shared_partners)


_Key = tuple[str, Relation, str]


class Tally:
    """Takes documents' findings in any order. Documents with one id are one paper."""

    def __init__(self) -> None:
        self.documents = 0
        self.omitted: Counter[Omission] = Counter()
        self._stated: dict[_Key, _Support] = {}
        self._denied: dict[_Key, _Support] = {}

    def add(self, findings: Findings) -> None:
        self.documents += 1
        self.omitted += findings.omitted
        for evidence in findings.evidence:
            supports = self._denied if evidence.negated else self._stated
            source, target = evidence.source.name, evidence.target.name
            key = name_key(source), evidence.relation, name_key(target)
            if key not in supports:
                supports[key] = _Support(evidence)
            supports[key].add(evidence)

    def rows(self, known: KnownFacts | None = None) -> list[Row]:
        """Return one row for each fact that some paper states, best first."""
        rows = [self._row(key, known) for key in sorted(self._stated)]
        return sorted(rows, key=lambda row: (-row.score, -row.papers))

    def _row(self, key: _Key, known: KnownFacts | None) -> Row:
        support, relation = self._stated[key], key[1]
        source, target = support.source, support.target
        weights, papers = _papers([support])
        # "A has no effect on B" denies both signs.
        denials = _with_signs(self._denied, key, {relation.sign, 0})
        denial_weights, papers_against = _papers(denials)
        stated, denied = fsum(weights.values()), fsum(denial_weights.values())
        opposite = _with_signs(self._stated, key, {-relation.sign} - {0})
        text_score = _noisy_or(weights) * (stated / (stated + denied) if denied else 1)
        partners = known.shared_partners(source.name, target.name) if known else 0
        return Row(
            source,
            relation,
            target,
            score=_with_partners(text_score, partners),
            text_score=text_score,
            shared_partners=partners,
            papers=papers,
            documents=sorted(weights, key=lambda paper: (-weights[paper], paper)),
            evidence=support.best,
            speculated=support.best[0].speculated,
            flattened=support.flattened,
            papers_opposite=_papers(opposite)[1],
            papers_against=papers_against,
            against=_best_of_each_paper(e for denial in denials for e in denial.best),
            status=known.status_of(source, relation, target) if known else None,
            database=known.between(source, target) if known else [],
        )


def _with_signs(
    supports: dict[_Key, _Support], key: _Key, signs: set[int]
) -> list[_Support]:
    source, relation, target = key
    keys = [(source, relation._replace(sign=sign), target) for sign in signs]
    return [supports[other] for other in keys if other in supports]
