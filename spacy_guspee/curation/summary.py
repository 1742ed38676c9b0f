"""What `guspee curate` says of a list."""

from collections import Counter
from collections.abc import Sequence

from ..database.decisions import Decision
from .known import Status
from .store import ADDED, MORE_PAPERS
from .tally import ACCEPTED, REJECTED, Row, Tally

EXAMPLES = 5


def describe_list(tally: Tally, rows: Sequence[Row]) -> str:
    counts = Counter(row.status for row in rows if row.status)
    statuses = ", ".join(f"{counts[status]:,} {status}" for status in Status)
    headline = f"{len(rows):,} facts from {tally.documents:,} documents"
    lines = [f"{headline}: {statuses}" if counts else headline]
    if tally.omitted:
        reasons = (f"{count:,} {why}" for why, count in tally.omitted.most_common())
        lines.append(f"Events that give no fact: {', '.join(reasons)}")
    return "\n".join(lines)


def describe_round(papers: Counter[str], rows: Sequence[Row], gone: int) -> str:
    if papers.keys() <= {"unchanged"}:
        return "No paper is new, changed or withdrawn. The last round's marks stay."
    kinds = "new", "changed", "withdrawn", "unchanged"
    changes = Counter(row.change for row in rows)
    return (
        f"Papers: {', '.join(f'{papers[kind]:,} {kind}' for kind in kinds)}. Facts: "
        f"{changes[ADDED]:,} added, {changes[MORE_PAPERS]:,} with more papers, "
        f"{gone:,} gone"
    )


def describe_decisions(decisions: Sequence[Decision], rows: Sequence[Row]) -> str:
    counts, listed = Counter(row.decision for row in rows), {row.key for row in rows}
    text = (
        f"Facts decided: {counts[ACCEPTED]:,} accepted, {counts[REJECTED]:,} rejected"
    )
    if others := [d for d in decisions if d.key[0] not in listed]:
        example = " ".join(map(str, others[0][:3]))
        text += (
            f". Decisions kept on unlisted facts: {len(others):,}, such as {example}"
        )
    return text


def describe_genes(genes: Sequence[str], unmet: Sequence[str]) -> str:
    text = f"Genes: {len(genes) - len(unmet):,} of {len(genes):,} have facts"
    more = ", ..." * (len(unmet) > EXAMPLES)
    return f"{text}; none on {', '.join(unmet[:EXAMPLES])}{more}" if unmet else text


def describe_export(rows: Sequence[Row], kept: Sequence[Row]) -> str:
    flattened = sum(row.flattened for row in kept)
    text = f"{len(kept):,} facts, of which {flattened:,} lose nesting"
    before, after = (sum(r.decision == REJECTED for r in part) for part in (rows, kept))
    if left_out := len(rows) - len(kept) - (before - after):
        text += f"; {left_out:,} more that the format cannot express are left out"
    return text + (f"; {before:,} rejected are left out" if before > after else "")
