"""The entry point. Bad input ends in one message and exit status 1."""

import sys

import typer

from ..errors import InputError
from ..formats.signals import exiting_on_signals
from .citations import citations
from .curate import curate
from .evaluate import evaluate
from .export import export_database
from .extract import extract
from .parse import parse
from .train import train
from .triggers import triggers

app = typer.Typer(
    help="Extract nested biomedical events, and learn to from a database and plain text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    extract,
    curate,
    train,
    evaluate,
    triggers,
    parse,
    citations,
    export_database,
):
    app.command()(command)


def main() -> None:
    try:
        with exiting_on_signals():
            app(prog_name="guspee")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
