"""`guspee triggers`"""

from itertools import islice
from typing import Annotated

from typer import Option

from ..pipeline.loading import (
    keep_one_extractor,
    load_pipeline,
)
from .common import ModelOption


def triggers(
    model: ModelOption = None,
    top: Annotated[int, Option(min=1, help="The most words to list for a type.")] = 20,
) -> None:
    """List the triggers learned for each type, with their counts in the training text."""
    for name, counts in keep_one_extractor(load_pipeline(model)).triggers.items():
        words = (f"{word} ({count})" for word, count in islice(counts.items(), top))
        print(f"{name}: {', '.join(words)}")
