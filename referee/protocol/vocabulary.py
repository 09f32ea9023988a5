"""The block names that a reply is read with. Each game has its own, so no game changes another's replies."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from referee.games import VERSIONS
from referee.games.rules import PRIVATE_BLOCKS, Form, Game

REQUEST = "TRANSCRIPT"  # a block only in a mail that is for no lobby and no table
KEYLESS = frozenset({"JOIN", "WALLET", "NAME", "ATTACH", REQUEST})
FREE_TEXT = frozenset({"NOTES", "THOUGHT"})  # no rival reads them during the game
_EVERYWHERE = (*sorted(KEYLESS - {REQUEST}), "PAY", "LEAVE", *PRIVATE_BLOCKS)


class Vocabulary:
    """The protocol's own blocks and those of `forms`, with the patterns that find their names."""

    def __init__(self, forms: Iterable[Form] = ()) -> None:
        self.kinds = {form.name: form.kind for form in forms} | dict.fromkeys(_EVERYWHERE, "text")
        self.addressed = frozenset(name for name, kind in self.kinds.items() if kind == "addressed")
        names = sorted(self.kinds, key=lambda name: (-len(name), name))
        spaced = "|".join(" ?".join(name) for name in names)  # a line may break inside a name
        self.head = re.compile(rf"(/?) ?({spaced})(?![a-z0-9])", re.ASCII | re.IGNORECASE)
        self.firm_head = re.compile(rf"(?:/ ?(?ai:{spaced})|{spaced})(?![\w'’-])")


@cache
def vocabulary_of(game: Game[Any, Any]) -> Vocabulary:
    return Vocabulary(game.forms)


LOBBY = Vocabulary()
# For a reader that is not told the game. Where two games give one name different kinds, the default's holds.
EVERY_GAME = Vocabulary(form for game in sorted(VERSIONS, key=lambda g: g.default) for form in game.forms)
