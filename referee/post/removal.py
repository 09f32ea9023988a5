"""Keeping the mailbox well under its quota, by removing mail that the referee has dealt with.

Such mail stays for 30 days while there is room. Past half of the quota, the largest that is not evidence
goes early, and so does mail that waits for DNS and bears no key.
Past three quarters, evidence moves to files in the data folder for the rest of its 30 days.

Room is never made unnoticed in a mailbox that may have been full, since players must get that time back.
So old mail goes only when a probe has just arrived, and other mail only after the usage has been judged.
"""

import os
import shutil
import sqlite3
from collections.abc import Callable
from hashlib import sha256
from sqlite3 import Connection
from typing import NamedTuple

import structlog

from referee.durations import DAY, HOUR
from referee.mail.house import came_from_house
from referee.mail.mailbox import Entry, Mailbox, MailboxDown, MailboxFull, Usage
from referee.mail.message import MAX_BYTES
from referee.post import inbox
from referee.post.mail_health import MailHealth
from referee.post.office import Post
from referee.store.database import transaction

log = structlog.get_logger()

KEPT_FOR = 30 * DAY
FOLDER = "evidence"
EVIDENCE_A_DAY = 50 * 2**20  # of one player; a flood beyond it is not worth the disk
LEAST_DISK = 2**30  # evidence never takes the room that the database needs
GROWTH_BETWEEN_CHECKS = 256 * 1024
JUST_NOW = 300
BATCH = 200
_IN_MAILBOX = """(SELECT size, received, claimed FROM kept_mail WHERE file IS NULL
                  UNION ALL SELECT size, received, claimed FROM inbox)"""
_KEPT = "SELECT id, blob, size, received, file FROM kept_mail WHERE"
_EVIDENCE = f"{_KEPT} file IS NULL AND (evidence_of IS NOT NULL) = 1 ORDER BY size DESC, received"
_NO_EVIDENCE = f"""{_KEPT} file IS NULL AND (evidence_of IS NOT NULL) = 0
    UNION ALL SELECT id, blob, size, received, NULL FROM inbox WHERE keyed = 0 ORDER BY size DESC, received"""


class Kept(NamedTuple):
    entry: Entry
    file: str | None  # None while it is in the mailbox


def keep(db: Connection, entry: Entry, player: str | None, *, is_probe: bool) -> None:
    """Notes a mail that has been dealt with. It is evidence if it is proved to be that `player`'s."""
    today = "SELECT total(size) FROM kept_mail WHERE evidence_of = ? AND received >= ?"
    if player and db.execute(today, (player, entry.received - DAY)).fetchone()[0] >= EVIDENCE_A_DAY:
        player = None
    if not came_from_house(entry):
        expires = 0 if is_probe else entry.received + KEPT_FOR
        row = (entry.id, entry.blob, entry.size, entry.received, expires, player, entry.claimed)
        db.execute("INSERT OR IGNORE INTO kept_mail VALUES (?, ?, ?, ?, ?, ?, NULL, ?)", row)


