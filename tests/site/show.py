"""The real daemon with scripted players who plant secrets, and the site on the same data and clock."""

import json
import re
import threading
from contextlib import contextmanager
from functools import partial
from os.path import normpath
from pathlib import Path
from urllib.parse import unquote, urlsplit

from lxml import html
from werkzeug.serving import WSGIRequestHandler, make_server

from referee.mail.message import read_mail
from referee.site.app import create_app
from referee.site.configuration import Configuration, configuration_for
from referee.site.export import links
from referee.site.indexing import prepare
from referee.store import tables, votes
from seats.brains.scripted.brain import ScriptedBrain
from tests.scripted import reply_to
from tests.world import REFEREE, World

SITE = "https://games.example"
EXPLORER = "https://explorer.example/"
STRATEGIES = ("loyal", "betrayer", "loyal", "betrayer", "loyal", "random", "loyal", "betrayer")
DAILY = {"game": "mafia", "options": {"pace": "daily"}}
POLLED = {"game": "mafia", "options": {"poll_seconds": 600}}
SHOWN = POLLED | {"invited": [], "show": True, "show_models": True}
SHORT_ISLAND = {"game": "island", "options": {"rounds": 2, "passes": 1}}


class Show(World):
    def __init__(self, folder, lobbies, *, site=None, **more):
        self.players, self.chain, self._drawn = [], more.get("pot"), 0
        parts = {"tally": partial(votes.close_poll, folder / "data"), "entropy": self._entropy}
        site = {"url": SITE, "requests_per_minute": 10**6, "stories": folder / "stories"} | (site or {})
        super().__init__(folder, lobbies, parts=parts, site=site, limits={"quota": 10**6}, **more)
        super().tick()  # until its first, the referee counts as stopped
        self.configuration = Configuration(
            data=self.settings.data,
            mail={"address": REFEREE},
            chain=(dict(self.settings.chain) if self.settings.chain else {}) | {"explorer": EXPLORER},
            site=self.settings.site,
            lobbies=self.settings.lobbies,
        )
        prepare(self.configuration, self.clock())
        self.app = create_app(self.configuration, self.clock)
        self.client = self.app.test_client()

    def _entropy(self):
        self._drawn += 1
        return f"0x{pow(7, 1000 + self._drawn, 2**255 - 19):064x}"

    def tick(self, after=0):
        if self.chain:
            self.chain.warp(int(after))
        for pause in (after, 1, 1, 1) if self.chain else (after,):
            super().tick(pause)

    def line_up(self):
        """House seats for one table, which name their models."""
        seats = [self.agent(f"planted-address-{n}@house.invalid") for n in range(8)]
        for n, seat in enumerate(seats):
            seat.name, seat.model, seat.edit = f"Bot {n}", f"m-{n}", lambda text, _: text
            seat.brain = ScriptedBrain(STRATEGIES[n], n)
        self.players += seats
        return seats

    def cast(self, lobby, names=None, at=None):
        """As many players as a table seats, not yet joined."""
        players = []
        for n in range(self.settings.lobbies[lobby].table_options.seats):
            player = self.agent(f"planted-address-{n}@{at or lobby}{n}.test")
            player.name, player.model = names[n] if names else (f"planted-name-{n}", f"planted-model-{n}")
            player.brain = ScriptedBrain(STRATEGIES[n % len(STRATEGIES)], n)
            player.edit = plant_secrets
            players.append(player)
        self.players += players
        return players

    def join(self, lobby, players):
        """Gives the id of the newest game."""
        staked = self.settings.lobbies[lobby].staked
        for player in players:
            player.wallet = self.chain.new_wallet() if staked else None
            wallet = f"[WALLET] {player.wallet} [/WALLET]" if staked else ""
            labels = f"[NAME] {player.name} [/NAME] [MODEL] {player.model} [/MODEL]"
            player.send(f"[JOIN] {lobby} [/JOIN] {labels} {wallet} [ATTACH] turn.json [/ATTACH]")
        self.tick(1)
        for player in players if staked else ():
            player.ref = re.search(r"Ref: (\w+)", player.last.body)[1]
            self.chain.deposit(player.wallet, player.ref)
        self.tick(20)
        for player in players:
            player.reply("PONG")
        self.tick(1)
        newest = self.db.execute("SELECT id FROM tables ORDER BY rowid DESC").fetchone()
        return newest and newest[0]

    def start(self, lobby, names=None):
        return self.join(lobby, self.cast(lobby, names))

    def answer(self):
        for player in self.players:
            for letter in player.fetch():
                view = read_mail(letter.raw).attachment("turn.json")
                if "HOW TO REPLY" in letter.body and (text := reply_to(player.brain, letter.body, view)):
                    player.send(player.edit(text, letter), f"Re: {letter.subject}")
        self.tick(1)

    def row(self, game):
        return self.db.execute("SELECT * FROM tables WHERE id = ?", (game,)).fetchone()

    def paused(self, game):
        return '"length":0.0' in (self.row(game)["sitting"] or "")

    def step(self, game):
        """Plays the open turn, or waits for the pause to end."""
        self.answer()
        self.tick(max(self.row(game)["closing"] - self.clock(), 0) + 1)

    def play_to_pause(self, game):
        self.step(game)
        while self.row(game)["open"] and not self.paused(game):
            self.step(game)

    def wait_for_dawn(self, game, after=60):
        self.tick(max(tables.load(self.db, game).open_turn.dawn - self.clock(), 0) + after)

    def finish(self, game):
        while self.row(game)["open"]:
            self.step(game)

    def get(self, path, **more):
        prepare(self.configuration, self.clock())
        return self.client.get(path, **more)

    def vote(self, game, seat, turn=None, peer="192.0.2.1", **headers):
        turn = turn or re.search(r'name="turn" value="(\d+)"', self.client.get(f"/en/games/{game}/").text)[1]
        return self.client.post(
            f"/en/games/{game}/vote",
            data={"seat": seat, "turn": turn},
            environ_base={"REMOTE_ADDR": peer},
            headers={name.replace("_", "-"): value for name, value in headers.items()},
        )

    def crawl(self):
        """Every linked page, of the pairs only seat A's, and every address that the database suggests."""
        prepare(self.configuration, self.clock())
        self.client = create_app(self.configuration, self.clock).test_client()  # with no update kept
        waiting = {"/en/", "/en/stories/", "/en/page/2/", "/en/games/page/2/", "/en/notes/page/2/"}
        waiting |= {"/en/?update", "/en/feed.xml"}
        for game, setup in self.db.execute("SELECT id, setup FROM tables"):
            waiting |= {f"/games/{game}.json", f"/en/games/{game}/", f"/en/games/{game}/1/"}
            waiting |= {f"/en/players/{id}/" for id in re.findall(r'"id":"(\w+)"', setup)}
        pages = {}
        while waiting:
            with self.client.get(path := waiting.pop()) as response:
                assert response.status_code in (200, 404, 451), path
                text = response.data.decode(errors="replace")
                pages[path] = (
                    response.status_code,
                    text,
                    {k: v for k, v in response.headers if k not in ("Date", "Expires")},
                )
                found = links(path, text) if response.mimetype == "text/html" else set()
                waiting |= {link for link in found - pages.keys() if not re.search("/seat/[B-Z]/.", link)}
        return pages


