"""A transcript for analysis: the referee's own, or one converted from a game recorded elsewhere.

What a converted game leaves out is filled in, and what it holds is tidied.
A referee's own transcript passes through unchanged. A move that cannot be read is dropped with a note;
any other fault refuses the file.
"""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from referee.games import GAMES
from referee.games.rules import REMOVED
from referee.record.audit.verdict import shown
from referee.record.reader import NoTranscript as NoTranscript
from referee.record.reader import read_bytes, read_json, typed
from referee.table.transcript import MAX_SEATS, Transcript

Json = dict[str, Any]

MAX_ROUNDS = 100
MAX_TEXT = 20_000
BLOCKS = {"TO": "addressed", "SAY": "text"} | dict.fromkeys(
    ("VOTE", "KILL", "PROTECT", "INVESTIGATE"), "seat"
)

_WORD = re.compile(r"[A-Za-z_][\w-]*")
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")  # valid in JSON, but no encoding can write it
_GAME_DEFAULTS: Json = {"rules": 0, "lobby": None, "started": None, "pot": None, "payouts": {}}
_SEAT_DEFAULTS = {"model_declared": False, "house": False, "persona": None, "wallet": None, "memory": ""}


def parse(data: bytes) -> Transcript:
    """The transcript in `data`, or `NoTranscript`."""
    return typed(_completed(read_json(data)))


def parse_sealed(data: bytes) -> Transcript:
    """`parse`, but quicker, for bytes from the referee's own database, which lack no field."""
    # `seal` writes half a surrogate pair as an escape, and only `parse` replaces it.
    return parse(data) if rb"\ud" in data else typed(read_json(data))


def read(path: Path) -> Transcript:
    """The transcript in a file, or `NoTranscript`."""
    return parse(read_bytes(path))


def block_kinds(game: str) -> Mapping[str, str]:
    """The kind of each block of a game. The usual ones count in any game, known to this referee or not."""
    return {**BLOCKS, **GAMES[game].kinds} if game in GAMES else BLOCKS


def _completed(document: Json) -> Json:
    """`document` with every field of the format."""
    id, game = _text(document.get("id"), "id"), _text(document.get("game"), "game").strip().lower()
    given = _object(document.get("seats"), "seats")
    if not 2 <= len(given) <= MAX_SEATS or not all(code and _text(code, "seats") == code for code in given):
        raise NoTranscript(f"there must be 2 to {MAX_SEATS}, each under a key of its own", "seats")
    reader = _TurnReader(given, block_kinds(game))
    written = [_object(turn, "turns") for turn in _list(document.get("turns"), "turns")]
    turns = [part for number, turn in enumerate(written) for part in reader.turn(turn, f"turns[{number}]")]
    winners = [reader.seat(seat, "winners") for seat in _list(document.get("winners"), "winners")]
    if all(turn.get("events") is None for turn in written):
        _imply_removals(turns)
    places = _object(document.get("places") or {}, "places")
    sides = _object(document.get("sides") or {}, "sides")
    sides = {role.strip().lower(): _text(side, "sides").strip().lower() for role, side in sides.items()}
    seats = {code: _seat(_object(seat, "seats"), f"{id} {code}") for code, seat in given.items()}
    for code, seat in seats.items():
        if sides and seat["role"] not in sides:
            raise NoTranscript(f"it lacks {shown(seat['role'])}, the role of seat {shown(code)}", "sides")
    experiment, seed = document.get("experiment"), _optional(document, "seed")
    return _GAME_DEFAULTS | document | {
        "id": id,
        "game": game,
        "seed": quote(seed)[:200] if seed else None,
        "cancelled": _optional(document, "cancelled"),
        "experiment": experiment and _experiment(_object(experiment, "experiment")),
        "seats": seats,
        "sides": sides,
        "events": _events(document, "events"),
        "turns": turns,
        "winners": winners,
        "places": {reader.seat(seat, "places"): place for seat, place in places.items()},
        "dropped": reader.dropped,
    }  # fmt: skip


def _experiment(experiment: Json) -> Json:
    return experiment | {key: _text(experiment.get(key), f"experiment.{key}") for key in ("name", "arm")}


def _seat(seat: Json, stranger: str) -> Json:
    name, role = _optional(seat, "name"), _optional(seat, "role")
    player = _optional(seat, "player") or name or stranger
    known = {"player": player, "name": name or player, "model": _optional(seat, "model")}
    return {"ref": "-"} | _SEAT_DEFAULTS | seat | known | {"role": role and role.strip().lower()}


