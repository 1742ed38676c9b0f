from ...events.structures import Event
from ...kernels.arrays import Ints

def flatten(events: list[Event]) -> tuple[Ints, Ints, Ints, Ints, Ints]: ...
