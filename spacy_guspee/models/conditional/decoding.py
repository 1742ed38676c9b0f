"""Turn marginals into the events that are at least as likely as a threshold."""

import numpy as np

from ...events.structures import Event
from ...kernels.arrays import Floats, table
from ._assembly import Assembler
from .candidates import Candidates
from .derivations import Derivations
from .settings import ConditionalSettings


def decode(
    candidates: Candidates,
    marginals: Floats,
    threshold: float,
    settings: ConditionalSettings,
) -> list[list[Event]]:
    trees, families = candidates.trees, candidates.families
    threshold = max(threshold, settings.min_threshold)
    found = Derivations(candidates, marginals, threshold, settings.max_nesting)
    words = candidates.words[found.trigger]
    # Index -1 is a bare trigger's link.
    places = np.append(candidates.place, -1)[found.link]
    mentions = np.append(trees.mention_at[candidates.target_node], [-1])[found.link]
    # [trigger, place]: the probability that the place stays empty.
    empty = np.ones((len(found.active), len(families.places)))
    np.multiply.at(empty, (candidates.source, candidates.place), found.unused)
    assembler = Assembler(
        trees,
        families.schema.names,
        families.roles,
        table(
            trees.documents[trees.sentences[words]],
            words,
            trees.starts[words],
            trees.ends[words],
            found.type,
            found.base,
            places,
            found.inner,
            mentions,
        ),
        found.probability,
        found.probability * found.theme_only[found.trigger],
        empty[found.trigger, places],
        threshold,
        settings.rival_share,
    )
    return assembler.events(found.n_bare, found.n_bare + len(found.cores))
