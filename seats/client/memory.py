"""All that seats must not forget in a crash, in one file that is replaced whole.

A letter leaves `unread`, changes its seat's position and queues the answer in a single save, and nothing
is sent or signed away before that save. So the process may die anywhere.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from referee.errors import UserError
from referee.mail.mailbox import Entry, Outgoing
from referee.protocol.letter_reader import LetterText
from referee.table.view import View
from seats.brains.brain import Question
from seats.letter import view_of

Stage = Literal["idle", "joining", "invited", "waiting", "seated", "over"]


class InUse(UserError):
    """Another process has the seat."""


class Invoice(BaseModel):
    """An invitation that the seat has agreed to pay."""

    key: str
    ref: str
    valid_before: int


class OpenTurn(BaseModel):
    key: str
    subject: str
    message_id: str | None
    letter: str
    deadline: float
    wanted: bool = True  # the brain owes a reply or a repair
    reply: str | None = None
    replied_at: float = 0
    bounce: str | None = None
    repairs: int = 0
    attached: str | None = None  # the letter's turn.json

    @cached_property
    def view(self) -> View:
        view = view_of(self.letter, self.attached)
        assert view  # a turn is opened only by a letter that has one
        return view

    @property
    def question(self) -> Question:
        question = Question(self.view, self.letter)
        if not self.bounce:
            return question
        faults = [f"{cause.block}: {cause.words}" for cause in LetterText(f".\n\n{self.bounce}").dropped]
        return question.repair(self.reply or "", faults, self.bounce)


class Ping(BaseModel):
    """One that is still to be answered."""

    subject: str
    message_id: str | None


class Position(BaseModel):
    venue: str = ""  # the referee, lobby and wallet that all this holds for
    stage: Stage = "idle"
    dated: float = 0  # of the newest letter that moved the seat on
    asked: bool = False  # for its position, with no answer yet
    bill: Invoice | None = None
    ping: Ping | None = None
    ponged: str | None = None
    key: str | None = None  # of the lobby's newest letter
    game: str | None = None
    number: int = 0
    turn: OpenTurn | None = None
    ended: list[str] = []
    seen: list[str] = []


class Memory(BaseModel):
    mailbox: str = ""
    cursor: str | None = None
    floor: float = 0  # mail that arrived before this is not for us to answer
    unread: list[Entry] = []
    outbox: list[Outgoing] = []
    staked: list[str] = []  # the ref of every dollar that was ever agreed to
    seats: dict[str, Position] = {}


class MemoryFile:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._saved = file.read_bytes() if file.exists() else b"{}"
        try:
            self.memory = Memory.model_validate_json(self._saved)
        except ValidationError:
            raise UserError(
                f"{file} is damaged. Deleting it starts the count for the spending cap again"
            ) from None

    def save(self) -> None:
        if (content := self.memory.model_dump_json().encode()) == self._saved:
            return
        draft = self.file.with_suffix(".draft")
        draft.touch(mode=0o600)  # it holds the open turn's key and secrets
        with draft.open("wb") as out:
            out.write(content)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(self.file)
        self._saved = content


@contextmanager
def remembering(config: Path) -> Iterator[MemoryFile]:
    """The memory that lies beside a settings file, for one process at a time."""
    lock = FileLock(config.with_suffix(".lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InUse(f"another process is playing from {config}") from None
    try:
        yield MemoryFile(config.with_suffix(".state.json"))
    finally:
        lock.release()
