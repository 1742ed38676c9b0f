"""Open the components that earlier releases stored.

Format 1 left the settings in the code. `format-1.json` has them as they were, and never
changes.
"""

import json
from importlib.resources import files

import srsly


def upgraded_from_1(weights: bytes) -> bytes:
    frozen = json.loads(files(__package__).joinpath("format-1.json").read_bytes())
    stored = srsly.msgpack_loads(weights)
    for node, attrs in zip(stored["nodes"], stored["attrs"], strict=True):
        if node["name"] in frozen:
            own = (
                srsly.msgpack_loads(attrs["settings"]) if "settings" in attrs else "{}"
            )
            attrs["settings"] = json.dumps(frozen[node["name"]] | json.loads(own))
    if "schema" in stored["attrs"][0]:
        stored["attrs"][0]["modality_settings"] = json.dumps(frozen["modality"])
    return bytes(srsly.msgpack_dumps(stored))
