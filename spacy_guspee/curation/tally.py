"""Gather the evidence of many documents into one ranked row for each fact."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..database.decisions import Decision, FactKey, fact_key
from ..events.flattening import Omission
from ..events.relations import BINDS, Relation
from ..events.structures import Mention, name_key
from ..names.identifiers import ids_of
from .evidence import Evidence, Findings
from .known import KnownFacts, Status
from .scoring import FITTED, Paper

BEST_SENTENCES = 3
ACCEPTED, REJECTED = "accepted", "rejected"
VERDICTS = {True: ACCEPTED, False: REJECTED, None: ""}


class Row(NamedTuple):
    """Papers, and each paper's sentences, are listed best first."""

    source: Mention  # the least ambiguous of the mentions
    relation: Relation
    target: Mention
    score: float
    text_score: float  # before the database has its say
    shared_partners: int  # in the database
    status: Status | None  # None without a database
    database: list[str]  # all that the database holds on the pair
    standing: list[Paper]  # that state it
    discarded: list[Paper]  # that seemed to, but whose evidence was rejected
    denying: list[Paper]
    opposing: list[Paper]  # that give the other sign
    decision: str = ""
    note: str = ""
    # Since the round before: "added" or "more papers", and the papers that came.
    change: str = ""
    new_papers: int = 0

    @property
    def key(self) -> FactKey:
        return fact_key(self.source.name, self.relation, self.target.name)

    @property
    def papers(self) -> int:
        return len(self.standing)

    @property
    def papers_against(self) -> int:
        return len(self.denying)

    @property
    def papers_opposite(self) -> int:
        return len(self.opposing)

    @property
    def documents(self) -> list[str]:
        return [paper[0].document for paper in self.standing]

    @property
    def evidence(self) -> list[Evidence]:
        """The best sentence of each of the best papers."""
        return [paper[0] for paper in self.standing[:BEST_SENTENCES]]

    @property
    def against(self) -> list[Evidence]:
        return [paper[0] for paper in self.denying[:BEST_SENTENCES]]

    @property
    def speculated(self) -> bool:
        """No sentence states it outright."""
        return bool(self.standing) and self.standing[0][0].speculated

    @property
    def flattened(self) -> bool:
        """Some sentence nests more than the fact can say."""
        return any(item.flattened for paper in self.standing for item in paper)

    @property
    def novelty(self) -> str:
        if self.status != Status.new:
            return ""
        return "new relation" if self.database else "new pair"

    @property
    def ambiguous(self) -> list[Mention]:
        return [m for m in (self.source, self.target) if len(m.identifiers) > 1]


def _rank(item: Evidence) -> tuple[bool, float, str, int, int, str]:
    """Scores differ in their last bits with a document's neighbours in its batch."""
    place = item.document, item.source.start_char, item.target.start_char, item.sentence
    return item.speculated, -round(item.score, 4), *place


def _by_paper(evidence: Sequence[Evidence]) -> list[Paper]:
    """A sentence counts once, however often it names the two."""
    if len(evidence) < 2:
        return [[item] for item in evidence]
    papers: dict[str, dict[str, Evidence]] = defaultdict(dict)
    for item in sorted(evidence, key=_rank):
        papers[item.document].setdefault(item.sentence, item)
    return [list(sentences.values()) for sentences in papers.values()]


def _vagueness(mention: Mention) -> tuple[bool, int, str, str, int]:
    identifiers = mention.identifiers
    return (
        not ids_of(mention),
        len(identifiers),
        mention.name,
        mention.text,
        mention.start_char,
    )


def _clearest(mentions: list[Mention]) -> Mention:
    return min(mentions, key=_vagueness) if len(mentions) > 1 else mentions[0]


_Decided = dict[FactKey, dict[str | None, Decision]]


class Tally:
    """Takes documents' findings in any order. Documents with one id are one paper."""

    def __init__(self) -> None:
        self.documents = 0
        self.omitted: Counter[Omission] = Counter()
        self._stated: dict[FactKey, list[Evidence]] = defaultdict(list)
        self._denied: dict[FactKey, list[Evidence]] = defaultdict(list)

    def add(self, findings: Findings) -> None:
        self.documents += 1
        self.omitted.update(findings.omitted)
        for item in findings.evidence:
            key = fact_key(item.source.name, item.relation, item.target.name)
            if item.relation == BINDS and key[0] != name_key(item.source.name):
                item = item._replace(source=item.target, target=item.source)
            (self._denied if item.negated else self._stated)[key].append(item)

    def names(self) -> set[str]:
        """Return the `name_key` of each name in a stated fact."""
        return {name for key in self._stated for name in key[::2]}

    def rows(
        self, known: KnownFacts | None = None, decisions: Iterable[Decision] = ()
    ) -> list[Row]:
        """Return one row for each fact that some paper states, best first."""
        decided: _Decided = defaultdict(dict)
        for decision in decisions:
            key, document = decision.key
            decided[key][document] = decision
        rows = [self._row(key, known, decided) for key in sorted(self._stated)]
        return sorted(rows, key=lambda row: (-round(row.score, 4), -row.papers))

    def _row(self, key: FactKey, known: KnownFacts | None, decided: _Decided) -> Row:
        stated, relation, own = self._stated[key], key[1], decided.get(key, {})
        source = _clearest([item.source for item in stated])
        target = _clearest([item.target for item in stated])
        standing, discarded = _sifted(stated, own)
        # "A has no effect on B" denies both signs.
        denials = (self._denied.get(_signed(key, s), ()) for s in {relation.sign, 0})
        denying = _by_paper([item for items in denials for item in items])
        opposing: list[Paper] = []
        if relation.sign and (other := _signed(key, -relation.sign)) in self._stated:
            theirs = decided.get(other, {})
            if _verdict(theirs, None) != REJECTED:
                opposing, _ = _sifted(self._stated[other], theirs)
        text_score = FITTED.text_score(standing, denying, opposing)
        partners = known.shared_partners(source.name, target.name) if known else 0
        return Row(
            source,
            relation,
            target,
            FITTED.with_partners(text_score, partners),
            text_score,
            partners,
            known.status_of(source, relation, target) if known else None,
            known.between(source, target) if known else [],
            standing,
            discarded,
            denying,
            opposing,
            _decision(own, standing) if own else "",
            own[None].note if None in own else "",
        )


def _signed(key: FactKey, sign: int) -> FactKey:
    return key[0], Relation(key[1].aspect, sign), key[2]


def _verdict(decisions: dict[str | None, Decision], document: str | None) -> str:
    return VERDICTS[decisions[document].is_accepted] if document in decisions else ""


def _sifted(
    evidence: Sequence[Evidence], decisions: dict[str | None, Decision]
) -> tuple[list[Paper], list[Paper]]:
    """Return the papers that stand, and those that were rejected."""
    parts: tuple[list[Paper], list[Paper]] = [], []
    for paper in _by_paper(evidence):
        parts[_verdict(decisions, paper[0].document) == REJECTED].append(paper)
    return parts


def _decision(decisions: dict[str | None, Decision], standing: list[Paper]) -> str:
    """Without a decision of its own, a fact follows those on its papers."""
    verdicts = {_verdict(decisions, paper[0].document) for paper in standing}
    by_papers = ACCEPTED if ACCEPTED in verdicts else "" if standing else REJECTED
    return _verdict(decisions, None) or by_papers
