"""Tokenize as the GENIA treebank does: hyphens and slashes stay inside a token."""

import re

from spacy.language import Language
from spacy.symbols import ORTH
from spacy.tokenizer import Tokenizer

ABBREVIATIONS = (
    "al.", "approx.", "ca.", "cf.", "Dr.", "e.g.", "Eq.", "etc.", "Fig.", "fig.",
    "Figs.", "i.e.", "i.p.", "i.v.", "Inc.", "No.", "Ref.", "ref.", "s.c.", "sp.",
    "spp.", "St.", "viz.", "vs.",
)  # fmt: skip
PREFIX = re.compile(r"""^[(\[{"“‘'`<>=~]""")
SUFFIX = re.compile(r"""(?:['’]s|[)\]}"”,;:.!?%]|(?<![0-9])['’])$""")
INFIX = re.compile(
    r"--|—|[;=<>]|(?<=[a-z]{2}),(?=[A-Za-z])|(?<=[a-z]{3})\.(?=[A-Z][a-z])"
)
# Brackets that close within a name are part of it: CD4(+), Ca(2+)-dependent.
BRACKETED_NAME = r"\w[^\s()]*\([^\s()]+\)(?:[^\s()]*\w)?$"
# Peeling marks off a long run one at a time would take quadratic time.
WHOLE_TOKEN = re.compile(rf"\S{{150}}|{BRACKETED_NAME}")


def make_tokenizer(nlp: Language) -> Tokenizer:
    return Tokenizer(
        nlp.vocab,
        rules={word: [{ORTH: word}] for word in ABBREVIATIONS},
        prefix_search=PREFIX.search,
        suffix_search=SUFFIX.search,
        infix_finditer=INFIX.finditer,
        token_match=WHOLE_TOKEN.match,
    )
