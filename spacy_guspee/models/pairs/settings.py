"""The pair scorer's classes of English words, its limits, and how it trains.

A class only lets its words share features. Their weights all start at zero.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...learning.choices import log_odds
from ...learning.optimizer import Schedule
from ...settings import Settings, mapping

MODIFYING = (
    "phosphorylate transphosphorylate hyperphosphorylate ubiquitinate ubiquitylate "
    "polyubiquitinate polyubiquitylate monoubiquitinate monoubiquitylate acetylate methylate "
    "dimethylate trimethylate monomethylate sumoylate neddylate palmitoylate glycosylate "
    "glcnacylate hydroxylate farnesylate geranylgeranylate ribosylate parylate cleave "
    "cleavage modify modification"
)


def _chance(log_odds: Any) -> Any:
    return 1 / (1 + np.exp(-log_odds))


@dataclass(frozen=True, eq=False)
class PairSettings(Settings):
    classes: dict[str, str] = mapping(
        {
            "up": "activate induce induction inducible increase enhance promote stimulate "
            "upregulate up augment potentiate elevate transactivate trigger facilitate "
            "stabilize stabilise amplify boost raise accelerate elicit evoke drive drove "
            "restore rescue sustain maintain maintenance strengthen positive positively "
            "higher coactivate reactivate hyperactivate protect rise",
            "down": "inhibit inhibitory suppress suppressive repress repressive reduce "
            "reduction decrease downregulate down block blockade attenuate abolish abrogate "
            "prevent prevention impair diminish antagonize antagonise antagonism inactivate "
            "interfere disrupt counteract reverse negative negatively destabilize "
            "destabilise lower dampen blunt limit restrict restrain impede oppose "
            "alleviate ameliorate mitigate relieve compete sequester eliminate "
            "compromise weaken downmodulate transrepress hamper hinder decline curb",
            "loss": "knockdown knockout knock knocked silence deplete delete deficiency "
            "deficient loss lack absence ablate null ko kd sirna shrna rnai antisense "
            "defective dead inactive neutralize si sh",
            "gain": "overexpress overexpression ectopic exogenous transfect cotransfect "
            "coexpress forced enforced constitutively recombinant treatment treat addition "
            "exposure expose administration",
            "activator": "activator inducer coactivator agonist stimulator transactivator "
            "enhancer gef",
            "inhibitor": "inhibitor repressor suppressor antagonist corepressor blocker",
            "effect": "regulate regulator regulatory modulate modulator control affect "
            "effect influence alter govern dictate role involve involvement impact",
            "cause": "mediate mediator cause lead led result contribute responsible confer "
            "catalyze catalyse allow enable sufficient",
            "need": "require requirement necessary essential depend dependent dependence "
            "need critical crucial indispensable important rely",
            "after": "response responsive upon following after downstream",
            "target": "target substrate effector",
            "bind": "bind bound interact associate complex heterodimer heterodimerize "
            "heterodimeric dimer dimerize coimmunoprecipitate immunoprecipitate "
            "coprecipitate copurify recruit dock affinity assemble assembly contact "
            "tether engage ligation recognize recognition heteromeric trimer attach",
            "partner": "partner interactor ligand receptor subunit component adaptor adapter",
            "expression": "expression express expressed production produce secretion "
            "secrete synthesis mrna level transcript abundance amount release translation",
            "transcription": "transcription transcriptional transcriptionally promoter "
            "gene element reporter",
            "degradation": "degrade degradation proteolysis proteolytic turnover "
            "destruction proteasomal proteasome breakdown",
            "stability": "stability",
            "location": "translocate translocation localize localization localise export "
            "import transport accumulate retention retain traffic internalize",
            "activity": "activity function signaling signalling pathway",
            "modify": MODIFYING,
            "reverse": "dephosphorylate deubiquitinate deubiquitylate deacetylate demethylate "
            "desumoylate deneddylate depalmitoylate deglycosylate",
            "respectively": "respectively",
            "enzyme": "kinase phosphatase ligase e3 deubiquitinase acetyltransferase "
            "deacetylase methyltransferase demethylase protease enzyme transferase",
            "not": "not no neither nor without fail failure unable never cannot "
            "independent independently unaffected dispensable rather",
            "ask": "whether examine investigate study analyze analyse test assess evaluate "
            "determine explore measure compare unknown unclear",
            "show": "show demonstrate find found reveal identify report indicate suggest "
            "confirm observe discover",
            "cell": "cell mouse mice line fibroblast patient tumor tissue mef macrophage",
            "mutant": "mutant mutation mutate variant",
            "part": "domain region terminus terminal motif residue site tail fragment",
            "direct": "direct directly physical physically",
        }
    )
    # A database knows aspects that a sentence leaves open. So these need one of their words,
    # on the path or near the target; otherwise only the sign is stated.
    aspect_words: dict[str, str] = mapping(
        {
            "expression": "expression express production produce secretion secrete synthesis "
            "mrna level transcript abundance amount release translation transcription "
            "transcriptional transcriptionally promoter gene element reporter enhancer locus "
            "transactivate transrepress upregulate downregulate target",
        }
    )
    aspect_reach: int = 8
    max_path_length: int = 7
    prior: float = -6.0  # the score of a relation that no event gives
    min_encoded: float = (
        0.002  # an encoder reads only the pairs with a likelier relation
    )
    # Fitted marginals are too sure, so a fact's score is on a flatter scale. By kind: the
    # temperature, and the log odds that score one half.
    scales: dict[str, Sequence[float]] = mapping(
        {"complex": (1.85, 0.7), "effect": (2.5, 1.05), "modification": (2.5, 0.7)}
    )

    def score(self, kind: str, marginals: Any) -> Any:
        temperature, middle = self.scales[kind]
        return _chance((log_odds(marginals) - middle) / temperature)

    def log_odds(self, kind: str, score: float) -> float:
        """Of the marginal that has this score."""
        temperature, middle = self.scales[kind]
        return float(log_odds(np.array(score))) * temperature + middle

    def thresholds(self, score: float) -> dict[str, float]:
        return {
            kind: float(_chance(self.log_odds(kind, score))) for kind in self.scales
        }


@dataclass(frozen=True, eq=False)
class PairTraining(Schedule):
    learn_rate: float = 0.05
    L2: float = 4.0
    initial_squares: float = 1.0
    passes: int = 5
    batch_pairs: int = 1500
    min_batches: int = 20
    max_batches: int = 60  # a step costs as much as the weights are many
    min_feature_count: int = 3
    max_features: int = 80_000  # those with the largest weights are kept
    min_facts: int = 3  # that meet in a sentence, for an aspect to be learned
    max_pairs: int = 150_000  # of mentions; beyond it, those without a fact are sampled
    max_bag: int = 30

    # A bag of n pairs counts as n to this power, since papers repeat themselves.
    independence: float = 0.4
    unstated: float = 0.002  # the chance that a fact's names meet without stating it
    anchoring: float = 0.5  # to the scores of the model that is continued
    # The same where it learned the aspect: a real database's noise would undo that.
    learned_anchoring: float = 4.0

    held_out: int = 5  # one pair of names in so many, for the coverage and the report
    # A model with complete evidence has this precision at this recall.
    precision: float = 0.75
    recall: float = 0.25
    min_lift: float = 2.0  # of that precision over chance, for the evidence to count
    max_stated: float = 0.1  # the share of bags that could state any one relation

    rejected: float = 0.5  # the coverage of a rejected fact, which may be nearly right
    # Where decisions are all the evidence: the anchoring, and the share of the accepted
    # facts that must do without their events, so that the features learn them too.
    decided_anchoring: float = 0.04
    unaided: float = 0.8
    likely: float = 0.3  # an event's fact above this counts as accepted
    likely_weight: float = 0.15  # against a decision

    encoder_passes: int = 6
    encoder_rate: float = 1.5e-4
