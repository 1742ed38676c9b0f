"""A small pipeline and tasks that go wrong on cue, for workers to import."""

import os
import signal
import time
from pathlib import Path

import spacy

from spacy_guspee.structure.limits import warn_of_limit


def load():
    return spacy.blank("en")


def load_and_die():
    os.kill(os.getpid(), signal.SIGKILL)


def obey(doc, document):
    command, _, argument = doc.text.partition(" ")
    if command == "raise":
        raise KeyError("on cue")
    if command == "warn":
        warn_of_limit("on cue")
    if command == "die":
        load_and_die()
    if command == "hang-once" and not Path(argument).exists():
        Path(f"{argument}.draft").write_text(str(os.getpid()))
        Path(f"{argument}.draft").rename(argument)
        time.sleep(60)
    return document.id


def vocab_size(doc, document):
    return len(doc.vocab.strings)