class Removal:
    def __init__(self, post: Post, mailbox: Mailbox) -> None:
        self._post, self._db, self._mailbox = post, post.db, mailbox
        self._folder = post.settings.data / FOLDER

    def run(self, health: MailHealth, now: float, in_time: Callable[[], bool]) -> bool:
        """True if it removed something."""
        duty, removed = health.removing, False
        if duty.resting(now):
            return False
        checks = duty.failures or _time_to_check(health, now)
        try:
            if checks:
                self._check_usage(health, now)
            removed = self._make_room(health, now, in_time) or self._remove_expired(health, now)
        except sqlite3.Error:
            raise
        except Exception as error:
            duty.failed("removing", error, now)
        else:
            duty.worked("removing", now)
        if checks or removed or duty.failures:
            with transaction(self._db):
                health.save(self._db)
        return removed

    def _check_usage(self, health: MailHealth, now: float) -> None:
        usage = health.usage = self._mailbox.usage()
        if usage and health.full and not health.receiving.failures:
            health.cannot_receive(MailboxFull(f"the mailbox is full, at {usage.used / 2**20:,.1f} MB"), now)
        if usage is None and health.maybe_full:  # then take it that our own mail has filled it
            kept = int(self._db.execute(f"SELECT total(size) FROM {_IN_MAILBOX}").fetchone()[0])
            usage = Usage(kept, kept)
        if health.receiving.failures and not health.filled_by:
            query = f"""SELECT claimed FROM {_IN_MAILBOX} WHERE received >= ?
                        GROUP BY claimed HAVING sum(size) >= ? ORDER BY sum(size) DESC"""
            (health.filled_by,) = self._db.execute(query, (now - HOUR, MAX_BYTES)).fetchone() or ("",)
        health.usage_guess, health.maybe_full = usage, False
        health.usage_read_at, health.arrived_bytes = now, 0

    def _make_room(self, health: MailHealth, now: float, in_time: Callable[[], bool]) -> bool:
        if not (usage := health.usage_guess) or usage.used <= usage.quota / 2:
            return False
        mails = _enough(self._select(_NO_EVIDENCE), usage.used - usage.quota / 2)
        if not mails and usage.used > usage.quota * 3 / 4:
            for kept in _enough(self._select(_EVIDENCE), usage.used - usage.quota * 3 / 4):
                if (mails and not in_time()) or shutil.disk_usage(self._folder.parent).free < LEAST_DISK:
                    break
                mails.append(kept._replace(file=self._save(kept.entry)))
        if not mails:
            if health.usage is None:  # a guess must not outlive the failure that it explains
                health.usage_guess = None
            return False
        self._remove(mails)
        freed = sum(kept.entry.size for kept in mails)
        log.info("mail_removed_early", mails=len(mails), bytes=freed, saved=bool(mails[0].file))
        health.usage_guess = usage._replace(used=usage.used - freed)
        if health.usage:
            health.usage_read_at = None
        if health.probe:  # the one on its way may have been turned back
            health.probe.due = None
        health.receiving.retry_at = health.sending.retry_at = now
        return True

    def _save(self, entry: Entry) -> str | None:
        """The file's name, or None if the mail is gone. It is on the disk before it is removed."""
        if (raw := self._mailbox.download(entry)) is None:
            return None
        name = f"{int(entry.received)}-{sha256(entry.id.encode()).hexdigest()[:16]}.eml"
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with (self._folder / name).open("wb") as file:
                file.write(raw)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise MailboxDown(f"cannot save mail in {self._folder}: {error.strerror}") from None
        return name

    def _remove_expired(self, health: MailHealth, now: float) -> bool:
        mails = self._select(f"{_KEPT} expires <= ? ORDER BY expires", now)
        if not (mails and self._post.could_receive(now - DAY) and health.received_until >= now - JUST_NOW):
            return False
        for file in filter(None, (kept.file for kept in mails)):
            (self._folder / file).unlink(missing_ok=True)
        self._remove([Kept(kept.entry, None) for kept in mails])
        health.usage_read_at = health.usage_read_at if health.usage is None else None
        return True

    def _select(self, query: str, *values: object) -> list[Kept]:
        found = self._db.execute(f"{query} LIMIT {BATCH}", values)
        return [Kept(Entry(id, blob, size, received, ""), file) for id, blob, size, received, file in found]

    def _remove(self, mails: list[Kept]) -> None:
        """From the mailbox. Only one that has been saved to a file is remembered."""
        self._mailbox.remove([kept.entry for kept in mails])
        with transaction(self._db):
            for entry, file in mails:
                self._db.execute("UPDATE kept_mail SET file = ? WHERE id = ?", (file, entry.id))
                self._db.execute("DELETE FROM kept_mail WHERE id = ? AND file IS NULL", (entry.id,))
                inbox.finish(self._db, entry)


def _time_to_check(health: MailHealth, now: float) -> bool:
    if health.maybe_full or health.usage_read_at is None:
        return True
    growth = min(GROWTH_BETWEEN_CHECKS, health.usage.quota / 16) if health.usage else GROWTH_BETWEEN_CHECKS
    # An operator who makes room or raises the quota should see the outage end within a minute.
    return health.arrived_bytes >= growth or abs(now - health.usage_read_at) >= (30 if health.full else HOUR)


def _enough(mails: list[Kept], size: float) -> list[Kept]:
    """The first of these that together have that size."""
    for count, kept in enumerate(mails, 1):
        if (size := size - kept.entry.size) <= 0:
            return mails[:count]
    return mails
