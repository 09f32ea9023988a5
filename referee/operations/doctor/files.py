"""The checks that need no network: the data directory, the secrets' files and the quota."""

import os
import stat
from collections.abc import Iterator

from referee.daemon import staleness
from referee.errors import UserError
from referee.games import DEFAULT_GAME
from referee.mail.providers import provider_at
from referee.operations.doctor.finding import Finding, fail, ok, warn
from referee.post.pacing import can_carry
from referee.settings.referee import Settings
from referee.store import database


def check_data(settings: Settings) -> Iterator[Finding]:
    file = settings.data / database.FILE_NAME
    nearest = next(path for path in (file, *file.parents) if path.exists())
    if not os.access(nearest, os.W_OK):
        yield fail(
            "data", f"this user cannot write {nearest}", "run as the referee's user, or correct `data`"
        )
    elif not file.exists():
        yield ok("data", f"the first tick will make {file}")
    else:
        try:
            with database.reading(settings.data) as db:
                stale = staleness.is_stale(db, settings.data)
        except UserError as fault:
            yield fail("data", fault, "if it is damaged, run `referee recover --from BACKUP`")
        else:
            if stale:
                yield fail(
                    "data", f"{file} is a backup, or has lost its latest part", "run `referee recover`"
                )
            else:
                yield ok("data", str(file))


def check_secrets(settings: Settings) -> Iterator[Finding]:
    for file in filter(
        None, (settings.mail.secret_file, settings.chain.key_file if settings.chain else None)
    ):
        if os.access(file, os.R_OK) and file.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
            yield fail("secrets", f"{file} is open to other users, such as the site's", f"chmod 600 {file}")


def check_lobbies(settings: Settings) -> Iterator[Finding]:
    quota = settings.limits.quota
    if not settings.lobbies:
        yield fail("lobbies", "there is no lobby", f'add [lobbies.NAME] with game = "{DEFAULT_GAME}"')
    for name, lobby in settings.lobbies.items():
        # The letters that bring its players to the pool are sent before a table is drawn.
        needed = lobby.letters_needed + 3 * lobby.table_options.seats
        if needed > quota:
            found = f"a table in {name} needs {needed} letters in a day, and limits.quota is {quota}"
            yield fail("quota", found, "raise limits.quota if your provider allows, or shorten the game")
        elif not can_carry(None, settings, lobby, lobby.table_options.seats):
            found = f"limits.per_hour or limits.per_minute is too low for the turns of one table in {name}"
            yield fail("quota", found, "raise it if your provider allows, or lengthen turn_seconds")
        else:
            yield ok("quota", f"{quota} letters a day cover {quota // needed} tables at once in {name}")
    provider = provider_at(settings.mail.smtp_url or settings.mail.url)
    if provider and quota > provider.limits["quota"]:
        found = (
            f"limits.quota is {quota}, and {provider.name}'s cheapest plan allows {provider.limits['quota']}"
        )
        yield warn("quota", found, "lower it, unless your plan allows more")
    if provider and provider.caution:
        yield warn("provider", f"{provider.name}: {provider.caution}", "read its terms and limits")
