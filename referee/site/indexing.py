"""Keeping the index of finished games, and the ratings, up to date."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import structlog

from referee.record.analysis.collusion import pairs_tested, watch
from referee.record.analysis.findings import VERSION, find
from referee.record.analysis.records import Record, by_model, by_player
from referee.record.analysis.summary import SeatSummary, Summary, summarise
from referee.record.analysis.transcript import NoTranscript, parse, parse_sealed
from referee.site.folder import Finished, Folder
from referee.site.slugs import model_slug, slug
from referee.store.archive import Archive, Listing, Ranking, open_archive

log = structlog.get_logger()

MANY = 1000  # games; indexing more takes long enough to warn of


def listings(game: Summary, seat: SeatSummary) -> Iterator[Listing]:
    """The lists that a seat's game is on. Every count on a record's page is the length of one."""
    role = slug(seat.role or game.game)
    names = ["games", f"as-{role}"]
    names += ["wins", f"wins-as-{role}"] if seat.won else []
    names += ["relieved"] if seat.bench else []
    for name in names if game.finished else ["cancelled"]:
        yield Listing("players", slug(seat.player), name)
        if seat.model:
            yield Listing("models", model_slug(seat.model), name)
    for model in seat.bench:
        yield Listing("models", model_slug(model), "bench" if game.finished else "cancelled")


def catch_up(archive: Archive, source: Finished) -> None:
    """Adds the games that have become public. After an upgrade or a restored backup it starts again."""
    ended, known, release = source.ended(), archive.known(), f"{version('island-referee')} {VERSION}"
    # `referee recover` can cancel a game that is indexed as decided, so the times must agree too.
    if not known.items() <= ended.items() or archive.made_by() != release:
        archive.clear(release)
        known = {}
    if len(new := ended.keys() - known.keys()) > MANY:
        log.warning("indexing", games=len(new), hint="this is done once")
    read = parse if isinstance(source, Folder) else parse_sealed
    for game in sorted(new, key=lambda game: (ended[game], game)):
        try:
            transcript = replace(read(source.transcript(game) or b""), id=game)
        except NoTranscript as error:
            log.error("transcript_unreadable", game=game, reason=str(error))
            continue
        summary = summarise(transcript, findings := find(transcript))
        seats = Counter(listing for seat in summary.seats for listing in listings(summary, seat))
        archive.add(ended[game], summary, findings, seats)


def rate(data: Path) -> None:
    """Every rating depends on every game before it, so this takes seconds in a large archive."""
    with open_archive(data) as archive:
        games = archive.summaries()
        models = {model_slug(record.name): record for record in by_model(games)}
        players = {slug(record.key): record for record in by_player(games)}
        rankings: dict[Ranking, dict[str, Record]] = {"models": models, "players": players}
        archive.save_ratings(rankings, watch(games), pairs_tested(games), len(games))
