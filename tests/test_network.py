"""The quick ways to tag, lemmatize and parse give what spaCy's own give."""

import random

import numpy as np
import pytest
import spacy
from spacy.pipeline import DependencyParser, EditTreeLemmatizer, Tok2Vec
from spacy.tokens import Doc

from spacy_guspee import InputError
from spacy_guspee.events.anchors import DocText
from spacy_guspee.formats.documents import read_documents

from .helpers import INVENTED

SPACY = {
    "tok2vec": Tok2Vec,
    "lemmatizer": EditTreeLemmatizer,
    "parser": DependencyParser,
}


def random_docs(nlp, marks):
    """Runs of real words in a random order, which make the parser undo its moves."""
    rng = random.Random(0)
    text = " ".join(document.text for document in read_documents([INVENTED / "train"]))
    words = [t.text for t in nlp.make_doc(text) if t.is_ascii and not t.is_space]
    docs = []
    for n_runs in (0, 1, 2, 5, 30, 200):
        starts = (rng.randrange(len(words)) for _ in range(n_runs))
        own = [word for at in starts for word in words[at : at + rng.randint(1, 12)]]
        opens = [i == 0 or rng.choice(marks) for i in range(len(own))]
        docs.append(Doc(nlp.vocab, own, sent_starts=opens))
    return docs


@pytest.mark.parametrize("inside", [False, None])
def test_the_annotations_are_spacys(nlp, inside):
    ours, theirs = (random_docs(nlp, [True, *[inside] * 15]) for _ in range(2))
    for name, original in SPACY.items():
        pipe = nlp.get_pipe(name)
        pipe.set_annotations(ours, pipe.predict(ours))
        original.set_annotations(pipe, theirs, original.predict(pipe, theirs))
        for own, other in zip(ours, theirs, strict=True):
            np.testing.assert_allclose(own.tensor, other.tensor, atol=1e-4)
            columns = ["HEAD", "DEP", "LEMMA", "SENT_START"]
            assert own.to_array(columns).tolist() == other.to_array(columns).tolist()


def test_another_encoder_is_refused():
    nlp = spacy.blank("en")
    embed = {
        "@architectures": "spacy.MultiHashEmbed.v2",
        "width": 8,
        "attrs": ["NORM"],
        "rows": [10],
        "include_static_vectors": False,
    }
    encode = {
        "@architectures": "spacy.MishWindowEncoder.v2",
        "width": 8,
        "window_size": 1,
        "depth": 1,
    }
    model = {"@architectures": "spacy.Tok2Vec.v2", "embed": embed, "encode": encode}
    nlp.add_pipe("guspee_tok2vec", config={"model": model})
    with pytest.raises(InputError, match="Use spaCy's `tok2vec`"):
        nlp("IL-4 binds.")


def test_a_retokenized_doc_is_read_again(nlp):
    doc = nlp.make_doc("protein kinase C binds")
    assert len(DocText(doc).words) == 4
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert DocText(doc).folded_words == ["protein kinase C", "binds"]


def test_folded_words_and_offsets_agree_with_the_whole_text(nlp):
    rng = random.Random(0)
    for parts in (["ab", " ", "  ", "\n\n", "."], ["ab", " ", "  ", "α", "\xad"]):
        for _ in range(50):
            source = DocText(nlp.make_doc("".join(rng.choices(parts, k=12))))
            folded, every = source.folded, range(len(source.text) + 1)
            assert list(map(folded.offset, every)) == folded.offsets(every).tolist()
            assert "".join(source.folded_words).replace(" ", "").split() == (
                folded.text.replace(" ", "").split()
            )