class _TurnReader:
    def __init__(self, seats: Json, kinds: Mapping[str, str]) -> None:
        self._seats, self._kinds = seats, kinds
        self.dropped: list[str] = []

    def turn(self, turn: Json, where: str) -> list[Json]:
        """An `ordered` turn becomes one turn for each message, so that each can answer the one before."""
        phase = _word(turn.get("phase"), f"{where}.phase").lower()
        if isinstance(number := turn.get("round"), int) and number > MAX_ROUNDS:
            raise NoTranscript(f"the limit is {MAX_ROUNDS}", f"{where}.round")
        moves = []
        for index, move in enumerate(_list(turn.get("moves"), f"{where}.moves")):
            if not isinstance(move, dict):
                raise NoTranscript("it must be an object", f"{where}.moves[{index}]")
            try:
                moves.append(self._move(move))
            except NoTranscript as fault:
                self.dropped.append(f"{where}.moves[{index}] was dropped ({fault})")
        whole = {"asked": [], "receipt": ""} | turn | {"phase": phase, "events": _events(turn, where)}
        if not turn.get("ordered"):
            return [whole | {"moves": moves}]
        aimed = [move for move in moves if self._kinds.get(move["name"]) == "seat"]
        said = (move for move in moves if self._kinds.get(move["name"]) != "seat")
        talk = [whole | {"moves": [move], "events": [], "asked": [], "slips": {}} for move in said]
        return [*talk, whole | {"moves": aimed}]

    def _move(self, move: Json) -> Json:
        name, to = _word(move.get("name"), "name").upper(), move.get("to")
        text, kind = _optional(move, "text") or "", self._kinds.get(name)
        if len(text) > MAX_TEXT:
            raise NoTranscript(f"it has over {MAX_TEXT:,} characters", "text")
        if kind == "seat":
            text = self.seat(text or to, "text")
        to = self.seat(to, "to") if kind == "addressed" else None
        return {"seat": self.seat(move.get("seat"), "seat"), "name": name, "to": to, "text": text}

    def seat(self, given: object, where: str) -> str:
        if isinstance(given, str) and given in self._seats:
            return given
        written = _text(given, where)
        if written in self._seats or (written := written.strip().upper()) in self._seats:
            return written
        raise NoTranscript(f"it names {shown(given)}, which is no seat of this game", where)


def _events(holder: Json, where: str) -> list[Json]:
    events = (_object(event, where) for event in _list(holder.get("events") or [], where))
    return [
        {"kind": e.get("kind", ""), "facts": e.get("facts") or {}, "audience": e.get("audience")}
        for e in events
    ]


def _imply_removals(turns: list[Json]) -> None:
    """For a game with no events. Nobody is removed unless the moves leave no doubt of it."""
    acts = [
        (number, move["seat"])
        for number, turn in enumerate(turns)
        for move in turn["moves"]
        if move["name"] in BLOCKS
    ]
    last_act = {seat: number for number, seat in acts}
    for number, turn in enumerate(turns):
        counts, attacked, protected = (
            Counter({move["seat"]: move["text"] for move in turn["moves"] if move["name"] == name}.values())
            for name in ("VOTE", "KILL", "PROTECT")
        )
        leaders = {seat for seat, count in counts.items() if count == max(counts.values())}
        marked = leaders if len(leaders) == 1 else attacked.keys() - protected.keys()
        gone = [seat for seat in marked if last_act.get(seat, -1) <= number]
        # If the attack may have fallen on a protected seat, only a later vote can show who is missing.
        doubted = attacked.keys() & protected.keys() and all(
            t["phase"] != "vote" for t in turns[number + 1 :]
        )
        if len(gone) == 1 and not doubted:
            turn["events"] = [{"kind": REMOVED, "facts": {"seat": gone[0]}}]


def _text(value: object, where: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise NoTranscript("it is missing" if value is None else "it must be text", where)
    return text if (text := str(value)).isascii() else _HALF_A_PAIR.sub("\ufffd", text)


def _word(value: object, where: str) -> str:
    if not _WORD.fullmatch(word := _text(value, where).strip()):
        raise NoTranscript("it must be one word", where)
    return word


def _optional(holder: Json, name: str) -> str | None:
    return None if holder.get(name) is None else _text(holder[name], name)


def _object(value: object, where: str) -> Json:
    if not isinstance(value, dict):
        raise NoTranscript("an object is needed here", where)
    return value


def _list(value: object, where: str) -> list[Any]:
    if not isinstance(value, list):
        raise NoTranscript("a list is needed here", where)
    return value
