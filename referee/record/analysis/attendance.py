"""Which seats played their turns, and on which model. A seat that could not move must not pass for quiet."""

from collections import Counter

from referee.games.rules import PRIVATE_BLOCKS
from referee.table.transcript import Transcript

Attendance = dict[str, int]
"""Counts of `turns`, `missed`, `bounces`, `repairs` and `cut`. One that was not recorded is left out."""


def model_key(name: str) -> str:
    """Names that differ only in case are of one model."""
    return name.casefold()


def attendance(transcript: Transcript) -> dict[str, dict[str, Attendance]]:
    """By seat, then by the model that had the turn, the seat's own first. A model with no name is "".

    Talk is optional, so a turn with no move is missed only if a reply went wrong in it, or if the seat
    missed that round's vote too.
    """
    served, zeros = list(map(transcript.stand_ins, transcript.turns)), _zeros(transcript)
    counts = {
        code: {seat.model or next((named[code] for named in served if code in named), ""): zeros.copy()}
        for code, seat in transcript.seats.items()
    }
    no_ballot = {
        (turn.round, seat)
        for turn in transcript.turns
        if turn.phase == "vote"
        for seat in set(turn.asked) - {move.seat for move in turn.moves if move.name == "VOTE"}
    }
    for turn, named in zip(transcript.turns, served, strict=True):
        moved = {move.seat for move in turn.moves if move.name not in PRIVATE_BLOCKS}
        for seat in moved.union(turn.asked) & counts.keys():
            models = counts[seat]
            model = next(iter(models))
            if name := named.get(seat):
                model = next((known for known in models if model_key(known) == model_key(name)), name)
            own = models.get(model) or models.setdefault(model, zeros.copy())
            own["turns"] += 1
            if seat not in moved and (seat in turn.slips or (turn.round, seat) in no_ballot):
                own["missed"] += 1
            if seat in turn.slips:
                own.update(+Counter(vars(turn.slips[seat])))
    return {seat: {model: dict(own) for model, own in models.items()} for seat, models in counts.items()}


def is_absent(models: dict[str, Attendance]) -> bool:
    """Whether the seat missed most of its turns."""
    return sum(2 * own.get("missed", 0) - own["turns"] for own in models.values()) > 0


def credited(models: dict[str, Attendance]) -> str | None:
    """The model that played most of the seat's turns, or its own in a tie. None if the seat was absent."""
    most = max(models, key=lambda model: models[model]["turns"] - models[model].get("missed", 0))
    return None if is_absent(models) else most or None


def _zeros(transcript: Transcript) -> Counter[str]:
    known = ["turns"]
    if any(turn.asked for turn in transcript.turns):
        known += ["missed"]
    if transcript.format > 1 and transcript.rules:
        known += ["bounces", "repairs"] + ["cut"] * (transcript.source == "simulated")
    return Counter(dict.fromkeys(known, 0))
