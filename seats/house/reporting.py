"""Telling the referee how each of the house's players is, so that it seats none that is down."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from referee.durations import MINUTE
from referee.store.house_health import RENEWED_EVERY, Report, read_report, write_report
from seats.client.lineup import Lineup
from seats.client.runner import Runner

DOUBT_EVERY = 5 * MINUTE  # at most, since it costs every player a trial turn


class Reporting:
    def __init__(self, data: Path, runners: Sequence[Runner]) -> None:
        self._data, self._runners = data, runners
        # A house that is started again each minute, and refused each time, must not look well in between.
        earlier = {runner: read_report(data, runner.seat.entrant.address) for runner in runners}
        self._stopped = {runner: report.stopped for runner, report in earlier.items() if report}
        self._written: dict[Runner, Report] = {}
        self._down: set[Runner] = set()
        self._doubted_at = 0.0

    def renew(self, now: float, *, leaving: bool = False) -> None:
        """Writes the reports that have changed or aged."""
        self._doubt(now)
        for runner in self._runners:
            report = _lineup(runner).report(now)
            if runner.seat.at.stage not in ("idle", "joining") or report.failures:
                self._stopped.pop(runner, None)
            stopped = str(runner.failure) if runner.failure else self._stopped.get(runner)
            if stopped or leaving or runner.done:
                report = Report(now, stopped=stopped)
            old = self._written.get(runner)
            if old is None or replace(old, at=now) != report or abs(now - old.at) >= RENEWED_EVERY:
                write_report(self._data, runner.seat.entrant.address, report)
                self._written[runner] = report

    def _doubt(self, now: float) -> None:
        """When a player goes down the others try their brains, which would not know until their turn came."""
        down = {runner for runner in self._runners if _lineup(runner).playing is None}
        self._down &= down
        if down - self._down and now > self._doubted_at + DOUBT_EVERY:
            self._down, self._doubted_at = down, now
            for runner in self._runners:
                if (trials := runner.seat.entrant.trials) and trials.game:
                    trials.lineup.doubt(now)


def _lineup(runner: Runner) -> Lineup:
    lineup = runner.seat.entrant.lineup
    assert isinstance(lineup, Lineup)
    return lineup
