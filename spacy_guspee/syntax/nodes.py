"""A tree node that is easy to move, merge and split."""


class Node:
    __slots__ = ("end", "head", "label", "mention", "row", "start", "tag", "text")

    def __init__(self, text: str, start: int, tag: str, label: str) -> None:
        self.text = text
        self.start = start
        self.end = start + len(text)
        self.tag = tag
        self.label = label
        self.head: Node | None = None
        self.mention = -1
        self.row = -1

    def attach(self, head: "Node | None", label: str) -> None:
        self.head = head
        self.label = label

    def take_place_of(self, other: "Node") -> None:
        self.attach(other.head, other.label)


def depth(node: Node) -> int:
    steps = 0
    while node.head is not None:
        node = node.head
        steps += 1
    return steps


def redirect(nodes: list[Node], successors: dict[Node, Node]) -> None:
    """Move the children of each node that is gone to its successor."""
    if successors:
        for node in nodes:
            while node.head in successors:
                node.head = successors[node.head]
