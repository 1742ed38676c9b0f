"""Check that a Doc went through what event extraction needs."""

import gc
from collections.abc import Collection

from spacy.language import Language
from spacy.pipeline import EntityRecognizer, EntityRuler, SpanCategorizer, SpanRuler
from spacy.tokens import Doc

from ..errors import InputError

LABELLERS = (EntityRecognizer, EntityRuler, SpanCategorizer, SpanRuler)
KNOWN_PACKAGES = ("spacy", "scispacy", "spacy_guspee")


def require_parse(doc: Doc) -> None:
    if len(doc) and not doc.has_annotation("DEP"):
        raise InputError(
            "The Doc has no dependency parse. Put `guspee` after a parser, or use "
            "`spacy_guspee.load()`, which has one."
        )


def offered_labels(nlp: Language) -> set[str] | None:
    """Return the labels that a pipeline tags; None if it has a user's own component."""
    offered: set[str] = set()
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, LABELLERS):
            offered.update(pipe.labels)
        elif _package_of(pipe) not in KNOWN_PACKAGES:
            return None
    return offered


def _package_of(pipe: object) -> str:
    return str(getattr(pipe, "__module__", type(pipe).__module__)).split(".")[0]


def host_pipeline(pipe: object, maker: Language, doc: Doc) -> Language:
    """Return the pipeline that runs a component on a Doc.

    spaCy does not tell a sourced component where it went, and a Doc does not know its
    pipeline. So this looks among the live objects, which takes a tenth of a second.
    """
    if maker.vocab is doc.vocab and "guspee_proteins" in maker.pipe_factories.values():
        return maker
    hosts = (
        nlp
        for nlp in gc.get_objects()
        if issubclass(type(nlp), Language)
        and nlp is not maker
        and getattr(nlp, "vocab", None) is doc.vocab
        and any(pipe is own for _, own in getattr(nlp, "components", ()))
    )
    return next(hosts, maker)


def require_mention_source(nlp: Language, doc: Doc, labels: Collection[str]) -> None:
    """For a Doc without mentions: refuse it if the pipeline could never give it any."""
    offered = offered_labels(nlp)
    if offered is None or any(label.lower() in labels for label in offered):
        return
    if offered or not doc.has_annotation("ENT_IOB"):
        cause = (
            f"its entity labels are {', '.join(sorted(offered))}"
            if offered
            else "it tags no entities"
        )
        raise InputError(
            f"This pipeline cannot produce a protein mention: {cause}. Add "
            '`nlp.add_pipe("guspee_proteins", first=True)`, give mentions with '
            "`spacy_guspee.set_mentions`, or name your labels in the `labels` setting."
        )
