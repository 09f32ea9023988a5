"""A run's folder: one transcript a finished game, and a journal of every reply.

The journal's first line names the experiment. A game is finished when its transcript is there, and
any other game is played again from its saved replies, so the process may die at any instruction.
"""

import fcntl
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from json.encoder import encode_basestring_ascii as quoted
from pathlib import Path
from typing import Any

from referee.errors import UserError
from seats.brains.brain import Reply
from seats.brains.usage import Usage
from seats.simulation.experiment import FORMAT, Experiment, Trial
from seats.simulation.match import Request

JOURNAL = "replies.jsonl"


def journal_line(request: Request, reply: Reply) -> bytes:
    match, _, turn, seat, attempt, _ = request
    more = f'"usage": {json.dumps(asdict(reply.usage))}, ' if reply.tokens else ""
    more += '"cut": true, ' if reply.cut else ""
    more += "" if reply.moves is None else f'"moves": {json.dumps(reply.moves)}, '
    return (
        f'{{"game": "{match.name}", "turn": {turn}, "seat": "{seat}", "attempt": {attempt}, '
        f'"model": {quoted(reply.model)}, "tokens": {reply.tokens}, {more}"text": {quoted(reply.text)}}}\n'
    ).encode()


class Contents:
    """What a folder holds, read without changing it."""

    def __init__(self, path: Path, experiment: Experiment) -> None:
        self.path, self.identity = path, experiment.identity()
        self.finished = {file.stem for file in path.glob("*.json")}
        self.replies = Counter[str]()  # by game, as are the next two
        self.repairs = Counter[str]()
        self.usages: dict[str, list[tuple[str, Usage]]] = defaultdict(list)  # each with its seat
        self.notes: dict[str, dict[str, str]] = defaultdict(dict)  # the latest, by arm and then by player
        self._saved: dict[tuple[str, int, str, int], Reply] = {}
        self._whole = 0  # bytes of the journal that are worth keeping
        if path.is_file():
            raise UserError(f"--out names a folder, and {path} is a file")
        if (path / JOURNAL).exists():
            with (path / JOURNAL).open("rb") as journal:
                self._read(journal, experiment)
        elif self.finished:
            raise UserError(f"{path} holds *.json files that are not from a simulation; choose another --out")

    def _read(self, lines: Iterable[bytes], experiment: Experiment) -> None:
        stored, differences = self.identity, []
        for number, line in enumerate(lines, 1):
            if not line.endswith(b"\n"):
                break  # the process died while writing it
            self._whole += len(line)
            try:
                entry = json.loads(line)
                if number > 1:
                    self._recall(entry)
                elif (stored := entry["experiment"]).get("format", 1) > FORMAT:
                    raise UserError(f"{self.path} is from a later version of this program: upgrade it")
                else:
                    differences = experiment.differences(stored)
            except (ValueError, KeyError, TypeError, AttributeError):
                raise UserError(f"line {number} of {self.path / JOURNAL} is damaged") from None
        if not (self.replies or self.finished):
            # No game has begun, so any experiment may have the folder. The same one keeps its costs.
            if differences or stored != self.identity:
                self._whole = 0
                self.usages.clear()
        elif differences:
            raise UserError(
                f"{self.path} holds another experiment, which differs in: {', '.join(differences)}. "
                "Choose another --out"
            )
        else:
            self.identity = stored

    def _recall(self, entry: dict[str, Any]) -> None:
        game = entry["game"]
        if "notes" in entry:
            if game in self.finished:
                self.notes[Trial.named(game).arm] |= entry["notes"]
            return
        if "usage" in entry:
            self.usages[game].append((entry["seat"], Usage(**entry["usage"])))
        elif entry["tokens"]:  # format 1 kept only the total
            self.usages[game].append((entry["seat"], Usage.guess("", entry["text"], entry["tokens"])))
        if "failure" in entry:
            return
        self._count(game, entry["attempt"])
        if game not in self.finished:
            reply = Reply(entry["text"], entry["model"], moves=entry.get("moves"), cut="cut" in entry)
            self._saved[game, entry["turn"], entry["seat"], entry["attempt"]] = reply

    def _count(self, game: str, attempt: int) -> None:
        self.replies[game] += 1
        if attempt:
            self.repairs[game] += 1


class Folder(Contents):
    def __init__(self, path: Path, experiment: Experiment) -> None:
        if not (path / JOURNAL).is_file():
            Contents(path, experiment)  # refuses a place that is not ours, before anything is made in it
        path.mkdir(parents=True, exist_ok=True)
        self._journal = (path / JOURNAL).open("ab")
        try:
            self._lock(path)
            super().__init__(path, experiment)
            self._journal.truncate(self._whole)
            if not self._whole:
                self._write({"experiment": self.identity})
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._journal.close()

    def abandon(self) -> None:
        """For a forked process, which must neither write its copy of the buffer nor keep the lock."""
        self._journal.raw.close()

    def saved(self, request: Request) -> Reply | None:
        return self._saved.pop((request.match.name, *request[2:5]), None) if self._saved else None

    def save(self, request: Request, reply: Reply) -> None:
        self._journal.write(journal_line(request, reply))
        if not request.actor.scripted:  # a script's reply costs nothing to ask for again
            self._journal.flush()
        self._count(request.match.name, request.attempt)

    def save_failure(self, request: Request, usage: Usage) -> None:
        """Tries that gave no reply, and were billed all the same."""
        self._write(
            {"game": request.match.name, "seat": request.seat, "failure": True, "usage": asdict(usage)}
        )

    def save_game(self, game: str, lines: bytes, repairs: int) -> None:
        """All the replies of a scripted game at once."""
        self._journal.write(lines)
        self.replies[game], self.repairs[game] = lines.count(b"\n"), repairs

    def finish(self, game: str, transcript: bytes, notes: Mapping[str, str] | None = None) -> None:
        """`notes` are the long-term notes that players wrote after it."""
        if notes:
            self._write({"game": game, "notes": notes})
            self.notes[Trial.named(game).arm] |= notes
        self._journal.flush()
        part = self.path / f"{game}.part"
        part.write_bytes(transcript)
        part.replace(self.path / f"{game}.json")
        self.finished.add(game)

    def _write(self, entry: Mapping[str, Any]) -> None:
        self._journal.write(json.dumps(entry).encode() + b"\n")
        self._journal.flush()

    def _lock(self, path: Path) -> None:
        try:
            fcntl.flock(self._journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"another simulation is writing to {path}") from None
