"""Trial turns: trying a brain before a game or a dollar rides on it, and again for as long as it fails."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from referee.errors import UserError
from referee.games import find_game
from referee.games.rules import code_names
from referee.table.setup import Player, Setup
from referee.table.table import Table
from seats.brains.background import in_background
from seats.brains.brain import Brain, NoMove, Question
from seats.brains.failures import holds_move
from seats.client.lineup import Lineup, Member
from seats.letter import NO_BLOCK, REPAIRS

SECONDS = 120
STAKED_PROOF = 120  # seconds for which a move vouches for a brain that is about to play for a dollar
NO_MOVE = "its replies held no move"


@dataclass
class Trials:
    lineup: Lineup
    game: str | None  # to try them on. A program that may know only one game waits until the seat has met it
    staked: bool = False
    patient: bool = True  # else a seat that fails its first trial stops
    whole_bench: bool = False  # else a brain from the bench is tried only when it is needed

    def __post_init__(self) -> None:
        self._passed = False
        if self.game:
            self.lineup.doubt(0)

    def allow(self, now: float, *, joining: bool) -> bool:
        """Whether the seat may JOIN or answer a PING. If not, `advance` sees to it. Raises UserError."""
        lineup = self.lineup
        if self.game is None:
            return True
        if self.staked:
            lineup.doubt(now - STAKED_PROOF)
        gives_up = joining and not (self.patient or self._passed or lineup.playing)
        if gives_up and (failure := lineup.own.failure):
            raise UserError(f"{failure.model} failed a trial turn, so nothing was staked: {failure.error}")
        allowed = lineup.is_proved and not any(map(self._is_untried, lineup.members))
        self._passed |= allowed
        return allowed

    def advance(self, now: float, wake: threading.Event, warn: Callable[[str], None], *, start: bool) -> None:
        """Takes the verdicts that are in. With `start`, begins the trials that are due."""
        lineup = self.lineup
        for member in lineup.members:
            if not (member.trial and member.trial.done()):
                continue
            error, earlier, member.trial = member.trial.exception(), member.failure, None
            if error:
                failure = lineup.failed(member, error, now)
                if not earlier:
                    warn(f"{failure.model} failed a trial turn: {failure.error}")
            else:
                lineup.worked(member, now, trial=True)
                if earlier:
                    warn(f"{earlier.model} works again")
        for member in lineup.members:
            needed = member is lineup.playing and not lineup.is_proved
            due = (member.failure or needed or self._is_untried(member)) and member.is_available(now)
            if due and start and self.game and not member.trial:
                member.trial = in_background(partial(try_out, member.brain, self.game, now), wake)

    def _is_untried(self, member: Member) -> bool:
        return self.whole_bench and member.failure is None and member.worked_at < 0


def try_out(brain: Brain, game: str, now: float) -> None:
    """Asks for a move in the first turn of a game that is never played. Raises BrainError."""
    rules = find_game(game)
    options = rules.options()
    seats = {seat: Player(seat, seat, seat, seat) for seat in code_names(options.seats)}
    table = Table(Setup(game, rules.rules, options.model_dump(mode="json"), "trial", "trial", seats, now))
    table.begin(now)
    assert table.turn
    view = table.view(next(iter(table.turn.asks)))
    question, error = Question(view), NoMove(NO_MOVE)
    for _ in range(1 + REPAIRS):
        try:
            reply = brain.reply(question, SECONDS)
        except NoMove as miss:
            error = miss
            continue
        if holds_move(view, reply.answer):
            return
        question = Question(view).repair(reply.text, (), NO_BLOCK)
        error = NoMove(f"{NO_MOVE}; the last began: {' '.join(reply.text.split())[:100]}")
    raise error
