"""Waiting tickets store a digest of their terms. If an upgrade changed it, they would all be let go."""

import pytest

from referee.lobby.settings import Lobby

COMPUTED_BY_0_2_0 = {
    "d2e8d19757b0be94": {"game": "island"},
    "cfeaff82e20229db": {"game": "island", "staked": True},
    "d10a78635c0e2fc3": {"game": "island", "starts": "18:00"},
    "d0383538b6572a80": {"game": "mafia"},
    "08680c809cdf7dc7": {"game": "mafia", "show": True, "show_models": True},
    "2fd894db697e0309": {"game": "mafia", "min_seats": 7, "options": {"seats": 8}},
}


@pytest.mark.parametrize(("digest", "settings"), COMPUTED_BY_0_2_0.items())
def test_unchanged_settings_give_the_terms_that_an_earlier_release_stored(digest, settings):
    assert Lobby(**settings).terms == digest
