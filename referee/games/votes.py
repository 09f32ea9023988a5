"""Counting a vote: most votes is out; a tie, or no votes, removes nobody."""

from functools import lru_cache

from referee.games.rules import Event, Form, Played, without

VOTE = Form("VOTE", kind="seat", required=True)


@lru_cache(maxsize=4096)
def ballots(living: tuple[str, ...], seat: str) -> Form:
    return VOTE.among(without(living, seat))


def count(played: Played, round: int, *, public: bool) -> tuple[str | None, Event]:
    """The seat that is out, if any, and the announcement."""
    votes = {move.seat: move.text for move in played.named("VOTE")}
    cast = sorted(votes.values())
    counts = {seat: cast.count(seat) for seat in cast}
    most = max(counts.values(), default=0)
    leaders = [seat for seat, received in counts.items() if received == most]
    out = leaders[0] if len(leaders) == 1 else None
    facts = {"round": round, "counts": counts, "votes": votes if public else None, "out": out}
    return out, Event("voted", facts)
