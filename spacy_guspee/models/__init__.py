"""Thinc models, of which none imports another.

An extractor's model takes trees and their Docs. Its output has `events(threshold)`, an
`EventTable`. It keeps all that it learned in its parameters and `attrs`, and has these
functions there:

    attrs["fit"](model, trees, supervision): Learn from the corpus. Returns a loss.
    attrs["loss"](output, supervision): The loss, and its gradient, before any corpus.
    attrs["check"](model): Raise if loaded tables do not fit each other.
"""
