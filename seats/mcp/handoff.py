"""Where a seat and an agent meet: the seat leaves its open turn here, and the agent leaves its moves."""

import threading
from dataclasses import dataclass, field

from referee.errors import UserError
from referee.protocol.blocks import Block, Reading, label
from referee.protocol.letter_reader import LetterText
from referee.table.moves import Moves, read_answer
from referee.table.open_turn import MAILS_A_TURN
from referee.table.view import View
from seats.client.memory import OpenTurn
from seats.client.news import News
from seats.mcp.pages import pages, record_text, turn_text

GRACE = 60  # a printed deadline is a floor


@dataclass
class Offer:
    """The open turn, as the agent has it."""

    view: View
    text: str
    standing: dict[str, Block] = field(default_factory=dict)  # by label
    unsent: dict[str, Block] = field(default_factory=dict)
    shown: bool = False
    mails: int = 0

    @property
    def missing(self) -> list[str]:
        """The required moves that do not stand."""
        names = {block.name for block in self.standing.values()}
        return [name for name, form in self.view.forms.items() if form.required and name not in names]

    @property
    def answered(self) -> bool:
        return bool(self.standing.keys() - {"MODEL"}) and not self.missing

    @property
    def stands(self) -> list[str]:
        """As a bounce lists them, such as "TO B" and "VOTE D"."""
        picks = {name for name, form in self.view.forms.items() if form.picks}
        return [f"{name} {b.text}" if name in picks else name for name, b in sorted(self.standing.items())]

    def written(self, blocks: dict[str, Block]) -> str:
        return "".join(f"{block.written(self.view.key)}\n" for block in blocks.values())


class Handoff:
    """The seat's thread calls `advance` and `tell`. The tools call the rest."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.offer: Offer | None = None
        self.record: list[str] = []  # by pages, up to the latest turn
        self._events_read: int | None = None
        self._changed = threading.Condition()
        self._turn: OpenTurn | None = None
        self._news: list[str] = []
        self._urgent = False
        self._opened = 0.0

    def advance(self, turn: OpenTurn | None, now: float) -> list[str]:
        """The mails to send now, if any."""
        with self._changed:
            if turn is not self._turn:
                self._open(turn)
                self._opened = now
            if not (turn and (offer := self.offer)):
                return []
            if turn.bounce:
                self._bounced(offer, LetterText(turn.bounce))
            mails = [offer.written(offer.unsent)] if offer.unsent else []
            if mails:
                offer.unsent, offer.mails, turn.replied_at = {}, offer.mails + 1, now
            # The state file keeps all that stands, so that a restart does not ask for it again.
            turn.reply, turn.bounce, turn.repairs = offer.written(offer.standing), None, 0
            turn.wanted = not offer.standing
            # A letter that was read late has its grace from then.
            if now > max(turn.deadline, self._opened) + GRACE:
                self.offer, turn.wanted = None, False
            self._changed.notify_all()
            return mails

    def _open(self, turn: OpenTurn | None) -> None:
        if self.offer and self.offer.unsent:
            self.announce(f"The turn closed before these were sent: {', '.join(self.offer.unsent)}.")
        self._turn, self.offer = turn, None
        if turn:
            view = turn.view  # of no game, if the letter came with no turn.json
            self.record = pages(record_text(view) if view.game else turn.letter)
            text = turn_text(view, self._events_read) if view.game else turn.letter
            sent = read_answer(view, turn.reply or "").blocks
            self.offer = Offer(view, text, {label(block): block for block in sent}, shown=bool(sent))

    def _bounced(self, offer: Offer, bounce: LetterText) -> None:
        """The mail was changed or lost on its way, so the referee's word on what stands is the true one."""
        offer.standing = {
            name: block
            for name, block in offer.standing.items()
            if name in offer.unsent or bounce.stands(name, block.text)
        }

    def tell(self, news: News) -> None:
        if news.letter is None or news.kind == "trouble":
            self.announce(news.text, urgent=news.letter is not None)
        elif news.kind == "result":  # If it asks for notes, the story comes as the next turn.
            letter = news.letter
            story = "" if letter.key else pages(letter.section("WHAT HAPPENED"))[-1]
            cast = letter.section("WHO WAS WHO")
            self.announce(f"{news.text}\nWHO WAS WHO\n{cast}\n{story}", urgent=not letter.key)
        else:
            self.announce(news.letter.body)

    def announce(self, text: str, *, urgent: bool = True) -> None:
        with self._changed:
            self._news.append(text)
            self._urgent = self._urgent or urgent
            self._changed.notify_all()

    def wait(self, seconds: float) -> bool:
        """Whether there is something to `take`. It takes nothing, so a cancelled wait loses no news."""
        with self._changed:
            return self._changed.wait_for(lambda: self._urgent or self.owed is not None, seconds)

    @property
    def owed(self) -> Offer | None:
        offer = self.offer
        return offer if offer and not offer.answered else None

    def take(self) -> tuple[list[str], str | None]:
        """What has happened since the last call, and the letter that awaits an answer."""
        with self._changed:
            news, self._news, self._urgent = self._news, [], False
            if offer := self.owed:
                offer.shown = True
                self._events_read = sum(not event.fleeting for event in offer.view.events)
            return news, offer.text if offer else None

    def answer(self, answer: Moves | str) -> tuple[Offer, Reading]:
        """Keeps the good blocks, to be mailed. Each replaces an earlier one like it."""
        with self._changed:
            offer = self.offer
            if offer is None or not offer.shown:
                raise UserError("no turn whose letter you have read is open. Call wait_for_letter")
            if offer.mails >= MAILS_A_TURN:
                raise UserError(f"the referee reads {MAILS_A_TURN} mails a turn, and you have sent them")
            reading = read_answer(offer.view, answer)
            blocks = {label(block): block for block in reading.blocks}
            offer.standing |= blocks
            offer.unsent |= blocks
            return offer, reading
