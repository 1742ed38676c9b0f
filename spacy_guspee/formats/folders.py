"""Find the input files in a folder and its subfolders."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from .files import file_beside, has_suffix
from .omissions import Omissions

ANNOTATIONS = (".a1", ".a2", ".ann")
NOTES = re.compile(
    r"(licen[cs]e|readme)(?![a-z])|(source|copying|notice|citation)(\.|$)", re.I
)
STORE, UNFINISHED_STORE = "store.sqlite", "store.unfinished.sqlite"
CACHE_REPORT = "parsing-report.json"
# A subfolder that holds all of such a set is one that a command wrote.
OWN_FOLDERS = {
    "pipeline folders": {"config.cfg", "meta.json"},
    "folders that `guspee curate` wrote": {
        "facts.tsv",
        "statements.json",
        "index.html",
    },
    "folders of an unfinished `guspee curate`": {UNFINISHED_STORE},
    "folders of cached parses": {CACHE_REPORT},
}
JOB_FILES = {"lock", "manifest.json", "draft", "results", "log"}

Objection = Callable[[Path], str | None]


def find_files(
    path: Path,
    suffixes: Sequence[str],
    omissions: Omissions | None = None,
    *,
    companions: Sequence[str] = ANNOTATIONS,
    objection: Objection = lambda _: None,
) -> list[Path]:
    """Return the file itself, or the files of the given kinds under a folder, sorted.

    omissions: Counts the other files, except hidden ones.
    companions: The suffixes of files that are read with another, and so not counted.
    objection: Gives the reason, if any, to pass over a file of a wanted kind.
    """
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        return [path]
    files, passed_over = [], Omissions()
    for file in _walk(path, passed_over):
        is_wanted = has_suffix(file, *suffixes)
        if not is_wanted and has_suffix(file, *companions):
            continue
        if not file.is_file():
            passed_over.add("broken links, pipes and devices", file)
        elif is_wanted and (reason := objection(file)):
            passed_over.add(reason, file)
        elif is_note(file, suffixes):
            passed_over.add("notes", file)
        elif is_wanted:
            files.append(file)
        else:
            suffix = Path(file.name.lower().removesuffix(".gz")).suffix
            passed_over.add(
                f"{suffix} files" if suffix else "files with no suffix", file
            )
    if not files:
        raise InputError(
            f"{path} holds no {' or '.join(suffixes)} file. Check the path.\n"
            f"{passed_over}".strip()
        )
    if omissions is not None:
        omissions.update(passed_over)
    return files


def is_note(file: Path, suffixes: Sequence[str]) -> bool:
    """Tell the likes of LICENSE and README.txt, which come with a download."""
    return bool(
        NOTES.match(file.name)
        and (has_suffix(file, ".txt") or not has_suffix(file, *suffixes))
        and not any(file_beside(file, suffix) for suffix in ANNOTATIONS)
    )


def _walk(root: Path, omissions: Omissions) -> Iterator[Path]:
    """Follow links, but enter no folder twice, and none above the root."""
    real_root = root.resolve()
    entered = {real_root, *real_root.parents}
    waiting = sorted(root.iterdir(), reverse=True)
    while waiting:
        path = waiting.pop()
        if path.name.startswith("."):
            continue
        if not os.path.isdir(path):
            yield path
            continue
        if (real := path.resolve()) in entered:
            continue
        entered.add(real)
        try:
            names = set(os.listdir(path))
        except PermissionError:
            omissions.add("folders that may not be read", path)
            continue
        if kind := next((k for k, own in OWN_FOLDERS.items() if own <= names), None):
            omissions.add(kind, path)
        elif not (path.suffix == ".job" and names <= JOB_FILES):
            waiting += (path / name for name in sorted(names, reverse=True))
