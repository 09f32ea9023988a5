"""Telling what happens in a sandbox as it happens, from the referee's letters and its closed turns."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from referee.games.rules import visible
from referee.post import outbox
from referee.protocol.blocks import label
from referee.protocol.letter_reader import LetterText
from referee.store import tables
from referee.table.narration import Narration
from referee.table.play import Closed
from referee.table.table import Table
from referee.treasury import ledger

LONGEST_QUOTE = 90


class Commentary:
    def __init__(self, db: sqlite3.Connection, say: Callable[[str], None], *, secrets: bool) -> None:
        """With `secrets` it tells what only some seats know, so it is for a game that no viewer plays in."""
        self._db, self._say, self._secrets = db, say, secrets
        self._told: dict[str, int] = {}  # turns of each game that is going on
        self._bounced: dict[tuple[str, str], set[str]] = {}  # blocks, by game and seat
        self._ended: dict[str, bool] = {}  # whether each was staked
        self.filed: dict[str, Path] = {}  # the transcript of each game that is closed and paid

    def catch_up(self) -> bool:
        """True if there was news. For the daemon's own connection, on which its letters are overheard."""
        letters = outbox.overheard(self._db)
        if not letters:  # a turn that closes with no letter is told with the next one
            return False
        for kind, to, body in letters:
            self._letter(kind, to, LetterText(body))
        self.tell_games()
        return True

    def tell_games(self) -> None:
        for game in {*tables.open_ids(self._db), *self._told} - self._ended.keys():
            self._game(tables.load(self._db, game))

    def file_transcripts(self, folder: Path) -> None:
        for game, staked in self._ended.items():
            if game in self.filed or tables.is_open(self._db, game):  # open for the last notes
                continue
            if not staked or ledger.payment(self._db, game):
                self.filed[game] = file = folder / "transcripts" / f"{game}.json"
                file.parent.mkdir(exist_ok=True)
                file.write_bytes(tables.transcript(self._db, game) or b"")

    def _letter(self, kind: str, to: str, letter: LetterText) -> None:
        if letter.dropped:
            for cause in letter.dropped:
                self._say(f"  Bounce to {letter.seat or to}. {cause.block}: {cause.words}")
            self._bounced[letter.game, letter.seat] = {cause.block for cause in letter.dropped}
        elif kind == "invitation":
            self._say(f"{to} joins, and is invited")
        elif kind == "ping":
            self._say(
                f"{to} gets a PING{': its dollar is in the pot' if 'in the pot' in letter.opening else ''}"
            )
        elif kind == "pool":
            self._say(f"{to} is ready")
        elif kind == "reminder":
            self._say(f"  {to} sent no block, and gets its turn again")
        elif kind in ("paid", "dismissed", "notice"):
            self._say(f"To {to}: {letter.opening}")

    def _game(self, table: Table) -> None:
        play, narration = table.play, table.viewer.prompter
        if table.id not in self._told:
            self._say(f"{play.game.title} begins: game {table.id}")
            if self._secrets:
                self._cast(table)
        for closed in play.closed[self._told.get(table.id, 0) :]:
            self._turn(table.id, closed, narration)
        self._told[table.id] = len(play.closed)
        if tables.transcript(self._db, table.id) is not None:
            winners = play.outcome.winners if play.outcome else ()
            self._say(f"The game is over. Winners: {', '.join(winners) or 'none'}")
            if not self._secrets:
                self._cast(table)
            self._ended[table.id] = bool(table.setup.pot)
            del self._told[table.id]

    def _cast(self, table: Table) -> None:
        roles = table.play.game.roles(table.play.state)
        for seat, player in table.setup.seats.items():
            self._say(f"  {seat} is {', '.join(filter(None, (player.name, player.model, roles.get(seat))))}")

    def _turn(self, game: str, closed: Closed, narration: Narration) -> None:
        for move in closed.played.moves:
            if label(move) in self._bounced.get((game, move.seat), ()):
                self._say(f"  {move.seat} repairs its {label(move)} in time")
        self._bounced = {place: blocks for place, blocks in self._bounced.items() if place[0] != game}
        events = closed.events if self._secrets else visible(closed.events, None)
        if passed := [event for event in events if event.fleeting]:
            first = passed[0].facts
            self._say(
                f"  Round {closed.turn.round}: {len(passed)} in private, such as "
                + _short(f"{first['seat']} to {first['to']}: {first['text']}")
            )
        for event in events:
            if not event.fleeting:
                head, *quoted = narration.tell([event]).strip().split("\n| ")
                self._say("  " + " ".join([*head.split("\n"), _short(" ".join(quoted))]).strip())


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 3] + "..."
