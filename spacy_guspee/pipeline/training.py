"""Run spaCy's own training loop on one of the package's configs."""

import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.training.loop import train
from spacy.util import fix_random_seed, load_config, load_model_from_config, registry

from ..database.reading import Survey
from ..errors import InputError
from ..names import Names
from .corpus import Corpus
from .names import attach_names

CONFIGS = Path(__file__).parent.parent / "configs"
LOSS_LOGGER = "guspee.LossLogger.v1"


def train_extractor(
    preset: str,
    text: Sequence[Path] = (),
    annotated: Sequence[Path] = (),
    database: Sequence[Path] | Survey = (),
    prototypes: Path | None = None,
    seed: int = 0,
    overrides: Mapping[str, Any] | None = None,
    *,
    names: Names | None = None,
    start: Any = None,
) -> Language:
    """Return a pipeline that ends in the trained component. The text is parsed DocBins.

    start: An extractor whose weights to continue from.
    """
    config = load_config(
        CONFIGS / f"{preset}.cfg", overrides={"system.seed": seed, **(overrides or {})}
    )
    for key, paths in (("text", text), ("annotated", annotated)):
        config["corpora"]["train"][key] = list(map(_literal, paths))
    config["training"]["logger"] = {"@loggers": LOSS_LOGGER}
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
        keep_weights=start is not None,
    )
    train(nlp, stdout=sys.stderr)
    return nlp


@registry.loggers(LOSS_LOGGER)
def _loss_logger() -> Callable[..., Any]:
    """Without a dev set, spaCy's own table of scores would be all zeros."""

    def set_up(nlp: Language, stdout: IO[str], stderr: IO[str]) -> Any:
        def log(info: dict[str, Any] | None) -> None:
            if info and (loss := sum(info["losses"].values())):
                print(f"Pass {info['step'] + 1}: loss {loss:,.2f}", file=stdout)

        return log, lambda: None

    return set_up


def _literal(path: Path) -> str:
    if "${" in str(path):
        raise InputError(f"A spaCy config reads ${{ as a variable. Rename {path}.")
    return str(path)


def copy_pipe(name: str, source: Language, target: Language) -> None:
    """Append a component with its settings and weights, but not its vocab's strings."""
    settings = dict(source.config.interpolate()["components"][name])
    pipe: Any = target.add_pipe(settings.pop("factory"), name, config=settings)
    trained: Any = source.get_pipe(name)
    pipe.from_bytes(trained.to_bytes(exclude=["vocab"]), exclude=["vocab"])
