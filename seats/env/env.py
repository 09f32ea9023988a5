"""A game that a program steps through: views out, moves in. The simulator plays on it too."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from referee.errors import UserError
from referee.games import DEFAULT_GAME, find_game
from referee.games.rules import Move, code_names
from referee.protocol.blocks import WHOLE_MAIL, Dropped
from referee.settings.files import mistakes
from referee.table.moves import Moves, check
from referee.table.play import NO_SLIPS, NOT_ASKED, Closed, Origin, Slips, digest
from referee.table.setup import FORMAT, Player, Setup, seating
from referee.table.table import NO_TALLY, Table
from referee.table.view import View

EPOCH = 1_767_225_600  # outside the mail the clock stands at 2026-01-01, so that transcripts repeat
_BOUNCED = Slips(bounces=1)


def refs(seats: int) -> list[str]:
    return [f"0x{place + 1:064x}" for place in range(seats)]


class Env:
    """One game at a time. `options` are those that a lobby can set. No visitor votes."""

    table: Table
    dropped: dict[str, list[Dropped]]
    """What the last step dropped of each seat's moves, with the reasons that a bounce would give."""

    def __init__(self, game: str = DEFAULT_GAME, **options: Any) -> None:
        self.game = find_game(game)
        try:
            self.options = self.game.options.model_validate(options).model_dump(mode="json")
        except ValidationError as error:
            raise UserError(f"in the options of {game}, {mistakes(error)}") from None
        self.seats = code_names(self.options["seats"])
        self._players = {
            ref: Player("", f"player {n}", f"player {n}", ref)
            for n, ref in enumerate(refs(len(self.seats)), 1)
        }
        self._source: tuple[Setup, str, Sequence[Closed]] | None = None  # of a "what if"
        self._views: dict[str, View] = {}

    @classmethod
    def from_transcript(cls, transcript: str | Path | bytes, turn: int) -> Self:
        """A game whose `reset` goes to that turn, counted from 1, of a transcript's file or bytes."""
        from referee.record.audit.replay import replay
        from referee.record.audit.verdict import Check, Problem
        from referee.record.reader import read_bytes

        try:
            source = replay(
                transcript if isinstance(transcript, bytes) else read_bytes(Path(transcript)), Check()
            )
        except Problem as error:
            raise UserError(f"that transcript cannot be played again: {error}") from None
        if not 1 <= turn <= len(source.play.closed):
            raise UserError(f"that game has turns 1 to {len(source.play.closed)}, and no turn {turn}")
        env = cls(source.setup.game)
        env.game, env.options, env.seats = source.play.game, source.setup.options, tuple(source.setup.seats)
        env._source = source.setup, source.play.id, source.play.closed[: turn - 1]
        return env

    def reset(self, seed: int | None = None) -> dict[str, View]:
        """The first turn's views, for the seats that it asks. One seed always deals the same game."""
        label = digest(["env", secrets.token_hex() if seed is None else int(seed)])
        if self._source:
            return self._branch(label)
        players = {seat: self._players[ref] for seat, ref in seating(label, self._players).items()}
        return self.begin(
            Table(Setup(self.game.name, self.game.rules, self.options, label, "", players, EPOCH))
        )

    def step(self, answers: Mapping[str, Moves | str]) -> dict[str, View]:
        """Plays the turn, and gives the next one's views, or none at the end. A seat left out is silent."""
        views = self._views
        if not views:
            raise UserError("no game is in play: call reset")
        moves, slips, self.dropped = [], {}, {}
        for seat, answer in answers.items():
            if seat not in views:
                self.dropped[seat] = [Dropped(WHOLE_MAIL, NOT_ASKED)]
                continue
            accepted, dropped = check(views[seat], answer or {})
            moves += accepted
            if dropped or (not accepted and isinstance(answer, str)):
                self.dropped[seat], slips[seat] = dropped, _BOUNCED
        return self.close(sorted(moves), slips)

    @property
    def rewards(self) -> dict[str, int]:
        """1 for a winner and -1 for a loser. All have 0 until the end, and in a draw."""
        winners = outcome.winners if (outcome := self.table.play.outcome) else ()
        return {seat: (1 if seat in winners else -1) if winners else 0 for seat in self.table.setup.seats}

    @property
    def transcript(self) -> bytes:
        if not self.table.over:
            raise UserError("a game has a transcript only when it is over")
        return self.table.transcript

    def begin(self, table: Table) -> dict[str, View]:
        """As `reset`, for a caller that has seated its own table. Views have keys if that has a secret."""
        self.table, self.dropped = table, {}
        self._deadline = table.setup.started + table.play.options.turn_seconds
        return self._ask()

    def close(self, moves: Sequence[Move], slips: Mapping[str, Slips] = NO_SLIPS) -> dict[str, View]:
        """As `step`, for moves that have passed `check`, in the order of their seats and labels."""
        self.table.play.close(moves, NO_TALLY, slips)
        return self._ask()

    def _ask(self) -> dict[str, View]:
        play = self.table.play
        while (turn := play.turn) and not turn.asks:
            play.close((), NO_TALLY)
        self._views = self.table.viewer.views(turn, self._deadline) if turn else {}
        return self._views.copy()

    def _branch(self, label: str) -> dict[str, View]:
        """It keeps the seed, and so the roles and draws. Money and models were the other game's."""
        assert self._source
        setup, game, closed = self._source
        seats = {
            seat: Player("", player.id, player.name, player.ref, memory=player.memory)
            for seat, player in setup.seats.items()
        }
        origin = Origin(game, len(closed) + 1, label[2:18])
        setup = replace(setup, seats=seats, secret="", origin=origin, format=FORMAT)
        setup = replace(setup, lobby=None, pot=None, experiment=None)
        return self.begin(
            Table(setup, [(turn.played.moves, turn.played.tally, turn.slips) for turn in closed])
        )
