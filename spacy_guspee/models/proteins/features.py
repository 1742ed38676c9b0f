"""Cut text at every mark, and describe each piece by its spelling and neighbours."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from ...kernels.hashing import WordTable, columns_of, hash_string, mix_in
from ...learning.hashed import feature_matrix
from ...syntax.stems import stem

BITS = 18
PIECE = re.compile(r"(\s*)([^\W_]+|\S)")
EDGE = "\n"  # the piece before and after each text
WORD, LOWER, STEM, SHAPE, BRIEF, SUFFIX3 = range(6)  # the first of `spelling`'s keys
N_SPELLINGS = 14
# Each feature beyond a piece's own spelling: the (offset, key) pairs that it joins.
CONTEXTS = (
    *(((offset, STEM),) for offset in (-3, -2, -1, 1, 2, 3)),
    *(((offset, BRIEF),) for offset in (-2, -1, 1, 2)),
    *(((offset, key),) for offset in (-1, 1) for key in (SHAPE, SUFFIX3)),
    *(((offset, LOWER), (offset + 1, LOWER)) for offset in (-2, -1, 0, 1)),
    *(tuple((offset + i, BRIEF) for i in range(3)) for offset in (-2, -1, 0)),
    *(((0, LOWER), (offset, LOWER)) for offset in (-2, 2)),
    *(((0, BRIEF), (offset, STEM)) for offset in (-2, -1, 1, 2)),
    *(((0, LOWER), (offset, BRIEF)) for offset in (-1, 1)),
)
REACH = 3


class Pieces:
    """The pieces of several texts in a row, with edges between the texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.words = [EDGE] * REACH
        gaps = [0] * REACH
        self.firsts = []  # of each text
        for text in texts:
            self.firsts.append(len(self.words))
            found = PIECE.findall(text.rstrip())
            self.words += [word for _, word in found] + [EDGE] * REACH
            gaps += [len(gap) for gap, _ in found] + [0] * REACH
        self.gaps = np.array(gaps)
        lengths = np.fromiter(map(len, self.words), np.int64)
        self.ends = np.cumsum(self.gaps + lengths)  # from the start of the first text
        self.starts = self.ends - lengths
        self.origins = self.ends[np.array(self.firsts, np.int64) - 1]

    def features(self) -> csr_matrix:
        keys = _spellings(self.words).T.copy()
        keys[BRIEF] += self.gaps > 0
        size = len(self.words)
        wrapped = np.hstack([keys[:, -REACH:], keys, keys[:, :REACH]])
        features = np.empty((N_SPELLINGS + len(CONTEXTS), size), np.uint64)
        features[:N_SPELLINGS] = keys
        for number, context in enumerate(CONTEXTS, 1):
            feature = features[N_SPELLINGS + number - 1]
            feature.fill(number)
            for offset, key in context:
                mix_in(feature, wrapped[key, REACH + offset :][:size])
        columns = columns_of(features.T.ravel(), BITS)
        return feature_matrix(
            columns, np.arange(0, len(columns) + 1, len(features)), BITS
        )


def spelling(word: str) -> list[int]:
    lower = word.lower()
    shape = "".join(
        "0" if c.isdigit() else "A" if c.isupper() else "a" if c.islower() else c
        for c in word[:12]
    )
    keys = (
        word,
        lower,
        stem(word),
        shape,
        re.sub(r"(.)\1+", r"\1", shape),
        *(lower[-n:] for n in (3, 2, 4, 5)),
        *(lower[:n] for n in (2, 3, 4)),
        re.sub(r"\d+", "0", lower),
        "",
    )
    return [hash_string(f"{i} {key}") for i, key in enumerate(keys)]


_spellings = WordTable(spelling, N_SPELLINGS)
