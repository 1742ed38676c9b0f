"""Train an extractor as one of the package's configs sets it up."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import fix_random_seed, load_config, load_model_from_config

from ..names import Names
from .corpus import Corpus, Paths
from .names import attach_names

CONFIGS = Path(__file__).parent.parent / "configs"


def train_extractor(
    preset: str,
    text: Sequence[Path] = (),
    annotated: Paths | Mapping[str, Paths] = (),
    database: Any = (),
    prototypes: Path | None = None,
    seed: int = 0,
    overrides: Mapping[str, Any] | None = None,
    *,
    schema: Path | None = None,
    names: Names | None = None,
    start: Any = None,
    decisions: Path | None = None,
    encoder: str | None = None,
) -> Language:
    """Return a pipeline that ends in the trained component. The text is parsed DocBins.

    `initialize` makes all the passes. Unlike spaCy's loop, it builds the features once.
    start: An extractor whose weights to continue from.
    """
    config = load_config(CONFIGS / f"{preset}.cfg", overrides=dict(overrides or {}))
    for component in config["components"].values():
        if "passes" in component["model"]:
            component["model"]["passes"] = config["vars"]["passes"]
    nlp = load_model_from_config(config, auto_fill=True)
    pipe: Any = nlp.pipeline[0][1]
    if names:
        attach_names(nlp, None).names = names
    if start:
        pipe.from_bytes(start.to_bytes(exclude=["vocab"]), exclude=["vocab"])
    fix_random_seed(seed)
    pipe.initialize(
        list,
        corpus=Corpus(text, annotated),
        database=database,
        prototypes=prototypes,
        schema_file=schema,
        keep_weights=start is not None,
        decisions=decisions,
        encoder=encoder,
    )
    return nlp


def copy_pipe(name: str, source: Language, target: Language) -> None:
    """Append a component with its settings and weights, but not its vocab's strings."""
    settings = dict(source.config.interpolate()["components"][name])
    pipe: Any = target.add_pipe(settings.pop("factory"), name, config=settings)
    trained: Any = source.get_pipe(name)
    pipe.from_bytes(trained.to_bytes(exclude=["vocab"]), exclude=["vocab"])
