"""A reader's rulings on betrayals. Each replaces a finding, and is kept beside what it replaced."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from referee.errors import UserError
from referee.record.analysis.course import follow
from referee.record.analysis.findings import Betrayal, Findings, Overruled, blindsides
from referee.record.reader import malformed
from referee.table.transcript import Transcript
from referee.toml_file import read_toml


class Correction(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    game: str
    round: int
    by: str
    against: str | None = None
    kind: Literal["hard", "soft", "none"]
    reason: str = Field(min_length=1)
    quote: str | None = None
    judge: str | None = Field(None, min_length=1)  # the model that made the ruling


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    correction: list[Correction] = []


def read_corrections(*paths: Path) -> dict[str, list[Correction]]:
    """The corrections in TOML files, by game."""
    by_game = defaultdict(list)
    for path in paths:
        try:
            for ruling in _File.model_validate(read_toml(path)).correction:
                by_game[ruling.game].append(ruling)
        except ValidationError as error:
            raise UserError(f"{path}: {malformed(error)}") from None
    return dict(by_game)


def correct(transcript: Transcript, findings: Findings, rulings: Sequence[Correction]) -> Findings:
    """A ruling that fits no ballot is refused: a slip of the pen must not pass for a correction.

    A person's ruling stands over a model's, and a model's over an earlier model's.
    """
    votes = {vote.round: vote for vote in follow(transcript).votes}
    standing = {(b.round, b.by, b.against): b for b in findings.betrayals}
    chosen: dict[tuple[int, str, str | None], Correction] = {}
    for ruling in sorted(rulings, key=lambda ruling: ruling.judge is None):
        key = (ruling.round, ruling.by, ruling.against)
        if key in chosen and chosen[key].judge is None:
            raise UserError(f"{_named(ruling)} is given twice")
        chosen[key] = ruling
    judged = {(ruling.round, ruling.by, ruling.against) for ruling in rulings if ruling.judge}
    overruled = []
    for key, ruling in chosen.items():
        found, vote = standing.pop(key, None), votes.get(ruling.round)
        if vote is None or (voted := vote.ballots.get(ruling.by)) is None:
            raise UserError(f"{_named(ruling)} fits no ballot")
        if ruling.against is not None and ruling.against not in transcript.seats:
            raise UserError(f"{_named(ruling)} is against {ruling.against}, which is no seat")
        if ruling.kind == "none" and not found and key not in judged:
            against = ruling.against or "the table"
            raise UserError(f"{_named(ruling)} overrules nothing: none was found against {against}")
        if ruling.kind == "hard" and ruling.against != voted:
            raise UserError(f"{_named(ruling)} is hard, so it must be against {voted}, who got that vote")
        quote = ruling.quote or (found.quote if found else "")
        before, ruled = found.kind if found else None, None if ruling.kind == "none" else ruling.kind
        if ruled:
            exchange = vote.exchange(ruling.by, ruling.against)
            standing[key] = Betrayal(*key, ruled, quote, voted, judge=ruling.judge, exchange=exchange)
        if ruled != before or not ruling.judge:
            overruled.append(Overruled(*key, before, ruled, quote, ruling.reason, ruling.judge))
    betrayals = tuple(sorted(standing.values(), key=lambda b: (b.round, b.by, b.kind, b.against or "")))
    return replace(
        findings, betrayals=betrayals, blindsides=blindsides(betrayals), corrections=tuple(overruled)
    )


def _named(ruling: Correction) -> str:
    return f"the correction for game {ruling.game}, round {ruling.round}, by {ruling.by}"
