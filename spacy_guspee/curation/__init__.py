"""From extracted events to a ranked list of facts, checked against a database."""

from .evidence import Evidence, Findings, find_evidence
from .known import KnownFacts, Status
from .tally import Row, Tally

__all__ = [
    "Evidence",
    "Findings",
    "KnownFacts",
    "Row",
    "Status",
    "Tally",
    "find_evidence",
]
