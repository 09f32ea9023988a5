"""Where a seat and an agent meet: the seat leaves a letter here, and the agent leaves its reply."""

import threading
from dataclasses import dataclass

from referee.errors import UserError
from seats.brains.brain import BrainError, Reply
from seats.client.news import News

GRACE = 60  # a printed deadline is a floor


@dataclass(eq=False)
class _Offer:
    letter: str
    shown: bool = False
    reply: str | None = None


class Handoff:
    """To the seat it is a brain."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._changed = threading.Condition()
        self._offer: _Offer | None = None
        self._news: list[str] = []
        self._urgent = False

    def reply(self, letter: str, seconds: float) -> Reply:
        with self._changed:
            self._offer = offer = _Offer(letter)
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._offer is not offer, seconds + GRACE)
            if self._offer is offer:
                self._offer = None
        if offer.reply is None:
            raise BrainError("the agent gave no reply in time")
        return Reply(offer.reply, self.model)

    def tell(self, news: News) -> None:
        if news.letter is None:
            self.announce(news.text, urgent=False)
            return
        with self._changed:
            self._offer = None  # the seat is out, or the game is over
            # A result that asks for notes comes whole as the next letter to answer.
            self.announce(news.text if news.letter.key else news.letter.body, urgent=not news.letter.key)

    def announce(self, text: str, *, urgent: bool = True) -> None:
        with self._changed:
            self._news.append(text)
            self._urgent = self._urgent or urgent
            self._changed.notify_all()

    def take(self, seconds: float) -> tuple[list[str], str | None]:
        """What has happened since the last call, and the letter that awaits a reply."""
        with self._changed:
            self._changed.wait_for(lambda: self._offer or self._urgent, seconds)
            news, self._news, self._urgent = self._news, [], False
            if self._offer is None:
                return news, None
            self._offer.shown = True
            return news, self._offer.letter

    def answer(self, text: str) -> None:
        with self._changed:
            if self._offer is None or not self._offer.shown:
                raise UserError("no letter that you have read awaits a reply. Call wait_for_letter")
            self._offer.reply, self._offer = text, None
            self._changed.notify_all()
