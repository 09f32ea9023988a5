"""One simulated game: an environment whose views go to brains, with repairs as by mail.

A turn closes only when every seat that it asks has replied, so no failure can pass for silence.
The order in which replies arrive changes nothing.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from referee.protocol.blocks import label
from referee.table.moves import check, written
from referee.table.open_turn import OpenTurn
from referee.table.play import MODEL_LIMIT
from referee.table.setup import Setup
from referee.table.table import Table
from referee.table.view import View
from referee.table.window import Window
from seats.brains.brain import Question, Reply
from seats.env import Env
from seats.letter import NO_BLOCK, REPAIRS
from seats.simulation.cast import Actor

_NO_CLOCK = Window(0, 0, 0)


class Request(NamedTuple):
    """A question, with its place in the journal."""

    match: "Match"
    actor: Actor
    turn: int
    seat: str
    attempt: int
    question: Question

    def ask(self) -> Reply:
        return self.actor.brain.reply(self.question, self.match.table.play.options.turn_seconds)


class Match:
    def __init__(self, name: str, setup: Setup, actors: dict[str, Actor]) -> None:
        self.name = name
        self.table = Table(setup)
        self.notes: dict[str, str] = {}  # the long-term notes written after it, by player
        self._env, self._actors = Env(setup.game), actors
        self._awaited: dict[str, Question] = {}

    @property
    def finished(self) -> bool:
        return self.table.over and not self._awaited

    def play_out(self) -> Iterator[tuple[Request, Reply]]:
        """The whole game, one reply at a time, for brains that never keep anyone waiting."""
        requests = self.begin()
        for request in requests:  # which grows as it is walked
            reply = request.ask()
            yield request, reply
            requests += self.take(request, reply)

    def begin(self) -> list[Request]:
        return self._ask(self._env.begin(self.table))

    def take(self, request: Request, reply: Reply) -> list[Request]:
        """What must be asked because of this reply: a repair, the next turn, or nothing."""
        seat, view = request.seat, request.question.view
        assert view
        hand = self._open.hand(seat)
        moves, dropped = check(view, reply.answer)
        bounced = bool(dropped) or (not moves and reply.moves is None)
        if not request.actor.scripted:  # last, so that it replaces whatever a model says of itself
            moves += check(view, {"model": reply.model[:MODEL_LIMIT]})[0]
        hand.take(moves, bounced, (0, 0))
        hand.count_reply(bounced)
        hand.cut += reply.cut
        if bounced and request.attempt < REPAIRS:
            bounce = (
                view.letter("bounce", seat, hand.standing(), dropped=dropped).body if dropped else NO_BLOCK
            )
            faults = [f"{label(entry)}: {entry.reason}" for entry in dropped]
            question = self._awaited[seat].repair(reply.text or written(view, reply.answer), faults, bounce)
            return [request._replace(attempt=request.attempt + 1, question=question)]
        del self._awaited[seat]
        return [] if self._awaited else self._close()

    def _close(self) -> list[Request]:
        table, moves = self.table, self._open.moves()
        if table.over:
            self.notes = {self._actors[move.seat].name: move.text for move in moves if move.name == "NOTES"}
            return []
        if views := self._env.close(moves, self._open.slips()):
            return self._ask(views)
        if not (noting := [seat for seat, actor in self._actors.items() if actor.keeps_notes]):
            return []
        results = {result.to: result.body for result in table.begin(table.setup.started)}
        return self._ask({seat: table.view(seat) for seat in noting}, results)

    def _ask(self, views: Mapping[str, View], letters: Mapping[str, str] | None = None) -> list[Request]:
        """`letters` are by address, which for a simulated seat is its code name."""
        self._open = OpenTurn(_NO_CLOCK, 0, 0)
        self._awaited = {
            seat: Question(view, letters[seat] if letters else "") for seat, view in views.items()
        }
        number, actors = self.table.number, self._actors
        return [Request(self, actors[seat], number, seat, 0, asked) for seat, asked in self._awaited.items()]
