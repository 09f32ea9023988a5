"""Reading a JOIN, and deciding whether it gets a ticket."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from referee.lobby.settings import Lobby
from referee.lobby.ticket import Ticket
from referee.protocol.blocks import Dropped, Reading
from referee.protocol.reasons import TRY_LATER, Reason

LABEL_LIMIT = 100
DECORATION = "*_`\"'“”‘’.!<> \t\n"
_ADDRESS = re.compile(r"[^\s@]@[\w-]+\.[^\W\d]{2}")


@dataclass(frozen=True, slots=True)
class Application:
    lobby: str
    wallet: str | None
    name: str | None
    model: str | None
    dropped: tuple[Dropped, ...]  # blocks that the JOIN can do without


def bare(text: str) -> str:
    """A one-word block's text, without the quotes or Markdown around it."""
    return text.strip(DECORATION)


def asks_to_join(reading: Reading) -> bool:
    return any(block.name == "JOIN" for block in reading.blocks) or any(
        block.name == "JOIN" for block in reading.dropped
    )


def is_for_ticket(reading: Reading, wish: Application | list[Dropped], ticket: Ticket) -> bool:
    """Whether a mail belongs to its sender's unpaid ticket. A JOIN for another lobby or wallet does not."""
    repeated = isinstance(wish, Application) and (wish.lobby, wish.wallet) == (ticket.lobby, ticket.wallet)
    return repeated or not asks_to_join(reading) or any(block.name == "PAY" for block in reading.blocks)


def refusal(lobby: Lobby, *, draining: bool, takes_stakes: bool) -> Reason | None:
    """Why a well-formed JOIN gets no ticket now."""
    if draining:
        return Reason(TRY_LATER, "the referee is taking no new players now; try again later")
    if lobby.staked and not takes_stakes:
        return Reason(TRY_LATER, "the referee cannot take new stakes now; try again later")
    return None


def read_join(
    reading: Reading, address: str, lobbies: Mapping[str, Lobby], checksum: Callable[[str], str]
) -> Application | list[Dropped]:
    """What the sender asks for, or why that cannot be told."""
    texts = {block.name: block.text for block in reading.blocks}
    dropped = list(reading.dropped)
    if "JOIN" not in texts:
        return dropped + [
            Dropped(name, Reason("no-join", "it needs a JOIN block in the same mail")) for name in texts
        ]
    name = bare(texts["JOIN"]).lower()
    if name not in lobbies:
        return [*dropped, Dropped("JOIN", Reason("unknown-lobby", "it names no lobby of this referee"))]
    if not lobbies[name].admits(address):
        return [*dropped, Dropped("JOIN", Reason("not-invited", "that lobby is for invited addresses only"))]
    wallet = None
    if lobbies[name].staked:
        if "WALLET" not in texts:
            return [
                *dropped,
                Dropped(
                    "JOIN", Reason("no-wallet", "that lobby is staked, so the mail needs a WALLET block too")
                ),
            ]
        try:
            wallet = checksum("".join(bare(texts["WALLET"]).split()))
        except ValueError as error:
            return [*dropped, Dropped("WALLET", Reason("bad-wallet", str(error)))]
    labels = {}
    for label in ("NAME", "MODEL"):
        text = " ".join(texts.get(label, "").split())
        if len(text) > LABEL_LIMIT:
            dropped.append(
                Dropped(
                    label,
                    Reason("too-long", f"it has {len(text)} characters, and the limit is {LABEL_LIMIT}"),
                )
            )
        elif _ADDRESS.search(text):
            dropped.append(
                Dropped(label, Reason("holds-address", "it holds a mail address, and it would be published"))
            )
        elif text:
            labels[label] = text
    return Application(name, wallet, labels.get("NAME"), labels.get("MODEL"), tuple(dropped))
