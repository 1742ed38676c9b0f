"""The default model's prior scores, and its limits on candidates.

The priors are English grammar: objects and the like are Themes, subjects and agents
fill the other roles, and each further edge makes a link less likely. They name no event
type and no trigger word. Their values were chosen on a split of GENIA train.
"""

from dataclasses import dataclass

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

    max_path_length: int = 4
    # Links seldom rescue a trigger that scores less, and it would cost most of the pairs.
    min_trigger_score: float = -4.0
    max_nesting: int = 5  # through Themes
    min_threshold: float = 0.01  # below it, nearly every pair of words is an event
    rival_share: float = (
        0.5  # of the best variant's probability, that another must reach
    )
