"""Real seats at the real referee, on a clock that the test moves."""

import time
from itertools import count

from referee.mail.mailbox import Outgoing
from referee.mail.message import read_mail
from seats.brains.brain import Reply
from seats.brains.factory import make_brain
from seats.brains.settings import parse_brain
from seats.client.lineup import Lineup
from seats.client.memory import MemoryFile
from seats.client.runner import Runner
from seats.client.seat import Entrant
from seats.client.settings import SeatSettings
from tests.world import REFEREE, Flaky

SHORT = {"seats": 3, "rounds": 1, "passes": 1, "quiet_seconds": 0}
_ids = count()


class Recorded:
    """A brain that keeps its letters. `write` may return None to leave a letter to a loyal bot."""

    def __init__(self, write=lambda letter: None, model="recorded"):
        self.model, self.letters, self._write = model, [], write
        self._bot = make_brain(parse_brain("loyal"))

    def reply(self, question, seconds):
        self.letters.append(question.letter)
        if (text := self._write(question.letter)) is not None:
            return Reply(text, self.model)
        return self._bot.reply(question, seconds)._replace(model=self.model)


class Player:
    def __init__(self, world, folder, name, brain=None, *, chain=None, bench=(), games=1, **settings):
        self.world, self.address, self.brain = world, f"{name}@{name}.test", brain or Recorded()
        self.news, self.file = [], folder / f"{name}.state.json"
        self._bench, self._games = bench, games
        wallet = settings.pop("wallet", {})
        if chain:
            self.wallet = chain.new_wallet(gas=wallet.get("pay") == "gas")
            (key := folder / f"{name}.key").touch(mode=0o600)
            key.write_text(self.wallet.key.hex())
            terms = chain.settings.model_dump(include={"rpc", "chain_id", "token", "token_name", "pot"})
            settings["wallet"] = terms | {"key_file": key, "cap": 5} | wallet
        mail = world.post.account(self.address)
        self.settings = SeatSettings(**{"referee": REFEREE, "lobby": "island", "mail": mail} | settings)
        self.mailbox = Flaky(world.post.open(self.address))
        self.restart()

    def restart(self):
        entrant = Entrant(self.address, Lineup(self.brain, self._bench), self.address[:3], self._games)
        file = MemoryFile(self.file)
        self.home = Runner(self.settings, entrant, self.mailbox, file, self.news.append, self.world.clock)

    @property
    def at(self):
        return self.home.seat.at

    @property
    def failure(self):
        return str(self.home.failure or "")

    def step(self):
        self.home.step()

    def told(self, words):
        return [news.text for news in self.news if words in news.text]

    def _mails(self, address):
        return sorted((self.world.post.folder / address).glob("*/*.eml*"), key=lambda file: file.name)

    def letters(self):
        """The files of all that the player has been sent."""
        return self._mails(self.address)

    def sent(self, words=""):
        raws = [file.read_bytes() for file in self._mails(REFEREE)]
        return [b for raw in raws if f"From: {self.address}".encode() in raw and words in (b := body_of(raw))]


def body_of(raw):
    return next(read_mail(raw, 10**8).bodies())


def write_as(world, sender, to, body):
    """A mail that the sender's domain really signs."""
    letter = Outgoing(f"<made{next(_ids)}@test.test>", to, "A letter", body, world.clock())
    assert world.post.open(sender).send([letter]) == [None]


def play(world, players, until=None, skip=0):
    """Steps everyone until the condition holds. The clock moves only while no brain is at work."""
    homes = lambda: [getattr(player, "home", player) for player in players]  # noqa: E731
    until = until or (lambda: all(home.done for home in homes()))
    gives_up = time.monotonic() + 120
    while not until():
        assert time.monotonic() < gives_up, "the game has stalled"
        for home in homes():
            home.step()
        seats = [home.seat for home in homes()]
        busy = any(seat.at.turn and seat.at.turn.wanted for seat in seats)
        time.sleep(0.002 if busy else 0)
        world.tick(after=0.01 if busy else skip or 0.1)
    world.tick()
