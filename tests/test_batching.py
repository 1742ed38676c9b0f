"""Work is cut into pieces, and skipped where it can be, without changing the events."""

import random

import numpy as np
import pytest
from thinc.api import get_current_ops
from threadpoolctl import threadpool_info, threadpool_limits

from spacy_guspee import get_mentions
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.pipeline.docs import process
from spacy_guspee.pipeline.loading import Recipe, load_for_extraction

from .helpers import INVENTED, described, trees_of

FACT = "IL-4 induces expression of CD23."
EVENTS = [
    "Positive_regulation(Theme=Gene_expression(Theme=CD23), Cause=IL-4)",
    "Gene_expression(Theme=CD23)",
]


@pytest.fixture(scope="module")
def skipping():
    return load_for_extraction(Recipe())


def test_only_sentences_with_a_mention_are_parsed(nlp, skipping):
    text = f"The cells were washed twice. {FACT} They grew well.\n\nSo did the rest."
    doc = skipping(text)
    assert described(doc) == EVENTS
    assert [s.text for s in doc.sents] == [s.text for s in nlp(text).sents]
    assert [bool(s[0].tag_) for s in doc.sents] == [False, True, False, False]
    assert [skipping(text)._.events for text in ("", " ", "Nothing here.")] == [[]] * 3


def test_skipping_keeps_the_events(nlp, skipping):
    documents = list(read_documents([INVENTED / "devel"]))
    whole, skipped = (
        [described(doc) for doc, _ in process(p, documents)] for p in (nlp, skipping)
    )
    assert whole == skipped
    assert all(whole)


def test_a_long_document_is_cut_between_sentences(skipping):
    doc = skipping(" ".join([FACT] * 3000))
    assert described(doc) == EVENTS * 3000
    assert len(get_mentions(doc)) == 6000


def test_batches_cut_only_the_documents_that_are_too_long(nlp):
    rng = random.Random(0)
    trees = trees_of(
        list(nlp.pipe(" ".join([FACT] * rng.randint(1, 12)) for _ in range(30)))
    )
    batches = list(trees.batches(size=48))
    assert np.concatenate(batches).tolist() == list(range(len(trees.documents)))
    assert max(len(trees.select(batch)) for batch in batches) <= 48
    pieces = np.bincount(
        np.concatenate([np.unique(trees.documents[b]) for b in batches])
    )
    assert ((pieces > 1) == (np.bincount(trees.documents) > 8)).all()


def test_a_part_has_only_its_own_documents(nlp):
    """Or each batch of a corpus would cost as much as the corpus has documents."""
    trees = trees_of([nlp("Cells grew."), nlp(FACT)] * 3)
    [(documents, part)] = trees.parts(np.array([1, 2]))
    assert documents == slice(3, 6)
    assert (part.documents.tolist(), part.texts) == ([0, 2], trees.texts[3:])


@pytest.mark.parametrize("space", ["\xa0", "\u2009", "\n", "  "])
def test_odd_spaces_change_no_event(nlp, space):
    assert described(nlp(FACT.replace(" ", space))) == EVENTS


def test_a_long_run_of_marks_is_one_token(nlp):
    assert len(nlp.make_doc("." * 100_000)) == 1


def test_the_fast_blas_leaves_the_process_as_it_was(nlp):
    with threadpool_limits(2):
        before = threadpool_info()
        nlp(FACT)
        assert threadpool_info() == before
    assert get_current_ops().use_blis
    assert not nlp.get_pipe("tok2vec").model.ops.use_blis
