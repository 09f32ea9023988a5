"""A game as the site may show it. Its sealed transcript is withheld if anything in that is hidden."""

import json
from collections.abc import Iterable
from dataclasses import replace
from sqlite3 import Connection
from typing import NamedTuple

from referee.games.rules import Event
from referee.record.analysis.transcript import block_kinds, parse
from referee.record.reader import WITHHELD_FIELD
from referee.store.hidden import Covered, Hidden
from referee.store.published import Live, Published, Told
from referee.table.transcript import PlayedTurn, Transcript, transcript_hash


class Withheld(NamedTuple):
    reason: str
    id: str
    hash: str

    @property
    def notice(self) -> bytes:
        """What is published in the transcript's place."""
        return json.dumps({WITHHELD_FIELD: self.reason, "id": self.id, "hash": self.hash}).encode()


def public_transcript(db: Connection, game: str, now: float) -> bytes | Withheld | None:
    """What anyone may have of a game. None if there is no such game, or its ending is not public yet."""
    public = Published(db, now, {})
    sealed = public.transcript(game)
    return sealed and unless_withheld(game, sealed, public.hidden())


def unless_withheld(game: str, sealed: bytes, hidden: Hidden) -> bytes | Withheld:
    reasons = showable(parse(sealed), hidden)[1] if hidden.hidings else []
    return Withheld("; ".join(reasons), game, transcript_hash(sealed)) if reasons else sealed


def showable_live(live: Live, hidden: Hidden) -> Live:
    def shown(told: Told) -> Told:
        text = told.event.facts.get("text")
        return told._replace(event=_without(told.event, _covers([text], live.id, hidden))) if text else told

    return replace(live, events={round: list(map(shown, told)) for round, told in live.events.items()})


def _covers(texts: Iterable[str], game: str, hidden: Hidden) -> dict[str, str]:
    """For each of these that is hidden, what stands in its place."""
    return {text: cover for text in texts if isinstance(cover := hidden.message(text, game), Covered)}


def _without(event: Event, covers: dict[str, str]) -> Event:
    """An event may repeat the text of a move as one of its facts."""
    facts = {
        key: covers.get(fact, fact) if isinstance(fact, str) and key not in ("seat", "to") else fact
        for key, fact in event.facts.items()
    }
    return event._replace(facts=facts)


def showable(transcript: Transcript, hidden: Hidden) -> tuple[Transcript, list[str]]:
    """With the operator's reasons. Names and models stay: templates cover those wherever they stand."""
    if not hidden.hidings:
        return transcript, []
    moves = tuple(move for turn in transcript.turns for move in turn.moves)
    picks = {name for name, kind in block_kinds(transcript.game).items() if kind in ("seat", "choice")}
    written = {move for move in moves if move.name != "MODEL" and move.name not in picks}
    covers = _covers((move.text for move in moves if move in written), transcript.id, hidden)

    def shown(turn: PlayedTurn) -> PlayedTurn:
        sent = tuple(m._replace(text=covers.get(m.text, m.text)) if m in written else m for m in turn.moves)
        return replace(turn, moves=sent, events=tuple(_without(event, covers) for event in turn.events))

    seats = {
        code: replace(s, memory=hidden.notes(s.memory, s.player)) for code, s in transcript.seats.items()
    }
    texts = [*covers.values(), *(hidden.text(move.text) for move in moves if move.name == "MODEL")]
    for seat in seats.values():
        texts += [seat.memory, hidden.name(seat.name, seat.player), hidden.text(seat.model or "")]
    reasons = [hidden.game(transcript.id), *(text.reason for text in texts if isinstance(text, Covered))]
    transcript = replace(transcript, seats=seats, turns=tuple(map(shown, transcript.turns)))
    return transcript, list(dict.fromkeys(filter(None, reasons)))
