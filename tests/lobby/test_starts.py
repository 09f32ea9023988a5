"""Set starts as an operator writes them, and the other settings that say how tables form."""

import tomllib
from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from referee.lobby.settings import Lobby


def moment(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


def lobby(text, game="island"):
    return Lobby(game=game, **tomllib.loads(text))


@pytest.mark.parametrize(
    ("starts", "now", "expected"),
    [
        ('["18:00"]', "2027-01-02 14:00", "2027-01-02 17:00"),
        ('"6:00"', "2027-01-02 14:00", "2027-01-03 05:00"),
        ("[18:00:00]", "2027-01-02 17:00", "2027-01-02 17:00"),
        ('["sat  18:00"]', "2027-01-02 17:01", "2027-01-09 17:00"),
        ('["Saturday, 18:00", "Tues 09:30"]', "2027-01-02 17:01", "2027-01-05 08:30"),
        ('["Sun 00:30"]', "2027-01-02 23:15", "2027-01-02 23:30"),
        ('["2027-07-01 12:00"]', "2027-01-02 14:00", "2027-07-01 10:00"),
        ("[2027-07-01T12:00:00]", "2027-07-01 10:01", None),
        ('["02:30"]', "2027-03-28 00:00", "2027-03-28 01:30"),  # the clocks skip it
        ('["02:30"]', "2027-10-31 00:31", "2027-11-01 01:30"),  # the clocks repeat it
    ],
)
def test_the_next_start_is_found_in_the_lobbys_zone(starts, now, expected):
    found = lobby(f'starts = {starts}\nzone = "Europe/Paris"').next_start(moment(now))
    assert found == (expected and moment(expected))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('starts = ["6pm"]', "write a start as"),
        ('starts = ["24:00"]', "write a start as"),
        ("starts = [2027-07-01T12:00:00+09:00]", "in `zone`"),
        ('starts = ["Sabado 18:00"]', "no day of the week"),
        ('starts = ["2027-02-30 18:00"]', "out of range"),
        ('zone = "Paris"', "no time zone"),
        ("min_seats = 2", "from 3 to 6"),
        ("min_seats = 7", "from 3 to 6"),
        ("min_seats = 4\npool_seconds = 600", "no smaller table could start"),
        ("show = true\nstaked = true", "cannot be staked"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(ValidationError, match=cause):
        lobby(text)


def test_a_game_allows_only_the_sizes_of_its_rules():
    assert [(o.seats, o.rounds) for o in lobby("min_seats = 4").sizes.values()] == [(6, 4), (5, 3), (4, 2)]
    with pytest.raises(ValidationError, match="from 7 to 8"):
        lobby("min_seats = 6", "mafia")


def test_a_set_start_gives_an_hour_for_the_pong_unless_told_otherwise():
    texts = ("", 'starts = ["18:00"]', 'starts = ["18:00"]\nping_seconds = 7200')
    assert [lobby(text).ping_seconds for text in texts] == [900, 3600, 7200]
