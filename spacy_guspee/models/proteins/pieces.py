"""Cut text at every mark, and describe each piece by its spelling and neighbours."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import groupby

import numpy as np

from ...definitions import find_definitions
from ...errors import InputError
from ...kernels._pieces import cut, joined_columns
from ...kernels.arrays import Ints, distinct, ranges
from ...kernels.hashing import WordTable, hash_string
from ...learning.hashed import Rows
from ...syntax.stems import stem
from .lexicon import Lexicon, run_step, word_key

BITS = 18
EDGE = "\n"  # the piece before and after each text
REACH = 3
MAX_RUN = 14  # pieces in a listed name
LENGTHS = np.array([3, 4, 6, 12])  # that set listed names apart, in characters
SPELLINGS = (
    *("word", "lower", "stem", "shape", "brief"),
    *("suffix3", "suffix2", "suffix4", "suffix5", "prefix2", "prefix3", "prefix4"),
    *("unnumbered", "bias"),
)
KEYS = (
    *SPELLINGS,
    *("hash", "shift", "symbol", "drug"),  # for runs, pooling and `with_drugs`
    *("cluster", "class", "casing"),  # the word's usage
    "listed",  # what the piece alone is listed as
    "match",  # the longest listed name around it, and its place there
    *("long", "head", "ending"),  # of a defined short form: its long form's last piece
    "short",  # in a long form: the place, and the short form's match
    "corpus",  # so that one corpus's habits stay out of the shared weights
)
KEY = {name: number for number, name in enumerate(KEYS)}
SHORT_FORM = re.compile(r"[\w-]*[A-Z][\w-]*")
# Endings that the WHO reserves for the names of drugs, and that no other word has.
DRUG_STEMS = (
    *("nib", "mab", "clax", "parib", "ciclib", "lisib", "sertib", "zomib", "degib"),
    *("rasib", "limus", "inostat", "metostat", "lutamide", "gliflozin", "gliptin"),
)
DIGITS = re.compile(r"\d+")


class Pieces:
    """The pieces of several texts in a row, with edges between the texts.

    corpora: For each text, the name of a training corpus with habits of its own, or "".
    """

    def __init__(
        self, texts: Sequence[str], lexicon: Lexicon, corpora: Sequence[str] = ()
    ) -> None:
        self.texts = texts
        self.words = [EDGE] * REACH
        firsts, origins, extents = [], [0], [np.zeros((REACH, 2), np.int64)]
        for text in texts:
            words, own = cut(text)
            firsts.append(len(self.words))
            self.words += words + [EDGE] * REACH
            end = own[-1, 1] if words else 0
            extents += own + origins[-1], np.full((REACH, 2), origins[-1] + end)
            origins.append(origins[-1] + end)
        self.firsts, self.origins = np.array(firsts, np.int64), np.array(origins[:-1])
        # From the start of the first text.
        self.starts, self.ends = np.concatenate(extents).T.copy()
        self.documents = self.firsts[1:].searchsorted(
            np.arange(len(self.words)), "right"
        )
        self.keys = _spellings(self.words).view(np.int64)
        is_spaced = np.zeros(len(self.words), bool)
        is_spaced[1:] = self.starts[1:] > self.ends[:-1]
        self["brief"][:] += is_spaced
        if any(corpora):
            keys = [hash_string(name) >> 1 if name else 0 for name in corpora]
            self["corpus"][:] = np.array(keys)[self.documents]
        is_open = self._look_up(lexicon, is_spaced)
        # The pieces that may lie in a name.
        self.open = (is_open & (self["word"] != self["word"][0])).nonzero()[0]
        # Rows of a short form's first and last piece, and then its long form's.
        self.definitions = np.empty((0, 4), np.int64)
        if len(lexicon.names.keys):
            self._read_definitions()

    def __getitem__(self, key: str) -> Ints:
        return self.keys[:, KEY[key]]

    def _look_up(self, lexicon: Lexicon, is_spaced: Ints) -> Ints:
        usage = lexicon.words[self["word"].view(np.uint64)]
        self["cluster"][:], self["class"][:] = usage >> 4, usage + 240 >> 8
        self["casing"][:] = usage >> 1 & 7
        # The comma of "2,3-diol" is no plain one.
        is_open = usage & 1 == 0
        is_open[:-1] |= ~(is_spaced[:-1] | is_spaced[1:])
        hashes, shifts = self["hash"].view(np.uint64), self["shift"].view(np.uint64)
        self["listed"][:] = lexicon.names[hashes]
        runs = lexicon.names.longest_runs(hashes, shifts, is_open.view("u1"), MAX_RUN)
        firsts, lasts, kinds = runs.T
        spaces = is_spaced.cumsum()
        lengths = LENGTHS.searchsorted(self.ends[lasts] - self.starts[firsts], "right")
        values = kinds << 4 | lengths << 1 | (spaces[lasts] > spaces[firsts])
        is_open[self._mark("match", firsts, lasts, values)] = True
        return is_open

    def _mark(self, key: str, firsts: Ints, lasts: Ints, values: Ints) -> Ints:
        """Give the pieces of each run its value and their place in it. Return them."""
        sizes = lasts - firsts + 1
        runs, places = ranges(firsts, sizes)
        column = self[key]
        column[places] = (values + 1 << 2)[runs]
        column[firsts] |= 1
        column[lasts] |= 2
        return places

    def _read_definitions(self) -> None:
        found = [
            (
                origin + at,
                origin + at + len(short) - 1,
                origin + start,
                origin + start + len(long) - 1,
            )
            for text, origin in zip(self.texts, self.origins.tolist(), strict=True)
            for short, (long, at, start) in find_definitions(
                text, _is_short_form
            ).items()
        ]
        if not found:
            return
        self.definitions = self.ends.searchsorted(found, "right")
        shorts, _, firsts, lasts = self.definitions.T
        self._mark("short", firsts, lasts, self["match"][shorts] >> 6)
        # In "interleukin 2" and "protein kinase C", the last piece says little.
        heads = lasts
        for _ in range(2):
            heads = heads - (self.ends[heads] - self.starts[heads] < 3)
        groups = self.groups
        definitions = np.full(len(groups), -1)
        definitions[groups[shorts]] = np.arange(len(found))
        places = (definitions[groups] >= 0).nonzero()[0]
        own = definitions[groups[places]]
        self["long"][places] = self["match"][lasts[own]] + 1
        self["head"][places] = self["stem"][heads[own]]
        self["ending"][places] = self["cluster"][heads[own]] + 1

    @cached_property
    def groups(self) -> Ints:
        """For each piece, a place that stands for all the uses of its symbol in its text."""
        groups = np.arange(len(self.words))
        places = self["symbol"].nonzero()[0]
        # "IL" in "IL-2" is another symbol than "IL" alone.
        keys = self["word"][places] + self.documents[places]
        keys += (self["match"][places] & 3) << 40
        firsts, own = distinct(keys)
        groups[places] = places[firsts[own]]
        return groups

    def features(self, templates: Sequence[str]) -> Rows:
        """Return a row for each open piece."""
        steps = template_steps(tuple(templates))
        columns = joined_columns(self.keys.view(np.uint64), self.open, steps, BITS)
        offsets = np.arange(len(columns) + 1) * columns.shape[1]
        return Rows(columns.ravel(), offsets, 1 << BITS)


def _is_short_form(text: str) -> bool:
    return len(text) < 13 and bool(SHORT_FORM.fullmatch(text))


@cache
def template_steps(templates: tuple[str, ...]) -> Ints:
    steps = [(0, key, 0) for key in range(len(SPELLINGS))]
    for seed, template in enumerate(templates, 1):
        for number, part in enumerate(template.split()):
            match = re.fullmatch(rf"(\w+)([-+][0-{REACH}])", part)
            if not match or match[1] not in KEY:
                raise InputError(f"The tagger has no feature {part!r}.")
            steps.append((int(match[2]), KEY[match[1]], -1 if number else seed))
    return np.array(steps, np.int64)


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        c = chr(code)
        self[code] = (
            "0" if c.isdigit() else "A" if c.isupper() else "a" if c.islower() else c
        )
        return self[code]


SHAPES = _Shapes()
NO_KEYS = (0,) * (len(KEYS) - KEY["cluster"])
BIAS = hash_string(f"{KEY['bias']} ")


@lru_cache(maxsize=1 << 12)
def _shape_keys(shape: str) -> tuple[int, int]:
    brief = "".join(letter for letter, _ in groupby(shape))
    return hash_string(f"3 {shape}"), hash_string(f"4 {brief}")


def spelling(word: str) -> tuple[int, ...]:
    """Return a word's keys. Each is hashed with its number, so no two kinds meet."""
    lower = word.lower()
    return (
        word_key(word),
        hash_string("1 " + lower),
        hash_string("2 " + stem(word)),
        *_shape_keys(word[:12].translate(SHAPES)),
        hash_string("5 " + lower[-3:]),
        hash_string("6 " + lower[-2:]),
        hash_string("7 " + lower[-4:]),
        hash_string("8 " + lower[-5:]),
        hash_string("9 " + lower[:2]),
        hash_string("10 " + lower[:3]),
        hash_string("11 " + lower[:4]),
        hash_string("12 " + (lower if lower.isalpha() else DIGITS.sub("0", lower))),
        BIAS,
        *run_step(word),
        len(word) > 1 and not word.isdigit() and not (word.isalpha() and word == lower),
        len(word) > 7 and lower.endswith(DRUG_STEMS),
        *NO_KEYS,
    )


_spellings = WordTable(spelling, len(KEYS))
