"""Holding a model to a JSON schema, once it has shown that it cannot write blocks.

The schema differs from turn to turn, and providers cache a prompt together with its schema. So a model that
writes good blocks is never sent one.
"""

import json
from typing import Any

from referee.table.moves import Moves, moves_schema
from referee.table.view import View
from seats.brains.failures import holds_move

LONGEST_TEXT = 1500  # characters. llama.cpp cannot make a grammar of a limit of 2,000
FEWEST_CHARACTERS_A_TOKEN = 3


class Constraint:
    """One brain's. Its seats may ask it from several threads, and each change is one assignment."""

    def __init__(self, max_tokens: int | None) -> None:
        self._max_tokens = max_tokens
        self.needed = False
        self.possible = True  # until the server refuses a schema, or ignores one

    def schema(self, view: View | None, *, lengths: bool) -> dict[str, Any] | None:
        """A small model writes until it is stopped, so the texts together are kept within `max_tokens`."""
        if not (view and self.needed and self.possible):
            return None
        texts = sum(len(form.targets) or 1 for form in view.forms.values() if not form.picks)
        share = (self._max_tokens or 0) * FEWEST_CHARACTERS_A_TOKEN // max(texts, 1)
        return moves_schema(view, min(share or LONGEST_TEXT, LONGEST_TEXT) if lengths else None)

    def read(self, view: View | None, text: str, *, constrained: bool) -> Moves | None:
        """The typed moves in an answer, if it was asked for them. Learns from what the answer holds."""
        if not constrained:
            self.needed = self.needed or bool(view and not holds_move(view, text))
            return None
        try:
            moves = json.loads(text.rpartition("</think>")[2].strip().strip("`").removeprefix("json"))
        except (ValueError, RecursionError):
            moves = None
        if not isinstance(moves, dict):
            self.possible = False
            return None
        return moves
