"""Inputs built to be slow. Each runs in a process of its own, under caps."""

MAX_SECONDS, MAX_BYTES = 60, 4 << 30


def names(count: int, prefix: str = "IL-") -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def listed(prefix: str, count: int = 40) -> str:
    return ", ".join(names(count, prefix)) + f" and {prefix}0"


SENTENCE = "IL-4 induces expression of CD23 and inhibits phosphorylation of STAT1. "
TEXTS = {
    "a 1 MB document": SENTENCE * (1_000_000 // len(SENTENCE)),
    "a 5,000-token sentence": SENTENCE.replace(". ", " while ") * 455,
    "a table row with 300 proteins": "Binding\t" + "\t".join(names(300, "CD")),
    "2,000 nested clauses": " which induces ".join(names(2001)),
    "coordination of millions of events": (
        f"{listed('IL-', 90)} induce and enhance the binding of {listed('STAT', 90)} "
        f"to {listed('CD', 90)}."
    ),
    "one word of 1 MB": "IL-2-(" * 160_000,
    "1 MB of full stops": "." * 1_000_000,
}
