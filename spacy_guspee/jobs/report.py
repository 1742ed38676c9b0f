"""Count a job's documents, and log those that went wrong."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass

from tqdm import tqdm

from ..errors import InputError
from .work import Problem


@dataclass
class Report:
    """strict: End the job with an InputError at the first document that is skipped."""

    strict: bool = False
    done: int = 0
    skipped: int = 0
    warned: int = 0
    first_skipped: str = ""

    def add(self, done: int, problems: Iterable[Problem]) -> str:
        """Count, and write the problems to standard error. Return the lines written."""
        self.done += done
        log = ""
        for message, is_skipped in problems:
            if is_skipped and self.strict:
                raise InputError(message)
            if is_skipped:
                self.skipped += 1
                self.first_skipped = self.first_skipped or message
            else:
                self.warned += 1
            kind = "Skipped" if is_skipped else "Warning"
            log += f"{kind}: {' '.join(message.splitlines())}\n"
        if log:
            tqdm.write(log, sys.stderr, end="")
        return log

    def require_results(self) -> None:
        if self.skipped and not self.done:
            raise InputError(f"No document gave a result. {self.first_skipped}")

    def __str__(self) -> str:
        return (
            f"{self.done:,} documents done, {self.warned:,} of them with a warning; "
            f"{self.skipped:,} skipped."
        )
