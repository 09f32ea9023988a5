"""A whole game in which referee and seats have only Atomic Mail's API keys."""

import json

from referee.settings.writing import write_toml
from tests.end_to_end.commands import run, started
from tests.mail.atomic_mail import atomic_mail_before

REFEREE = "referee@atomic.test"


def test_a_game_is_played_on_tokens_that_expire_within_each_turn(tmp_path, cyrus_server):
    lobby = {"game": "island", "options": {"seats": 3, "rounds": 1, "passes": 2, "quiet_seconds": 0}}
    with atomic_mail_before(cyrus_server) as atomic:
        atomic.token_uses = 3  # to send one letter takes more
        mail = atomic.account(REFEREE)
        write_toml(
            tmp_path / "referee.toml", {"poll_seconds": 0.2, "mail": mail, "lobbies": {"island": lobby}}
        )
        seat = {"referee": REFEREE, "lobby": "island", "poll_seconds": 0.3, "brain": {"strategy": "loyal"}}
        seats = [
            write_toml(tmp_path / f"{name}.toml", seat | {"mail": atomic.account(f"{name}@atomic.test")})
            for name in ("ann", "ben", "cat")
        ]
        with (tmp_path / "log").open("w") as log, started("referee", "run", cwd=tmp_path, stderr=log):
            done = run("seats", "play", *seats, "--json", "--quiet", "--transcripts=games", cwd=tmp_path)

    record = json.loads((tmp_path / json.loads(done.stdout.splitlines()[0])["transcript"]).read_bytes())
    assert [{move["seat"] for move in turn["moves"]} for turn in record["turns"][:3]] == [set("ABC")] * 3
    assert atomic.issued["session"] == 4
    assert atomic.refused > 4 * len(record["turns"])
    assert (tmp_path / "log").read_text() + done.stderr == ""
