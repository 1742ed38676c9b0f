"""Events and mentions survive what spaCy does to a Doc."""

import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_guspee import InputError, get_mentions, set_mentions
from spacy_guspee.events.anchors import FORMAT_VERSION

from .helpers import NAMES, NESTED, SENTENCE, described, with_names


@pytest.fixture
def doc(nlp):
    return nlp(with_names(nlp.make_doc(f"Cells grew well. {SENTENCE}")))


def through_docbin(doc):
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(
        DocBin(store_user_data=True)
        .from_bytes(stored)
        .get_docs(spacy.blank("en").vocab)
    )


def through_json(doc):
    stored = doc.to_json(underscore=["guspee_events", "guspee_mentions"])
    return Doc(doc.vocab).from_json(stored)


def retokenized(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:7])
    return doc


@pytest.mark.parametrize(
    "operation",
    [
        through_docbin,
        through_json,
        retokenized,
        Doc.copy,
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    ],
)
def test_round_trips(doc, operation):
    events, mentions = doc._.events, get_mentions(doc)
    result = operation(doc)
    assert described(result) == NESTED
    assert (result._.events, get_mentions(result)) == (events, mentions)


def test_events_follow_their_text_when_docs_are_cut_and_joined(doc):
    first, second = (sentence.as_doc(copy_user_data=True) for sentence in doc.sents)
    assert (described(first), described(second)) == ([], NESTED)
    joined = Doc.from_docs([second, first, second])
    assert described(joined) == NESTED * 2
    assert [m.text for m in get_mentions(joined)] == [*NAMES, *NAMES]
    assert [event.trigger.span.text for event in joined._.events] == [
        "stimulates",
        "inhibition",
    ] * 2


def test_an_event_that_is_cut_in_two_is_dropped(doc):
    assert described(doc[6:].as_doc(copy_user_data=True)) == NESTED[1:]


def test_the_inner_event_is_the_outer_one_s_argument(doc):
    outer, inner = doc._.events
    assert dict(outer.arguments)["Theme"] is inner


def test_none_means_that_no_extractor_ran(nlp):
    assert nlp.make_doc(SENTENCE)._.events is None


def test_a_newer_format_is_refused(doc):
    doc.user_data["._.", "guspee_events", 0, None] = [FORMAT_VERSION + 1]
    with pytest.raises(InputError, match="Upgrade"):
        described(doc)


def test_records_in_a_cycle_or_an_endless_chain_cannot_crash(doc):
    def store(inner_places):
        doc.user_data["._.", "guspee_events", 0, None] = [FORMAT_VERSION] + [
            ("Regulation", 0, "Cells", 1.0, [("Theme", 0, place)], False, False)
            for place in inner_places
        ]

    store([1, 0, -1, 9])
    assert described(doc) == NESTED
    store(range(1, 200_000))
    with pytest.raises(InputError, match="nest more than"):
        described(doc)


def test_a_mention_may_be_part_of_a_token(nlp):
    [mention] = get_mentions(
        set_mentions(nlp.make_doc("an IL-2-induced gene"), [(3, 7, "Gene", "G1")])
    )
    assert (mention.text, mention.label, mention.id) == ("IL-2", "Gene", "G1")
    assert mention.span.text == "IL-2-induced"


@pytest.mark.parametrize("mention", [(3, 99), (4, 2), (-1, 2), (2, 3), "IL-2", (1,)])
def test_bad_mentions_are_refused(nlp, mention):
    with pytest.raises(InputError, match="mention"):
        set_mentions(nlp.make_doc("an IL-2 gene"), [mention])
