from collections.abc import Sequence

from spacy.tokens import Doc

def read_tokens(doc: Doc) -> tuple[list[str], Sequence[int], str]: ...
