import sqlite3
import subprocess
import sys
from contextlib import closing
from ipaddress import ip_address

import pytest
from structlog.testing import capture_logs

from referee.store import votes
from tests.site.show import SITE


def counts(show):
    number = show.db.execute("SELECT count(*) + 1 FROM turns").fetchone()[0]
    return votes.close_poll(show.settings.data, show.game, number)


def on_disk(data):
    return b"".join(file.read_bytes() for file in votes.site_folder(data).iterdir())


def secrets(data):
    with closing(sqlite3.connect(votes.votes_file(data))) as db:
        return [row[0] for row in db.execute("SELECT key FROM polls UNION SELECT visitor FROM votes")]


def test_closing_leaves_the_counts_and_no_trace_of_key_or_visitor(tmp_path):
    votes.prepare(tmp_path)
    for n in range(200):
        assert votes.cast(tmp_path, "g", 3, 100, bytes([n % 150]), "AB"[n >= 100])
    kept = secrets(tmp_path)
    assert len(kept) == 151 and all(secret in on_disk(tmp_path) for secret in kept)
    assert votes.close_poll(tmp_path, "g", 3) == {"A": 50, "B": 100}
    assert not any(secret in on_disk(tmp_path) for secret in kept)
    assert not votes.cast(tmp_path, "g", 3, 100, b"late", "A")
    assert votes.close_poll(tmp_path, "g", 3) == {"A": 50, "B": 100}


def test_a_poll_that_closed_empty_stays_empty(tmp_path):
    votes.prepare(tmp_path)
    assert votes.close_poll(tmp_path, "g", 3) == {}
    assert not votes.cast(tmp_path, "g", 3, 100, b"late", "A")


def test_one_visitor_cannot_be_followed_from_poll_to_poll(tmp_path):
    votes.prepare(tmp_path)
    for turn in (3, 9):
        votes.cast(tmp_path, "g", turn, 100, b"one", "A")
    assert len(secrets(tmp_path)) == 4


def test_the_site_drops_a_key_on_time_though_the_daemon_is_down(tmp_path):
    votes.prepare(tmp_path)
    votes.cast(tmp_path, "g", 3, 100, b"one", "A")
    votes.close_due(tmp_path, 99)
    assert votes.choice(tmp_path, "g", 3, b"one") == "A"
    votes.close_due(tmp_path, 100)
    assert secrets(tmp_path) == [None]
    assert votes.close_poll(tmp_path, "g", 3) == {"A": 1}


def test_a_missing_locked_or_broken_file_is_no_votes(tmp_path, monkeypatch):
    monkeypatch.setattr(votes, "LOCK_WAIT", 0)
    assert votes.close_poll(tmp_path, "g", 3) == {} and not any(tmp_path.iterdir())
    votes.prepare(tmp_path)
    votes.cast(tmp_path, "g", 3, 100, b"one", "A")
    with capture_logs(), closing(sqlite3.connect(votes.votes_file(tmp_path))) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert votes.close_poll(tmp_path, "g", 3) == {}
        other.rollback()
        for rubbish in (b"", b"no database" * 500):
            votes.votes_file(tmp_path).write_bytes(rubbish)
            assert votes.close_poll(tmp_path, "g", 3) == {}


def test_the_group_may_write_the_votes_and_others_may_not_read_them(tmp_path):
    votes.prepare(tmp_path)
    assert votes.site_folder(tmp_path).stat().st_mode & 0o777 == 0o770
    assert votes.votes_file(tmp_path).stat().st_mode & 0o777 == 0o660


