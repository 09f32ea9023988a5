"""Mailing the owner each problem once, and again when it is over."""

import re
from typing import NamedTuple

import structlog

from referee.daemon.tick import Daemon
from referee.durations import MINUTE
from referee.operations.problems import Problem, problems
from referee.operations.status import read_status
from referee.protocol.letters import write
from referee.store import meta

EVERY = MINUTE  # a problem must also last so long, since the house is missed for a moment at each start
OVER_AFTER = 10 * MINUTE  # so that a problem which comes and goes is one problem
WATCHED = "owner_problems"
_PARTICULARS = re.compile(r"\S*\.[^\W\d]\S*|(?<!\S)[$(]?\d\S*(?: (?:s|min|h|days)\b)?")


class Watched(NamedTuple):
    text: str
    first_seen: float
    last_seen: float
    told: bool


def watch_for_owner(daemon: Daemon) -> None:
    owner, looked = daemon.settings.owner, 0.0

    def watch(now: float) -> None:
        nonlocal looked
        if owner and abs(now - looked) >= EVERY:
            looked = now
            try:
                _tell(daemon, owner, now)
            except Exception:  # games must go on without it
                structlog.get_logger().exception("owner_not_told")

    daemon.watcher = watch


def _tell(daemon: Daemon, owner: str, now: float) -> None:
    """What has been told is stored along with its letter, so a restart repeats nothing."""
    before = {name: Watched(*one) for name, one in meta.get(daemon.db, WATCHED, {}).items()}
    after = {name: one for name, one in before.items() if one.told and now - one.last_seen < OVER_AFTER}
    for problem in problems(read_status(daemon.settings, now)):
        known = before.get(name := _identity(problem), Watched("", now, now, False))
        after[name] = Watched(
            problem.text, known.first_seen, now, known.told or now - known.first_seen >= EVERY
        )
    new = [one.text for name, one in after.items() if one.told and not before[name].told]
    over = [one.text for name, one in before.items() if one.told and name not in after]
    if before or after:
        with daemon.writing() as send:
            meta.put(daemon.db, WATCHED, after)
            if new or over:
                others = sum(one.told for one in after.values()) - len(new)
                send(write("problems", owner, new=new, over=over, others=others))


def _identity(problem: Problem) -> str:
    """Its figures change while it lasts, and so may the error after its first colon.

    Addresses and domains are left out too, or a stranger could cause a letter with each of its own.
    """
    return f"{problem.kind} {_PARTICULARS.sub('', re.split('[:;] ', problem.text)[0])}"
