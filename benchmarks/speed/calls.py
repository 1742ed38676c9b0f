"""Run one way to read a JSON Lines file, and print the CPU seconds after loading.

It is run by its path and uses only the released API, so it can time any checkout.
"""

import json
import sys
from collections import deque
from functools import partial
from pathlib import Path
from time import process_time

import spacy

import spacy_guspee

way, source = sys.argv[1:]
texts = [json.loads(line)["text"] for line in Path(source).read_bytes().splitlines()]
yardstick = partial(spacy.load, "en_core_web_sm", exclude=["ner"])
nlp = yardstick() if way == "yardstick" else spacy_guspee.load()
nlp("IL-4 induces expression of CD23.")
start = process_time()
deque(map(nlp, texts) if way == "call" else nlp.pipe(texts, batch_size=32), 0)
print(process_time() - start)
