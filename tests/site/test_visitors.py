"""Visitors are told apart through the real server, the shipped nginx and real sockets, all on loopback."""

import ssl
import time
import tomllib
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit

import pytest

from referee.settings.site import SiteSettings
from referee.site.serving import served
from referee.store import votes
from tests.operating.desk import until
from tests.operating.test_deploy_files import DEPLOY, nginx
from tests.site.show import Show


@pytest.fixture
def show(tmp_path):
    """A visitor vote that is open by the real clock."""
    lobby = {"game": "mafia", "options": {"poll_seconds": 7200}}
    show = Show(tmp_path, {"town": lobby}, start=time.time() - 3600)
    show.play_to_pause(game := show.start("town"))
    show.game = game
    return show


def vote(show, connection, seat, claims=None):
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Sec-Fetch-Site": "same-origin"}
    headers |= {"X-Forwarded-For": claims} if claims else {}
    with closing(connection):
        connection.request("POST", f"/en/games/{show.game}/vote", f"turn=10&seat={seat}", headers)
        return connection.getresponse().status


def test_behind_the_shipped_nginx_each_address_has_one_vote_whatever_it_claims(show, tmp_path):
    def visitor(source):
        trusting = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
        host = "::1" if ":" in source else "127.0.0.1"
        return HTTPSConnection(host, port, source_address=(source, 0), context=trusting)

    def first_vote():
        with suppress(ConnectionRefusedError):
            return vote(show, visitor("127.0.0.2"), "A")

    example = tomllib.loads((DEPLOY / "referee.example.toml").read_text())
    show.configuration.site = SiteSettings(port=0, proxies=example["site"]["proxies"])
    with served(show.configuration) as url, nginx(tmp_path, urlsplit(url).port, ipv6=True) as port:
        assert until(first_vote) == 303
        assert vote(show, visitor("127.0.0.2"), "B", claims="192.0.2.7") == 303
        assert vote(show, visitor("127.0.0.3"), "C", claims="127.0.0.2") == 303
        assert vote(show, visitor("::1"), "A") == vote(show, visitor("::1"), "D", claims="2001:db8::1") == 303
    assert votes.close_poll(show.settings.data, show.game, 10) == {"B": 1, "C": 1, "D": 1}


def test_served_over_ipv6_a_visitor_is_a_64(show):
    show.configuration.site = SiteSettings(host="::1", port=0, proxies=["::1"])
    with served(show.configuration) as url:
        assert url.startswith("http://[::1]:")
        for seat, address in zip(
            "ABC", ("2001:db8:0:1::1", "2001:db8:0:1:f::2", "2001:db8:0:2::1"), strict=True
        ):
            assert vote(show, HTTPConnection("::1", urlsplit(url).port), seat, claims=address) == 303
    assert votes.close_poll(show.settings.data, show.game, 10) == {"B": 1, "C": 1}
    with pytest.raises(ConnectionRefusedError):
        vote(show, HTTPConnection("::1", urlsplit(url).port), "A")
