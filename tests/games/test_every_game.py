"""What docs/develop.md asks of any game, and what the parser and the letter reader rest on."""

import re
from pathlib import Path

import pytest

from referee.games import GAMES, VERSIONS
from referee.protocol.vocabulary import LOBBY

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("game", VERSIONS, ids=lambda game: f"{game.name}-{game.rules}")
def test_its_title_block_names_and_words_can_be_read_back_from_a_letter(game):
    assert not set(game.title) & set(",:.") and len(game.kinds) == len(game.forms)
    for form in game.forms:
        assert re.fullmatch("[A-Z]{2,12}", form.name) and form.name not in {*LOBBY.kinds, "PONG"}
        assert all(re.fullmatch("[A-Z]+", word) for word in form.targets)


@pytest.mark.parametrize("name", GAMES)
def test_no_code_names_it_but_its_own_module_and_what_studies_or_plays_it(name):
    naming = re.compile(rf"\b{name}\b(?!.referee|\.test)", re.IGNORECASE)  # not the project's own name
    files = [file for package in ("referee", "seats") for file in (ROOT / package).rglob("*.py")]
    files = [
        file for file in files if not {"analysis", "talk", "scripted"} & set(file.relative_to(ROOT).parts)
    ]
    assert [file for file in files if file.stem != name and naming.search(file.read_text())] == []


@pytest.mark.parametrize(("name", "seats", "rounds"), [("island", 4, 2), ("mafia", 7, None)])
def test_a_smaller_table_has_rounds_to_suit(name, seats, rounds):
    game = GAMES[name]
    smaller = game.for_seats(game.options(), seats)
    assert (smaller.seats, getattr(smaller, "rounds", None)) == (seats, rounds)
    assert game.for_seats(game.options(), 2) is None
