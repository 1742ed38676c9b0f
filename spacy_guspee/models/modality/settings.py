"""The English words that negate or hedge, and the scores of their scopes."""

from dataclasses import dataclass

from ...settings import Settings, mapping


@dataclass(frozen=True, eq=False)
class ModalitySettings(Settings):
    # Cue words, by their `Kind`.
    negation: dict[str, str] = mapping(
        {
            "ADVERB": "not cannot never without hardly barely scarcely n't n’t don't "
            "doesn't didn't can't couldn't isn't wasn't aren't weren't",
            "DETERMINER": "no neither nor none little negligible",
            "GOVERNOR": "fail failure unable inability incapable insufficient absence "
            "lack defect defective",
            "PREDICATE": "absent undetectable unaffected unaltered unchanged independent "
            "independently dispensable unnecessary insensitive unresponsive ineffective "
            "nonresponsive uninducible",
            "HINT": "rather instead except unlike despite devoid constant deficient loss "
            "lost abolish impair prevent resistant refractory intact normal stable "
            "minimal poorly weak low negative inactive silent non",
        }
    )
    speculation: dict[str, str] = mapping(
        {
            "MODIFIER": "may might whether perhaps possibly probably presumably putative "
            "potentially",
            "GOVERNOR": "suggest appear seem likely possible possibility hypothesize "
            "hypothesise hypothesis speculate postulate propose believe thought "
            "investigate examine study analyze analyse assess evaluate explore test ask "
            "elucidate clarify understand",
            "PREDICATE": "unknown unclear uncertain",
            "HINT": "could would should can if how determine define measure compare "
            "characterize analysis address monitor assay identify indicate implicate "
            "imply apparently role mechanism known understood insight search question "
            "consistent candidate",
        }
    )
    # These pass a cue on to their complement: "was not seen", "does not appear to".
    light_words: str = (
        "appear seem able ability capacity capable sufficient found find show shown "
        "detect detectable observe see seen occur evidence evident exert exhibit display "
        "have has had play undergo reveal role mechanism level"
    )
    intransitive: str = "occur"  # of those, it passes the cue on to its subject
    # The words whose complement has a preposition.
    prepositions: dict[str, str] = mapping(
        {"nmod:in": "role defect defective", "nmod:for": "insufficient evidence"}
    )
    # As a trigger, "lack" is the event's meaning and does not deny it.
    losses: str = "absence lack defect defective"
    max_steps: int = 4  # that a scope spreads from its cue
    max_path_length: int = 5
    in_scope: float = 2.0
    out_of_scope: float = -5.0
    threshold: float = 0.35
