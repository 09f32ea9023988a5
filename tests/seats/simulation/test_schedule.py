from collections import Counter
from itertools import combinations

import pytest

from seats.simulation.schedule import Schedule

MAFIA = ("citizen",) * 4 + ("cop", "doctor", "mafia", "mafia")


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


@pytest.mark.parametrize("roles", [MAFIA, MAFIA[1:], tuple("ABCDEF"), tuple("ABC")], ids=len)
@pytest.mark.parametrize("brains", [1, 2, 3, 5, 6, 8, 9, 10, 17])
def test_after_every_game_seats_and_each_role_are_level(brains, roles):
    schedule, everyone = Schedule(brains, roles, seed=brains), range(brains)
    seats, held = Counter(), {role: Counter() for role in roles}
    for number in range(3 * brains):
        game = schedule.game(number)
        seats.update(game)
        for brain, role in zip(game, roles, strict=True):
            held[role][brain] += 1
        assert all(spread(counts, everyone) <= 1 for counts in (Counter(game), seats, *held.values()))


def test_ten_brains_all_meet_about_as_often_and_change_partners():
    schedule = Schedule(10, MAFIA, seed=0)
    games = [schedule.game(number) for number in range(30)]
    met = Counter(pair for game in games for pair in combinations(sorted(game), 2))
    assert spread(met, list(combinations(range(10), 2))) <= 3
    assert max(Counter(frozenset(game[-2:]) for game in games).values()) <= 2


def test_the_schedule_of_a_stored_folder_stays_as_it_is():
    """A change here needs a new folder format: saved replies would go to other brains."""
    schedule = Schedule(10, MAFIA, seed=1)
    assert [schedule.game(3), schedule.game(24)] == [[1, 8, 9, 5, 2, 3, 4, 6], [3, 5, 7, 4, 8, 1, 0, 9]]
