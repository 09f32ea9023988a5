"""Keeping the index of finished games, and the ratings, up to date."""

from importlib.metadata import version
from pathlib import Path

import structlog

from referee.record.analysis.collusion import watch
from referee.record.analysis.findings import find
from referee.record.analysis.records import by_model, by_player
from referee.record.analysis.summary import summarise
from referee.record.analysis.transcript import NoTranscript, parse
from referee.store.archive import Archive, open_archive
from referee.store.published import Published

log = structlog.get_logger()

MANY = 1000  # games; indexing more takes long enough to warn of


def catch_up(archive: Archive, public: Published) -> None:
    """Adds the games that have become public. After an upgrade or a restored backup it starts again."""
    ended, known, release = public.ended(), archive.known(), version("island-referee")
    # `referee recover` can cancel a game that is indexed as decided, so the times must agree too.
    if not known.items() <= ended.items() or archive.made_by() != release:
        archive.clear(release)
        known = {}
    if len(new := ended.keys() - known.keys()) > MANY:
        log.warning("indexing", games=len(new), hint="this is done once")
    for game in sorted(new, key=ended.__getitem__):
        try:
            transcript = parse(public.transcript(game) or b"")
        except NoTranscript as error:
            log.error("transcript_unreadable", game=game, reason=str(error))
        else:
            archive.add(game, ended[game], summarise(transcript, findings := find(transcript)), findings)


def rate(data: Path) -> None:
    """Every rating depends on every game before it, so this takes seconds in a large archive."""
    with open_archive(data) as archive:
        games = archive.summaries()
        archive.save_ratings(
            {"models": by_model(games), "players": by_player(games)}, watch(games), len(games)
        )
