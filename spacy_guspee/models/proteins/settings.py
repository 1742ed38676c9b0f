"""What decides the tagger's output, beside its weights and its lexicon."""

from dataclasses import dataclass

from ...events.mentions import CHEMICAL, FAMILY, PROTEIN
from ...settings import Settings

# A template joins keys of `pieces.py`, each of the piece at an offset.
TEMPLATES = (
    *(f"stem{offset:+}" for offset in (-3, -2, -1, 1, 2, 3)),
    *(f"brief{offset:+}" for offset in (-2, -1, 1, 2)),
    *(f"{key}{offset:+}" for offset in (-1, 1) for key in ("shape", "suffix3")),
    *(f"lower{offset:+} lower{offset + 1:+}" for offset in (-2, -1, 0, 1)),
    *(f"brief{i:+} brief{i + 1:+} brief{i + 2:+}" for i in (-2, -1, 0)),
    *(f"lower+0 lower{offset:+}" for offset in (-2, 2)),
    *(f"brief+0 stem{offset:+}" for offset in (-2, -1, 1, 2)),
    *(f"lower+0 brief{offset:+}" for offset in (-1, 1)),
    *(f"match{offset:+}" for offset in (-1, 0, 1)),
    *(f"{key}+0 brief+0" for key in ("match", "listed", "short", "long", "casing")),
    *(f"cluster{offset:+}" for offset in (-1, 0, 1)),
    *(f"class{offset:+} brief+0" for offset in (-2, -1, 1, 2)),
    *("match+0 casing+0", "match+0 class+0", "listed+0 shape+0", "class+0 brief+1"),
    *("head+0", "ending+0", "class+0 class+1", "class-1 class+0"),
    *(f"corpus+0 {key}+0" for key in ("lower", "brief", "class")),
)


@dataclass(frozen=True, eq=False)
class TaggerSettings(Settings):
    labels: tuple[str, ...] = (PROTEIN, FAMILY, CHEMICAL)
    templates: tuple[str, ...] = TEMPLATES  # beside those of a piece's own spelling
    # The share of a symbol's scores that is their mean over its document.
    pooling: float = 0.5
    reads_notation: bool = True  # lists, tags, variants and abbreviations
