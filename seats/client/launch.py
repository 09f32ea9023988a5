"""From settings to seats at play: what `play` and `host` have in common."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path

from referee.games import DEFAULT_GAME, GAMES
from referee.protocol.addresses import is_house
from seats.brains.factory import make_brain
from seats.brains.usage import Bill
from seats.client.lineup import Lineup
from seats.client.news import News
from seats.client.runner import Runner, open_runner
from seats.client.seat import Entrant
from seats.client.settings import SeatSettings
from seats.client.spending import Spending
from seats.client.trial import Trials


@contextmanager
def open_seats(
    seats: Mapping[Path, SeatSettings], games: int, tell: Callable[[News], None]
) -> Iterator[list[Runner]]:
    """Each seat keeps its state beside its path. With `games` 0 they play until the process is stopped."""
    runners, bill = [], Bill()
    with redirect_stdout(sys.stderr), ExitStack() as stack:  # a function brain may print
        for path, settings in seats.items():
            assert settings.brain
            spending = Spending(path, settings.mail.address, bill, tell)
            own, *bench = (
                make_brain(each, count=spending.count) for each in (settings.brain, *settings.bench)
            )
            lineup = Lineup(own, bench)
            trials = _trials(settings, lineup)
            entrant = Entrant(settings.mail.address, lineup, settings.name, games or None, trials)
            runners.append(stack.enter_context(open_runner(path, settings, entrant, spending.tell)))
        try:
            yield runners
        finally:
            for model, usage in sorted(bill.by_model.items()):
                tell(News(model, "step", f"in this run, {usage}"))


def _trials(settings: SeatSettings, lineup: Lineup) -> Trials | None:
    """The house tries every brain but a script. Any other seat tries only a model that plays for a dollar."""
    brain, house, staked = settings.brain, is_house(settings.mail.address), settings.wallet is not None
    assert brain
    is_model = bool(brain.is_endpoint or brain.preset)
    if brain.kind == "scripted" or not (house or (staked and is_model)):
        return None
    game = settings.lobby if settings.lobby in GAMES else DEFAULT_GAME if is_model else None
    return Trials(lineup, game, staked, patient=house)
