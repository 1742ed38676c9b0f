"""Group items by their size, so that memory does not depend on the longest document."""

from collections.abc import Callable, Iterable, Iterator


def batches_of[T](
    items: Iterable[T], budget: int, size: Callable[[T], int]
) -> Iterator[list[T]]:
    """Yield the items in order. A batch exceeds the budget only if it has one item."""
    batch: list[T] = []
    total = 0
    for item in items:
        total += size(item)
        if batch and total > budget:
            yield batch
            batch, total = [], size(item)
        batch.append(item)
    if batch:
        yield batch
