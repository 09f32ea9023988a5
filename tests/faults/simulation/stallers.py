"""A seat that plays, and does all it can to make each turn last. Nothing else goes wrong in its seeds."""

from tests.faults.simulation.agents import KEY, TURN, Agent
from tests.faults.simulation.post import Mail

FILLS_EVERY = 100  # seconds, which is less than a turn
REPORT = "Action: delayed\nStatus: 4.7.28\nMessage-ID: {}"


class Staller(Agent):
    def __init__(self, world, address, lobby):
        super().__init__(world, address, lobby)
        self._way, self._turn = world.dice.choice([self._fill, self._flood, self._report]), None

    def _receive(self, letter, sent):
        if TURN.search(letter.body) and letter.message_id not in self._read and "held no" not in letter.body:
            self._read.add(letter.message_id)
            self._turn = letter
            self._world.counts[f"turns stalled by {self._way.__name__[1:]}"] += 1
            self._again(letter, 8)
        else:
            super()._receive(letter, sent)

    def _again(self, letter, times):
        if letter is self._turn and times:
            self._way(letter)
            self._world.timeline.after(FILLS_EVERY, lambda: self._again(letter, times - 1))

    def _fill(self, letter):
        self._world.post.fill(self.address)

    def _flood(self, letter):
        """Its name server never answers, and half its mails bear its key."""
        for n in range(12):
            mail = self._write(f"Hello {KEY.search(letter.subject)[1] if n % 2 else ''}")
            mail.dns_down = 10**6

    def _report(self, letter):
        text = REPORT.format(letter.message_id)
        self._world.post.write(
            Mail("mailer-daemon@d0.test", "Delayed", text, self._world.timeline.now, False)
        )
