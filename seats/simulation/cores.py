"""Wholly scripted games wait for nothing, so many of them are shared out among the cores."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import get_context
from typing import NamedTuple

from seats.simulation.cast import Cast
from seats.simulation.experiment import Trial
from seats.simulation.folder import Folder, journal_line
from seats.simulation.match import Match

GAMES_A_TASK = 10
TASKS_A_BATCH = 16  # for each worker; a pause takes effect between batches

_cast: Cast  # in a worker


class Finished(NamedTuple):
    name: str
    lines: bytes  # for the journal
    repairs: int
    transcript: bytes


def workers_for(games: int, limit: int) -> int:
    return min(games // (2 * GAMES_A_TASK), os.cpu_count() or 1, limit)


def play_all(
    cast: Cast, folder: Folder, trials: Sequence[Trial], workers: int, paused: Callable[[], object]
) -> Iterator[Finished]:
    """In the order of `trials`, so that the files are the same on any number of cores."""
    batch = workers * GAMES_A_TASK * TASKS_A_BATCH
    # Unlike an executor's, a Pool's workers end by themselves if this process is killed.
    pool = get_context("fork").Pool(workers, _start, (cast, folder))
    try:
        for first in range(0, len(trials), batch):
            if not paused():
                yield from pool.imap(_play, trials[first : first + batch], GAMES_A_TASK)
    finally:
        pool.close()
        pool.join()


def _start(cast: Cast, folder: Folder) -> None:
    global _cast
    _cast = cast
    folder.abandon()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)


def _play(trial: Trial) -> Finished:
    match = Match(trial.name, *_cast.seat(trial))
    exchanges = list(match.play_out())
    lines = [journal_line(request, reply) for request, reply in exchanges]
    repairs = sum(request.attempt > 0 for request, _ in exchanges)
    return Finished(match.name, b"".join(lines), repairs, match.table.transcript)
