"""Events as the chart's parts build them, with their probabilities.

A derivation is a typed trigger (bare), a bare one plus its Theme (a core), or a core
plus one more argument. An argument that is an event is a core. A derivation's
probability is the product of its parts' marginals, each given its trigger: exact
unless two of its links compete for an edge of the tree.
"""

from collections.abc import Callable

import numpy as np

from ..kernels.arrays import Flags, Floats, Ints, join
from .candidates import Graph
from .limits import within_limit

TINY = 1e-300
# Takes the forms of the bases, the links, and the forms of the inner cores (-1 for
# an entity). Returns the forms of the results; -1 drops one.
FormFinder = Callable[[Ints, Ints, Ints], Ints]


class Derivations:
    """All derivations of at least probability `floor`, as columns, inner ones first."""

    def __init__(
        self,
        graph: Graph,
        marginals: Floats,
        floor: float,
        max_nesting: int,
        find_forms: FormFinder | None = None,
    ) -> None:
        self.graph, self.floor, self.find_forms = graph, max(floor, TINY), find_forms
        self.typed, self.linked = graph.split(marginals)
        self.active = self.typed.sum(axis=1) + TINY
        self.trigger, self.type = (self.typed >= self.floor).nonzero()
        self.probability = self.typed[self.trigger, self.type]
        self.form = self.type
        self.base = self.link = self.inner = np.full(len(self.type), -1)
        self.n_bare = len(self.type)
        self.levels = [0, self.n_bare]

        self.entity = self.base  # the node at the end of the newest argument's Themes
        # By link: the probability that its trigger goes without it, if it may.
        given = self.linked / self.active[graph.source]
        self.unused = np.where(graph.is_required, 1, np.maximum(1 - given, 1e-9))
        # By trigger: the probability that it has only its Theme.
        self.theme_only = np.exp(
            np.bincount(graph.source, np.log(self.unused), len(self.active))
        )

        bare = np.arange(len(self.type))
        is_likely = self.linked >= self.floor
        to_entity = graph.inner < 0
        required = is_likely & graph.is_required
        newest = self._add(bare, *self._with_entities(required & to_entity))
        for _ in range(max_nesting - 1):
            if len(newest):
                newest = self._add(
                    bare, *self._with_events(required & ~to_entity, newest)
                )
        self.cores = np.arange(len(bare), len(self.type))
        optional = is_likely & ~graph.is_required
        self._add(self.cores, *self._with_entities(optional & to_entity))
        self._add(self.cores, *self._with_events(optional & ~to_entity, self.cores))

    def _with_entities(self, usable: Flags) -> tuple[Ints, Ints]:
        links = usable.nonzero()[0]
        return links, np.full(len(links), -1)

    def _with_events(self, usable: Flags, cores: Ints) -> tuple[Ints, Ints]:
        links = usable.nonzero()[0]
        ours, theirs = join(self.graph.inner[links], self.trigger[cores])
        links, cores = links[ours], cores[theirs]
        # An inner event that holds its own outer one is no tree.
        acyclic, part = np.ones(len(links), bool), cores
        while (part >= 0).any():
            acyclic &= (part < 0) | (self.trigger[part] != self.graph.source[links])
            part = np.where(part < 0, -1, self.inner[part])
        if not self.find_forms:
            acyclic[acyclic] = within_limit(self.graph.source[links[acyclic]])
        return links[acyclic], cores[acyclic]

    def _add(self, bases: Ints, links: Ints, inners: Ints) -> Ints:
        if not len(links):
            return links
        graph = self.graph
        factors = self.linked[links] / self.active[graph.source[links]]
        is_event = inners >= 0
        given = (
            self.probability[inners[is_event]]
            / self.active[self.trigger[inners[is_event]]]
        )
        factors[is_event] *= given
        ours, theirs = join(graph.source[links], self.trigger[bases])
        bases, links, inners = bases[theirs], links[ours], inners[ours]
        probability = np.minimum(self.probability[bases] * factors[ours], 1)
        keep = probability >= self.floor
        if (self.link[bases] >= 0).any():
            keep &= self._goes_with_theme(links, self.link[bases])
        forms = self.form[bases]
        if self.find_forms:
            forms = self.find_forms(
                forms, links, np.where(inners < 0, -1, self.form[inners])
            )
            keep &= forms >= 0
        else:
            keep[keep] = within_limit(self.trigger[bases[keep]])
        bases = bases[keep]
        entities = np.where(inners < 0, graph.target_node[links], self.entity[inners])
        self.entity = np.concatenate([self.entity, entities[keep]])
        self.trigger = np.concatenate([self.trigger, self.trigger[bases]])
        self.type = np.concatenate([self.type, self.type[bases]])
        self.base = np.concatenate([self.base, bases])
        self.link = np.concatenate([self.link, links[keep]])
        self.inner = np.concatenate([self.inner, inners[keep]])
        self.form = np.concatenate([self.form, forms[keep]])
        self.probability = np.concatenate([self.probability, probability[keep]])
        self.levels.append(len(self.type))
        return np.arange(*self.levels[-2:])

    def _goes_with_theme(self, links: Ints, themes: Ints) -> Flags:
        """One argument fills one place. Unless certain, a role's fillers go in text order."""
        graph = self.graph
        in_order = graph.target_node[links] > graph.target_node[themes]
        in_order |= (self.linked[links] == 1) & (self.linked[themes] == 1)
        is_other = graph.target_node[links] != graph.target_node[themes]
        is_other |= graph.inner[links] != graph.inner[themes]
        is_repeat = graph.signatures.is_repeat[graph.place[links]]
        return is_other & (in_order | ~is_repeat)

    def backprop(self, d_probability: Floats, d_theme_only: Floats) -> Floats:
        """Return the gradient with respect to the marginals."""
        d_log = d_probability * self.probability
        size, n_bare = len(d_log), self.n_bare
        for start, end in zip(self.levels[-2:0:-1], self.levels[:1:-1], strict=True):
            level, inners = d_log[start:end], self.inner[start:end]
            d_log += np.bincount(self.base[start:end], level, size)
            d_log += np.bincount(inners[inners >= 0], level[inners >= 0], size)
        d_marginals = np.zeros(self.graph.n_slots)
        d_typed, d_linked = self.graph.split(d_marginals)
        d_typed[self.trigger[:n_bare], self.type[:n_bare]] = (
            d_log[:n_bare] / self.probability[:n_bare]
        )
        d_log_linked = np.bincount(self.link[n_bare:], d_log[n_bare:], len(d_linked))
        d_log_unused = (d_theme_only * self.theme_only)[self.graph.source]
        d_log_given = np.where(
            self.graph.is_required, 0, d_log_unused * (1 - 1 / self.unused)
        )
        d_linked += (d_log_linked + d_log_given) / (self.linked + TINY)
        # Each link is divided by the marginals of the triggers at both its ends.
        d_log_active = np.zeros(len(self.active) + 1)
        np.add.at(d_log_active, self.graph.source, -d_log_linked - d_log_given)
        np.add.at(d_log_active, self.graph.inner, -d_log_linked)
        d_typed += (d_log_active[:-1] / self.active)[:, None]
        return d_marginals
