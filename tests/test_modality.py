import random
import re

import numpy as np
import pytest
import spacy
from spacy.training import Example

from spacy_guspee import Event, Mention, set_mentions
from spacy_guspee.events.schema import GENIA
from spacy_guspee.formats.documents import read_annotated
from spacy_guspee.learning.hashed import WEIGHTS
from spacy_guspee.learning.supervision import Supervision
from spacy_guspee.models.modality.model import build_modality_model, fit_modality
from spacy_guspee.models.modality.pairs import BITS
from spacy_guspee.models.modality.settings import ModalitySettings
from spacy_guspee.pipeline.docs import process
from spacy_guspee.structure.alignment import align
from spacy_guspee.structure.signatures import signatures_for

from .helpers import NAMES, POS, random_sentence, trees_of

SETTINGS = ModalitySettings()
BLANK = build_modality_model(SETTINGS)

PROTEIN = re.compile(r"TNF|IL-\d|CD40|JAK\d|STAT\d")
# A sentence, then events as "trigger argument...". An argument that is an earlier
# trigger nests that event. Marks lead: - for negated, ? for speculated.
CASES = [
    ("TNF did not induce IL-2.", "-induce IL-2 TNF"),
    ("TNF did not cause IL-2 expression.", "expression IL-2, -cause expression TNF"),
    ("TNF failed to bind CD40.", "-bind TNF CD40"),
    ("TNF was unable to induce IL-2.", "-induce IL-2 TNF"),
    ("TNF doesn't induce IL-2.", "-induce IL-2 TNF"),
    ("Neither JAK1 nor JAK2 phosphorylated STAT1.", "-phosphorylated STAT1"),
    (
        "JAK1 did not phosphorylate STAT1.",
        "-phosphorylate STAT1, -phosphorylate phosphorylate JAK1",
    ),
    ("None of the drugs induced IL-2.", "-induced IL-2"),
    ("No increase in IL-2 was seen.", "-increase IL-2"),
    ("IL-2 expression was not detected.", "-expression IL-2"),
    ("We could not detect IL-2 expression.", "-expression IL-2"),
    ("There was no evidence of IL-2 expression.", "-expression IL-2"),
    (
        "TNF had no effect on IL-2 expression.",
        "expression IL-2, -effect expression TNF",
    ),
    ("TNF but not IL-4 activates STAT1.", "activates STAT1 TNF, -activates STAT1 IL-4"),
    ("TNF activates STAT1 but not STAT3.", "activates STAT1 TNF, -activates STAT3 TNF"),
    (
        "TNF did not bind CD40 but activated STAT1.",
        "-bind TNF CD40, activated STAT1 TNF",
    ),
    ("TNF did not bind CD40 or activate STAT1.", "-bind TNF CD40, -activate STAT1 TNF"),
    (
        "TNF induced IL-2 without activating STAT1.",
        "induced IL-2 TNF, -activating STAT1",
    ),
    (
        "TNF not only activates STAT1 but also induces IL-2.",
        "activates STAT1, induces IL-2",
    ),
    ("Not only TNF but also IL-4 activates STAT1.", "activates STAT1 TNF"),
    ("TNF never failed to induce IL-2.", "induce IL-2 TNF"),
    ("NO induced IL-2.", "induced IL-2"),
    ("TNF induces IL-2 in T cells but not in B cells.", "induces IL-2 TNF"),
    ("TNF may induce IL-2.", "?induce IL-2 TNF"),
    ("TNF might not induce IL-2.", "?-induce IL-2 TNF"),
    ("We examined whether or not TNF induces IL-2.", "?induces IL-2 TNF"),
    ("This study shows that TNF induces IL-2.", "induces IL-2 TNF"),
]


def with_proteins(nlp, text):
    extents = [match.span() for match in PROTEIN.finditer(text)]
    return nlp(set_mentions(nlp.make_doc(text), extents))


def events_in(doc, spec, *, marked=True):
    def mention(word):
        return Mention(word, *re.search(rf"\b{word}\b", doc.text).span(), "Protein")

    events, by_trigger = [], {}
    for item in spec.split(", "):
        head, *words = item.split()
        trigger = head.lstrip("?-")
        values = [by_trigger.get(word) or mention(word) for word in words]
        arguments = tuple(zip(["Theme", "Cause"], values, strict=False))
        marks = [marked and mark in head for mark in "-?"]
        events.append(Event(POS, mention(trigger), arguments, 1.0, *marks))
        by_trigger[trigger] = events[-1]
    return events


def linear_of(model):
    return model.layers[0].layers[0]


def marks(events):
    return [(e.trigger.text, e.negated, e.speculated) for e in events]


