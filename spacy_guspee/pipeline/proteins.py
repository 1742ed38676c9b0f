"""The `guspee_proteins` component."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer, set_dropout_rate

from ..batching import batches_of
from ..events.anchors import DocText
from ..events.mentions import (
    PROTEIN_LABELS,
    UNTAGGED,
    get_mentions,
    has_given_mentions,
    store_mentions,
)
from ..learning.losses import Marginals, partial_likelihood
from ..models.proteins.features import Pieces
from ..models.proteins.model import best_extents, gold_tags
from ..spelling import Extents, Folded
from .weights import PipeWithBundledWeights

BATCH_CHARACTERS = 50_000


class ProteinTagger(PipeWithBundledWeights):
    """Sets protein mentions from the text alone. A Doc that has some keeps them."""

    bundled_name = "guspee_proteins"

    def predict(self, docs: Iterable[Doc]) -> list[Extents | None]:
        texts = [None if _has_proteins(doc) else DocText(doc).text for doc in docs]
        found = iter(self._tag([text for text in texts if text is not None]))
        return [None if text is None else next(found) for text in texts]

    def _tag(self, texts: list[str]) -> list[Extents]:
        found: list[Extents] = []
        for batch in batches_of(texts, BATCH_CHARACTERS, len):
            self.require_weights()
            folded = list(map(Folded, batch))
            pieces = Pieces([each.text for each in folded])
            extents = best_extents(pieces, self.model.predict(pieces))
            found += map(Folded.original_extents, folded, extents)
        return found

    def set_annotations(self, docs: Iterable[Doc], found: list[Extents | None]) -> None:
        for doc, extents in zip(docs, found, strict=True):
            if extents is not None:
                store_mentions(DocText(doc), _beside_given(doc, extents))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
    ) -> None:
        self.model.initialize()
        self.mark_weights()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn to tag all the references' mentions. `drop` hides features."""
        self.require_weights()
        examples = list(examples)
        set_dropout_rate(self.model, drop)
        scores, backprop = self.model.begin_update(_pieces(examples))
        loss, d_scores = self.get_loss(examples, scores)
        backprop(d_scores)
        if sgd:
            self.finish_update(sgd)
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + loss
        return losses

    def get_loss(
        self, examples: Iterable[Example], scores: Marginals
    ) -> tuple[float, Any]:
        examples = list(examples)
        references = (example.reference for example in examples)
        extents = [DocText(doc).folded.extents(_extents(doc)) for doc in references]
        is_gold = gold_tags(_pieces(examples), extents)
        return partial_likelihood(scores, is_gold, np.zeros_like(is_gold))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score exact matches. The predicted Docs may hold given mentions, so tag anew."""
        references = [example.reference for example in examples]
        score = PRFScore()
        tagged = self._tag([DocText(doc).text for doc in references])
        for doc, found in zip(references, tagged, strict=True):
            score.score_set(set(found), set(_extents(doc)))
        return {f"proteins_{key}": value for key, value in score.to_dict().items()}


def _pieces(examples: list[Example]) -> Pieces:
    return Pieces([DocText(example.reference).folded.text for example in examples])


def _has_proteins(doc: Doc) -> bool:
    labels = (entity.label_.lower() for entity in doc.ents)
    return UNTAGGED not in doc.user_data and (
        has_given_mentions(doc) or any(label in PROTEIN_LABELS for label in labels)
    )


def _beside_given(doc: Doc, extents: Extents) -> list[Any]:
    """Given mentions of other things stay, and no protein is tagged within one."""
    given = get_mentions(doc) if doc.user_data.pop(UNTAGGED, False) else []
    taken = {n for m in given for n in range(m.start_char, m.end_char)}
    return [*given, *(extent for extent in extents if taken.isdisjoint(range(*extent)))]


def _extents(doc: Doc) -> Extents:
    return [(mention.start_char, mention.end_char) for mention in get_mentions(doc)]
