"""The paper's basic and RAISING states, as a grammar for the chart.

Words and dependencies are both nodes of the chart, and alternate. A chart state is
a label of the paper plus what well-formedness needs: whether an event has its Theme
yet, and whether a RAISE word has found the child that it raises.

A model is *anchored* if every type has prototypes. Its events may then lack a Theme, as
in the paper, so that IL-2 need not be the Theme of "IL-2 induces growth". Without
prototypes, such states would only cluster common words.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from ..._dp import CUT_PATHS, KEEP_NEITHER, RAISE_PATHS
from ...events.schema import Schema
from ...kernels.grammar import Grammar, Rule, Start

NULL, PROTEIN, RAISING = "<null>", "<protein>", "<raising>"
PLAIN_WORD, PROTEIN_WORD, DEPENDENCY, ROOT_DEPENDENCY = range(4)  # kinds of node
TREE_LINK = 1


class WordLabel(NamedTuple):
    basic: str  # NULL, PROTEIN or an event type
    raised: bool = False


class EdgeLabel(NamedTuple):
    role: str  # NULL, RAISING or a role
    raises: str = NULL  # the basic label that a RAISING edge passes up


class WordState(NamedTuple):
    label: WordLabel
    awaits_raising: bool
    has_theme: bool = False


class EdgeState(NamedTuple):
    label: EdgeLabel
    brings: Literal["", "event", "theme"] = ""  # an event argument, or a raised Theme


class States:
    def __init__(self, schema: Schema, anchored: bool) -> None:
        self.schema, self.anchored = schema, anchored
        self.types = {event_type.name: event_type for event_type in schema.types}
        basics = [PROTEIN, *self.types]
        roles = sorted({role.name for t in schema.types for role in t.roles})
        self.steps = [(t.name, role.name) for t in schema.types for role in t.roles]
        self.words = [
            WordLabel(NULL),
            *map(WordLabel._make, product(basics, (False, True))),
        ]
        self.edges = [*map(EdgeLabel, [NULL, *roles])]
        self.edges += [EdgeLabel(RAISING, basic) for basic in basics]
        # The allowed transitions. A score's offset is its place among these.
        self.may_govern = np.array(
            [
                [self._may_govern(word, edge) for edge in self.edges]
                for word in self.words
            ]
        )
        self.may_hold = np.array(
            [[self._may_hold(edge, word) for word in self.words] for edge in self.edges]
        )
        self._numbers: dict[object, int] = {EdgeState(EdgeLabel(NULL)): 0}
        self.grammar = self._grammar()

    def _may_govern(self, word: WordLabel, edge: EdgeLabel) -> bool:
        if edge.role == RAISING:
            return word.raised and word.basic == edge.raises
        return edge.role == NULL or (word.basic, edge.role) in self.steps

    def _may_hold(self, edge: EdgeLabel, word: WordLabel) -> bool:
        if edge.role == RAISING:
            return word.basic == edge.raises
        return edge.role == NULL or word.basic != NULL

    def _grammar(self) -> Grammar:
        starts: list[list[Start]] = [[], [], [], []]
        for offset, label in enumerate(self.words):
            kind = PROTEIN_WORD if label == WordLabel(PROTEIN) else PLAIN_WORD
            state = self._number(WordState(label, awaits_raising=label.raised))
            starts[kind].append(Start(state, offset=offset))
        for kind in (DEPENDENCY, ROOT_DEPENDENCY):
            starts[kind].append(Start(self._number(kind)))
        rules = list(self._holding_rules())
        rules += self._governing_rules()
        return Grammar(len(self._numbers), starts, rules)

    def _number(self, state: object) -> int:
        return self._numbers.setdefault(state, len(self._numbers))

    def _rule(self, states: tuple[object, ...], offset: int, step: int) -> Rule:
        left, right, result = map(self._number, states)
        return Rule(TREE_LINK, left, right, result, offset=offset, step=step)

    def _holding_rules(self) -> Iterator[Rule]:
        """A dependency takes in the word below it."""
        for offset, (e, w) in enumerate(np.argwhere(self.may_hold).tolist()):
            for child, edge in self._edges_over(self.edges[e], self.words[w]):
                if edge.label.role != NULL:
                    yield self._rule((DEPENDENCY, child, edge), offset, RAISE_PATHS)
                    continue
                yield self._rule((DEPENDENCY, child, edge), offset, CUT_PATHS)
                root = self._rule((ROOT_DEPENDENCY, child, edge), offset, CUT_PATHS)
                yield root._replace(keep=KEEP_NEITHER)

    def _governing_rules(self) -> Iterator[Rule]:
        """A word takes in a dependency below it."""
        edge_states = [state for state in self._numbers if isinstance(state, EdgeState)]
        for offset, (w, e) in enumerate(np.argwhere(self.may_govern).tolist()):
            edges = [edge for edge in edge_states if edge.label == self.edges[e]]
            role = self.words[w].basic, self.edges[e].role
            step = self.steps.index(role) if role in self.steps else RAISE_PATHS
            for word, edge in product(self._word_states(self.words[w]), edges):
                if result := self._take_in(word, edge):
                    yield self._rule((word, edge, result), offset, step)

    def _word_states(self, label: WordLabel) -> Iterator[WordState]:
        for awaits, has_theme in product(
            {False, label.raised}, {False, label.basic in self.types}
        ):
            yield WordState(label, awaits, has_theme)

    def _edges_over(
        self, edge: EdgeLabel, label: WordLabel
    ) -> Iterator[tuple[WordState, EdgeState]]:
        """Yield each state that the child may end in, with the edge's state then."""
        is_event = label.basic in self.types
        child = WordState(label, awaits_raising=False, has_theme=is_event)
        if edge.role == RAISING:
            yield child._replace(has_theme=False), EdgeState(edge)
            if is_event:
                yield child, EdgeState(edge, "theme")
        else:
            state = EdgeState(edge, "event" if is_event and edge.role != NULL else "")
            yield child, state
            if is_event and self.anchored:
                yield child._replace(has_theme=False), state

    def _take_in(self, word: WordState, edge: EdgeState) -> WordState | None:
        if edge.label.role == NULL:
            return word
        if edge.label.role == RAISING:
            if not word.awaits_raising:
                return None
            word = word._replace(awaits_raising=False)
            return self._add_theme(word) if edge.brings == "theme" else word
        roles = self.types[word.label.basic].roles
        role = next(role for role in roles if role.name == edge.label.role)
        if edge.brings == "event" and not role.takes_events:
            return None
        return self._add_theme(word) if role is roles[0] else word

    def _add_theme(self, word: WordState) -> WordState | None:
        if word.has_theme and self.types[word.label.basic].roles[0].slots == 1:
            return None
        return word._replace(has_theme=True)


@lru_cache(maxsize=8)
def states_for(schema: Schema, anchored: bool) -> States:
    return States(schema, anchored)
