"""Train a new scorer of facts on top of the bundled events, from what `scripts.facts` wrote."""

from pathlib import Path
from typing import Any

import srsly
import typer

import spacy_guspee
from spacy_guspee.models.pairs.model import PairScorer
from spacy_guspee.models.pairs.network import Network
from spacy_guspee.pipeline.training import copy_pipe, train_extractor

from .network import Labelled, joined

PASSES, LEARN_RATE = 4, 0.002


def main(
    folder: Path,
    output: Path,
    sources: list[str],
    network: Path | None = None,
    encoder: str | None = None,
    seed: int = 0,
) -> None:
    """Write to OUTPUT the bundled pipeline, with a scorer that learned from FOLDER's SOURCES.

    The NETWORK is from `scripts.pretrain`. It learns from the sources too.
    """
    bundled = spacy_guspee.load()
    start: Any = bundled.remove_pipe("guspee")[1]
    start.model.attrs["pairs"] = PairScorer()
    # These databases spell names as their text does, so grounding would only blur them.
    trained = train_extractor(
        "default",
        [folder / f"{name}.spacy" for name in sources],
        database=[folder / f"{name}-facts.jsonl" for name in sources],
        seed=seed,
        start=start,
        encoder=encoder,
    )
    if network:
        pipe: Any = trained.get_pipe("guspee")
        scorer = pipe.model.attrs["pairs"]
        tuned = Network.from_stored(srsly.read_msgpack(network))
        Labelled(scorer, folder, sources).teach(tuned, PASSES, LEARN_RATE)
        pipe.model.attrs["pairs"] = joined(scorer, tuned)
    copy_pipe("guspee", trained, bundled)
    output.parent.mkdir(parents=True, exist_ok=True)
    bundled.to_disk(output)


if __name__ == "__main__":
    typer.run(main)
