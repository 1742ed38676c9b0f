"""The events of a batch of trees, as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Self

import numpy as np

from ..events.relations import SITE
from ..events.structures import MAX_DEPTH, Event, Mention
from ..kernels.arrays import Flags, Floats, Ints
from ..kernels.hashing import conjoin, joined_keys
from ..syntax.trees import Trees
from .signatures import Signatures

Sites = Mapping[int, Sequence[Mention]]  # by row
MAX_VARIANTS = 144  # of one event: twelve sites in its Theme, and twelve in its Cause


@dataclass
class EventTable:
    """A row for each event. Its arguments are columns, by the ranks of their places."""

    trees: Trees
    signatures: Signatures
    words: Ints  # the trigger's node
    types: Ints
    scores: Floats
    nodes: Ints  # [event, rank]: the argument's mention or trigger, or -1 for none
    inner: Ints  # [event, rank]: the argument's row, or -1 if it is no event

    def __len__(self) -> int:
        return len(self.words)

    @property
    def signature(self) -> Ints:
        return self.signatures.signature_of[self.types]

    def arguments(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Return each argument's event, place, node and inner event."""
        holders, ranks = (self.nodes >= 0).nonzero()
        places = self.signatures.first_place[self.types[holders]] + ranks
        return holders, places, self.nodes[holders, ranks], self.inner[holders, ranks]

    def select(self, rows: Ints, inner: Ints) -> Self:
        columns = self.words, self.types, self.scores, self.nodes
        words, types, scores, nodes = (column[rows] for column in columns)
        return replace(
            self, words=words, types=types, scores=scores, nodes=nodes, inner=inner
        )

    def theme_chains(self) -> list[Ints]:
        """Return each event's row, then that of its Theme, and so on; -1 past the end."""
        chains = [np.arange(len(self))]
        themes = np.append(self.inner[:, 0], -1)
        while (themes[chains[-1]] >= 0).any() and len(chains) < MAX_DEPTH:
            chains.append(themes[chains[-1]])
        return chains

    def keys(self) -> tuple[Ints, Ints]:
        """Hash each event's core, which is its trigger and chain of Themes, and all of it.

        The core is all that the shared task's scorer reads of a nested event.
        """
        own = joined_keys(
            "core", len(self), self.words, self.signature, self.nodes[:, 0]
        )
        cores = joined_keys("core", len(self))
        for rows in self.theme_chains():
            cores = np.where(rows < 0, cores, conjoin(cores, own[rows]))
        inner = np.append(cores, np.uint64(0))[self.inner]
        return cores, joined_keys("event", len(self), cores, *self.nodes.T, *inner.T)

    def events(
        self, flags: Flags | None = None, sites: Sites | None = None
    ) -> list[list[Event]]:
        """Return each document's events, from a table that lists inner ones first.

        flags: [event, modality]
        """
        trees, names, roles = (
            self.trees,
            self.signatures.schema.names,
            self.signatures.roles,
        )
        found: list[list[Event]] = [[] for _ in trees.texts]
        built: list[Event] = []
        triggers = {}
        columns = (
            trees.documents[trees.sentences[self.words]],
            trees.starts[self.words],
            trees.ends[self.words],
            self.types,
            self.scores,
            np.zeros((len(self), 2), bool) if flags is None else flags,
        )
        holders, places, nodes, inner = self.arguments()
        filled = zip(
            places.tolist(),
            trees.mention_at[nodes].tolist(),
            inner.tolist(),
            strict=True,
        )
        sizes = np.bincount(holders, minlength=len(self))
        for document, start, end, type_, score, marks, size in zip(
            *(column.tolist() for column in (*columns, sizes)), strict=True
        ):
            if (key := (document, start, type_)) not in triggers:
                triggers[key] = Mention(
                    trees.texts[document][start:end], start, end, names[type_]
                )
            arguments = [
                (roles[place], trees.mentions[mention] if row < 0 else built[row])
                for place, mention, row in islice(filled, size)
            ]
            built.append(
                Event(names[type_], triggers[key], tuple(arguments), score, *marks)
            )
            found[document].append(built[-1])
        if sites:
            by_event = {id(built[row]): own for row, own in sites.items()}
            for document in np.unique(columns[0][list(sites)]).tolist():
                found[document] = _with_sites(found[document], by_event)
        return found


def _with_sites(events: list[Event], sites: Sites) -> list[Event]:
    """Repeat an event, and those around it, for each of its sites. sites: By `id`."""
    variants: dict[int, list[Event]] = {}
    for event in events:
        key, arguments = id(event), event.arguments
        if key in sites or any(id(value) in variants for _, value in arguments):
            options = [
                [(role, own) for own in variants.get(id(value), [value])]
                for role, value in arguments
            ]
            options += [[(SITE, site) for site in sites[key]]] if key in sites else []
            ways = islice(product(*options), MAX_VARIANTS)
            variants[key] = [replace(event, arguments=way) for way in ways]
    return [own for event in events for own in variants.get(id(event), [event])]
