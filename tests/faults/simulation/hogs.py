"""Players who want no game, only the referee's letters. Most write from one registered domain."""

import re
from collections import Counter

from tests.faults.simulation.agents import KEY, Agent
from tests.faults.simulation.post import Mail

DOMAIN = "hog.test"
QUOTA = 400  # far less than they ask for
HEAD_START = 200  # seconds before the honest agents join
TIRES_AFTER = 3600  # the queue only slows a loop, so a hog must stop by itself
WAVES = (0, 100, 260, 400)


def is_hog(address):
    return address.endswith(DOMAIN) or address.startswith(("forged", "hog"))


class Leaver(Agent):
    """It pays, leaves at its PING, joins again, and answers all else with nonsense."""

    def __init__(self, world, address, lobby):
        super().__init__(world, address, lobby)
        self._began = world.timeline.now

    def _receive(self, letter, sent):
        if letter.message_id in self._read:
            return
        self._read.add(letter.message_id)
        subject = f"Re: {letter.subject}"
        key = (found := KEY.search(subject)) and found[1]
        if "DROPPED" in letter.body:
            self._write("[VOTE] nobody [/VOTE]", subject)
        elif "PING" in subject:
            self._write(f"[LEAVE {key}] yes [/LEAVE]", subject)
        elif "HOW TO PAY" in letter.body and "YOUR PAYMENT" not in letter.body:
            self._world.chain.deposit(self.wallet, re.search(r"Ref: (\w+)", letter.body)[1])
        elif "no longer" in subject and self._joins < 25 and sent < self._began + TIRES_AFTER:
            self._join()


def let_in(world):
    """Leavers; JOINs from a catch-all domain, with an empty wallet; and unsigned JOINs under any name."""
    wallet = f"[WALLET] {world.chain.new_wallet(0)} [/WALLET]" if world.chain else ""
    join = f"[JOIN] {world.kind} [/JOIN] {wallet}"

    def wave(number):
        for n in range(12):  # two accounts at the first honest agent's provider
            text = join.replace(wallet, f"[WALLET] {world.chain.new_wallet(0)} [/WALLET]") if wallet else join
            mail = Mail(f"hog{n % 2}@d0.test", "Hello", text, world.timeline.now + n)
            world.timeline.after(8 * n, lambda mail=mail: world.post.write(mail))
        for n in range(number * 25, number * 25 + 25):
            world.post.write(Mail(f"c{n}@sub{n % 7}.{DOMAIN}", "Hello", join, world.timeline.now))
            if n % 3 == 0:
                world.post.write(Mail(f"forged@f{n}.test", "Hello", join, world.timeline.now, proved=False))

    for number, seconds in enumerate(WAVES):
        world.timeline.after(seconds + world.dice.random() * 60, lambda number=number: wave(number))
    return [Leaver(world, f"l{n}@{DOMAIN}", world.kind) for n in range(4)]


class Overtaking:
    """Counts, for each honest player's letter, the hogs' letters of no higher rank that overtook it."""

    def __init__(self, db):
        self._db, self._offered, self.counts = db, set(), Counter()

    def __call__(self, letter):
        first = letter.message_id not in self._offered
        self._offered.add(letter.message_id)
        if first and is_hog(letter.to):
            query = """SELECT message_id, recipient, kind FROM outbox WHERE NOT (tries OR deferred)
                       AND rank <= (SELECT rank FROM outbox WHERE message_id = ?)
                       AND (rank < 3 OR lane != 'd0.test')"""  # in the lobby, a domain's users share its turn
            for id, to, kind in self._db.execute(query, (letter.message_id,)):
                if id not in self._offered and not is_hog(to) and kind not in ("help", "notice"):
                    self.counts[kind, id] += 1
