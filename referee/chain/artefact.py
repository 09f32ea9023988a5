"""The compiled pot, which ships in the package beside each earlier version that was released."""

import json
from functools import cache
from pathlib import Path
from typing import Any

FILES = {1: "Pot-1.json", 2: "Pot.json"}
NEWEST = max(FILES)


@cache
def artefact(version: int = NEWEST) -> dict[str, Any]:
    built: dict[str, Any] = json.loads(Path(__file__).with_name(FILES[version]).read_bytes())
    return built


def immutables(code: bytes, version: int = NEWEST) -> dict[str, int] | None:
    """What was fixed at deployment, if `code` is that version of our pot to the byte; else None."""
    expected = bytearray.fromhex(artefact(version)["runtime"][2:])
    values = {}
    for name, places in artefact(version)["immutables"].items():
        # Every copy must agree, or a look-alike could show one operator and obey another.
        word = code[places[0] : places[0] + 32].rjust(32, b"\0")
        values[name] = int.from_bytes(word)
        for place in places:
            expected[place : place + 32] = word
    return values if code == expected else None
