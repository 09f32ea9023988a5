"""One game in play. It is told of mails and of the time, and answers with letters.

Invariants:
- A table is its setup, its closed turns and its open turn; all else is derived from those.
- A seat's letters depend only on what that seat may know, keys and hashes aside.
- A player's mistake is a value that becomes a bounce. It never raises, and never moves a deadline.
- The transcript is sealed once, when the game is decided or cancelled. The afterword, in which seats
  rewrite their long-term notes, comes after it and is no part of it.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from referee.games.rules import REMOVED, Move, Turn, visible
from referee.protocol.blocks import WHOLE_MAIL, Dropped, read_bodies
from referee.protocol.incoming import Incoming
from referee.protocol.letters import Letter, write
from referee.protocol.reasons import QUOTED, Reason
from referee.protocol.vocabulary import KEYLESS, vocabulary_of
from referee.table import pace, transcript
from referee.table.open_turn import ANSWERS_A_TURN, MAILS_A_TURN, OpenTurn
from referee.table.play import Play, Slips, refusal
from referee.table.setup import Setup
from referee.table.view import FILE_NAME, View
from referee.table.viewer import Viewer, afterword
from referee.table.window import Window

NO_TALLY: Mapping[str, int] = {}
_NO_TURN = Reason("no-turn", "no turn is open for you")


class Table:
    def __init__(
        self,
        setup: Setup,
        closed: Iterable[tuple[Sequence[Move], Mapping[str, int], Mapping[str, Slips]]] = (),
        open_turn: OpenTurn | None = None,
        url: str | None = None,
    ) -> None:
        """A new table, to `begin`; or a stored one, from its closed turns and its open turn."""
        self.setup = setup
        self.play = Play(setup.game, setup.rules, setup.options, setup.seed, setup.origin)
        for moves, tally, slips in closed:
            self.play.close(moves, tally, slips)
        self.open_turn = open_turn  # None before the game begins, and when nothing more will be asked
        self.id = self.play.id
        self._site, self.url = url, url and f"{url}/games/{self.id}.json"
        self.cancelled: str | None = None
        self.viewer = Viewer(setup, self.play)
        self._vocabulary = vocabulary_of(self.play.game)

    @property
    def number(self) -> int:
        """Of the open turn, counting from 1."""
        return len(self.play.closed) + 1

    @property
    def over(self) -> bool:
        return self.play.turn is None or self.cancelled is not None

    @property
    def turn(self) -> Turn | None:
        if self.open_turn is None:
            return None
        return self.play.turn or afterword(self.setup.seats)

    @cached_property
    def record(self) -> transcript.Transcript:
        if not self.over:
            raise ValueError("a transcript is sealed only when the game is over")
        return transcript.record(self.setup, self.play, self.cancelled)

    @cached_property
    def transcript(self) -> bytes:
        return transcript.seal(self.record)

    def key(self, seat: str) -> str | None:
        """The seat's key, if the open turn asks it."""
        return self.viewer.key(seat, self.number) if (turn := self.turn) and seat in turn.asks else None

    def view(self, seat: str) -> View:
        """Of a seat that the open turn asks."""
        assert self.turn and self.open_turn
        alone = self.turn._replace(asks={seat: self.turn.asks[seat]})
        return self.viewer.views(alone, self.open_turn.window.printed)[seat]

    def closing_time(self) -> float | None:
        """`close` is right once all mail received up to this time has been passed to `receive`."""
        turn = self.turn
        if self.open_turn is None or turn is None:
            return None
        return self.open_turn.closing_time(turn, self.play.options.quiet_seconds)

    def begin(self, now: float) -> list[Letter]:
        return self._open(now, pace.next_dawn(self.play.options, now))

    def close(self, now: float, tally: Mapping[str, int] = NO_TALLY) -> list[Letter]:
        open_turn = self.open_turn
        if open_turn is None or self.play.turn is None:
            self.open_turn = None
            return []
        events = self.play.close(open_turn.moves(), tally, open_turn.slips()).events
        letters = self._open(now, open_turn.next_dawn)
        for event in events:
            if event.kind == REMOVED and not self.over:
                seat, news = event.facts["seat"], self.viewer.prompter.tell(visible(events, None))
                letters.append(self._write("out", seat, news=news))
        return letters

    def cancel(self, reason: str) -> list[Letter]:
        if self.over:
            raise ValueError("the game is over")
        self.cancelled, self.open_turn = reason, None
        return self._results()

    def receive(self, seat: str, mail: Incoming) -> Letter | None:
        """Takes a seat's mail. The answer, if there is one, is a bounce or the seat's position."""
        open_turn, turn = self.open_turn, self.turn
        if open_turn is None or turn is None:
            return None
        hand = open_turn.hand(seat)
        if hand.mails >= MAILS_A_TURN:
            return None
        hand.mails += 1
        key = self.key(seat) if open_turn.window.admits(mail.received) else None
        reading = read_bodies(mail.bodies(), key, self._keys_given(seat) - {key}, self._vocabulary)
        moves, dropped = [], list(reading.dropped)
        blocks = reading.blocks
        if blocks and dropped:  # a quotation of the seat's own earlier mail needs no answer
            stands = {(move.name, move.to) for move in hand.standing()}
            dropped = [d for d in dropped if d.reason is not QUOTED or (d.name, d.to) not in stands]
        if any(block.name in KEYLESS for block in blocks):  # a JOIN is not for a table, nor is its MODEL
            blocks = tuple(block for block in blocks if block.name not in (*KEYLESS, "MODEL"))
        for block in blocks:
            move = Move(seat, block.name, block.to, block.text)
            if reason := refusal(self.play.options, turn, move) if key else _NO_TURN:
                dropped.append(Dropped(block.name, reason, block.to))
            else:
                moves.append(move)
        bounced = bool(dropped) or not (moves or mail.automatic)
        if key and (bounced or any(move.name != "MODEL" for move in moves)):
            hand.count_reply(bounced)
        if key and (moves or dropped):
            hand.take(moves, bool(dropped), (mail.date or mail.received, mail.received))
            open_turn.last_move = max(open_turn.last_move, mail.received)
        if not bounced or hand.answers >= ANSWERS_A_TURN:
            return None
        hand.answers += 1
        return self._answer(seat, key, dropped)

    def unreadable(self, seat: str, reason: str) -> Letter | None:
        """A mail under the seat's address was refused unread. It is unproved, so it spends none of the
        seat's allowances: the caller caps these."""
        dropped = Dropped(WHOLE_MAIL, Reason("unreadable", reason))
        return self._answer(seat, self.key(seat), [dropped]) if self.open_turn else None

    def position(self, seat: str) -> Letter | None:
        """Where the seat stands. It spends none of the seat's allowances either."""
        return self._answer(seat, self.key(seat), []) if self.open_turn else None

    def has_given(self, seat: str, key: str) -> bool:
        """Whether that is or was one of the seat's keys."""
        return key in self._keys_given(seat)

    def memories(self) -> dict[str, str]:
        """The long-term notes sent in the afterword so far."""
        moves = self.open_turn.moves() if self.open_turn and self.over else []
        return {move.seat: move.text for move in moves if move.name == "NOTES"}

    def _keys_given(self, seat: str) -> set[str]:
        return {*(self.viewer.key(seat, n + 1) for n in range(self.number)), *self.setup.seats[seat].old_keys}

    def _answer(self, seat: str, key: str | None, dropped: list[Dropped]) -> Letter:
        assert self.turn and self.open_turn
        if not key:
            out = not self.over and seat not in self.turn.living
            return self._write("bounce", seat, dropped=dropped, out=out)
        kind = "bounce" if dropped or self.over else "reminder"
        return self._ask(kind, seat, dropped=dropped, standing=self.open_turn.hand(seat).standing())

    def _open(self, now: float, dawn: float) -> list[Letter]:
        play, turn = self.play, self.play.turn
        if turn and turn.pause:
            ends, next_dawn = pace.pause_times(play.options, turn.pause, max(now, dawn))
            self.open_turn = OpenTurn(Window(0, ends, ends), dawn, next_dawn)
            return []
        if turn is None and not play.game.remembers:
            self.open_turn = None
            return self._results()
        self.open_turn = OpenTurn(Window.open(now, play.options.turn_seconds), dawn, dawn)
        return [self._ask("turn", seat) for seat in turn.asks] if turn else self._results()

    def _write(self, kind: str, seat: str, **facts: Any) -> Letter:
        """To a seat that is asked nothing."""
        to = self.setup.seats[seat].address
        return write(kind, to, seat=seat, title=self.play.game.title, id=self.id, key=None, **facts)

    def _ask(self, kind: str, seat: str, **facts: Any) -> Letter:
        player, view = self.setup.seats[seat], self.view(seat)
        written = view.letter(kind, player.address, **facts)
        return written._replace(attachment=(FILE_NAME, view.to_json())) if player.wants_view else written

    def _results(self) -> list[Letter]:
        events = self.play.events
        facts = {
            "record": self.record,
            "hash": transcript.transcript_hash(self.transcript),
            "url": self.url,
            "site": self._site,
            "story": self.viewer.prompter.tell(events if self.open_turn else visible(events, None)),
        }
        write = self._ask if self.open_turn else self._write
        attachment = transcript.FILE_NAME, self.transcript
        return [
            write("result", seat, player=player, **facts)._replace(attachment=attachment)
            for seat, player in self.setup.seats.items()
        ]
