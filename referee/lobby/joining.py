"""Reading a JOIN, and deciding whether it gets a ticket."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from referee.lobby.settings import Lobby
from referee.lobby.ticket import Ticket
from referee.protocol.addresses import is_house
from referee.protocol.blocks import Dropped, Reading
from referee.protocol.hazards import hazard
from referee.protocol.letters import utc
from referee.protocol.reasons import TRY_LATER, Reason
from referee.protocol.vocabulary import vocabulary_of
from referee.table.view import FILE_NAME

LABEL_LIMIT = 100
DETAILS = ("WALLET", "NAME", "MODEL", "ATTACH")  # the blocks that go with a JOIN
LOCK_SLACK = 3600  # for a set start that is drawn late
DECORATION = "*_`\"'“”‘’.!<> \t\n"
CLOSED = {
    "stopped": "the referee is not running",
    "draining": "the referee is taking no new players now",
    "stakes": "the referee cannot take new stakes now",
    "over": "that lobby has no start left to sign up for",
    "early": "sign-up for the next start has not opened",
}


class SignUp(NamedTuple):
    """Whether and when one can join a lobby."""

    closed: str | None  # why a JOIN gets no ticket now, as a key of CLOSED
    start: float | None = None  # the first set start that a newcomer can have
    opens: float | None = None  # when sign-up for that start opens, if it has yet to

    def refusal(self) -> Reason | None:
        if self.start and self.opens:
            why = f"a dollar paid now would unlock too soon for the next start, at {utc(self.start)}"
            return Reason(TRY_LATER, f"{why}; try again from {utc(self.opens)}")
        return Reason(TRY_LATER, f"{CLOSED[self.closed]}; try again later") if self.closed else None


@dataclass(frozen=True, slots=True)
class Application:
    lobby: str
    wallet: str | None
    name: str | None
    model: str | None
    dropped: tuple[Dropped, ...]  # blocks that the JOIN can do without
    wants_view: bool


def bare(text: str) -> str:
    """A one-word block's text, without the quotes or Markdown around it."""
    return text.strip(DECORATION)


def asks_to_join(reading: Reading) -> bool:
    return "JOIN" in [block.name for block in reading.blocks] + [block.name for block in reading.dropped]


def is_for_ticket(reading: Reading, wish: Application | list[Dropped], ticket: Ticket) -> bool:
    """Whether a mail belongs to its sender's unpaid ticket. A JOIN for another lobby or wallet does not."""
    repeated = isinstance(wish, Application) and (wish.lobby, wish.wallet) == (ticket.lobby, ticket.wallet)
    return repeated or not asks_to_join(reading) or any(block.name == "PAY" for block in reading.blocks)


def sign_up(lobby: Lobby, now: float, *, draining: bool, takes_stakes: bool, lock: float) -> SignUp:
    """For the letters and the site alike. `lock` is the seconds for which the pot locks a stake."""
    if draining:
        return SignUp("draining")
    if lobby.staked and not takes_stakes:
        return SignUp("stakes")
    start = lobby.start_to_join(now)
    if lobby.starts and start is None:
        return SignUp("over")
    if lobby.staked and start and now < (opens := start + lobby.lock_needed + LOCK_SLACK - lock):
        return SignUp("early", start, opens + 1)
    return SignUp(None, start)


def lapsed(ticket: Ticket, lobby: Lobby | None, person: str) -> Literal["closed", "changed"] | None:
    """Why the settings no longer give a waiting ticket what it was invited to. `person` is its holder now."""
    if lobby is None:
        return "closed"
    same_start = ticket.start == lobby.next_start(ticket.start) if ticket.start else not lobby.starts
    same_terms = ticket.terms in (None, lobby.terms) and lobby.staked == bool(ticket.wallet)
    same_holder = ticket.person == person and lobby.admits(ticket.address)
    return None if same_start and same_terms and same_holder else "changed"


def read_join(
    reading: Reading,
    address: str,
    lobbies: Mapping[str, Lobby],
    checksum: Callable[[str], str],
    last_played: Callable[[str], Ticket | None],
) -> Application | list[Dropped]:
    """What the sender asks for, or why that cannot be told. A JOIN alone repeats its last game's."""
    texts = {block.name: block.text for block in reading.blocks}
    dropped = list(reading.dropped)

    def refused(block: str, code: str, words: str) -> list[Dropped]:
        return [*dropped, Dropped(block, Reason(code, words))]

    if "JOIN" not in texts:
        alone = Reason("no-join", "it needs a JOIN block in the same mail")
        return dropped + [Dropped(name, alone) for name in texts]
    name = bare(texts["JOIN"]).lower()
    if name not in lobbies:
        return refused("JOIN", "unknown-lobby", "it names no lobby of this referee")
    if not lobbies[name].admits(address):
        rule = "takes no house seats" if is_house(address) else "is for invited addresses only"
        return refused("JOIN", "not-invited", f"that lobby {rule}")
    if {*texts, *(block.name for block in dropped)}.isdisjoint(DETAILS) and (last := last_played(name)):
        kept = (last.wallet, last.name, last.model, FILE_NAME if last.wants_view else None)
        texts = {block: text for block, text in zip(DETAILS, kept, strict=True) if text}
    wallet = None
    if lobbies[name].staked:
        if "WALLET" not in texts:
            return refused("JOIN", "no-wallet", "that lobby is staked, so the mail needs a WALLET block too")
        try:
            wallet = checksum("".join(bare(texts["WALLET"]).split()))
        except ValueError as error:
            return refused("WALLET", "bad-wallet", str(error))
    labels = {}
    for label in ("NAME", "MODEL"):
        text = " ".join(texts.get(label, "").split())
        if len(text) > LABEL_LIMIT:
            words = f"it has {len(text)} characters, and the limit is {LABEL_LIMIT}"
            dropped.append(Dropped(label, Reason("too-long", words)))
        elif fault := hazard(text, vocabulary_of(lobbies[name].rules)):  # the game's result letter prints it
            dropped.append(Dropped(label, fault))
        elif text:
            labels[label] = text
    wants_view = bare(texts.get("ATTACH", "")).lower() == FILE_NAME
    if "ATTACH" in texts and not wants_view:
        dropped.append(Dropped("ATTACH", Reason("unknown-file", f"it must hold just {FILE_NAME}")))
    return Application(name, wallet, labels.get("NAME"), labels.get("MODEL"), tuple(dropped), wants_view)
