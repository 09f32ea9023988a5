"""Taking players' text off the site. Each hiding is a row that the site reads, so no tick is needed."""

import re
from sqlite3 import Connection

from referee.errors import UserError
from referee.games import find_game
from referee.operations import who
from referee.operations.requests import public_reason, whole_id
from referee.site.slugs import anchor
from referee.store import hidden, people, tables
from referee.store.hidden import Hiding, Kind

SHORTEST_TEXT = 4
_LINK = re.compile(r"(?:.*/games/)?(0x[0-9a-f]{6,64}|[0-9a-f]{6,64})(?:/[^#]*)?(?:#(.*))?", re.IGNORECASE)


def hide(db: Connection, kind: Kind, what: str, reason: str, now: float, after: str | None = None) -> Hiding:
    """`after` narrows a player's notes to those written after one game."""
    reason, subject = public_reason(reason), None
    texts: set[str] = set()
    if after and kind != "notes":
        raise UserError("--game goes with `referee hide notes` only")
    if kind == "game":
        subject = _link(db, what)[0]
    elif kind == "message":
        subject, place = _link(db, what)
        texts = {_message(db, subject, place)}
    elif kind == "name":
        subject, names = _player(db, what)
        texts = {name for name in names if hidden.fold(name) == hidden.fold(what)} or names
    elif kind == "notes":
        subject = _player(db, what)[0]
        if not (texts := hidden.notes_of(db, subject, after and _link(db, after)[0])):
            raise UserError(
                f"player {subject} has written no notes after {'that' if after else 'any'} game. "
                "To hide notes from within a game, give their link to `referee hide message`"
            )
    else:
        texts = {hidden.fold(what)}
        if len(hidden.fold(what)) < SHORTEST_TEXT:
            raise UserError(f"give at least {SHORTEST_TEXT} characters: whatever holds them is hidden")
    if any(len(text) >= SHORTEST_TEXT and hidden.fold(text) in hidden.fold(reason) for text in texts):
        raise UserError("the reason is published, so it must not repeat what is hidden")
    return hidden.add(db, kind, subject, texts, reason, now)


def _link(db: Connection, link: str) -> tuple[str, str]:
    """The game's whole id, and what follows the #."""
    found = _LINK.fullmatch(link.strip().removesuffix(".json"))
    return whole_id(db, found[1] if found else link), (found and found[2]) or ""


def _message(db: Connection, game: str, place: str) -> str:
    if not place:
        raise UserError("give the link of the # beside the message, such as https://…/games/0x…/#t3-A-to-B")
    kinds = find_game(*tables.rules_of(db, game)).kinds
    for number, turn in enumerate(tables.turns(db, game), 1):
        for move in turn.moves:
            if anchor(number, move.seat, move.name, move.to) == place and move.name != "MODEL":
                if kinds.get(move.name) in ("seat", "choice"):
                    raise UserError(f"{place} holds no text of a player's, and the result depends on it")
                return move.text
    raise UserError(f"game {game} has no message {place!r}; copy the link of the # beside it")


def _player(db: Connection, given: str) -> tuple[str, set[str]]:
    """Its id, and every name under which it has been seated."""
    given = found[1] if (found := re.search(r"/players/(\w+)", given)) else given
    persons = who.find(db, given)
    seats = [seat for seat in people.seats(db) if seat.person in persons]
    ids = sorted({seat.id for seat in seats})
    if not ids:
        raise UserError("that player has not been seated, so the site shows nothing of it")
    if ids[1:]:
        raise UserError(f"that fits {len(ids)} players; give one's id: {', '.join(ids[:10])}")
    return ids[0], {seat.name for seat in seats}
