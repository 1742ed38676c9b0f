"""The `guspee_proteins` component."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..batching import batches_of
from ..collector import collector_paused
from ..events.anchors import DocText, write_records
from ..events.mentions import (
    MENTIONS,
    PROTEIN,
    PROTEIN_LABELS,
    UNTAGGED,
    entity_type,
    get_mentions,
    has_given_mentions,
    store_mentions,
)
from ..events.records import extent_records
from ..learning.losses import Marginals, partial_likelihood
from ..models.proteins.lexicon import Lexicon
from ..models.proteins.model import NO_NAME, Gold, build_protein_model, possible_tags
from ..models.proteins.notation import Name
from ..models.proteins.pieces import Pieces
from ..models.proteins.tagging import cut_texts, find_names
from .weights import PipeWithBundledWeights

# In a reference's `user_data`: the labels that its corpus leaves out, and the corpus's
# name if the tagger is not to follow its habits.
UNLABELLED, HABITS = "guspee_unlabelled", "guspee_habits"
BATCH_CHARACTERS = 50_000


class ProteinTagger(PipeWithBundledWeights):
    """Finds genes, families and chemicals. A Doc that has protein mentions keeps them."""

    bundled_name = "guspee_proteins"

    @collector_paused()
    def predict(self, docs: Iterable[Doc]) -> list[tuple[DocText, list[Name]] | None]:
        sources = [None if _has_proteins(doc) else DocText(doc) for doc in docs]
        found = iter(self._tag([source for source in sources if source]))
        return [(source, next(found)) if source else None for source in sources]

    def _tag(self, sources: list[DocText]) -> list[list[Name]]:
        found: list[list[Name]] = []
        for batch in batches_of(sources, BATCH_CHARACTERS, lambda s: len(s.text)):
            self.require_weights()
            names = find_names(self.model, [source.folded.text for source in batch])
            found += map(_in_original, batch, names, strict=True)
        return found

    def set_annotations(
        self, docs: Iterable[Doc], found: list[tuple[DocText, list[Name]] | None]
    ) -> None:
        for doc, tagged in zip(docs, found, strict=True):
            if tagged is None:
                continue
            source, names = tagged
            if doc.user_data.pop(UNTAGGED, False):
                store_mentions(DocText(doc), _beside_given(doc, names))
            else:
                write_records(
                    doc, MENTIONS, extent_records(source.starts, source.text, names)
                )

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        lexicon: Path | None = None,
    ) -> None:
        """lexicon: A file from `scripts.lexicon`. By default, the bundled tagger's."""
        self.model.initialize()
        if lexicon:
            self.model.attrs["lexicon"] = Lexicon.from_bytes(Path(lexicon).read_bytes())
        else:
            bundled = ProteinTagger(self.vocab, build_protein_model(), self.name)
            bundled.require_weights()
            self.model.attrs["lexicon"] = bundled.model.attrs["lexicon"]
        self.mark_weights()

    def add_gradient(self, examples: list[Example]) -> float:
        """Learn to tag all the references' mentions."""
        references = [example.reference for example in examples]
        pieces = self._pieces(references)
        scores, backprop = self.model.begin_update(pieces)
        loss, d_scores = self._loss(references, pieces, scores)
        backprop(d_scores)
        return loss

    def get_loss(
        self, examples: Iterable[Example], scores: Marginals
    ) -> tuple[float, Any]:
        references = [example.reference for example in examples]
        return self._loss(references, self._pieces(references), scores)

    def _pieces(self, references: list[Doc]) -> Pieces:
        texts = [DocText(doc).folded.text for doc in references]
        habits = [doc.user_data.get(HABITS, "") for doc in references]
        return cut_texts(self.model, texts, habits)

    def _loss(
        self, references: list[Doc], pieces: Pieces, scores: Marginals
    ) -> tuple[float, Any]:
        labels = self.model.attrs["settings"].labels
        possible = possible_tags(pieces, (_gold(d, labels) for d in references), labels)
        return partial_likelihood(scores, np.zeros_like(possible), possible)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score exact extents. The predicted Docs may hold given mentions, so tag anew."""
        references = [example.reference for example in examples]
        score = PRFScore()
        tagged = self._tag(list(map(DocText, references)))
        for doc, found in zip(references, tagged, strict=True):
            unlabelled = doc.user_data.get(UNLABELLED, ())
            score.score_set(
                {
                    (start, end)
                    for start, end, label in found
                    if label not in unlabelled
                },
                {
                    (mention.start_char, mention.end_char)
                    for mention in get_mentions(doc)
                    if NO_NAME not in mention.label.split("|")
                },
            )
        return {f"proteins_{key}": value for key, value in score.to_dict().items()}


def _in_original(source: DocText, names: list[Name]) -> list[Name]:
    if not source.folded.shifts:
        return names
    extents = source.folded.original_extents([name[:2] for name in names])
    return [(*extent, name[2]) for extent, name in zip(extents, names, strict=True)]


def _gold(doc: Doc, labels: Sequence[str]) -> Gold:
    """A label may leave a choice, as "Protein|Family" does. An unknown one is a protein."""
    mentions = get_mentions(doc)
    extents = DocText(doc).folded.extents(
        [(m.start_char, m.end_char) for m in mentions]
    )
    known = {*labels, NO_NAME}
    choices = (
        frozenset(map(entity_type, m.label.split("|"))) & known or (PROTEIN,)
        for m in mentions
    )
    return Gold(
        [(*extent, own) for extent, own in zip(extents, choices, strict=True)],
        tuple(doc.user_data.get(UNLABELLED, ())),
    )


def _has_proteins(doc: Doc) -> bool:
    return UNTAGGED not in doc.user_data and (
        has_given_mentions(doc)
        or any(entity.label_.lower() in PROTEIN_LABELS for entity in doc.ents)
    )


def _beside_given(doc: Doc, names: list[Name]) -> list[Any]:
    """Given mentions of other things stay, and nothing is tagged within one."""
    given = get_mentions(doc)
    taken = {n for m in given for n in range(m.start_char, m.end_char)}
    return [*given, *(name for name in names if taken.isdisjoint(range(*name[:2])))]
