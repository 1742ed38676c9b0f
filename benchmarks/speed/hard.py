"""Inputs built to be slow. Each runs through the command, under caps."""

import json
import re
from pathlib import Path

from .measuring import GUSPEE, Cost, measure_command

CAPS = 60, 4 << 30  # CPU seconds and bytes
NAME = re.compile(r"(?:IL-|STAT|CD)\d+")
SENTENCE = "IL-4 induces expression of CD23 and inhibits phosphorylation of STAT1. "


def names(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def listed(prefix: str) -> str:
    return " and ".join(names(prefix, 100))


TEXTS = {
    "a 1 MB document": SENTENCE * (1_000_000 // len(SENTENCE)),
    "a 5,000-token sentence": SENTENCE.replace(". ", " while ") * 455,
    "a table row with 300 proteins": "Binding of\t" + "\t".join(names("CD", 300)),
    "2,000 nested clauses": " which induces ".join(names("IL-", 2001)),
    "coordination of a million events": (
        f"{listed('IL-')} induce the binding of {listed('STAT')} to {listed('CD')}."
    ),
    "a list of 20,000 proteins": ", ".join(names("CD", 20_000)),
    "1 MB of sentences with 100 proteins": (
        f"{' and '.join(names('IL-', 50))} bind {' and '.join(names('CD', 50))}. "
        * 1000
    ),
    "1 MB of full stops": "." * 1_000_000,
}


def hard_inputs(folder: Path) -> dict[str, Cost]:
    costs, path = {}, folder / "hard.jsonl"
    for name, text in TEXTS.items():
        mentions = [{"start": m.start(), "end": m.end()} for m in NAME.finditer(text)]
        path.write_text(json.dumps({"text": text, "mentions": mentions}))
        costs[name] = measure_command(*GUSPEE, "extract", path, caps=CAPS)
    path.write_text(
        '{"type": "Regulation", "Theme": ' * 100_000 + '"A"' + "}" * 100_000
    )
    options = "--text", path, "--database", path, "-o", folder / "unused"
    costs["a database line nested 100,000 deep"] = measure_command(
        *GUSPEE, "train", *options, caps=CAPS
    )
    return costs
