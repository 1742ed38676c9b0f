"""The default model's prior scores, its limits, and how it trains.

The priors are English grammar: objects and the like are Themes, subjects and agents
fill the other roles, and each further edge makes a link less likely. They name no event
type and no trigger word. Their values were chosen on a split of GENIA train.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ...learning.optimizer import Schedule
from ...settings import Settings, mapping


@dataclass(frozen=True, eq=False)
class ConditionalSettings(Settings):
    # A trigger is a verb, or ends as a verb's noun or adjective does.
    deverbal: str = r"(?:ion|ing|ment|sis|nce|age|ed|ase|ble|ent|ial)s?$"
    not_deverbal: float = -4.0

    # The score of the trigger's own edge, down to a child or up to its head.
    object_below: dict[str, float] = mapping(
        {
            **dict.fromkeys(["dobj", "nsubjpass", "nmod:of"], 2.0),
            "compound": 1.5,
            **dict.fromkeys(["poss", "nmod:on"], 0.5),
            **dict.fromkeys(["nmod:to", "nmod:between", "amod", "nummod"], 0.0),
            **dict.fromkeys(["nmod:for", "nmod:in", "nmod:with", "nsubj", "dep"], -1.0),
            "hyphen": -2.0,
        }
    )
    object_above: dict[str, float] = mapping(
        {"amod": 1.0, "acl": 1.0, "relcl": 0.0, "compound": -3.0}
    )
    subject_below: dict[str, float] = mapping(
        {
            **dict.fromkeys(["nsubj", "nmod:by", "hyphen"], 1.5),
            **dict.fromkeys(["nmod:through", "nmod:via", "advcl:by"], 0.0),
            **dict.fromkeys(["nmod:with", "nmod:after", "nmod:upon"], -1.0),
            "nmod:of": -1.5,
            "compound": -2.0,
        }
    )
    subject_above: dict[str, float] = mapping(
        {
            **dict.fromkeys(["xcomp", "acl:to", "advcl:to", "advcl:by"], 1.5),
            **dict.fromkeys(["acl", "acl:of", "relcl"], 0.0),
            **dict.fromkeys(["advcl", "nmod:in"], -1.0),
        }
    )
    other_edge: float = -4.0
    # The score of each edge after that.
    further_down: dict[str, float] = mapping(
        {
            "compound": -0.5,
            **dict.fromkeys(["amod", "nummod", "nmod:of"], -1.0),
            **dict.fromkeys(["dep", "nsubj", "nsubjpass"], -1.5),
        }
    )
    other_further: float = -3.0
    second_object: float = -3.0  # when the trigger has a plain object already
    shared_argument: float = -2.5  # one that belongs to the trigger's conjunct
    second_filler: float = -2.0  # of one role
    path_weight: float = 0.7  # scales all the scores of edges and fillers above
    event_argument: float = 0.5
    past_a_trigger: float = -3.0  # for a path through a word that is a likely trigger
    likely_trigger: float = -2.0  # such a word scores more than this in the lexicon

    context_features: bool = True  # the frames, and the words between a link's ends
    max_path_length: int = 4
    # Links seldom rescue a trigger that scores less, and it would cost most of the pairs.
    min_trigger_score: float = -4.0
    max_nesting: int = 5  # through Themes
    min_threshold: float = 0.01  # below it, nearly every pair of words is an event
    rival_share: float = (
        0.5  # of the best variant's probability, that another must reach
    )


@dataclass(frozen=True, eq=False)
class TrainingSettings(Schedule):
    batch_nodes: int = 3500  # about 128 sentences

    # A stem's score in the lexicon.
    likely: float = 0.0
    plausible: float = -2.0
    possible: float = -4.0
    never_triggers: float = (
        0.1  # a doubtful entry goes if its marginals stay below this
    )

    # Inducing triggers. The log likelihood ratios at which a stem becomes each of these:
    candidate_ratio: float = 2.0
    prototype_ratio: float = 5.0
    anchor_ratio: float = 12.0
    neighbour_ratio: float = 0.3  # a candidate that is used much as the prototypes are
    min_rate: float = 0.4
    min_support: int = 4
    # A simple event's name is close below its trigger; a regulation's is often further.
    reaches: Sequence[float] = (-0.6, -3.0)  # the least object scores of the two
    neighbour_cosine: float = 0.55  # with a type's prototypes and anchors
    unrelated_cosine: float = 0.4
    cosine_weight: float = 4.0
    vector_width: int = 48
    min_vector_count: int = 3

    # Inducing triggers from a database of pairs.
    min_recorded: float = 0.45  # the share of the text's pairs, for training weights
    lift: float = 2.0  # how many times chance a trigger's pairs are in the database
    min_clauses: int = 4
    max_pair_ratio: float = 2.0  # famous pairs recur, so the ratio is capped
    pair_cosine: float = 0.5
    least_pair_cosine: float = 0.45
    unsigned_cosine: float = 0.35
    pair_cosine_weight: float = 10.0
    sign_share: float = 0.6  # of the votes; a word that falls short is unsigned
    sign_doubt: float = 1.5  # imagined votes on each side
    induced: float = -1.9  # in the lexicon; such a trigger needs a plain object
    pair_anchor_ratio: float = 8.0
    name_anchor_ratio: float = 15.0

    # The database's coverage.
    in_event: float = 0.65  # the chance that a name in a document is in an event there
    no_events: float = 0.15  # the share of documents that report no event at all
    stray: float = 0.01  # the chance that the database has a name from outside the text
    # One uncurated document taken for curated makes all its events negative examples.
    sure_curated: float = 0.7
    min_curated: int = 5  # documents
    prior_precision: float = 0.25  # at least this share of the confident links is right
    names_to_facts: float = 0.3  # an exponent
    # In a database of pairs, an event's core shows only where a second name joins it.
    core_coverage: float = 0.1

    # Distant supervision.
    min_derivation: float = 1e-6
    unreachable: float = 0.12  # the chance that a claim has no derivation in the chart
    elsewhere: float = 0.7  # papers repeat findings, so other sentences are discounted
    max_recorded: float = 0.99
    required_recorded: float = 0.9  # these two scale the coverage, for absent links
    optional_recorded: float = 0.7
    surplus: float = 1.0
    silence_weight: float = 0.5
    uncurated_weight: float = 0.03
    max_uncurated_ratio: int = 12
