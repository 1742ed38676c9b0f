"""Negation and speculation: which events a cue word denies or puts in doubt."""
