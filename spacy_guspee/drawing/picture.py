"""A Doc's drawing, for a notebook or a file."""

from dataclasses import dataclass, field
from importlib.resources import files
from os import PathLike
from pathlib import Path

from spacy.tokens import Doc, Span

from ..errors import InputError
from ..events.extents import extent
from ..events.mentions import get_mentions
from ..events.storage import get_events
from ..events.structures import Event, Mention
from ..formats.output import replacing
from .svg import draw

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'">
<title>Events</title>
{}
</html>
"""


def stylesheet() -> str:
    return files("spacy_guspee.drawing").joinpath("drawing.css").read_text("utf8")


@dataclass(frozen=True)
class Picture:
    """A notebook shows it, and `str` gives it as a whole HTML page."""

    svg: str = field(repr=False)

    def _repr_html_(self) -> str:
        return f'<style>{stylesheet()}</style><div class="guspee">{self.svg}</div>'

    def __str__(self) -> str:
        return PAGE.format(self._repr_html_())


def render(
    doc: Doc | Span, path: str | PathLike[str] | None = None, *, overwrite: bool = False
) -> Picture:
    """Draw the mentions and events of a Doc, or those that lie wholly within a Span.

    path: An HTML file to write the picture to.
    overwrite: Whether to replace that file if it exists.
    """
    if not isinstance(doc, Doc | Span):
        raise InputError(
            f"render takes a Doc or a Span, not {type(doc).__name__}. Pass nlp(text)."
        )
    span = doc[:] if isinstance(doc, Doc) else doc
    whole = span.doc

    def is_inside(value: Event | Mention) -> bool:
        start, end = extent(value)
        return span.start_char <= start and end <= span.end_char

    picture = Picture(
        draw(
            span.text,
            span.start_char,
            filter(is_inside, get_events(whole) or ()),
            filter(is_inside, get_mentions(whole)),
            line_starts={token.idx for token in span if token.is_sent_start},
        )
    )
    if path is not None:
        if Path(path).exists() and not overwrite:
            raise InputError(
                f"{path} already exists. Choose another path, or pass overwrite=True."
            )
        with replacing(Path(path)) as draft:
            draft.write_text(str(picture), "utf8")
    return picture
