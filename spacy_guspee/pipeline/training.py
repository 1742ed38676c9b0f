"""Run spaCy's own training loop on one of the package's configs."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

from ..errors import InputError

CONFIGS = Path(__file__).parent.parent / "configs"


def train_extractor(
    preset: str,
    text: Sequence[Path] = (),
    annotated: Sequence[Path] = (),
    database: Sequence[Path] = (),
    prototypes: Path | None = None,
    seed: int = 0,
    overrides: Mapping[str, Any] | None = None,
) -> Language:
    """Return a pipeline of the one trained component. The text is parsed DocBins."""
    config = load_config(
        CONFIGS / f"{preset}.cfg", overrides={"system.seed": seed, **(overrides or {})}
    )
    (name,) = config["nlp"]["pipeline"]
    for section, key, paths in (
        (config["corpora"]["train"], "text", text),
        (config["corpora"]["train"], "annotated", annotated),
        (config["initialize"]["components"][name], "database", database),
    ):
        section[key] = list(map(_literal, paths))
    config["initialize"]["components"][name]["prototypes"] = prototypes and _literal(
        prototypes
    )
    nlp = init_nlp(config)
    train(nlp, stdout=sys.stderr)
    return nlp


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
