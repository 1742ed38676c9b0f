"""Share out the reading ahead for citations among a job's workers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tqdm import tqdm

from ..batching import batches_of
from ..formats.citations import Numbered, Sighting, scan
from .shards import OWN_SHARDS_BYTES
from .workers import WorkerDied, Workers, submitted

BATCH_BYTES = 4 << 20


def scan_on(workers: Workers | None, files: Sequence[Numbered]) -> Iterator[Sighting]:
    """This process reads what no worker can see, or survive, or send back in one piece."""
    here: list[list[Numbered]] = []
    there: list[list[Numbered]] = []
    for batch in batches_of(files, BATCH_BYTES, _size):
        is_huge = sum(map(_size, batch)) >= OWN_SHARDS_BYTES.stop
        (there if workers and not is_huge else here).append(batch)
    if len(there) == 1:
        here.append(there.pop())
    with tqdm(
        desc="Reading ahead", total=len(files), unit=" files", disable=None, delay=2
    ) as bar:
        if workers:
            calls = ((batch, _scanner_of(batch)) for batch in there)
            for batch, future in submitted(workers, calls):
                try:
                    sightings = workers.result(future)
                except WorkerDied:
                    sightings = None
                yield from scan(batch) if sightings is None else sightings
                bar.update(len(batch))
        for batch in here:
            yield from scan(batch)
            bar.update(len(batch))


def _size(file: Numbered) -> int:
    return file[1].path.stat().st_size


def _scanner_of(files: Sequence[Numbered]) -> Callable[[], list[Sighting] | None]:
    absolute = [(number, source.absolute()) for number, source in files]
    return partial(_scan_if_seen, absolute, list(map(_size, files)))


def _scan_if_seen(files: list[Numbered], sizes: list[int]) -> list[Sighting] | None:
    try:
        return list(scan(files)) if list(map(_size, files)) == sizes else None
    except OSError:
        return None
