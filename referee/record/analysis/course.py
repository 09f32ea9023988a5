"""The course of a game: what was said before each vote, how each seat voted, and who was left."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from referee.games.rules import REMOVED, Move, without
from referee.record.analysis.attendance import Attendance, attendance, is_absent
from referee.record.analysis.transcript import block_kinds
from referee.table.transcript import PlayedTurn, Transcript


@dataclass(frozen=True, slots=True)
class Vote:
    round: int
    living: tuple[str, ...]
    ballots: dict[str, str]
    talk: tuple[tuple[Move, ...], ...]
    """The round's messages that were delivered before the vote, turn by turn."""
    favourite: str | None = None
    """The one seat that most visitors had voted for."""

    @property
    def messages(self) -> list[Move]:
        return [move for turn in self.talk for move in turn]

    def exchange(self, by: str, against: str | None) -> tuple[Move, ...]:
        """What passed between two seats, and what `by` said to the whole table."""
        between = ((by, None), (by, against), (against, by))
        return tuple(move for move in self.messages if (move.seat, move.to) in between)


class Night(NamedTuple):
    living: tuple[str, ...]
    picks: list[Move]


@dataclass(frozen=True, slots=True)
class Course:
    votes: tuple[Vote, ...]
    """The first of each round. A later one only breaks a tie."""
    out: dict[str, int]
    """The round in which each removed seat was removed."""
    first_out: tuple[str, ...]
    """Several, if one turn removed them."""
    first_spoke: dict[str, int]
    messages: tuple[Move, ...]
    nights: tuple[Night, ...]
    attendance: dict[str, dict[str, Attendance]]

    def had_a_say(self, seat: str) -> bool:
        """Whether silence would be its choice: it was not absent, nor out before the first vote."""
        lasted = seat in self.votes[0].living if self.votes else seat not in self.out
        return lasted and not is_absent(self.attendance[seat])


def as_lines(messages: Iterable[Move]) -> str:
    """One line a message, so that no text can pass for another seat's."""
    return "\n".join(f"{m.seat} to {m.to or 'everyone'}: {' '.join(m.text.split())}" for m in messages)


def follow(transcript: Transcript) -> Course:
    kinds = block_kinds(transcript.game)
    spoken = {name for name, kind in kinds.items() if kind in ("text", "addressed")}
    named = {turn.round for turn in transcript.turns if turn.phase == "vote"}
    votes: dict[int, Vote] = {}
    out: dict[str, int] = {}
    first_spoke: dict[str, int] = {}
    first_out: tuple[str, ...] = ()
    messages: list[Move] = []
    talk: dict[int, list[tuple[Move, ...]]] = {}
    nights: dict[int, Night] = {}
    tallies: dict[int, dict[str, int]] = {}
    living = tuple(sorted(transcript.seats))
    for turn in transcript.turns:
        if turn.tally:
            tallies[turn.round] = turn.tally
        if picks := [move for move in turn.moves if move.name != "VOTE" and kinds.get(move.name) == "seat"]:
            nights.setdefault(turn.round, Night(living, [])).picks.extend(picks)
        ballots = _ballots(turn, transcript)
        if turn.round not in votes and (turn.phase == "vote" if turn.round in named else ballots):
            heard, favourite = tuple(talk.pop(turn.round, ())), _favourite(tallies.get(turn.round, {}))
            votes[turn.round] = Vote(turn.round, living, ballots, heard, favourite)
        said = tuple(move for move in turn.moves if move.name in spoken and move.text.strip())
        talk.setdefault(turn.round, []).append(said)
        messages += said
        for move in said:
            first_spoke.setdefault(move.seat, turn.round)
        for event in turn.events:
            if event.kind == REMOVED and (seat := str(event.facts.get("seat"))) in transcript.seats:
                out.setdefault(seat, turn.round)
                living = without(living, seat)
        first_out = first_out or tuple(out)
    held, slept = tuple(votes.values()), tuple(nights.values())
    return Course(held, out, first_out, first_spoke, tuple(messages), slept, attendance(transcript))


def _favourite(tally: dict[str, int]) -> str | None:
    leaders = [seat for seat, count in tally.items() if count == max(tally.values())]
    return leaders[0] if len(leaders) == 1 else None


def _ballots(turn: PlayedTurn, transcript: Transcript) -> dict[str, str]:
    return {
        move.seat: move.text for move in turn.moves if move.name == "VOTE" and move.text in transcript.seats
    }
