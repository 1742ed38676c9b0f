"""Look a name up in the tables."""

import zlib
from collections.abc import Iterable
from enum import IntEnum
from typing import Any, NamedTuple

import srsly

from ..database.facts import Fact
from ..errors import InputError
from ..events.structures import Identifier
from .folding import fold, forms, is_plain_word
from .grounding import ground_facts
from .identifiers import FAMILY, SYMBOL, standard_id
from .index import Index

FORMAT_VERSION = 1
MAX_CACHED = 1 << 17
NO_GENE = ""
Identifiers = tuple[Identifier, ...]


class Rank(IntEnum):
    """Where a spelling comes from. The lowest decides."""

    USER = 0
    FAMPLEX = 1
    SYMBOL = 2
    FAMILY = 3  # FamPlex's own symbol
    NAME = 4
    ALIAS = 5
    USER_SYMBOL = 6  # named in the user's second column


class Entry(NamedTuple):
    rank: int
    table: int  # later tables have higher numbers
    spelling: str
    target: str  # an identifier, a symbol or NO_GENE


class Gene(NamedTuple):
    identifier: Identifier
    description: str = ""
    is_coding: bool = True


class Names:
    """Genes, families and complexes under all their names. `read_names` builds one.

    Tables may refer to each other in any order, as targets are resolved at look-up.
    """

    def __init__(self, indexes: Iterable[Index] = (), tables: int = 0) -> None:
        # Keyed by folded name, by identifier, and by a family's member.
        self.words, self.genes, self.parents = list(indexes) or [Index()] * 3
        self.tables = tables
        self._cache: dict[str, Identifiers] = {}

    def __len__(self) -> int:
        """The number of spellings."""
        return len(self.words)

    def lookup(self, text: str) -> Identifiers:
        """Return what a name may stand for, the likeliest first."""
        if text not in self._cache:
            if len(self._cache) >= MAX_CACHED:
                self._cache.clear()
            self._cache[text] = self._lookup(" ".join(text.split()))
        return self._cache[text]

    def _lookup(self, text: str) -> Identifiers:
        entries = self._matches(text)
        found = self._best(entries, text)
        if found and entries[0].rank == Rank.FAMPLEX:
            # FamPlex's choice does not hide an approved symbol, or a shared alias.
            others = self._best([e for e in entries if e.rank > Rank.FAMPLEX], text)
            if found[0] in others or _has_symbol(entries, text):
                return tuple(dict.fromkeys(found + others))
        return found

    def is_overridden(self, text: str) -> bool:
        """Tell whether the user's own table decides this name."""
        return any(entry.rank == Rank.USER for entry in self._matches(text))

    def gene(self, id_: str) -> Gene | None:
        """Return the gene or family with an HGNC, NCBI, UniProt or other identifier."""
        id_ = standard_id(id_) or id_
        if id_.startswith(FAMILY):
            return Gene(Identifier(id_, id_.removeprefix(FAMILY)))
        if not (records := self.genes[id_]):
            return None
        _, target, *details = max(records, key=lambda record: int(record[0]))
        if not details:
            return self.gene(target)
        return Gene(Identifier(id_, target), details[0], bool(details[1]))

    def canonical(self, name: str) -> str:
        """Return a database's name as mentions get it; itself if ambiguous or unknown."""
        entries = self._matches(name)
        if not entries:
            gene = None if name.isdigit() else self.gene(name)
            return gene.identifier.name if gene else name
        if entries[0].rank != Rank.USER and _has_symbol(entries, name):
            return name
        found = self._best(entries, name)
        return found[0].name if len(found) == 1 else name

    def families(self, name: str) -> list[str]:
        """Return the families and complexes that hold a symbol, the nearest first."""
        found = [name]
        for member in found:
            found += [p for [p] in self.parents[member.upper()] if p not in found]
        # Names are compared without their identifiers, so a family that shares its
        # name with a gene would pass for that gene.
        return [f for f in found[1:] if not _has_symbol(self._matches(f), f)]

    def ground(self, facts: Iterable[Fact], lift: bool = True) -> list[Fact]:
        """Rewrite facts over canonical names.

        lift: Add each fact over the families and complexes of its members too.
        """
        return ground_facts(facts, self.canonical, self.families if lift else None)

    def _matches(self, text: str, best: Rank = Rank.USER) -> list[Entry]:
        """Return the entries of the first form of the text that has any, by rank."""
        for form in forms(text):
            entries = [
                Entry(int(rank), int(table), spelling, target)
                for rank, table, spelling, target in self.words[fold(form)]
                if int(rank) >= best
            ]
            if entries := _holding(entries, form):
                return sorted(
                    entries, key=lambda e: (e.rank, -e.table, e.spelling != form)
                )
        return []

    def _best(self, entries: list[Entry], text: str) -> Identifiers:
        best = [entry for entry in entries if entry[:2] == entries[0][:2]]
        # The user may tell "CAT" from "Cat"; an alias's letter case only hints.
        if best and best[0].rank <= Rank.FAMPLEX:
            best = [entry for entry in best if entry.spelling == text] or best
        genes = [
            (entry.spelling != text, gene)
            for entry in best
            if (gene := self._target(entry, text))
        ]
        genes.sort(
            key=lambda pair: (not pair[1].is_coding, pair[0], *self._fame(pair[1]))
        )
        return tuple(dict.fromkeys(gene.identifier for _, gene in genes))

    def _fame(self, gene: Gene) -> tuple[bool, int]:
        """Genes that FamPlex lists, and those named early, are written about more."""
        id_, name = gene.identifier
        return not self.parents[name.upper()], len(id_) if id_.startswith(
            "HGNC:"
        ) else 0

    def _target(self, entry: Entry, text: str) -> Gene | None:
        if entry.target == NO_GENE:
            return None
        if not entry.target.startswith(SYMBOL):
            return self.gene(entry.target) or Gene(Identifier(entry.target, text))
        symbol = entry.target.removeprefix(SYMBOL)
        best = Rank.SYMBOL if entry.rank == Rank.FAMPLEX else Rank.FAMPLEX
        entries = self._matches(symbol, best)
        entries = [e for e in entries if e.rank != Rank.USER_SYMBOL]
        if _has_symbol(entries, symbol):
            entries = [e for e in entries if e.rank == Rank.SYMBOL]
        found = self._best(entries, symbol)
        if len(found) == 1:
            return self.gene(found[0].id) or Gene(found[0])
        return Gene(Identifier(entry.target, symbol))

    def to_bytes(self) -> bytes:
        indexes = [index.to_text() for index in (self.words, self.genes, self.parents)]
        saved = {"format": FORMAT_VERSION, "tables": self.tables, "indexes": indexes}
        return zlib.compress(srsly.msgpack_dumps(saved), level=1)

    @classmethod
    def from_bytes(cls, data: bytes, where: str = "The saved names") -> "Names":
        try:
            saved = srsly.msgpack_loads(zlib.decompress(data))
            if (version := saved["format"]) <= FORMAT_VERSION:
                return cls(map(Index, saved["indexes"]), saved["tables"])
        except (zlib.error, AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"{where}: damaged ({error}). Copy or save the pipeline again."
            ) from None
        raise InputError(
            f"{where}: format {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade spacy-guspee."
        )

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_cache": {}}


def _has_symbol(entries: list[Entry], name: str) -> bool:
    return any(e.rank == Rank.SYMBOL and e.spelling == name for e in entries)


def _holding(entries: list[Entry], form: str) -> list[Entry]:
    """Of the entries that fold as a form does, return those that hold for it."""
    is_exact = any(entry.spelling == form for entry in entries)
    is_strict = is_plain_word(form) or _has_symbol(entries, form)

    def holds_in_another_spelling(entry: Entry) -> bool:
        if entry.rank == Rank.USER:
            # To rule out the word "was" leaves the symbol WAS alone, and the reverse.
            return is_plain_word(entry.spelling) == is_plain_word(form)
        if entry.rank == Rank.FAMPLEX and is_exact and len(form) <= 3:
            return False  # the alias CAN is not FamPlex's "CaN"
        return not is_strict and entry.target != NO_GENE

    return [e for e in entries if e.spelling == form or holds_in_another_spelling(e)]
