"""The two GUSPEE models. Each is a Thinc Model from (trees, threshold) to events.

A model keeps all that it learned in its parameters and `attrs`. `attrs["train"]`
takes the model, the trees and their `Supervision`, and returns an iterator that
makes one pass over the corpus at each step and yields the loss, `attrs["passes"]`
times.
"""


def no_backprop(d_events: object) -> None:
    raise NotImplementedError('Events have no gradient; train with attrs["train"].')
