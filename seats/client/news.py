"""What a seat tells whoever runs it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from seats.brains.usage import Usage
from seats.client.received import Received

Kind = Literal["step", "trouble", "out", "result"]


@dataclass(frozen=True)
class News:
    address: str
    kind: Kind
    text: str
    letter: Received | None = None
    usage: Mapping[str, Usage] = field(default_factory=dict)  # with a result: each model's, in that game