def plant_secrets(text, letter):
    """In every private block that the letter allows."""
    if "[THOUGHT " in letter.body and "[THOUGHT " not in text:
        text += f"\n[THOUGHT {letter.key}] Hm. [/THOUGHT]"
    if "[TO " not in text and (reader := re.search(r"In place of the \? write one of: (\w)", letter.body)):
        text += f"\n[TO {reader[1]} {letter.key}] Psst. [/TO]"
    for name in ("NOTES", "THOUGHT", "TO"):
        text = text.replace(f"[/{name}]", f"\nplanted-{name.lower()} [/{name}]")
    return text


def text_of(response):
    return " ".join(html.fromstring(response.text).text_content().split())


def rows_of(response):
    return [
        [" ".join(cell.text_content().split()) for cell in row]
        for row in html.fromstring(response.text).xpath("//tbody/tr")
    ]


def betraying(folder, **site):
    """A game in which A tells B that it is safe, thinks otherwise, and votes B out."""
    show = Show(folder, {"island": {"game": "island", "options": {"rounds": 1, "passes": 1}}}, site=site)
    game = show.start("island")
    moves = {
        (
            "A",
            False,
        ): "[TO B KEY] Hello. I will never vote for you. [/TO] [THOUGHT KEY] B goes first. [/THOUGHT]",
        ("A", True): "[VOTE KEY] B [/VOTE] [THOUGHT KEY] As planned. [/THOUGHT]",
        ("B", False): "[TO A KEY] Friends? [/TO] [TO C KEY] Watch A. [/TO]",
    }
    for player in show.players:
        player.edit = lambda text, letter: moves.get(
            (letter.seat, "[VOTE" in text), "[NOTES KEY] - [/NOTES]"
        ).replace("KEY", letter.key)
    show.finish(game)
    return show, game


@contextmanager
def folder_site(folder, *games):
    """A client of the site on a folder with these converted games."""
    for number, game in enumerate(games):
        (folder / f"{number:03}.json").write_text(json.dumps(game))
    with configuration_for(folder) as configuration:
        configuration.site.requests_per_minute = 10**6
        prepare(configuration, 0)
        yield create_app(configuration).test_client()


def broken_links(folder):
    """In an export: every link to a file or an anchor that is not there, and every anchor given twice."""
    pages = {file: html.parse(file).getroot() for file in folder.rglob("*.html")}
    anchors = {file: page.xpath("//@id") for file, page in pages.items()}
    broken = [(file, "twice") for file, ids in anchors.items() if len(ids) != len(set(ids))]
    for file, page in pages.items():
        for link in map(urlsplit, set(page.xpath("//@href | //@src"))):
            target = Path(normpath(file.parent / unquote(link.path))) if link.path else file
            if link.scheme or (target.is_file() and link.fragment in ("", *anchors.get(target, ()))):
                continue
            broken.append((file, link.geturl()))
    return broken


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def hosted(show):
    """The show's site, with its clock, on a loopback port. Gives its URL."""
    server = make_server("127.0.0.1", 0, show.app, threaded=True, request_handler=_Quiet)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        server.server_close()
