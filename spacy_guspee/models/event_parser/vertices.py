"""A vertex is a tree node with a signature, or with none for an entity.

Events that share a trigger merge into one vertex. The two Themes of a Binding are two
places, so the arcs' labels say how to regroup them.
"""

from typing import Any, NamedTuple

from ...structure.signatures import Signatures
from ...syntax.trees import Trees

ENTITY = -1  # as a signature


class Vertices(NamedTuple):
    """Numbers the vertices in text order."""

    trees: Trees
    signatures: Signatures

    def vertex(self, node: Any, signature: Any) -> Any:
        return node * (len(self.signatures.types) + 1) + signature + 1

    def node(self, vertex: Any) -> Any:
        return vertex // (len(self.signatures.types) + 1)

    def signature(self, vertex: Any) -> Any:
        return vertex % (len(self.signatures.types) + 1) - 1
