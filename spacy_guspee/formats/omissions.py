"""Count the files, documents and rows that a command passes over."""

from dataclasses import dataclass, field


@dataclass
class Omissions:
    """Each reason is a plural that follows a count, such as ".pdf files"."""

    counts: dict[str, int] = field(default_factory=dict)
    examples: dict[str, str] = field(default_factory=dict)

    def add(self, reason: str, example: object = "", count: int = 1) -> None:
        self.counts[reason] = self.counts.get(reason, 0) + count
        self.examples.setdefault(reason, str(example))

    def update(self, other: Omissions) -> None:
        for reason, count in other.counts.items():
            self.add(reason, other.examples[reason], count)

    def __bool__(self) -> bool:
        return bool(self.counts)

    def __str__(self) -> str:
        return "\n".join(
            f"Passed over: {reason}: {count:,}"
            + (f", such as {self.examples[reason]}" if self.examples[reason] else "")
            for reason, count in self.counts.items()
        )
