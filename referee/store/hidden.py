"""What the operator has hidden from the site, and which of the players' texts that covers."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal, NamedTuple, Self

from referee.store import rows
from referee.table.setup import Setup

Kind = Literal["name", "message", "notes", "game", "text"]


class Hiding(NamedTuple):
    number: int
    kind: Kind
    subject: str | None
    """The player whose name or notes, or the game whose message, is hidden."""
    texts: tuple[str, ...]
    reason: str
    since: float


class Covered(str):
    """Stands where a hidden text was. It is a type, so that no player can write one."""

    reason: str

    def __new__(cls, reason: str) -> Self:
        covered = super().__new__(cls, "…")
        covered.reason = reason
        return covered


@dataclass(frozen=True)
class Hidden:
    """Each method but `game` gives its text back, or a `Covered` in its place."""

    hidings: tuple[Hiding, ...] = ()

    def game(self, game: str) -> str | None:
        """Why the whole game is hidden, if it is."""
        return next((h.reason for h in self.hidings if (h.kind, h.subject) == ("game", game)), None)

    def name(self, text: str, player: str) -> str:
        return self._cover(text, ("name", player))

    def message(self, text: str, game: str) -> str:
        return self._cover(text, ("message", game))

    def notes(self, text: str, player: str) -> str:
        return self._cover(text, ("notes", player))

    def text(self, text: str) -> str:
        return self._cover(text, None)

    def _cover(self, text: str, place: tuple[Kind, str] | None) -> str:
        folded = None
        for hiding in self.hidings:
            if hiding.kind == "text" and hiding.texts[0] in (folded := folded or fold(text)):
                return Covered(hiding.reason)
            if (hiding.kind, hiding.subject) == place and text in hiding.texts:
                return Covered(hiding.reason)
        return text


def fold(text: str) -> str:
    """The form in which a hidden text is kept and looked for."""
    return " ".join(text.casefold().split())


def load(db: Connection) -> Hidden:
    found = db.execute("SELECT number, kind, subject, texts, reason, since FROM hidden ORDER BY number")
    return Hidden(tuple(Hiding(n, k, s, tuple(json.loads(texts)), r, at) for n, k, s, texts, r, at in found))


def add(db: Connection, kind: Kind, subject: str | None, texts: set[str], reason: str, now: float) -> Hiding:
    query, kept = "INSERT INTO hidden VALUES (NULL, ?, ?, ?, ?, ?)", tuple(sorted(texts))
    number = db.execute(query, (kind, subject, json.dumps(kept), reason, now)).lastrowid
    return Hiding(number or 0, kind, subject, kept, reason, now)


def remove(db: Connection, number: int) -> None:
    db.execute("DELETE FROM hidden WHERE number = ?", (number,))


def notes_of(db: Connection, player: str, game: str | None) -> set[str]:
    """The long-term notes that it wrote after that game, or after any."""
    query = "SELECT text FROM memories WHERE player = ? AND game = ifnull(?, game) AND text != ''"
    return {text for (text,) in db.execute(query, (player, game))}


def setups(db: Connection) -> Iterator[tuple[str, Setup]]:
    """Of every game, by its id."""
    found = db.execute("SELECT id, setup FROM tables WHERE json_valid(setup) ORDER BY rowid").fetchall()
    return ((game, rows.load(Setup, setup)) for game, setup in found)


def notes_after(db: Connection) -> list[tuple[str, str, str]]:
    """All long-term notes, as the game that they followed, the player and the text."""
    return db.execute("SELECT game, player, text FROM memories").fetchall()
