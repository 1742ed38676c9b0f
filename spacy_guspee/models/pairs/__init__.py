"""Facts, scored for each pair of mentions in a sentence."""
