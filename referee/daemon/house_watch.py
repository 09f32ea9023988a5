"""The house risks nothing while it is broken.

A house seat that is down is drawn for no table. A table of house seats alone waits while most of its seats
are down, and then has its turn again, so that no game enters the record that nobody played.
"""

from collections.abc import Callable
from pathlib import Path

from referee.protocol.letters import Letter
from referee.store.house_health import working_for
from referee.table.table import Table
from referee.table.window import Window


class HouseWatch:
    def __init__(self, data: Path, clock: Callable[[], float]) -> None:
        """`clock` is the machine's, as the house's is. The referee's own follows the mail server."""
        self._data, self._clock = data, clock

    def is_down(self, address: str) -> bool:
        return working_for(self._data, address, self._clock()) is None

    def holds(self, table: Table, now: float) -> tuple[bool, list[Letter]]:
        """Whether a turn whose time is up stays open, and its letters if it is now given its time again."""
        turn, open_turn, seats = table.turn, table.open_turn, table.setup.seats
        assert turn and open_turn
        silent = [seat for seat, forms in turn.asks.items() if not open_turn.hand(seat).answered(forms)]
        if table.over or not silent or not all(player.house for player in seats.values()):
            return False, []
        worked = [working_for(self._data, seats[seat].address, self._clock()) for seat in turn.living]
        if 2 * worked.count(None) > len(worked):
            return True, []
        window = open_turn.window
        opened_for = now - (window.closes - window.length)
        if 2 * sum(seconds is None or seconds < opened_for for seconds in worked) <= len(worked):
            return False, []
        open_turn.window = Window.open(now, window.length)
        for seat in silent:
            del open_turn.hands[seat]
        return True, [letter for seat in silent if (letter := table.position(seat))]
