"""One simulated game: the real table, with each letter turned into a question for a brain.

A turn closes only when every seat that it asks has replied, so no failure can pass for silence.
The order in which replies arrive changes nothing.
"""

from collections.abc import Iterator
from typing import NamedTuple

from referee.protocol.incoming import Incoming
from referee.protocol.letters import Letter
from referee.table.play import MODEL_LIMIT
from referee.table.setup import Setup
from referee.table.table import Table
from seats.brains.brain import Reply
from seats.letter import REPAIRS, repair_prompt
from seats.simulation.cast import Actor


class Question(NamedTuple):
    match: "Match"
    actor: Actor
    turn: int
    seat: str
    attempt: int
    prompt: str
    letter: str  # the turn's own


class Match:
    def __init__(self, name: str, setup: Setup, actors: dict[str, Actor], *, afterword: bool = False) -> None:
        """With `afterword`, each seat gets the result letter and may rewrite its long-term notes."""
        self.name = name
        self.table = Table(setup)
        self.seconds = self.table.play.options.turn_seconds
        self.notes: dict[str, str] = {}  # the long-term notes written after it, by player
        self._actors, self._afterword = actors, afterword
        self._now = setup.started
        self._awaited = 0

    @property
    def finished(self) -> bool:
        return self.table.over and not self._awaited

    def play_out(self) -> Iterator[tuple[Question, Reply]]:
        """The whole game, one reply at a time, for brains that never keep anyone waiting."""
        questions = self.begin()
        for question in questions:  # which grows as it is walked
            reply = question.actor.brain.reply(question.prompt, self.seconds)
            yield question, reply
            questions += self.take(question, reply)

    def begin(self) -> list[Question]:
        return self._questions(self.table.begin(self._now))

    def take(self, question: Question, reply: Reply) -> list[Question]:
        """What must be asked because of this reply: a repair, the next turn, or nothing."""
        table, seat = self.table, question.seat
        answer = self._deliver(seat, reply.text)
        if not question.actor.scripted:
            # After the reply, so that it replaces whatever a model says of itself.
            self._deliver(seat, f"[MODEL {table.key(seat)}] {reply.model[:MODEL_LIMIT]} [/MODEL]")
        if answer and question.attempt < REPAIRS:
            again = answer.kind == "reminder"  # which holds the whole turn
            prompt = answer.body if again else repair_prompt(question.letter, reply.text, answer.body)
            return [question._replace(attempt=question.attempt + 1, prompt=prompt)]
        self._awaited -= 1
        return [] if self._awaited else self._questions(self._close())

    def _close(self) -> list[Letter]:
        table = self.table
        if table.over:
            self.notes = {self._actors[seat].name: text for seat, text in table.memories().items()}
        return [
            letter for letter in table.close(self._now, farewells=self._afterword) if letter.kind != "out"
        ]

    def _deliver(self, seat: str, text: str) -> Letter | None:
        return self.table.receive(seat, Incoming(lambda: (text,), self._now))

    def _questions(self, letters: list[Letter]) -> list[Question]:
        table = self.table
        while not (letters or table.over):  # a pause, which asks no seat
            letters = self._close()
        number, questions = table.number, []
        for letter in letters:
            seat, body = letter.to, letter.body  # a simulated seat's address is its code name
            questions.append(Question(self, self._actors[seat], number, seat, 0, body, body))
        self._awaited = len(questions)
        return questions
