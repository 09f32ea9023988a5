"""Keeping the index of finished games, and the ratings, up to date."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import structlog

from referee import __version__
from referee.errors import UserError
from referee.record.analysis.collusion import pairs_tested, watch
from referee.record.analysis.corrections import Correction, correct
from referee.record.analysis.findings import VERSION, Findings, find
from referee.record.analysis.records import Record, by_model, by_player
from referee.record.analysis.summary import SeatSummary, Summary, summarise
from referee.record.analysis.transcript import NoTranscript, parse, parse_sealed
from referee.record.analysis.trends import trends
from referee.site.configuration import Configuration
from referee.site.folder import Finished, Folder, finished
from referee.site.slugs import digest, model_slug, slug
from referee.store import meta, votes
from referee.store.archive import Archive, Listing, Ranking, open_archive
from referee.table.transcript import Transcript

log = structlog.get_logger()

MANY = 1000  # games; indexing more takes long enough to warn of

Rulings = Mapping[str, list[Correction]]


def listings(game: Summary, seat: SeatSummary) -> Iterator[Listing]:
    """The lists that a seat's game is on, each as often as it counts there.

    Every count on a record's page is that of one list.
    """
    role, models = slug(seat.role or game.game), [model for model in (seat.model, *seat.bench) if model]
    result = ["games", f"as-{role}", *(["wins", f"wins-as-{role}"] if seat.won else [])]
    if not seat.absent:
        result += ["betrayer"] * seat.did.get("hard", 0) + ["betrayed"] * seat.suffered.get("hard", 0)
    if not game.counts:
        own = ["branches" if game.finished else "cancelled"]
        of_models = [(model, own[0]) for model in models]
    else:
        own = result + ["relieved"] * bool(seat.bench) + ["absent"] * seat.absent
        of_models = [(seat.credited, name) for name in result] if seat.credited else []
        of_models += [
            (model, "relieved" if model == seat.model else "bench") for model in models if seat.bench
        ]
        of_models += [(model, "absent") for model in models if seat.absent]
    yield from (Listing("players", slug(seat.player), name) for name in own)
    yield from (Listing("models", model_slug(model), name) for model, name in of_models)


def judged(transcript: Transcript, rulings: Rulings) -> Findings:
    findings = find(transcript)
    try:
        return correct(transcript, findings, rulings[transcript.id]) if transcript.id in rulings else findings
    except UserError as error:
        log.error("correction_not_used", game=transcript.id, reason=str(error))
        return findings


def prepare(configuration: Configuration, now: float) -> None:
    """Makes the site's own files, and brings them up to `now`."""
    data = configuration.data
    with finished(configuration, now):  # so that nothing is made beside a database that is not there
        try:
            votes.prepare(data)
        except PermissionError as error:
            folder = votes.site_folder(data)
            raise UserError(f"cannot write {error.filename}: make {folder} writable for this user") from None
    index(configuration, now)
    with open_archive(data) as archive:
        if not archive.is_rated():
            rate(data)


def index(configuration: Configuration, now: float) -> None:
    """Adds the games that have become public. It starts again after an upgrade, a ruling or a restore."""
    release = f"{__version__} {VERSION} {digest(repr(configuration.rulings))}"
    with finished(configuration, now) as source, open_archive(configuration.data) as archive:
        ended = source.ended()
        state = digest(f"{release} {''.join(ended)} {sum(ended.values())}")
        if meta.get(archive.db, "indexed") == state:
            return
        # `referee recover` can cancel a game that is indexed as decided, so the times must agree too.
        if not archive.known().items() <= ended.items() or meta.get(archive.db, "release") != release:
            archive.clear(release)
        _add_new(archive, source, ended, configuration.rulings)
        meta.put(archive.db, "indexed", state)


def _add_new(archive: Archive, source: Finished, ended: dict[str, float], rulings: Rulings) -> None:
    if len(new := ended.keys() - archive.known().keys()) > MANY:
        log.warning("indexing", games=len(new), hint="this is done once")
    read = parse if isinstance(source, Folder) else parse_sealed
    for game in sorted(new, key=lambda game: (ended[game], game)):
        try:
            transcript = read(source.transcript(game) or b"")
        except NoTranscript as error:
            log.error("transcript_unreadable", game=game, reason=str(error))
            continue
        summary = replace(summarise(transcript, findings := judged(transcript, rulings)), id=game)
        seats = Counter(listing for seat in summary.seats for listing in listings(summary, seat))
        archive.add(ended[game], summary, findings, seats)


def rate(data: Path) -> None:
    """Every rating depends on every game, so this takes seconds in a large archive."""
    with open_archive(data) as archive:
        games = archive.summaries()
        models = {model_slug(record.name): record for record in by_model(games)}
        players = {slug(record.key): record for record in by_player(games)}
        rankings: dict[Ranking, dict[str, Record]] = {"models": models, "players": players}
        sided = [trend for trend in trends(game for game in games if game.seats[0].side) if trend.sides]
        archive.save_ratings(rankings, sided, watch(games), pairs_tested(games), len(games))
