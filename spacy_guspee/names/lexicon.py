"""Look a name up in the tables."""

import zlib
from collections.abc import Iterable, Mapping, Set
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import srsly

from ..database.facts import Fact
from ..errors import InputError
from ..events.structures import Identifier, Mention, name_key
from ..spelling import Folded
from .folding import fold, forms, is_plain_word
from .grounding import ground_facts
from .identifiers import FAMILY, SYMBOL, standard_id
from .index import Index
from .variants import loose_key, micro_rna_symbols, shortened

FORMAT_VERSION = 2
MAX_CACHED = 1 << 15
CACHED = ("lookup", "readings", "gene", "families", "canonical", "_matches")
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
    MOUSE_SYMBOL = 7
    MOUSE_ALIAS = 8
    USAGE = 9  # what papers mean by it, which also puts an ambiguous name in order


class Entry(NamedTuple):
    rank: int
    table: int  # later tables have higher numbers
    spelling: str
    target: str  # an identifier, a symbol or NO_GENE


class Gene(NamedTuple):
    identifier: Identifier
    description: str = ""
    is_coding: bool = True
    papers: int = 0  # that name it, in the text that the index was compiled with


class Readings(NamedTuple):
    all: Identifiers  # of any rank
    in_mouse: Identifiers  # as a mouse symbol
    is_loose: bool  # neither the user nor an approved symbol decides it
    is_doubtful: bool  # only an alias in another spelling


