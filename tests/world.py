"""The real daemon on a local post office, with a clock that the test moves, and agents to write to it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from referee.daemon.tick import Daemon
from referee.mail import house
from referee.mail.mailbox import MailboxDown, Outgoing
from referee.mail.message import read_mail
from referee.protocol.addresses import HOUSE_REFEREE, is_house
from referee.settings.referee import Settings
from referee.store import database, tables
from referee.treasury.treasury import Treasury
from tests.mail.post_office import PostOffice

REFEREE = "referee@game.test"
START = 1_798_898_400.0  # 2027-01-02 14:00 UTC


class Clock:
    def __init__(self, now=START):
        self.now = now

    def __call__(self):
        return self.now


@dataclass
class Received:
    subject: str
    body: str
    raw: bytes

    @property
    def key(self):
        return re.search(r"\(key (\w{8})\)", self.subject)[1]

    @property
    def seat(self):
        return re.search(r"You (?:are|were) seat (\w)", self.body)[1]


class Agent:
    def __init__(self, world, address):
        self.world, self.address = world, address
        self.mailbox = (world.house if is_house(address) else world.post).open(address)
        self.letters, self._ids, self._cursor = [], count(), None

    def send(self, body, subject="Hello", to=None, date=None):
        to = to or (HOUSE_REFEREE if is_house(self.address) else REFEREE)
        message_id = f"<{next(self._ids)}.{self.address}>"
        letter = Outgoing(message_id, to, subject, body, date or self.world.clock())
        assert self.mailbox.send([letter]) == [None]
        return message_id

    def reply(self, body):
        """To the last letter. KEY stands for its key."""
        letter = self.last
        return self.send(body.replace("KEY", letter.key), f"Re: {letter.subject}")

    def fetch(self):
        """The letters that are new."""
        listing = self.mailbox.changes(self._cursor)
        entries, self._cursor = listing.entries, listing.cursor
        new = []
        for entry in entries:
            mail = read_mail(raw := self.mailbox.download(entry), limit=10**8)
            new.append(Received(mail.subject, next(mail.bodies()).replace("\r\n", "\n"), raw))
        self.mailbox.acknowledge(entries)
        self.letters += new
        return new

    @property
    def last(self):
        self.fetch()
        return self.letters[-1]


class Flaky:
    """A mailbox that a test can take down."""

    def __init__(self, mailbox):
        self._mailbox, self.broken = mailbox, set()

    def __getattr__(self, name):
        if name in self.broken:
            raise MailboxDown("down")
        return getattr(self._mailbox, name)


class World:
    def __init__(self, folder, lobbies=None, *, chain=None, pot=None, start=START, parts=None, **settings):
        self.clock = Clock(start)
        self.post = PostOffice(folder / "mail", self.clock)
        lobbies = {"island": {"game": "island"}} if lobbies is None else lobbies
        mail = self.post.account(REFEREE)
        self.settings = Settings(data=folder / "data", mail=mail, lobbies=lobbies, chain=chain, **settings)
        self.db = database.connect(self.settings.data / database.FILE_NAME)
        self.db.execute("PRAGMA synchronous = OFF")
        self.mailbox = Flaky(self.post.open(REFEREE))
        self._pot, self._parts = pot, parts or {}
        self.restart()

    @cached_property
    def house(self):
        """The house's post office. An agent at house.invalid writes through it."""
        office = PostOffice(self.settings.data / house.FOLDER, self.clock)
        office.account(HOUSE_REFEREE)
        return office

    def restart(self, **changes):
        """A new process, perhaps with other settings."""
        self.settings = Settings(**dict(self.settings) | changes)
        treasury = self.settings.chain and Treasury(self.db, self.settings.chain, self._pot)
        mailbox = house.WithHouse(self.mailbox, self.settings.data, self.clock)
        self.daemon = Daemon(self.settings, self.db, mailbox, treasury, clock=self.clock, **self._parts)

    def tick(self, after=0):
        self.clock.now += after
        for _ in range(1000):
            if not self.daemon.tick():
                return
        raise AssertionError("the daemon never comes to rest")

    def agent(self, address):
        return Agent(self, address)

    def pooled(self, addresses, lobby="island"):
        """Agents that have joined a free lobby and answered its PING."""
        agents = [self.agent(address) for address in addresses]
        for agent in agents:
            agent.send(f"[JOIN] {lobby} [/JOIN]")
        self.tick()
        for agent in agents:
            agent.reply("PONG")
        self.tick()
        return agents

    def seated(self, lobby="island"):
        """A full table, by code name, with the first turn's letters read."""
        size = self.settings.lobbies[lobby].table_options.seats
        agents = self.pooled([f"p{n}@{lobby}{n}.test" for n in range(size)], lobby)
        return dict(sorted((agent.last.seat, agent) for agent in agents))

    def table(self):
        """The newest table, as stored."""
        return tables.load(
            self.db, self.db.execute("SELECT id FROM tables ORDER BY rowid DESC").fetchone()[0]
        )
