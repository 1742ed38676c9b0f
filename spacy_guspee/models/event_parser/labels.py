"""Which options of each stage are right, as far as the annotations tell."""

import numpy as np

from ...kernels.arrays import Flags, Floats, Ints, in_pieces, look_up, maxima
from ...learning.supervision import Supervision
from ...structure.alignment import align, gold_counts, in_scope, unlabelled_links
from .anchors import AnchorOptions, Anchors
from .arcs import Arcs
from .forest import Lists
from .vertices import Vertices


class Labels:
    def __init__(self, vertices: Vertices, supervision: Supervision) -> None:
        self.vertices, self.supervision = vertices, supervision
        self.gold, _ = align(*vertices, supervision.annotations)
        gold = vertices.vertex(self.gold.words, self.gold.signature)
        gold, firsts = np.unique(gold, return_index=True)
        self.anchors = Anchors(gold, self.gold.types[firsts], *np.ones((2, len(gold))))

    def _are_labelled(self, vertices: Ints, types: Ints) -> Flags:
        trees, nodes = self.vertices.trees, self.vertices.node(vertices)
        is_annotated = np.array([e is not None for e in self.supervision.annotations])
        labelled = in_scope(*self.vertices, self.supervision.corpora, nodes)[0]
        documents = trees.documents[trees.sentences[nodes]]
        return labelled[np.arange(len(types)), types] & is_annotated[documents]

    def of_anchors(self, options: AnchorOptions) -> tuple[Flags, Flags]:
        """Flag the options that are right, and those that are labelled at all."""
        vertices = options.vertices[options.groups]
        types = np.append(self.anchors.types, -1)[
            look_up(self.anchors.vertices, vertices)
        ]
        return types == options.types, self._are_labelled(vertices, options.types)

    def of_arcs(self, arcs: Arcs) -> tuple[Flags, Flags]:
        is_gold = arcs.split(gold_counts(arcs, self.gold))[1] > 0
        ends = self._are_labelled(arcs.anchors.vertices, arcs.anchors.types)
        is_labelled = np.logical_and(*arcs.at_both_ends(ends, True))
        return is_gold, is_gold | (
            is_labelled & ~unlabelled_links(arcs, self.supervision.corpora)
        )

    def of_graphs(self, lists: Lists, values: Floats) -> tuple[Flags, Flags]:
        """The best graphs of each list are right. A list with an unlabelled arc is left out."""
        forest, components = lists.forest, lists.components
        is_best = values >= maxima(values, components, forest.size)[components] - 1e-6
        unlabelled = forest.components[~self.of_arcs(forest.arcs)[1][forest.rows]]
        return is_best, ~np.isin(components, unlabelled)

    def gains(self, lists: Lists, answer_cost: float) -> Floats:
        """Return what each graph adds to the corpus's event F1, to first order."""
        gains, gold = [], self.gold.keys()[1]
        for graphs in in_pieces(np.arange(len(lists))):
            table, owners, _ = lists.unfold(graphs)
            is_right = np.isin(table.keys()[1], gold)
            gains.append(np.bincount(owners, is_right - answer_cost, len(graphs)))
        return np.concatenate(gains)
