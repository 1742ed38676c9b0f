"""The `guspee_names` component."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import bundle
from ..errors import InputError
from ..events.anchors import DocText, write_records
from ..events.mentions import FAMILY, MENTIONS, label_set, read_mentions, with_labels
from ..events.records import mention_records
from ..events.structures import Identifier, Mention
from ..names import Names, read_names
from ..names.context import Meaning, meanings_in
from ..names.identifiers import standard_ids
from ..names.lexicon import Identifiers
from .corpus import Paths, as_paths

FACTORY = "guspee_names"
EXTRACTOR_FACTORIES = ("guspee", "event_parser")
FILE = "names.bin"


class NameLinker:
    """Gives the mentions of genes and families their identifiers."""

    def __init__(
        self,
        name: str = FACTORY,
        *,
        labels: Sequence[str],
        spans_key: str | None,
        bundled: bool = True,
    ) -> None:
        self.name = name
        self.entity_labels = label_set(labels)
        self.spans_key = spans_key
        self.bundled = bundled

    @cached_property
    def names(self) -> Names:
        """Until others are loaded: the bundled index, or none."""
        return _read(bundle.BUNDLED / FACTORY / FILE) if self.bundled else Names()

    def add_names(self, paths: Paths) -> None:
        """Read files or folders of name tables, which add to and override earlier ones."""
        if files := as_paths(paths):
            self.names = read_names(files, self.names)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        names: list[Path] | Path | None = None,
    ) -> None:
        """names: Tables to add to those that the component has."""
        self.add_names(names)

    def __call__(self, doc: Doc) -> Doc:
        source = DocText(doc)
        mentions = read_mentions(source, self.spans_key, keep_doc=False)
        # Stored mentions, even none, would tell the extractor that some were given.
        if (found := self.identify(source, mentions)) is not mentions:
            write_records(doc, MENTIONS, mention_records(source.starts, found))
        return doc

    def identify(self, source: DocText, mentions: list[Mention]) -> list[Mention]:
        """Return the same list if it has no mention to identify."""
        if not (own := with_labels(mentions, self.entity_labels)):
            return mentions
        doc = source.doc
        meanings = iter(meanings_in(self.names, source, own))
        linked = {
            (span.start_char, span.end_char): span.kb_id_
            for span in doc.spans.get(self.spans_key, doc.ents)
            if span.kb_id_ not in ("", "NIL")
        }
        return [
            self._identified(m, next(meanings), linked)
            if m.label.lower() in self.entity_labels
            else m
            for m in mentions
        ]

    def _identified(
        self, mention: Mention, meaning: Meaning, linked: dict[tuple[int, int], str]
    ) -> Mention:
        found, organism = meaning
        if mention.identifiers or mention.id or linked:
            found = self._given(mention, found, linked) or found
        if not (found or organism or mention.identifiers):
            return mention
        return Mention(
            mention.text,
            mention.start_char,
            mention.end_char,
            mention.label,
            mention.id,
            mention.doc,
            found,
            mention.organism or organism,
        )

    def _given(
        self, mention: Mention, meaning: Identifiers, linked: dict[tuple[int, int], str]
    ) -> Identifiers:
        given = [identifier.id for identifier in mention.identifiers]
        if not given and mention.id:
            given = standard_ids(str(mention.id))
        if not given and (kb_id := linked.get((mention.start_char, mention.end_char))):
            given = standard_ids(kb_id) or [kb_id]
        fallback = meaning[0].name if meaning else mention.text
        own_names = {
            id_: name for id_, name in mention.identifiers if name != mention.text
        }
        return tuple(
            Identifier(id_, gene.identifier.name)
            if (gene := self.names.gene(id_))
            else Identifier(id_, own_names.get(id_) or fallback)
            for id_ in given
        )

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.names.to_bytes()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.names = Names.from_bytes(bytes_data)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.names = _read(Path(path, FILE))
        return self


def _read(file: Path) -> Names:
    try:
        return Names.from_bytes(file.read_bytes(), str(file))
    except OSError as error:
        raise InputError(
            f"Cannot read {file}: {error}. Copy or save the pipeline again."
        ) from None


def find_linker(nlp: Language) -> NameLinker | None:
    return next(
        (pipe for _, pipe in nlp.components if isinstance(pipe, NameLinker)), None
    )


def attach_names(nlp: Language, paths: Paths) -> NameLinker:
    """Add name tables to a pipeline, which gets `guspee_names` if it lacks one.

    Unless it has tables of the user's, the component takes the extractor's mentions.
    """
    extractors = (
        name
        for name in nlp.component_names
        if nlp.get_pipe_meta(name).factory in EXTRACTOR_FACTORIES
    )
    config: dict[str, Any] = {}
    if first := next(extractors, None):
        own = nlp.get_pipe_config(first)
        labels = list(dict.fromkeys([*own["labels"], FAMILY.lower()]))
        config = {"labels": labels, "spans_key": own["spans_key"]}
    linker: Any = find_linker(nlp)
    if linker is None:
        linker = nlp.add_pipe(FACTORY, before=first, config=config)
    elif config and not linker.names.tables:
        names = linker.names
        linker = nlp.replace_pipe(linker.name, FACTORY, config=config)
        linker.names = names
    linker.add_names(paths)
    return linker
