"""Tell from a document's words which organism its genes belong to."""

import re
from collections.abc import Iterable

HUMAN, MOUSE = "human", "mouse"
# Their genes share the symbols of their human orthologs.
VERTEBRATES = {
    HUMAN: "human humans patient patients sapiens",
    MOUSE: "mouse mice murine musculus",
    "rat": "rat rats",
    "chicken": "chicken chick",
    "frog": "Xenopus",
    "zebrafish": "zebrafish",
}
BACTERIUM = "bacterium"
OTHERS = {
    "yeast": "yeast yeasts Saccharomyces cerevisiae Schizosaccharomyces pombe Candida albicans",
    "fungus": "Aspergillus Neurospora Fusarium Cryptococcus Magnaporthe",
    "plant": "plant plants Arabidopsis thaliana Oryza rice maize wheat barley tomato"
    " Nicotiana soybean seedlings",
    "fly": "Drosophila melanogaster",
    "worm": "Caenorhabditis elegans",
    "protist": "Dictyostelium Plasmodium Trypanosoma Chlamydomonas",
    BACTERIUM: "bacteria bacterium bacterial Escherichia coli Bacillus subtilis Salmonella"
    " Pseudomonas aeruginosa Staphylococcus aureus Streptococcus Streptomyces Vibrio"
    " Mycobacterium Caulobacter Synechocystis Listeria Helicobacter",
}
ORGANISM_OF = {
    spelling: organism
    for organism, words in (VERTEBRATES | OTHERS).items()
    for word in words.split()
    for spelling in (word, word.capitalize())
}
# These show that a paper is about mammals too, though it names none.
MAMMALIAN_WORDS = (
    "mammal mammals mammalian vertebrate vertebrates cancer cancers tumor tumors tumour"
    " carcinoma leukemia HeLa HEK293 HEK293T 293T macrophage macrophages monocytes"
    " lymphocytes neutrophils fibroblasts hepatocytes keratinocytes endothelial cytokine"
    " cytokines inflammation inflammatory LPS lipopolysaccharide sepsis bovine porcine"
    " serum blood liver clinical"
)
MAMMALIAN = frozenset(MAMMALIAN_WORDS.split())
CUES = MAMMALIAN.union(ORGANISM_OF)
# Here the organism is a tool, a pathogen or a source of compounds.
INCIDENTAL_BEFORE = re.compile(
    r"(?:polyposis|(?i:medicinal)|(?:hybrid|screen)\w* (?:\w+ )?in"
    r"|(?:express|produc|purifi)\w+ (?:in|from)|(?:infect|challeng|stimulat)\w+ (?:with|by)"
    r"|(?:homolog|ortholog)\w* (?:of|to)(?: the)?) (?:[A-Z]\w*\.? )?\Z"
)
INCIDENTAL_AFTER = re.compile(
    r"(?: \w+)?[- ](?:infect|induced)|[- ](?:\w+[- ]hybrid|2H|artificial|display|extract"
    r"|expression|derived|homeo|flavo|poly|alkal)"
)
OWNER = re.compile(r"(\w+)\)?(?: (?:gene|protein|kinase))? \Z")
SENTENCE_END = re.compile(r"(?<=\w\w)[.?!] ")
WORD = re.compile(r"\w+")
REACH = 40  # characters


class Organisms:
    """The organisms that one document names."""

    def __init__(self, text: str, words: Iterable[str]) -> None:
        self.text = text
        cues = CUES.intersection(words)
        if others := sorted(cue for cue in cues if ORGANISM_OF.get(cue) in OTHERS):
            # In one pass, as blanking a cue would change what the next is judged by.
            self.text = re.sub(rf"(?:{'|'.join(others)})\b", _unless_incidental, text)
            cues -= {cue for cue in others if cue not in self.text}
        self.named = {ORGANISM_OF[cue] for cue in cues if cue in ORGANISM_OF}
        self.has_mammals = not (
            cues.isdisjoint(MAMMALIAN) and self.named.isdisjoint(VERTEBRATES)
        )
        self.has_others = not self.named.issubset(VERTEBRATES)

    def of(
        self, name: str, start: int, is_symbol: bool, is_doubtful: bool
    ) -> str | None:
        """Return the organism of the name that is first used at `start`, if it is clear.

        is_symbol: The name is spelled as an approved human symbol.
        is_doubtful: It is at most a rare alias of a human gene, in another spelling.
        """
        if not self.named:
            return None
        if self.has_others and not self.has_mammals:
            return self._nearest(start) or min(self.named)
        if len(self.named) == 1 and not self.has_others:
            return next(iter(self.named))
        owner = OWNER.search(self.text, max(0, start - REACH), start)
        if owner and owner[1] in ORGANISM_OF:
            return ORGANISM_OF[owner[1]]
        if self.has_others and not is_symbol:
            nearest = self._nearest(start)
            if nearest in OTHERS and nearest != BACTERIUM:
                return nearest
        if is_doubtful and len(others := self.named.intersection(OTHERS)) == 1:
            return others.pop()
        vertebrates = self.named.intersection(VERTEBRATES)
        if len(vertebrates) == 1:
            return vertebrates.pop()
        return MOUSE if MOUSE in vertebrates and name.istitle() else None

    def _nearest(self, start: int) -> str | None:
        """Return the sentence's organism, if it names just one and no mammal besides."""
        before = SENTENCE_END.split(self.text[max(0, start - 300) : start])[-1]
        after = SENTENCE_END.split(self.text[start : start + 300], 1)[0]
        found = {
            ORGANISM_OF.get(word)
            for word in CUES.intersection(WORD.findall(before + after))
        }
        return found.pop() if len(found) == 1 else None


def _unless_incidental(cue: re.Match[str]) -> str:
    text, (start, end) = cue.string, cue.span()
    is_incidental = INCIDENTAL_AFTER.match(text, end) or INCIDENTAL_BEFORE.search(
        text, max(0, start - REACH), start
    )
    return " " * len(cue[0]) if is_incidental else cue[0]
