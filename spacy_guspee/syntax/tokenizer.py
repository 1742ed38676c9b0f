"""Tokenize as the GENIA treebank does: hyphens and slashes stay inside a token."""

import re

from spacy.language import Language
from spacy.symbols import ORTH
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..events.anchors import DocText
from ..spelling import Folded

ABBREVIATIONS = (
    "al.", "approx.", "ca.", "cf.", "Dr.", "e.g.", "Eq.", "etc.", "Fig.", "fig.",
    "Figs.", "i.e.", "i.p.", "i.v.", "Inc.", "No.", "Ref.", "ref.", "s.c.", "sp.",
    "spp.", "St.", "viz.", "vs.",
)  # fmt: skip
PREFIX = re.compile(r"""^[(\[{"'`<>=~]""")
SUFFIX = re.compile(r"""(?:'s|[)\]}",;:.!?%]|(?<![0-9])')$""")
INFIX = re.compile(
    r"--|—|[;=<>]|(?<=[a-z]{2}),(?=[A-Za-z])|(?<=[a-z]{3})\.(?=[A-Z][a-z])"
)
# Brackets that close within a name are part of it: CD4(+), Ca(2+)-dependent.
BRACKETED_NAME = r"\w[^\s()]*\([^\s()]+\)(?:[^\s()]*\w)?$"
# Peeling marks off a long run one at a time would take quadratic time.
# And most new words are plain, which spares them the other patterns.
WHOLE_TOKEN = re.compile(rf"\w++(?:[-/]\w++)*+$|\S{{150}}|{BRACKETED_NAME}")
CACHED_CHUNKS = 200_000


class FoldingTokenizer(Tokenizer):
    """Cuts a text where it would cut the folded text. The Doc has the text as given."""

    def __call__(self, text: str) -> Doc:
        folded = Folded(text)
        if not folded.changes_words:
            return DocText(super().__call__(text), folded).doc
        plain = DocText(super().__call__(folded.text))
        extents = [
            (i, i + len(w)) for i, w in zip(plain.starts, plain.words, strict=True)
        ]
        words: list[str] = []
        spaces: list[bool] = []
        done = 0
        for start, end in [*folded.original_extents(extents), (len(text), len(text))]:
            if done < start and words and text[done] == " ":
                spaces[-1], done = True, done + 1
            for edge in (start, end):  # what lies between two words is a token too
                if done < edge:
                    words.append(text[done:edge])
                    spaces.append(False)
                    done = edge
        return DocText(Doc(self.vocab, words, spaces), folded).doc


def make_tokenizer(nlp: Language) -> Tokenizer:
    return FoldingTokenizer(
        nlp.vocab,
        rules={word: [{ORTH: word}] for word in ABBREVIATIONS},
        prefix_search=PREFIX.search,
        suffix_search=SUFFIX.search,
        infix_finditer=INFIX.finditer,
        token_match=WHOLE_TOKEN.match,
        max_cache_size=CACHED_CHUNKS,
    )
