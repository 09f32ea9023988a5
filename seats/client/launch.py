"""From settings to seats at play: what `play`, `host` and `show` have in common."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, redirect_stdout
from pathlib import Path

from seats.brains.factory import make_brain
from seats.brains.usage import Bill
from seats.client.lineup import Lineup
from seats.client.news import News
from seats.client.runner import open_runner, run_all
from seats.client.seat import Entrant
from seats.client.settings import SeatSettings
from seats.client.spending import Spending
from seats.client.trial import try_out


def play_all(
    seats: Mapping[Path, SeatSettings], games: int, tell: Callable[[News], None], *, tied: bool
) -> None:
    """Each seat keeps its state beside its path. With `games` 0 they play until the process is stopped.

    A `tied` process stops when its standard input closes, and so does not outlive a parent that is killed.
    """
    if tied:
        threading.Thread(target=_stop_with_input, daemon=True).start()
    runners, bill = [], Bill()
    with redirect_stdout(sys.stderr), ExitStack() as stack:  # a function brain may print
        for path, settings in seats.items():
            brain = settings.brain
            assert brain
            own, *bench = map(make_brain, (brain, *settings.bench))
            spending = Spending(path, settings.mail.address, bill, tell)
            lineup = Lineup(spending.counted(own), [spending.counted(spare) for spare in bench])
            entrant = Entrant(settings.mail.address, lineup, settings.name, games or None)
            runner = stack.enter_context(open_runner(path, settings, entrant, spending.tell))
            about_to_stake = settings.wallet and runner.seat.at.stage == "idle"
            if about_to_stake and (brain.is_endpoint or brain.preset):
                first, *spares = (spending.counted(each, "trial") for each in (own, *bench))
                try_out(Lineup(first, spares), time.time())
            runners.append(runner)
        try:
            run_all(runners, tell)
        finally:
            for model, usage in sorted(bill.by_model.items()):
                tell(News(model, "step", f"in this run, {usage}"))


def _stop_with_input() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
