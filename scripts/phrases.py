"""The words of `phrasings.py`. A bar parts the options, and braces stand for names or phrases."""

from spacy_guspee.events.relations import BINDS, GENERAL, Relation

PARTICIPLES = {
    "bind": "bound",
    "drive": "driven",
    "lead": "led",
    "have": "had",
    "form": "formed",
}
DESCRIBED = (
    "the kinase {}|the transcription factor {}|endogenous {}|human {}|murine {}|the {} protein|"
    "active {}|purified {}|nuclear {}|FLAG-{}|HA-{}|GST-{}|GFP-tagged {}|wild-type {}|the enzyme {}"
)
AGENTS = {
    0: "mutant {}|a {} mutant|mutation of {}|{} mutations|an antibody to {}|phosphorylation of {}",
    1: "{} overexpression|overexpression of {}|ectopic expression of {}|forced expression of {}|"
    "{} treatment|treatment with {}|{} stimulation|activation of {}|{} activation|recombinant {}|"
    "exogenous {}|constitutively active {}|overexpressing {}|re-expression of {}|"
    "upregulation of {}",
    -1: "knockdown of {}|{} knockdown|{} siRNA|{} shRNA|siRNA against {}|shRNA targeting {}|si-{}|"
    "sh-{}|{} depletion|depletion of {}|loss of {}|{} loss|{} deficiency|deletion of {}|"
    "{} deletion|"
    "inhibition of {}|{} inhibition|pharmacological inhibition of {}|a {} inhibitor|{} inhibitors|"
    "silencing of {}|{} silencing|silencing {}|knocking down {}|knockout of {}|{} knockout|{} KO|"
    "{} KD|genetic ablation of {}|dominant-negative {}|blocking {}|blockade of {}|"
    "siRNA-mediated knockdown of {}|downregulation of {}|inactivation of {}|a {} antagonist|"
    "the {} inhibitor AZ1234|the selective {} inhibitor compound 7|the {} inhibitor zorbatin|"
    "catalytically inactive {}|a kinase-dead {} mutant|neutralization of {}|RNAi of {}",
}
OUTCOMES = [
    (
        "expression",
        1,
        "{} expression|{} expression|the expression of {}|expression of {}|{} mRNA levels|{} mRNA|"
        "{} levels|the levels of {}|{} protein levels|{} production|{} secretion|"
        "the production of {}|"
        "{} transcription|transcription of {}|transcription of the {} gene|{} gene expression|"
        "{} promoter activity|the synthesis of {}|{} translation|the upregulation of {}",
    ),
    (
        "expression",
        -1,
        "the loss of {} expression|the downregulation of {} expression|the decline in {} levels",
    ),
    (
        GENERAL,
        1,
        "{} activity|the activity of {}|{} activation|activation of {}|the activation of {}|"
        "{} signaling|{} function|the kinase activity of {}|{} transcriptional activity|"
        "the {} pathway",
    ),
    (
        GENERAL,
        -1,
        "{} inactivation|the inhibition of {}|the loss of {}|{} depletion|suppression of {}",
    ),
    (
        "degradation",
        1,
        "{} degradation|the degradation of {}|proteasomal degradation of {}|{} turnover|"
        "lysosomal degradation of {}|the proteolysis of {}",
    ),
    (
        "degradation",
        -1,
        "{} stability|the stability of {}|{} stabilization|the half-life of {}",
    ),
    (
        "transport",
        1,
        "nuclear translocation of {}|{} nuclear translocation|the nuclear export of {}|"
        "{} internalization|the membrane localization of {}|nuclear import of {}",
    ),
]
OUTCOME_WEIGHTS = [12, 1, 5, 1, 3, 1, 1.5]
MODIFYING = {
    "phosphorylation": "phosphorylate",
    "ubiquitination": "ubiquitinate|ubiquitinate|ubiquitylate|polyubiquitinate|monoubiquitinate",
    "acetylation": "acetylate",
    "methylation": "methylate|methylate|methylate|trimethylate",
    "sumoylation": "sumoylate|SUMOylate",
    "cleavage": "cleave",
    "neddylation": "neddylate",
    "palmitoylation": "palmitoylate",
    "glycosylation": "glycosylate|O-GlcNAcylate",
    "hydroxylation": "hydroxylate",
    "adp-ribosylation": "ADP-ribosylate",
    "prenylation": "prenylate|farnesylate|geranylgeranylate",
}
MODIFICATION_WEIGHTS = dict(
    zip(MODIFYING, [10, 7, 5, 5, 3, 3, 1.5, 1.5, 1.5, 1.5, 1, 1], strict=True)
)
NOUNS = {"cleave": "cleavage"}
KINDS = {
    "phosphorylation": "tyrosine |serine ",
    "ubiquitination": "K48-linked |K63-linked ",
}
RESIDUES = {
    "phosphorylation": "Ser|Thr|Tyr|S|T|Y|serine |tyrosine |Ser-",
    **dict.fromkeys(
        ["ubiquitination", "acetylation", "methylation", "sumoylation"], "Lys|K|lysine "
    ),
}
OF_NOUN = "{} N|{} N|the N of {}|N of {}|the level of {} N"
PHOSPHORYLATED = (
    "p-{}|p-{} levels|phospho-{}|phospho-{} levels|the level of phosphorylated {}|p{}"
)
NOMINALS = (
    "N of {b} by {a}|the N of {b} by {a}|{a}-mediated N of {b}|{a}-mediated {b} N|"
    "{a}-dependent N of {b}|{b} N by {a}|{a}-catalyzed N of {b}"
)
REGULATING = {
    1: "increase|increase|induce|induce|promote|promote|enhance|stimulate|activate|upregulate|"
    "up-regulate|trigger|augment|elevate|potentiate|facilitate|restore|rescue|boost|sustain|"
    "accelerate|positively regulate|cause|mediate|maintain|raise|amplify|drive",
    -1: "inhibit|inhibit|reduce|reduce|decrease|suppress|suppress|block|repress|attenuate|abolish|"
    "abrogate|prevent|impair|diminish|downregulate|down-regulate|negatively regulate|lower|dampen|"
    "blunt|antagonize|limit|restrain|counteract|reverse|restrict|impede",
    0: "regulate|regulate|control|modulate|affect|alter|influence|govern",
}
FRAMES = {
    1: "{a} is required for {b}|{a} is necessary for {b}|{a} is essential for {b}|{b} requires {a}|"
    "{b} depends on {a}|{b} is dependent on {a}|{a} led to increased {b}|"
    "{a} resulted in enhanced {b}|"
    "{a} leads to {b}|{a} results in {b}|{a} caused an increase in {b}|{a} contributes to {b}|"
    "{a} is a positive regulator of {b}|{a} is an inducer of {b}|{a} is sufficient for {b}|"
    "{b} increased after {a}|{b} rose in response to {a}|induction of {b} by {a} was rapid|"
    "we observed {a}-induced {b}|{a}-mediated {b} is critical for survival",
    -1: "{a} led to reduced {b}|{a} resulted in decreased {b}|{a} caused a decrease in {b}|"
    "{a} leads to a reduction in {b}|{a} is a negative regulator of {b}|{a} interferes with {b}|"
    "{a} is a potent inhibitor of {b}|{b} decreased after {a}|{b} fell in response to {a}|"
    "inhibition of {b} by {a} was rapid|{a} has an inhibitory effect on {b}|"
    "{a} acts as a repressor of {b}|{a} results in the loss of {b}|{b} was lost upon {a}",
    0: "{a} is a regulator of {b}|{a} is involved in the regulation of {b}|"
    "{b} is under the control of {a}|"
    "regulation of {b} by {a} is conserved|{a} has an effect on {b}",
}
SETTINGS = {
    1: "upon {} stimulation|after {} treatment|in response to {}|following {} overexpression|"
    "in {}-overexpressing cells|in cells treated with {}|in the presence of {}|"
    "upon activation of {}|"
    "after exposure to {}|in {}-treated cells|when {} was overexpressed",
    -1: "in {}-deficient cells|in {}-null mice|in {} knockout mice|in {}-/- cells|"
    "in {}-depleted cells|"
    "in cells lacking {}|in the absence of {}|upon {} knockdown|after depletion of {}|"
    "following {} inhibition|when {} was silenced|in {} KO cells|"
    "after treatment with a {} inhibitor",
}
CELLS = {
    1: "cells overexpressing {}|cells treated with {}|{}-transfected cells|{} transgenic mice|"
    "cells exposed to {}",
    -1: "{}-deficient mice|cells lacking {}|{} knockout cells|{}-/- fibroblasts|"
    "cells depleted of {}|{}-silenced cells",
}
CHANGES = {
    1: "{} was increased|{} increased|{} is elevated|{} was enhanced|{} was higher|{} is induced|"
    "{} was upregulated|we observed increased {}|{} occurs",
    -1: "{} was reduced|{} decreased|{} is impaired|{} was abolished|{} was lower|{} is diminished|"
    "{} was downregulated|we observed reduced {}|{} was lost",
}
CHANGED = {
    1: "increased|elevated|enhanced|higher",
    -1: "reduced|decreased|impaired|lower",
}
INDUCED = (
    "{a}-induced {b}|{a}-induced {b}|{a}-mediated {b}|{a}-stimulated {b}|{a}-dependent {b}|"
    "{b} induced by {a}"
)
ROLES = {
    1: "activator|agonist|coactivator",
    -1: "inhibitor|inhibitor|antagonist|repressor",
}
ROLE_PHRASES = "the {b} {n} {a}|the {b} {n} {a}|{a}, a {b} {n},|{a}, an {n} of {b},"
DIRECT = [
    ("degrade", "degradation", 1),
    ("destabilize", "degradation", 1),
    ("stabilize", "degradation", -1),
    ("transactivate", "expression", 1),
    ("transcriptionally activate", "expression", 1),
    ("transcriptionally repress", "expression", -1),
    ("transcriptionally regulate", "expression", 0),
    ("activate", GENERAL, 1),
    ("activate", GENERAL, 1),
    ("inhibit", GENERAL, -1),
    ("inactivate", GENERAL, -1),
]
SECOND_VERBS = [
    ("bind", BINDS),
    ("bind to", BINDS),
    ("interact with", BINDS),
    ("activate", Relation(GENERAL, 1)),
    ("inactivate", Relation(GENERAL, -1)),
    ("inhibit", Relation(GENERAL, -1)),
    ("stabilize", Relation("degradation", -1)),
    ("degrade", Relation("degradation", 1)),
]
# A verb in square brackets is inflected. A frame that ends in … is a noun phrase.
FIXED = [
    (
        BINDS,
        "{a} [bind] {b}|{a} [bind to] {b}|{a} [interact with] {b}|{a} [interact with] {b}|"
        "{a} [associate with] {b}|{a} physically [associate with] {b}|"
        "{a} [form] a complex with {b}|"
        "{a} [coimmunoprecipitate with] {b}|{a} [co-immunoprecipitate with] {b}|"
        "{a} [heterodimerize with] {b}|"
        "{a} [recruit] {b}|{a} [dock to] {b}|{a} [copurify with] {b}|{a} and {b} interact|"
        "{a} and {b} form a complex|{a} and {b} form heterodimers|{a} and {b} bind each other|"
        "{a} is a binding partner of {b}|we identified {a} as a {b}-interacting protein|"
        "{a} is a ligand for {b}|"
        "{a} is a receptor for {b}|{a} is bound by {b}|{a} is recruited by {b}|"
        "{a} was found in a complex with {b}|"
        "the C-terminal domain of {a} [bind] {b}|{a} [bind to] the SH2 domain of {b}|"
        "the interaction between {a} and {b}…|binding of {a} to {b}…|"
        "the association of {a} with {b}…|"
        "{a} binding to {b}…|the {a}-{b} complex…|the {a}/{b} complex…|the {a}-{b} interaction…|"
        "the {a}:{b} heterodimer…|the {a}/{b} interaction…|the {b}-binding protein {a}…",
    ),
    (
        Relation("expression", 0),
        "{a} [bind to] the {b} promoter|{a} [bind] the promoter of {b}|"
        "{a} is recruited to the {b} promoter|"
        "{a} [occupy] the {b} enhancer|the {b} promoter is bound by {a}|"
        "{b} is a target gene of {a}|"
        "{b} is a direct transcriptional target of {a}|binding of {a} to the {b} promoter…|"
        "the {a} target gene {b}…|{a} [bind to] the promoter region of the {b} gene",
    ),
    (
        Relation(GENERAL, 0),
        "{b} is a target of {a}|{b} is a downstream effector of {a}|{b} acts downstream of {a}|"
        "{a} acts upstream of {b}|we identified {b} as a novel target of {a}|"
        "{b} is a substrate of {a}",
    ),
    (
        Relation("degradation", 1),
        "{a} [target] {b} for degradation|{a} [target] {b} for proteasomal degradation|"
        "{b} is targeted for degradation by {a}|{a} [mark] {b} for destruction",
    ),
    (Relation("degradation", -1), "{a} [protect] {b} from degradation"),
    (
        Relation("phosphorylation", 1),
        "{b} is a substrate of the kinase {a}|{b} is a substrate for {a} kinase|"
        "{a} is a kinase for {b}|"
        "{a} is the kinase responsible for {b} phosphorylation|we identified {a} as a {b} kinase",
    ),
    (
        Relation("phosphorylation", -1),
        "{a} is a phosphatase for {b}|{b} is a substrate of the phosphatase {a}|"
        "{a} is a {b} phosphatase",
    ),
    (
        Relation("ubiquitination", 1),
        "{a} is an E3 ligase for {b}|{a} acts as an E3 ubiquitin ligase for {b}|"
        "{b} is a substrate of the ubiquitin ligase {a}|{a} [target] {b} for ubiquitination",
    ),
    (
        Relation("ubiquitination", -1),
        "{a} is a deubiquitinase for {b}|{a} [remove] ubiquitin from {b}|"
        "{a} is a deubiquitinating enzyme for {b}",
    ),
    (
        Relation("acetylation", -1),
        "{a} is a deacetylase for {b}|{b} is a substrate of the deacetylase {a}",
    ),
    (Relation("methylation", 1), "{a} is a methyltransferase for {b}"),
    (
        None,
        "{a} and {b} were measured by ELISA|the levels of {a}, {b} and {c} were increased|"
        "{a} expression [correlate with] {b} expression|"
        "{a} levels were associated with {b} levels in patients|"
        "high {a} was associated with low {b} in tumors|"
        "{a} mutations were associated with {b} status in the cohort|"
        "{a} [increase] the number of {b}+ cells|{a} [reduce] the frequency of {b}-positive cells|"
        "{a} inhibition in {b} mutant tumors slows growth|{a} [promote] growth of {b}-mutant cells|"
        "{a} is homologous to {b}|{a} is expressed in {b}-positive neurons|"
        "cells were stained for {a} and {b}|"
        "{a} and {b} [promote] migration|{a}, like {b}, is overexpressed in cancer|"
        "{a} was normalized to {b}|"
        "{a} [inhibit] apoptosis, whereas {b} [promote] it|"
        "phosphorylation of {a} and {b} was detected|"
        "{a} and {b} bind DNA|we sequenced {a} and {b}|{a} expression was higher than that of {b}",
    ),
]
FIXED_WEIGHTS = [30, 7, 4, 3, 1, 2, 1, 2, 2, 0.7, 0.4, 14]
TARGETING = (
    "{b} is a direct target of {a}|{b} is a target gene of {a}|{a} binds to the 3'-UTR of {b}|"
    "{a} directly targets the 3'UTR of {b} mRNA|{b} was identified as a target of {a}"
)
PURPOSES = "to promote|to limit|and thereby drives"
DENIALS = (
    "{a} did not {v} {b}|{a} does not {v} {b}|{a} failed to {v} {b}|"
    "{a} had no effect on {b}|{b} was unaffected by {a}|{b} is independent of {a}"
)
PROCESSES = (
    "apoptosis|cell proliferation|tumor growth|autophagy|migration|inflammation|"
    "differentiation|metastasis|fibrosis|cell death"
)
IDLE = (
    "is highly expressed in the brain|was detected in the cytoplasm|is mutated in cancer|"
    "promotes survival|was added to the medium"
)
ABOUT = (
    "{} is required for cell survival|{} promotes tumor growth|{} occurs in the nucleus|"
    "{} was confirmed in vitro|we detected {}|{} is essential for signaling|these data reveal {}"
)
RELATIVES = "is a protein|is an enzyme|encodes a factor|is a tumor suppressor"
ADVERBS = (
    "directly |significantly |markedly |strongly |also |specifically |rapidly |"
    "efficiently |potently |further "
)
AUXILIARIES = "can|was found to|was shown to|is able to|is known to|may"
OPENINGS = (
    "here we show that |we found that |these results indicate that |our data demonstrate that |"
    "moreover, |in addition, |mechanistically, |importantly, |in contrast, |in macrophages, |"
    "Western blotting revealed that |as expected, |we report that |in turn, "
)
ENDINGS = (
    " in vitro| in vivo| in HeLa cells| in human T cells| in breast cancer cells| in the nucleus|"
    " in a dose-dependent manner| (Fig. 2B)| [12]| during mitosis| under hypoxia|"
    " in response to stress|"
    " in vitro and in vivo| in mice|, leading to cell cycle arrest| after DNA damage"
)
