"""Sum up all that decides a job's results, so that a resumed job can tell a change."""

import hashlib
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

from spacy.util import get_package_path, is_package

from .. import bundle
from ..formats.files import STDIN, is_stream
from ..formats.readers import events_beside
from ..formats.sources import Source
from ..formats.standoff import entities_beside
from ..pipeline.loading import Recipe

# A larger input file is known by its size and time: all of PubMed takes long to read.
MAX_HASHED_BYTES = 8 << 20


def fingerprints(
    sources: Sequence[Source], recipe: Recipe, format_: str
) -> dict[str, str]:
    """Each key names its part in a message: "the model" has changed."""
    return {"the input": _of_input(sources), **recipe_fingerprints(recipe, format_)}


def recipe_fingerprints(recipe: Recipe, format_: str) -> dict[str, str]:
    settings = recipe._replace(model=None, names=())
    return {
        "the model": _of_content([_model_folder(recipe.model)]),
        "the names": _of_content(map(Path, recipe.names)),
        "the settings": f"{format_} {settings}",
        "the release": f"{version('spacy-guspee')}, spaCy {version('spacy')}",
    }


def _of_input(sources: Sequence[Source]) -> str:
    digest = hashlib.sha256()
    for source in sources:
        file = source.path
        if file == STDIN or is_stream(file):
            return uuid4().hex  # nothing tells if a pipe brings the same again
        digest.update((source.long_name or "").encode(errors="backslashreplace"))
        events = events_beside(file) if source.annotated else None
        for part in filter(None, [file, entities_beside(file), events]):
            status = part.stat()
            is_large = status.st_size > MAX_HASHED_BYTES
            mark = (status.st_size, status.st_mtime_ns) if is_large else _hash(part)
            digest.update(ascii((part.name, mark)).encode())
    return digest.hexdigest()


def _model_folder(model: str | None) -> Path:
    if model is None:
        return bundle.BUNDLED
    return get_package_path(model) if is_package(model) else Path(model)


def _of_content(paths: Iterable[Path]) -> str:
    hashes = [
        _hash(file)
        for path in paths
        for file in [path, *sorted(path.rglob("*"))]
        if file.is_file() and file.suffix != ".pyc"
    ]
    return hashlib.sha256("".join(hashes).encode()).hexdigest()


def _hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except PermissionError:  # whatever reads the file will report it
        return ""