def test_closing_a_poll_loads_no_web_framework():
    code = (
        "import sys, referee.store.votes; sys.exit(bool({'flask', 'werkzeug', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_visitor_is_an_address_or_a_64_and_its_last_vote_counts(polling):
    for peer, seat in [
        ("192.0.2.1", "A"),
        ("::ffff:192.0.2.1", "B"),
        ("::ffff:192.0.2.2", "B"),
        ("2001:db8:0:1::1", "A"),
        ("2001:db8:0:1:ffff::2", "C"),
        ("2001:db8:0:2::1", "D"),
    ]:
        assert polling.vote(polling.game, seat, peer=peer).status_code == 303
    stored = on_disk(polling.settings.data)
    assert b"192.0.2" not in stored and ip_address("2001:db8:0:1::").packed[:8] not in stored
    assert counts(polling) == {"B": 2, "C": 1, "D": 1}


def test_forwarding_counts_only_as_far_as_configured_proxies_wrote_it(polling):
    for peer, forwarded, seat in [
        ("192.0.2.1", "198.51.100.1", "A"),
        ("192.0.2.1", "198.51.100.2", "A"),
        ("10.0.0.1", "198.51.100.3, 203.0.113.1", "B"),
        ("10.0.0.1", "198.51.100.4, 203.0.113.1:5000, 10.0.0.2", "B"),
        ("10.0.0.1", "[2001:db8::1]:443", "C"),
        ("10.0.0.1", "2001:db8::2", "C"),
        ("10.0.0.1", "198.51.100.5, unknown", "D"),
        ("10.0.0.1", "198.51.100.6, [", "D"),
    ]:
        assert polling.vote(polling.game, seat, peer=peer, X_Forwarded_For=forwarded).status_code == 303
    assert counts(polling) == dict.fromkeys("ABCD", 1)


@pytest.mark.parametrize(
    ("headers", "taken"),
    [
        ({"Sec_Fetch_Site": "cross-site", "Origin": SITE}, False),
        ({"Sec_Fetch_Site": "same-site"}, False),
        ({"Origin": "https://games.example.other.test"}, False),
        ({"Origin": "null"}, False),
        ({"Origin": SITE}, True),
        ({"Origin": "http://localhost"}, True),
        ({"Sec_Fetch_Site": "same-origin"}, True),
    ],
)
def test_cross_site_posts_are_refused(polling, headers, taken):
    assert polling.vote(polling.game, "A", **headers).status_code == (303 if taken else 403)
    assert counts(polling) == ({"A": 1} if taken else {})


def test_a_vote_needs_a_living_seat_in_the_open_poll(polling):
    game = polling.game
    assert polling.vote(game, "Z").status_code == polling.vote(game, "").status_code == 400
    assert polling.vote(game, "A" * 2000).status_code == 413
    assert polling.vote(game, "A", turn="2").status_code == 409
    assert polling.vote("0x0", "A", turn="10").status_code == 404
    polling.clock.now += 600
    assert polling.vote(game, "A", turn="10").status_code == 409
    assert "<form" not in polling.get(f"/en/games/{game}/").text
    polling.play_to_pause(game)
    living = polling.table().turn.living
    assert polling.vote(game, min(set("ABCDEFGH") - set(living))).status_code == 400
    assert polling.vote(game, living[0], turn="10").status_code == 409
    assert counts(polling) == {}


def test_each_visitor_is_rate_limited_by_the_minute(polling):
    statuses = [polling.vote(polling.game, "A").status_code for _ in range(11)]
    assert statuses == [303] * 10 + [429]
    assert 0 < int(polling.vote(polling.game, "A").headers["Retry-After"]) <= 60
    assert polling.vote(polling.game, "A", peer="192.0.2.2").status_code == 303
    polling.clock.now += 60
    assert polling.vote(polling.game, "A").status_code == 303


def test_a_page_shows_the_visitors_own_vote_and_nobody_elses(polling):
    def page(peer):
        return polling.client.get("/en/", environ_base={"REMOTE_ADDR": peer})

    before = page("192.0.2.2").text
    polling.vote(polling.game, "C")
    assert 'value="C" required checked' in page("192.0.2.1").text
    assert "private" in page("192.0.2.1").headers["Cache-Control"]
    assert page("192.0.2.2").text == before
