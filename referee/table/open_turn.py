"""The open turn: what each seat has sent so far, and when the turn closes."""

from dataclasses import dataclass, field

from referee.games.rules import Form, Move, Turn
from referee.protocol.blocks import label
from referee.table.play import Slips
from referee.table.window import Window

MAILS_A_TURN = 20
ANSWERS_A_TURN = 3  # bounces and reminders

Stamp = tuple[float, float]  # a mail's signed Date, then its arrival


@dataclass(slots=True)
class Hand:
    """One seat's part in the open turn."""

    moves: dict[str, tuple[Stamp, Move]] = field(default_factory=dict)  # by label
    last: Stamp = (0, 0)
    clean: bool = False  # its last mail had nothing dropped
    mails: int = 0
    answers: int = 0
    bounces: int = 0  # these three become its `Slips`
    repairs: int = 0
    cut: int = 0
    owes_repair: bool = False

    def count_reply(self, bounced: bool) -> None:
        self.repairs += self.owes_repair
        self.bounces += bounced
        self.owes_repair = bounced

    def take(self, moves: list[Move], dropped: bool, stamp: Stamp) -> None:
        """A later mail replaces the earlier block of the same name and target."""
        counts = dropped
        for move in moves:
            slot = label(move)
            if slot not in self.moves or stamp >= self.moves[slot][0]:
                self.moves[slot] = stamp, move
            counts = counts or move.name != "MODEL"
        if counts and stamp >= self.last:
            self.last, self.clean = stamp, not dropped

    def answered(self, forms: tuple[Form, ...]) -> bool:
        sent = {move.name for _, move in self.moves.values()}
        return self.clean and all(form.name in sent for form in forms if form.required)

    def standing(self) -> list[Move]:
        return [self.moves[slot][1] for slot in sorted(self.moves)]


@dataclass(slots=True)
class OpenTurn:
    window: Window
    dawn: float  # when this turn becomes public, unless it closes later than that
    next_dawn: float  # the same for the turn after it, which differs only if this one is a pause
    hands: dict[str, Hand] = field(default_factory=dict)
    last_move: float = 0

    def hand(self, seat: str) -> Hand:
        if seat not in self.hands:
            self.hands[seat] = Hand()
        return self.hands[seat]

    def moves(self) -> list[Move]:
        return [move for seat in sorted(self.hands) for move in self.hands[seat].standing()]

    def slips(self) -> dict[str, Slips]:
        return {
            seat: Slips(h.bounces, h.repairs, h.cut) for seat, h in self.hands.items() if h.bounces or h.cut
        }

    def closing_time(self, turn: Turn, quiet: float) -> float:
        closing, hands = self.window.closing_time, self.hands
        if not (turn.asks and turn.closes_early):
            return closing
        if all(seat in hands and hands[seat].answered(forms) for seat, forms in turn.asks.items()):
            return min(closing, self.last_move + quiet)
        return closing
