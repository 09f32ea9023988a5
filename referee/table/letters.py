"""The letters that ask a seat for its moves, drawn from its view."""

from collections.abc import Sequence
from typing import Any

from referee.games.rules import Move
from referee.protocol.letters import Letter, passage, write
from referee.table.view import View


def letter(kind: str, to: str, view: View, standing: Sequence[Move] | None = None, **facts: Any) -> Letter:
    """A turn, a reminder, a bounce, or a result that asks for notes."""
    game = view.prompter.game
    facts |= {"title": game.title, "kinds": game.kinds, "forms": passage("parts", "forms")(view)}
    facts |= {"id": view.id, "seat": view.seat, "key": view.key, "deadline": view.deadline}
    return write(kind, to, view=view, standing=standing, **facts)
