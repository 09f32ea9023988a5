"""Playing a transcript's moves again, with the referee's own fold, and comparing every field.

The replay writes the transcript that the file's setup and moves must give, and the two are compared as
JSON, so no field can be forgotten.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from referee.errors import UserError
from referee.games import find_game
from referee.games.rules import code_names
from referee.money import DOLLAR
from referee.record.audit.verdict import Check, Disagreement, Unsettled, counted, shown
from referee.record.reader import malformed, place, read_json, typed
from referee.table.open_turn import Hand
from referee.table.play import Play, refusal
from referee.table.setup import Player, Pot, Setup, seating
from referee.table.transcript import (
    PlayedTurn,
    Transcript,
    as_json,
    played_turn,
    record,
    seal,
    transcript_hash,
    turn_json,
)

Path = tuple[str | int, ...]

_INPUTS = {"id": "the seed, game, rules and options give", "receipt": "the moves up to here give"}


@dataclass(frozen=True)
class Replayed:
    """A transcript that follows the rules."""

    setup: Setup
    play: Play
    record: Transcript
    hash: str  # of the file's own bytes

    @cached_property
    def sealed_hash(self) -> str:
        """The hash of this content as a referee writes it, which is not `hash` if the file was re-saved."""
        return transcript_hash(seal(self.record))

    def match(self, digest: str, holder: str, check: Check) -> None:
        """Raises unless the file has the hash that `holder`, the chain or a letter, gives for it."""
        if digest == self.hash:
            return
        if digest != self.sealed_hash:
            raise Disagreement(
                "hash",
                f"{holder} has {digest}, and this file has {self.hash}; they differ in more than layout",
            )
        caution = (
            "this file's bytes differ from the referee's, as it was saved anew; "
            "its content, written out again, has the right hash"
        )
        if caution not in check.cautions:
            check.cautions.append(caution)


def replay(data: bytes, check: Check) -> Replayed:
    found = read_json(data)
    given = typed(found) if found.get("seed") is not None else None
    if given is None or given.seed is None:
        what = "there is none, so it cannot be replayed; a converted game can only be analysed"
        raise Unsettled("seed", what)
    options = _options(given)
    play = Play(given.game, given.rules, options, given.seed, given.origin)
    _compare(found, {"id": play.id}, (), whole=False)
    check.facts["id"] = play.id
    check.lines.append(f"{play.game.title}, rules {given.rules}, game {play.id}")
    if origin := given.origin:
        if given.pot or given.lobby:
            raise Disagreement("origin", "a lobby's game copies no other")
        check.lines.append(f'a "what if" that leaves game {shown(origin.game)} at turn {origin.turn}')
    if given.pot and options.get("visitors"):
        raise Disagreement("options.visitors", "a game with stakes has no visitor vote")
    setup = _setup(given, options, given.seed)
    for number, turn in enumerate(given.turns):
        _play_turn(play, turn, found["turns"][number], ("turns", number), given.format)
    _check_end(play, given.cancelled)
    expected = record(setup, play, given.cancelled)
    _compare(found, as_json(expected) | {"turns": found["turns"]}, ())

    replayed = Replayed(setup, play, expected, transcript_hash(data))
    moves = sum(len(turn.moves) for turn in given.turns)
    check.facts.update(hash=replayed.hash, game=given.game, turns=len(given.turns), moves=moves)
    check.facts.update(cancelled=expected.cancelled, winners=list(expected.winners), payouts=expected.payouts)
    played = f"{counted(len(given.turns), 'turn')} and {counted(moves, 'move')}"
    check.lines.append(f"{played} follow the rules; {_ending(expected)}")
    check.lines.append(f"this file's keccak-256 is {replayed.hash}")
    return replayed


def _options(given: Transcript) -> dict[str, Any]:
    """The options in the referee's order. None may be missing, since the id covers only those given."""
    try:
        options = find_game(given.game, given.rules).options.model_validate(given.options)
    except UserError as error:
        raise Unsettled("game and rules", str(error)) from None
    except ValidationError as error:
        raise malformed(error, "options") from None
    every: dict[str, Any] = options.model_dump(mode="json")
    _compare(given.options, every, ("options",))
    return every


