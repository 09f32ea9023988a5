"""Taking players' text off the site. Each hiding is a row that the site reads, so no tick is needed."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from sqlite3 import Connection
from typing import NamedTuple

from referee.errors import UserError
from referee.games import find_game
from referee.games.rules import Move
from referee.operations import who
from referee.operations.requests import public_reason, whole_id
from referee.site.slugs import anchor
from referee.store import hidden, tables
from referee.store.hidden import Covered, Hidden, Hiding, Kind

SHORTEST_TEXT = 4
QUOTED_WORDS = 6  # so many in a row are taken for a quotation
_DETAIL = re.compile(r"\d[\d ().-]{5,}\d|[\w.+-]{1,64}@[\w.-]*\w")  # a phone number or a mail address
_LINK = re.compile(r"(?:.*/games/)?(0x[0-9a-f]{6,64}|[0-9a-f]{6,64})(?:/[^#]*)?(?:#(.*))?", re.IGNORECASE)


class Place(NamedTuple):
    """One text of a player's, wherever the site shows it."""

    game: str
    link: str
    """As `hide message` takes it; for what is no message, in words."""
    text: str
    cover: Callable[[Hidden, str], str]

    def is_hidden(self, by: Hidden) -> bool:
        return bool(by.game(self.game)) or isinstance(self.cover(by, self.text), Covered)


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


def reach(db: Connection, made: Hiding) -> tuple[list[Place], list[Place]]:
    """The places that it hides, and those still shown that repeat its words or a telling part of them."""
    alone, all = Hidden((made,)), hidden.load(db)
    wholes, marks = list(map(hidden.fold, made.texts)), {mark for text in made.texts for mark in _marks(text)}
    covered, left = [], []
    for place in (place for place in _places(db) if place.text):
        if place.is_hidden(alone):
            covered.append(place)
        elif not place.is_hidden(all) and wholes:
            folded = hidden.fold(place.text)
            if any(whole in folded for whole in wholes if whole[2:]) or not marks.isdisjoint(_marks(folded)):
                left.append(place)
    return covered, left


def _marks(text: str) -> Iterator[tuple[str, ...]]:
    """What another text may share with this one, whatever its punctuation."""
    words = re.findall(r"\w+", text := text.casefold())
    yield from zip(*(words[n:] for n in range(QUOTED_WORDS)), strict=False)
    yield from ((re.sub(r"\W", "", detail),) for detail in _DETAIL.findall(text))


def _places(db: Connection) -> Iterator[Place]:
    for game, setup in hidden.setups(db):
        for seat, player in setup.seats.items():
            for what, text, cover in (
                ("name", player.name, partial(Hidden.name, player=player.id)),
                ("model", player.model or "", Hidden.text),
                ("long-term notes", player.memory, partial(Hidden.notes, player=player.id)),
            ):
                yield Place(game, f"{game[:10]}, the {what} of seat {seat}", text, cover)
        for place, move, is_pick in _moves(db, game):
            cover = Hidden.text if move.name == "MODEL" else partial(Hidden.message, game=game)
            if not is_pick:
                yield Place(game, f"{game[:10]}#{place}", move.text, cover)
    for game, writer, text in hidden.notes_after(db):
        link = f"{game[:10]}, the later notes of player {writer}"
        yield Place(game, link, text, partial(Hidden.notes, player=writer))


def _moves(db: Connection, game: str) -> Iterator[tuple[str, Move, bool]]:
    """Each with its anchor, and whether it only picks a seat or a word."""
    kinds = find_game(*tables.rules_of(db, game)).kinds
    for number, turn in enumerate(tables.turns(db, game), 1):
        for move in turn.moves:
            yield anchor(number, *move[:3]), move, kinds.get(move.name) in ("seat", "choice")


def _link(db: Connection, link: str) -> tuple[str, str]:
    """The game's whole id, and what follows the #."""
    found = _LINK.fullmatch(link.strip().removesuffix(".json"))
    return whole_id(db, found[1] if found else link), (found and found[2]) or ""


def _message(db: Connection, game: str, place: str) -> str:
    if not place:
        raise UserError("give the link of the # beside the message, such as https://…/games/0x…/#t3-A-to-B")
    for found, move, is_pick in _moves(db, game):
        if found == place and is_pick:
            raise UserError(f"{place} holds no text of a player's, and the result depends on it")
        if found == place and move.name != "MODEL":
            return move.text
    raise UserError(f"game {game} has no message {place!r}; copy the link of the # beside it")


def _player(db: Connection, given: str) -> tuple[str, set[str]]:
    """Its id, and every name under which it has been seated."""
    given = found[1] if (found := re.search(r"/players/(\w+)", given)) else given
    persons = who.find(db, given)
    seats = [seat for seat in who.all_seats(db) if seat.person in persons]
    ids = sorted({seat.id for seat in seats})
    if not ids:
        raise UserError("that player has not been seated, so the site shows nothing of it")
    if ids[1:]:
        raise UserError(f"that fits {len(ids)} players; give one's id: {', '.join(ids[:10])}")
    return ids[0], {seat.name for seat in seats}
