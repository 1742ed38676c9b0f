from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc, DocBin

from spacy_guspee import set_mentions
from spacy_guspee.database.facts import Fact
from spacy_guspee.events.anchors import DocText
from spacy_guspee.events.mentions import read_mentions
from spacy_guspee.factories import conditional_model
from spacy_guspee.learning.supervision import gather_supervision
from spacy_guspee.pipeline.docs import process
from spacy_guspee.syntax.trees import build_trees

ROOT = Path(__file__).parent.parent
INVENTED = ROOT / "assets" / "invented"
PROTOTYPES = ROOT / "assets" / "prototypes.json"
VOCAB = spacy.blank("en").vocab
POS, NEG, EXPRESSION = "Positive_regulation", "Negative_regulation", "Gene_expression"

SENTENCE = "BCL stimulates inhibition of RFLAT by IL-10."
NAMES = ("BCL", "RFLAT", "IL-10")
INNER = f"{NEG}(Theme=RFLAT, Cause=IL-10)"
NESTED = [f"{POS}(Theme={INNER}, Cause=BCL)", INNER]


def fact(event_type, **roles):
    arguments = [
        (role, value)
        for role, values in roles.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    return Fact((event_type,), tuple(arguments))


def with_names(doc, names=NAMES):
    starts = [doc.text.index(name) for name in names]
    return set_mentions(
        doc, [(i, i + len(name)) for i, name in zip(starts, names, strict=True)]
    )


def parsed(spec, names=()):
    """Build a Doc from "word:head:label" items. A leading + joins a word to the last."""
    words, heads, labels = zip(
        *(item.split(":", 2) for item in spec.split()), strict=True
    )
    doc = Doc(
        VOCAB,
        words=[word.removeprefix("+") for word in words],
        spaces=[not word.startswith("+") for word in words[1:]] + [False],
        heads=list(map(int, heads)),
        deps=list(labels),
        tags=["NN"] * len(words),
    )
    return with_names(doc, names)


def random_sentence(rng, n_words, names, labels=("dobj", "nsubj", "compound")):
    """Return a Doc with a random tree over the names and words w0, w1 and so on."""
    words = [*names, *(f"w{i}" for i in range(n_words))]
    rng.shuffle(words)
    order = rng.sample(range(len(words)), len(words))
    heads = {
        node: rng.choice(order[:place] or [node]) for place, node in enumerate(order)
    }
    items = (f"{word}:{heads[i]}:{rng.choice(labels)}" for i, word in enumerate(words))
    return parsed(" ".join(items), names)


def save_parses(nlp, documents, path):
    docs = (doc for doc, _ in process(nlp, documents))
    DocBin(docs=docs, store_user_data=True).to_disk(path)


def trees_of(docs):
    sources = list(map(DocText, docs))
    return build_trees((source, read_mentions(source)) for source in sources)


def supervision_of(trees, facts=(), prototypes=None, annotations=None):
    return gather_supervision(
        trees.mentions,
        facts,
        prototypes or {},
        annotations or [None] * len(trees.texts),
    )


def fitted_model(docs, facts=(), prototypes=None, **config):
    np.random.seed(0)
    model, trees = conditional_model(**config), trees_of(docs)
    supervision = supervision_of(trees, facts, prototypes)
    model.initialize(Y=supervision.schema).attrs["fit"](model, trees, supervision)
    return model


def predicted(model, docs, threshold=0.25):
    return model.predict((trees_of(docs), docs)).events(threshold).events()


def described(doc):
    return [str(event) for event in doc._.events]


def slope(function, point, direction, step=1e-5):
    """Return the function's derivative along a direction, by finite differences."""
    return (function(point + step * direction) - function(point - step * direction)) / (
        2 * step
    )