class Names:
    """Genes, families and complexes under all their names. `read_names` builds one.

    Tables may refer to each other in any order, as targets are resolved at look-up.
    """

    def __init__(
        self, indexes: Iterable[Index] = (), tables: int = 0, reads_context: bool = True
    ) -> None:
        """reads_context: Try freer readings of a name, and settle it by its document."""
        self.reads_context = reads_context
        # Keyed by folded name, by identifier, and by a family's member.
        self.words, self.genes, self.parents = list(indexes) or [Index()] * 3
        self.tables = tables  # the user's; the bundled ones are all number 0
        for name in CACHED:
            setattr(self, name, lru_cache(MAX_CACHED)(getattr(self, name)))

    def __len__(self) -> int:
        """The number of spellings."""
        return len(self.words)

    def lookup(self, text: str) -> Identifiers:
        """Return what a name may stand for, the likeliest first."""
        text = " ".join(text.split())
        if self.is_listed(text) or not self.reads_context:
            return self._lookup(text)
        if symbols := micro_rna_symbols(text):
            others = (gene for symbol in symbols[1:] for gene in self._lookup(symbol))
            return self._lookup(symbols[0]) or tuple(others)
        for form in chain([text], shortened(text)):
            if found := self._lookup(form) or self._loosely(form):
                return found
        return ()

    def readings(self, text: str) -> Readings:
        entries = self._matches(text)
        genes = {e: gene.identifier for e in entries if (gene := self._target(e, text))}
        is_loose = bool(entries) and entries[0].rank > Rank.FAMPLEX
        is_loose = is_loose and not _has_symbol(entries, text)
        is_doubtful = bool(entries) and all(
            e.rank in (Rank.ALIAS, Rank.MOUSE_ALIAS) and e.spelling != text
            for e in entries
        )
        in_mouse = (
            found
            for entry, found in genes.items()
            if is_loose
            and entry.rank == Rank.MOUSE_SYMBOL
            and entry.spelling == text
            and entries[0].rank != Rank.SYMBOL
        )
        return Readings(
            tuple(dict.fromkeys(genes.values())), tuple(in_mouse), is_loose, is_doubtful
        )

    def _loosely(self, text: str) -> Identifiers:
        key = "" if is_plain_word(text) else loose_key(text)
        genes = (self.gene(target) for *_, target in self.words[key]) if key else ()
        found = sorted(filter(None, genes), key=self._fame)
        return tuple(dict.fromkeys(gene.identifier for gene in found))

    def _lookup(self, text: str) -> Identifiers:
        entries = self._matches(text)
        found = self._best(entries, text)
        if entries and entries[-1].rank == Rank.USAGE and self.readings(text).is_loose:
            usual = self._best([e for e in entries if e.rank == Rank.USAGE], text)
            return tuple(dict.fromkeys(usual + found))
        if found and entries[0].rank == Rank.FAMPLEX:
            # FamPlex's choice does not hide an approved symbol, or a shared alias.
            others = self._best([e for e in entries if e.rank > Rank.FAMPLEX], text)
            if found[0] in others or _has_symbol(entries, text):
                return tuple(dict.fromkeys(found + others))
        return found

    def is_listed(self, text: str) -> bool:
        """Tell whether a table has this name, so that it needs no freer reading."""
        return bool(self._matches(text))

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
        description, coding, *papers = details
        return Gene(
            Identifier(id_, target), description, bool(coding), *map(int, papers)
        )

    def canonical(self, name: str) -> str:
        """Return a database's name as mentions get it; itself if ambiguous or unknown."""
        entries = self._matches(name)
        if (not entries or name.isdigit()) and (gene := self.gene(name)):
            return gene.identifier.name
        if not entries:
            found = self.lookup(name)
            return found[0].name if len(found) == 1 else name
        if entries[0].rank != Rank.USER and _has_symbol(entries, name):
            return name
        found = self._best(entries, name)
        return found[0].name if len(found) == 1 else name

    def in_database(self, mention: Mention) -> list[str]:
        """Return the canonical names that a database may have for a mention's own gene.

        A database has no context, so its "p65" stays open, and its "Sic1" is human.
        """
        own = self.canonical(Folded(mention.text).text)
        is_other_gene = mention.identifiers and _has_symbol(self._matches(own), own)
        return [mention.name] if is_other_gene else [mention.name, own]

    def families(self, name: str) -> list[str]:
        """Return the families and complexes that hold a symbol, the nearest first."""
        found = [name]
        for member in found:
            found += [p for [p] in self.parents[member.upper()] if p not in found]
        # Names are compared without their identifiers, so a family that shares its
        # name with a gene would pass for that gene.
        return [f for f in found[1:] if not _has_symbol(self._matches(f), f)]

    def spellings(self, ids: Set[str]) -> dict[str, set[str]]:
        """Return the names that the tables list for each of the identifiers."""
        found: dict[str, set[str]] = {id_: set() for id_ in ids}
        # Most targets are identifiers, and a look-up for each record would take seconds.
        for _, *record in self.words:
            if len(record) == len(Entry._fields):  # or it is a loose key's
                *_, spelling, target = record
                if target.startswith(SYMBOL):
                    target = next((id_ for id_, _ in self.lookup(spelling)), NO_GENE)
                if target in found:
                    found[target].add(spelling)
        return found

    def ground(
        self,
        facts: Iterable[Fact],
        lift: bool = True,
        usual: Mapping[str, str] | None = None,
    ) -> list[Fact]:
        """Rewrite facts over canonical names.

        lift: Add each fact over the families and complexes of its members too.
        usual: By `name_key`, the name that a corpus mostly gives a spelling. It settles
            what the tables leave open, so that a database meets its own text.
        """

        def rename(name: str) -> str:
            found = usual.get(name_key(name)) if usual else None
            is_open = found and not _has_symbol(self._matches(name), name)
            return found if found and is_open else self.canonical(name)

        return ground_facts(facts, rename, self.families if lift else None)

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
        if len(genes) == 1:
            return (genes[0][1].identifier,)
        genes.sort(
            key=lambda pair: (
                not pair[1].is_coding,
                -pair[1].papers,
                pair[0],
                *self._fame(pair[1]),
            )
        )
        return tuple(dict.fromkeys(gene.identifier for _, gene in genes))

    def _fame(self, gene: Gene) -> tuple[int, bool, int]:
        """Genes that FamPlex lists, and those named early, are written about more."""
        id_, name = gene.identifier
        age = len(id_) if id_.startswith("HGNC:") else 0
        return -gene.papers, not self.parents[name.upper()], age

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
        saved = {
            "format": FORMAT_VERSION,
            "tables": self.tables,
            "indexes": indexes,
            "reads_context": self.reads_context,
        }
        return zlib.compress(srsly.msgpack_dumps(saved), level=4)

    @classmethod
    def from_bytes(cls, data: bytes, where: str = "The saved names") -> Names:
        try:
            saved = srsly.msgpack_loads(zlib.decompress(data))
            if (version := saved["format"]) <= FORMAT_VERSION:
                reads_context = version > 1 and saved["reads_context"]
                return cls(map(Index, saved["indexes"]), saved["tables"], reads_context)
        except (zlib.error, AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"{where}: damaged ({error}). Copy or save the pipeline again."
            ) from None
        raise InputError(
            f"{where}: format {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade spacy-guspee."
        )

    def __reduce__(self) -> tuple[Any, ...]:
        indexes = self.words, self.genes, self.parents
        return Names, (indexes, self.tables, self.reads_context)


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
