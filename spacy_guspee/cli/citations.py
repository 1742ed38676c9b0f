"""`guspee citations`"""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats.output import Guard, replacing
from .common import OverwriteOption
from .inputs import InputFiles


def citations(
    databases: Annotated[list[Path], Argument(help="Databases, as files or folders.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The file to write. Default: standard output."),
    ] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """List the PMIDs that a database cites, one a line, those with most facts first."""
    found = InputFiles()
    facts = found.database(databases).facts
    if output:
        Guard(overwrite, found).check(output)
    counts = Counter(id_ for fact in facts for id_ in fact.documents)
    pmids = [id_ for id_ in counts if re.fullmatch("[1-9][0-9]{0,8}", id_)]
    if not pmids:
        raise InputError(
            f"None of the {len(facts):,} facts cites a PMID. Download the database with "
            'its references, or give each line of JSON its "documents".'
        )
    pmids.sort(key=lambda pmid: (-counts[pmid], int(pmid)))
    text = "".join(f"{pmid}\n" for pmid in pmids)
    if output:
        with replacing(output) as path:
            path.write_text(text, "utf8")
    else:
        sys.stdout.write(text)
    cited = sum(bool(fact.documents) for fact in facts)
    summary = f"{len(pmids):,} PMIDs; {cited:,} of {len(facts):,} facts cite a document"
    if others := len(counts) - len(pmids):
        summary += f"; {others:,} ids that are no PMIDs are left out"
    print(summary, file=sys.stderr)
