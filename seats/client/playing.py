"""From settings to seats at play: what `play`, `host` and `show` have in common."""

import sys
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, redirect_stdout
from pathlib import Path

from seats.brains.factory import make_brain
from seats.client.lineup import Lineup
from seats.client.news import News
from seats.client.runner import open_runner, run_all
from seats.client.seat import Entrant
from seats.client.settings import SeatSettings
from seats.client.trial import try_out


def play_all(seats: Mapping[Path, SeatSettings], games: int, tell: Callable[[News], None]) -> None:
    """Each seat keeps its state beside its path. With `games` 0 they play until the process is stopped."""
    runners = []
    with redirect_stdout(sys.stderr), ExitStack() as stack:  # a function brain may print
        for path, settings in seats.items():
            brain = settings.brain
            assert brain
            lineup = Lineup(make_brain(brain), [make_brain(spare) for spare in settings.bench])
            entrant = Entrant(settings.mail.address, lineup, settings.name, games or None)
            runner = stack.enter_context(open_runner(path, settings, entrant, tell))
            about_to_stake = settings.wallet and runner.seat.at.stage == "idle"
            if about_to_stake and (brain.kind == "openai" or brain.preset):
                try_out(lineup, time.time())
            runners.append(runner)
        run_all(runners, tell)
