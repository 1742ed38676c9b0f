"""Number the database's facts, so that arrays of derivations can look them up."""

from collections.abc import Sequence
from itertools import product

import numpy as np
lazy from scipy.sparse import csr_matrix

from ...database.facts import Fact, only_pairs, readings, with_inner_facts
from ...kernels.arrays import Ints, look_up
from ...structure.candidates import Candidates
from ...structure.derivations import FormFinder
from ...structure.signatures import Signatures
from ...syntax.trees import Trees


class FactIndex:
    """A form is a derivation over names: a type, then a Theme, then one more argument.

    A claim is a part of a fact that some sentence should explain: its core, or its
    core with one more argument. Any of several forms may explain one claim.
    """

    def __init__(self, facts: Sequence[Fact], signatures: Signatures) -> None:
        self.signatures = signatures
        self.types = signatures.type_numbers
        # A type's form is its number. Names are numbered among the forms too.
        self.forms: dict[object, int] = {
            (name,): number for name, number in self.types.items()
        }
        claims: set[frozenset[int]] = set()
        cores: set[int] = set()
        alone: set[int] = set()
        for fact in dict.fromkeys(with_inner_facts(facts)):
            by_reading = [self._claims(reading) for reading in readings(fact)]
            cores.update(*(found.get((), ()) for found in by_reading))
            if all(list(found) == [()] for found in by_reading):
                alone.update(*(found[()] for found in by_reading))
            for part in {part for found in by_reading for part in found}:
                claims.add(
                    frozenset().union(*(found.get(part, ()) for found in by_reading))
                )
        members = sorted(sorted(claim) for claim in claims if claim)
        offsets = np.cumsum([0, *map(len, members)])
        columns = [form for claim in members for form in claim]
        shape = len(members), len(self.forms)
        self.claims = csr_matrix(
            (np.ones(len(columns)), columns, offsets), shape
        ).T.tocsr()  # [form, claim]
        # Most real databases hold only facts that join two names.
        self.records_lone_names = not only_pairs(facts)
        # By form: whether it is a core that the database has only with more arguments.
        self.needs_more = np.zeros(len(self.forms), bool)
        self.needs_more[list(cores - alone)] = self.records_lone_names
        steps = {
            key: form
            for key, form in self.forms.items()
            if isinstance(key, tuple) and len(key) == 3
        }
        keys = self._keys(*np.array(list(steps), np.int64).reshape(-1, 3).T)
        order = np.argsort(keys)
        self.step_keys = keys[order]
        self.step_forms = np.append(np.array(list(steps.values()), np.int64)[order], -1)

    def _number(self, key: object) -> int:
        return self.forms.setdefault(key, len(self.forms))

    def _fillers(self, value: str | Fact) -> set[int]:
        return (
            {self._number(value)}
            if isinstance(value, str)
            else self._claims(value).get((), set())
        )

    def _claims(self, reading: Fact) -> dict[tuple[int, ...], set[int]]:
        """Return the forms of the core, under (), and of each pair of arguments."""
        if reading.types[0] not in self.types:
            return {}
        event_type = self.types[reading.types[0]]
        found: dict[tuple[int, ...], set[int]] = {}
        fillers = [self._fillers(value) for _, value in reading.arguments]
        for one, (role, _) in enumerate(reading.arguments):
            place = self.signatures.place_of(event_type, role)
            if place is None or not self.signatures.is_required[place]:
                continue
            cores = {
                self._number((event_type, place, filler)) for filler in fillers[one]
            }
            found.setdefault((), set()).update(cores)
            for other, (other_role, _) in enumerate(reading.arguments):
                place = self.signatures.place_of(
                    event_type, other_role, int(other_role == role)
                )
                if other != one and place is not None:
                    found.setdefault(tuple(sorted((one, other))), set()).update(
                        self._number((core, place, filler))
                        for core, filler in product(cores, fillers[other])
                    )
        return found

    def _keys(self, bases: Ints, places: Ints, fillers: Ints) -> Ints:
        return (bases.astype(np.int64) * len(self.signatures.places) + places) * len(
            self.forms
        ) + fillers

    def name_forms(self, trees: Trees) -> Ints:
        """Return each node's name as a form; -1 where the database lacks it."""
        forms = np.full(len(trees), -1)
        for node in np.flatnonzero(trees.mention_at >= 0).tolist():
            forms[node] = self.forms.get(trees.name(node), -1)
        return forms

    def form_finder(self, candidates: Candidates) -> FormFinder:
        """Return the function that keeps the derivations which the database holds."""
        names = self.name_forms(candidates.trees)[candidates.target_node]

        def find(bases: Ints, links: Ints, inners: Ints) -> Ints:
            fillers = np.where(inners < 0, names[links], inners)
            keys = self._keys(bases, candidates.place[links], fillers)
            return self.step_forms[
                look_up(self.step_keys, np.where(fillers < 0, -1, keys))
            ]

        return find
