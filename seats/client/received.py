"""A letter that is proved to be from the referee, and to this seat."""

from dataclasses import dataclass

from referee.protocol.letter_reader import LetterText


@dataclass
class Received(LetterText):
    subject: str
    body: str
    date: float
    fingerprint: str
    message_id: str | None = None
    transcript: bytes | None = None
    attached: bytes | None = None  # its turn.json
    audit: str | None = None  # of a result: the verdict on that transcript, by the seat's own mail

    def __post_init__(self) -> None:
        super().__init__(self.body)
