"""Reading a JOIN."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from referee.lobby.settings import Lobby
from referee.protocol.blocks import Dropped, Reading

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
    """A one-word block's word."""
    return text.strip(DECORATION)


def asks_to_join(reading: Reading) -> bool:
    return any(block.name == "JOIN" for block in reading.blocks) or any(
        block.name == "JOIN" for block in reading.dropped
    )


def read_join(
    reading: Reading, address: str, lobbies: Mapping[str, Lobby], checksum: Callable[[str], str]
) -> Application | list[Dropped]:
    """What the sender asks for, or why that cannot be told."""
    texts = {block.name: block.text for block in reading.blocks}
    dropped = list(reading.dropped)
    if "JOIN" not in texts:
        return dropped + [Dropped(name, "it needs a JOIN block in the same mail") for name in texts]
    name = bare(texts["JOIN"]).lower()
    if name not in lobbies:
        return [*dropped, Dropped("JOIN", "it names no lobby of this referee")]
    if not lobbies[name].admits(address):
        return [*dropped, Dropped("JOIN", "that lobby is for invited addresses only")]
    wallet = None
    if lobbies[name].staked:
        if "WALLET" not in texts:
            return [*dropped, Dropped("JOIN", "that lobby is staked, so the mail needs a WALLET block too")]
        try:
            wallet = checksum("".join(bare(texts["WALLET"]).split()))
        except ValueError as error:
            return [*dropped, Dropped("WALLET", str(error))]
    labels = {}
    for label in ("NAME", "MODEL"):
        text = " ".join(texts.get(label, "").split())
        if len(text) > LABEL_LIMIT:
            dropped.append(Dropped(label, f"it has {len(text)} characters, and the limit is {LABEL_LIMIT}"))
        elif _ADDRESS.search(text):
            dropped.append(Dropped(label, "it holds a mail address, and it would be published"))
        elif text:
            labels[label] = text
    return Application(name, wallet, labels.get("NAME"), labels.get("MODEL"), tuple(dropped))