def marked(model, docs, events):
    """Return each document's triggers with the model's flags, in the events' order."""
    table, listed = align(trees_of(docs), signatures_for(GENIA), events)
    flags = dict(zip(map(id, listed), model.predict(table).tolist(), strict=True))
    return [[(e.trigger.text, *flags[id(e)]) for e in own] for own in events]


def check_cases(nlp, model):
    docs = [with_proteins(nlp, text) for text, _ in CASES]
    bare, expected = (
        [
            events_in(doc, spec, marked=is_marked)
            for doc, (_, spec) in zip(docs, CASES, strict=True)
        ]
        for is_marked in (False, True)
    )
    found = marked(model, docs, bare)
    assert [
        d.text for d, a, b in zip(docs, found, expected, strict=True) if a != marks(b)
    ] == []


def test_priors_alone_read_plain_sentences(nlp, web_model):
    check_cases(nlp, BLANK)
    check_cases(web_model(exclude=["ner"]), BLANK)


def test_weights_from_genia_keep_plain_sentences_right(nlp, public_data):
    folder = public_data / "bionlp-st-2009" / "original-data" / "train"
    documents = list(read_annotated([folder]))[:250]
    with nlp.select_pipes(disable=["guspee"]):
        docs = [doc for doc, _ in process(nlp, documents)]
    model, events = build_modality_model(SETTINGS), [d.events for d in documents]
    fit_modality(model, trees_of(docs), Supervision(GENIA, events, [""] * len(docs)))
    assert np.count_nonzero(linear_of(model).get_param(WEIGHTS)) > 100
    check_cases(nlp, model)


@pytest.mark.parametrize("extractor", ["guspee", "event_parser"])
def test_either_extractor_marks_its_events(web_model, extractor):
    nlp = web_model(exclude=["ner"])
    nlp.add_pipe(extractor)
    outer, inner = with_proteins(nlp, "TNF did not induce IL-2 expression.")._.events
    assert (outer.negated, outer.speculated, inner.negated) == (True, False, False)


def trained_on(nlp, cases):
    examples = []
    for text, spec in cases * 10:
        doc = with_proteins(nlp, text)
        doc._.events = events_in(doc, spec)
        examples.append(Example(doc.copy(), doc))
    pipe = spacy.blank("en").add_pipe("guspee")
    pipe.initialize(lambda: examples)
    return pipe


def test_learned_cues_are_saved_with_the_component(nlp):
    text, spec = "TNF poorly induced IL-2.", "-induced IL-2 TNF"
    loaded = spacy.blank("en").add_pipe("guspee")
    loaded.from_bytes(trained_on(nlp, [(text, spec)]).to_bytes())
    doc = with_proteins(nlp, text)
    bare = events_in(doc, spec, marked=False)
    assert marked(BLANK, [doc], [bare]) == [marks(bare)]
    modality = loaded.model.get_ref("modality")
    assert marked(modality, [doc], [bare]) == [marks(events_in(doc, spec))]


@pytest.mark.parametrize("marked", [[], [("TNF did not induce IL-2.", "-induce IL-2")]])
def test_annotations_that_leave_a_modality_out_do_not_unlearn_it(nlp, marked):
    unmarked = [
        ("TNF may induce IL-2.", "induce IL-2"),
        ("TNF might not induce IL-2.", "-induce IL-2" if marked else "induce IL-2"),
    ]
    check_cases(nlp, trained_on(nlp, unmarked + marked).model.get_ref("modality"))


def test_flags_do_not_depend_on_the_batch():
    rng = random.Random(0)
    lists = *SETTINGS.negation.values(), *SETTINGS.speculation.values()
    cues = [word for words in lists for word in words.split()[:3]]
    labels = ("dobj", "nsubj", "compound", "conj", "neg", "xcomp", "nmod")
    docs = [
        random_sentence(rng, 2, [*NAMES, *rng.sample(cues, 3)], labels)
        for _ in range(200)
    ]
    docs = [
        set_mentions(d, [(i := d.text.index(n), i + len(n)) for n in NAMES])
        for d in docs
    ]
    events = [events_in(doc, "w0 BCL, w1 w0 RFLAT") for doc in docs]
    model = build_modality_model(SETTINGS)
    weights = np.random.default_rng(0).normal(size=1 << BITS).astype(np.float32)
    linear_of(model).set_param(WEIGHTS, weights)
    together = marked(model, docs, events)
    seen = {mark[1:] for found in together for mark in found}
    assert seen >= {(True, False), (False, True), (False, False)}
    for doc, bare, found in zip(docs, events, together, strict=True):
        assert marked(model, [doc], [bare]) == [found]
