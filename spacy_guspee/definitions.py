"""Abbreviations that a text defines, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Callable
from typing import NamedTuple

# It starts with the bracket, which lets `re` skip the rest quickly.
BRACKETED = re.compile(r"[(\[](?<=\s.)([^()\[\],;]{2,80})[)\],;]")
CLAUSE_END = re.compile(r"[.;:]\s|[()\[\]]")
MAX_SHORT = 12  # characters
MAX_LONG = 200


class Definition(NamedTuple):
    long: str
    short_start: int
    long_start: int


def find_definitions(
    text: str, is_wanted: Callable[[str], object]
) -> dict[str, Definition]:
    """Return the first definition of each wanted short form."""
    found: dict[str, Definition] = {}
    for match in BRACKETED.finditer(text):
        inside, end = match[1].strip(), match.start() - 1
        before = text[max(0, end - MAX_LONG) : end]
        last_word = before[before.rfind(" ") + 1 :]
        if is_wanted(inside) and (long := long_form(inside, before)):
            start = end - len(long)
            found.setdefault(inside, Definition(long, match.start(1), start))
        elif is_wanted(last_word) and long_form(last_word, inside) == inside:
            start = end - len(last_word)
            found.setdefault(last_word, Definition(inside, start, match.start(1)))
    return found


def long_form(short: str, before: str) -> str | None:
    """Match the short form's characters from the right; the first must start a word."""
    characters = [c for c in short.lower() if c.isalnum()]
    if len(short) > MAX_SHORT or len(characters) < 2:
        return None
    limit = min(len(characters) + 5, 2 * len(characters))
    words = " ".join(before.rsplit(None, limit)[-limit:])
    window = CLAUSE_END.split(words)[-1].lstrip()
    # A few capitals have two letters in lower case, which would shift the places.
    lower = (
        window.lower() if window.isascii() else "".join(c.lower()[0] for c in window)
    )
    place = len(window)
    for character in reversed(characters):
        if (place := lower.rfind(character, 0, place)) < 0:
            return None
    while place > 0 and window[place - 1].isalnum():
        place = lower.rfind(characters[0], 0, place)
    long = window[place:] if place >= 0 else ""
    return long if len(long) > len(short) + 2 and short not in long.split() else None