def _setup(given: Transcript, options: dict[str, Any], seed: str) -> Setup:
    names = code_names(options["seats"])
    if sorted(given.seats) != list(names):
        raise Disagreement("seats", f"they are {shown(sorted(given.seats))}, not {', '.join(names)}")
    seats = {name: given.seats[name] for name in names}
    for name, seat in seats.items():
        if bool(seat.wallet) != bool(given.pot):
            what = "none, in a game with stakes" if given.pot else "one, in a game with no pot"
            raise Disagreement(place("seats", name, "wallet"), f"there is {what}")
    for field in ("ref", "wallet") if given.pot else ("ref",):
        holders: dict[str, str] = {}
        for name, seat in seats.items():
            if (first := holders.setdefault(getattr(seat, field).lower(), name)) != name:
                raise Disagreement(place("seats", name, field), f"seat {first} has it too")
    for name, ref in seating(seed, (seat.ref for seat in seats.values())).items():
        if seats[name].ref != ref:
            raise Disagreement(place("seats", name, "ref"), f"the seed draws {shown(ref)} for this seat")
    players = {
        name: Player("", seat.player, **{k: v for k, v in vars(seat).items() if k not in ("player", "role")})
        for name, seat in seats.items()
    }
    pot = Pot(given.pot.chain_id, given.pot.address, DOLLAR) if given.pot else None
    return Setup(
        given.game,
        given.rules,
        options,
        seed,
        "",
        players,
        given.started or 0,
        given.lobby,
        pot,
        given.experiment,
        given.origin,
        given.format,
    )


def _play_turn(play: Play, given: PlayedTurn, found: dict[str, Any], path: Path, format: int) -> None:
    if (turn := play.turn) is None:
        raise Disagreement(place(*path), "the game was over before this turn")
    _compare(found, {"round": turn.round, "phase": turn.phase, "asked": list(turn.asks)}, path, whole=False)
    moves = given.moves
    hands: dict[str, Hand] = {}
    for number, move in enumerate(moves):
        if reason := refusal(play.options, turn, move):
            what = f"the rules refuse {shown(move.name)} from seat {shown(move.seat)}: {reason}"
            raise Disagreement(place(*path, "moves", number), what)
        hand = hands.setdefault(move.seat, Hand())
        before = len(hand.moves)
        hand.take([move], False, (0, 0))
        if len(hand.moves) == before:
            what = f"seat {move.seat} has a second {move.name} of this kind in one turn"
            raise Disagreement(place(*path, "moves", number), what)
    ordered = [move for seat in sorted(hands) for move in hands[seat].standing()]
    for number, (move, due) in enumerate(zip(moves, ordered, strict=True)):
        if move != due:
            raise Disagreement(
                place(*path, "moves", number), "moves are out of order: by seat, name and target"
            )
    if "tally" in found and not turn.pause:
        raise Disagreement(place(*path, "tally"), "visitors have no vote in this turn")
    for seat in given.slips:
        if seat not in turn.asks:
            raise Disagreement(place(*path, "slips", seat), "that seat was not asked")
    closed = play.close(moves, given.tally or {}, given.slips)
    _compare(found, turn_json(played_turn(closed, format)), path)


def _check_end(play: Play, cancelled: str | None) -> None:
    if cancelled == "":
        raise Disagreement("cancelled", "it gives no reason")
    if play.turn and not cancelled:
        raise Disagreement(
            "turns", f"they stop after {len(play.closed)}, with the game undecided and not cancelled"
        )
    if cancelled and not play.turn:
        raise Disagreement("cancelled", "the game was decided, and a decided game cannot be cancelled")


def _ending(expected: Transcript) -> str:
    if expected.cancelled:
        return f"cancelled, for the reason {shown(expected.cancelled)}"
    return f"won by {', '.join(expected.winners)}" if expected.winners else "a draw"


def _compare(found: Any, expected: Any, path: Path, *, whole: bool = True) -> None:
    """Names the first difference. Types count: to Python alone 1, 1.0 and true are the same."""
    if found is expected:
        return
    if isinstance(found, dict) and isinstance(expected, dict):
        for name, value in expected.items():
            if name not in found:
                raise Disagreement(place(*path, name), f"it is missing; the replay has {shown(value)}")
            _compare(found[name], value, (*path, name))
        if whole and len(found) > len(expected):
            surplus = next(name for name in found if name not in expected)
            raise Disagreement(place(*path, surplus), "the replay has no such field")
    elif isinstance(found, list) and isinstance(expected, list):
        for number, (item, value) in enumerate(zip(found, expected, strict=False)):
            _compare(item, value, (*path, number))
        if len(found) != len(expected):
            raise Disagreement(place(*path), f"its length is {len(found)}, and in the replay {len(expected)}")
    elif type(found) is not type(expected) or found != expected:
        source = _INPUTS.get(str(path[-1]), "the replay gives")
        raise Disagreement(place(*path), f"it is {shown(found)}, but {source} {shown(expected)}")
