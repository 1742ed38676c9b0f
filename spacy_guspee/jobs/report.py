"""Count a job's documents, and log those that went wrong."""

import sys
from dataclasses import dataclass, field, replace
from typing import Any

from tqdm import tqdm

from ..errors import InputError
from ..formats.omissions import Omissions
from .work import Outcome


@dataclass
class Report:
    """strict: End the job with an InputError at the first document that is skipped."""

    strict: bool = False
    done: int = 0
    skipped: int = 0
    warned: int = 0
    first_skipped: str = ""
    passed_over: Omissions = field(default_factory=Omissions)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Report:
        return replace(
            cls(**saved), passed_over=Omissions(**saved.get("passed_over", {}))
        )

    def add(self, outcome: Outcome[Any]) -> str:
        """Count, and write the problems to standard error. Return the lines written."""
        self.done += len(outcome.results)
        self.passed_over.update(outcome.passed_over)
        log = ""
        for message, is_skipped in outcome.problems:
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
