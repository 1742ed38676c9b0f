from ..arrays import Ints
from ..events.structures import Event

def flatten(events: list[Event]) -> tuple[Ints, Ints, Ints, Ints, Ints]: ...
