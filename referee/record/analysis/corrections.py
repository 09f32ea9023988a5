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


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    correction: list[Correction] = []


def read_corrections(path: Path) -> dict[str, list[Correction]]:
    """The corrections in a TOML file, by game."""
    try:
        rulings = _File.model_validate(read_toml(path)).correction
    except ValidationError as error:
        raise UserError(f"{path}: {malformed(error)}") from None
    by_game = defaultdict(list)
    for ruling in rulings:
        by_game[ruling.game].append(ruling)
    return dict(by_game)


def correct(transcript: Transcript, findings: Findings, rulings: Sequence[Correction]) -> Findings:
    """A ruling that fits no ballot is refused: a slip of the pen must not pass for a correction."""
    ballots = {(vote.round, by): to for vote in follow(transcript).votes for by, to in vote.ballots.items()}
    standing = {(b.round, b.by, b.against): b for b in findings.betrayals}
    overruled: dict[tuple[int, str, str | None], Overruled] = {}
    for ruling in rulings:
        key = (ruling.round, ruling.by, ruling.against)
        found, voted = standing.pop(key, None), ballots.get((ruling.round, ruling.by))
        where = f"the correction for game {ruling.game}, round {ruling.round}, by {ruling.by}"
        if key in overruled:
            raise UserError(f"{where} is given twice")
        if voted is None:
            raise UserError(f"{where} fits no ballot")
        if ruling.against is not None and ruling.against not in transcript.seats:
            raise UserError(f"{where} is against {ruling.against}, which is no seat")
        if ruling.kind == "none" and not found:
            raise UserError(
                f"{where} overrules nothing: none was found against {ruling.against or 'the table'}"
            )
        if ruling.kind == "hard" and ruling.against != voted:
            raise UserError(f"{where} is hard, so it must be against {voted}, for whom {ruling.by} voted")
        quote = ruling.quote or (found.quote if found else "")
        ruled = None if ruling.kind == "none" else ruling.kind
        if ruled:
            standing[key] = Betrayal(*key, ruled, quote, voted)
        overruled[key] = Overruled(*key, found.kind if found else None, ruled, quote, ruling.reason)
    betrayals = tuple(sorted(standing.values(), key=lambda b: (b.round, b.by, b.kind, b.against or "")))
    return replace(
        findings, betrayals=betrayals, blindsides=blindsides(betrayals), corrections=tuple(overruled.values())
    )
