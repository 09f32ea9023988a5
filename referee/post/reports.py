"""Delivery reports: a server took our letter, and later says that it has not arrived.

A report names the letter by its Message-ID, which only its reader and the servers on the way know. So the
reader can forge one, and a delay comes out of the wait's grace.
"""

import re
from sqlite3 import Connection
from typing import NamedTuple

import structlog

from referee.post import waits
from referee.store import journal

log = structlog.get_logger()

MOST_IDS = 10
_OUR_ID = re.compile(rb"<[0-9a-f]{32}@[\w.-]{1,253}>")
_ACTION = re.compile(rb"(?im)^(?:action: *(delayed|failed)|x-failed-recipients:)")
_CODES = (rb"(?im)^diagnostic-code: *smtp; *([45]\d\d)\b", rb"(?im)^status: *([45]\.\d{1,3}\.\d{1,3})\b")


class Report(NamedTuple):
    action: str  # "delayed" or "failed"
    status: str  # such as "421 4.7.28". The words beside the codes are a stranger's, and are not kept
    message_ids: list[str]


def read(raw: bytes) -> Report | None:
    """By the fields of RFC 3464, or by the header that Exim and Gmail add to a failure."""
    if not (action := _ACTION.search(raw)):
        return None
    codes = [found[1].decode() for code in _CODES if (found := re.search(code, raw))]
    ids = [found.decode() for found in _OUR_ID.findall(raw)[:MOST_IDS]]
    return Report((action[1] or b"failed").decode().lower(), " ".join(codes), ids)


def record(db: Connection, report: Report, now: float) -> None:
    query = """SELECT rowid, kind, person, wait FROM sent_letters
               WHERE message_id = ? AND ifnull(report, '') NOT IN (?, 'failed')"""
    for message_id in report.message_ids:
        for row, kind, person, number in db.execute(query, (message_id, report.action)).fetchall():
            db.execute("UPDATE sent_letters SET report = ?, status = ? WHERE rowid = ?", (*report[:2], row))
            log.info(f"letter_{report.action}", kind=kind, letter=message_id, status=report.status)
            fate = "delayed by" if report.action == "delayed" else "refused by"
            told = f"{kind}, {fate} its reader's mail server: {report.status or 'no code given'}"
            journal.add(db, person, now, "letter", told)
            if report.action == "delayed" and (wait := waits.numbered(db, number)):
                waits.extend(db, wait, wait.closes + wait.length, "a mail server delayed a letter", person)
