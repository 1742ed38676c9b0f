"""Register the components and config functions with spaCy.

Every `spacy.blank` imports this module, so the heavy imports are lazy.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model, Optimizer

from .events.mentions import FAMILY, PROTEIN_LABELS
from .syntax.sentences import split_sentences
from .syntax.tokenizer import make_tokenizer
lazy from .learning.optimizer import AdaGrad
lazy from .models.conditional.model import build_conditional_model
lazy from .models.conditional.settings import ConditionalSettings, TrainingSettings
lazy from .models.event_parser.model import build_event_parser
lazy from .models.event_parser.settings import ParserSettings, ParserTraining
lazy from .models.modality.model import build_modality_model
lazy from .models.modality.settings import ModalitySettings
lazy from .models.pairs.model import PairScorer
lazy from .models.pairs.settings import PairTraining
lazy from .models.pairs.training import fit_pairs
lazy from .models.paper.distributions import FixedWeights
lazy from .models.paper.model import build_paper_model
lazy from .models.proteins.model import build_protein_model
lazy from .models.sites.candidates import SiteSettings
lazy from .models.sites.model import build_site_model
lazy from .pipeline.corpus import Corpus
lazy from .pipeline.extractor import EventExtractor
lazy from .pipeline.names import NameLinker
lazy from .pipeline.parsing import FoldedParser, FoldedTok2Vec, QuickLemmatizer
lazy from .pipeline.proteins import ProteinTagger

Values = dict[str, Any] | None

Language.component(
    "guspee_sentences", assigns=["token.is_sent_start"], func=split_sentences
)


def _extractor_factory(factory: str, architecture: str) -> Callable[..., Any]:
    @Language.factory(
        factory,
        requires=["token.tag", "token.dep", "token.head"],
        assigns=["doc._.events", "doc._.facts"],
        default_config={
            "model": {"@architectures": architecture},
            "threshold": 0.25,
            "labels": list(PROTEIN_LABELS),
            "spans_key": None,
        },
        default_score_weights={
            "events_f": 1.0,
            "events_p": 0.0,
            "events_r": 0.0,
            "events_per_type": None,
        },
    )
    def make(
        nlp: Language,
        name: str,
        model: Model,
        threshold: float,
        labels: list[str],
        spans_key: str | None,
    ) -> Any:
        return EventExtractor(
            nlp,
            model,
            name,
            bundled_name=factory,
            threshold=threshold,
            labels=labels,
            spans_key=spans_key,
        )

    return make


make_guspee = _extractor_factory("guspee", "guspee.ConditionalModel.v1")
make_event_parser = _extractor_factory("event_parser", "guspee.EventParserModel.v1")


@Language.factory(
    "guspee_proteins",
    assigns=["token._.guspee_mentions"],
    default_config={"model": {"@architectures": "guspee.ProteinModel.v1"}},
    default_score_weights={"proteins_f": 0.0, "proteins_p": 0.0, "proteins_r": 0.0},
)
def make_protein_tagger(nlp: Language, name: str, model: Model) -> Any:
    return ProteinTagger(nlp.vocab, model, name)


@Language.factory(
    "guspee_names",
    assigns=["token._.guspee_mentions"],
    default_config={
        "labels": [*PROTEIN_LABELS, FAMILY.lower()],
        "spans_key": None,
        "bundled": True,
    },
)
def make_name_linker(
    nlp: Language, name: str, labels: list[str], spans_key: str | None, bundled: bool
) -> Any:
    return NameLinker(name, labels=labels, spans_key=spans_key, bundled=bundled)


@Language.factory("guspee_tok2vec", assigns=["doc.tensor"])
def make_tok2vec(nlp: Language, name: str, model: Model) -> Any:
    return FoldedTok2Vec(nlp.vocab, model, name)


@Language.factory(
    "guspee_parser",
    assigns=["token.dep", "token.head", "token.is_sent_start", "doc.sents"],
    default_config={"min_action_freq": 30},
    default_score_weights={"dep_uas": 0.5, "dep_las": 0.5, "dep_las_per_type": None},
)
def make_parser(nlp: Language, name: str, model: Model, min_action_freq: int) -> Any:
    return FoldedParser(nlp.vocab, model, name, min_action_freq=min_action_freq)


@Language.factory(
    "guspee_lemmatizer",
    assigns=["token.lemma"],
    default_config={"min_tree_freq": 3},
    default_score_weights={"lemma_acc": 1.0},
)
def make_lemmatizer(nlp: Language, name: str, model: Model, min_tree_freq: int) -> Any:
    return QuickLemmatizer(nlp.vocab, model, name, min_tree_freq=min_tree_freq)


def _extractor_model(
    model: Model, modality: Values, sites: Values, facts: Values = None
) -> Model:
    """Give a model of events their modality and sites, and what scores flat facts."""
    for layer in (
        build_modality_model(ModalitySettings.given(modality)),
        build_site_model(SiteSettings.given(sites)),
    ):
        model.layers.append(layer)
        model.set_ref(layer.name, layer)
    model.attrs["pairs"] = PairScorer()
    model.attrs["fit_pairs"] = partial(fit_pairs, training=PairTraining.given(facts))
    return model


def _conditional(
    passes: int = 8,
    settings: Values = None,
    training: Values = None,
    tok2vec: Any = None,
) -> Model:
    return build_conditional_model(
        passes,
        ConditionalSettings.given(settings),
        TrainingSettings.given(training),
        tok2vec,
    )


@registry.architectures("guspee.ConditionalModel.v1")
def conditional_model(
    passes: int = 8,
    tok2vec: Model | None = None,
    settings: Values = None,
    training: Values = None,
    modality: Values = None,
    sites: Values = None,
    facts: Values = None,
) -> Model:
    """The default model.

    passes: Those that `initialize` makes, before any update.
    settings, training, modality, sites, facts: Changes to the settings, for a new model.
    """
    return _extractor_model(
        _conditional(passes, settings, training, tok2vec), modality, sites, facts
    )


@registry.architectures("guspee.PaperModel.v1")
def paper_model(
    passes: int = 2,
    kappa: float = 20.0,
    null_weight: float = 4.0,
    raise_protein_weight: float = 2.0,
    raise_event_weight: float = -6.0,
    prototype_weight: float = 5.0,
    l2: float = 0.1,
    max_proteins: int = 2,
    modality: Values = None,
    sites: Values = None,
) -> Model:
    """The paper's tree HMM. All defaults but `passes` are the paper's.

    max_proteins: Sentences with more, after condensing conjuncts, are not trained on.
    """
    fixed = FixedWeights(
        null_weight, raise_protein_weight, raise_event_weight, prototype_weight
    )
    training = {
        "passes": passes,
        "kappa": kappa,
        "l2": l2,
        "max_proteins": max_proteins,
    }
    return _extractor_model(build_paper_model(fixed, **training), modality, sites)


@registry.architectures("guspee.EventParserModel.v1")
def event_parser_model(
    decoders: Sequence[str] = ("2N",),
    k: int = 50,
    shared_arguments: bool = True,
    cross_sentence: bool = False,
    guided: bool = True,
    settings: Values = None,
    training: Values = None,
    modality: Values = None,
    sites: Values = None,
) -> Model:
    """The reranking parser. These settings take effect when it is trained."""
    named = decoders, k, shared_arguments, cross_sentence, guided
    parser = build_event_parser(
        ParserSettings.given(settings, *named),
        ParserTraining.given(training),
        _conditional(),
    )
    return _extractor_model(parser, modality, sites)


@registry.architectures("guspee.ProteinModel.v1")
def protein_model() -> Model:
    return build_protein_model()


@registry.optimizers("guspee.AdaGrad.v1")
def adagrad(
    learn_rate: float = 0.27,
    L2: float = 0.02,
    initial_squares: float = 20.0,
    dense_scale: float = 1.0,
) -> Optimizer:
    return AdaGrad(learn_rate, L2, initial_squares, dense_scale)


@registry.tokenizers("guspee.Tokenizer.v1")
def tokenizer() -> Callable[[Language], Tokenizer]:
    return make_tokenizer


@registry.readers("guspee.Corpus.v1")
def corpus(
    text: list[Path] | Path | None = None, annotated: list[Path] | Path | None = None
) -> Callable[[Language], Iterable[Example]]:
    return Corpus(text, annotated)
