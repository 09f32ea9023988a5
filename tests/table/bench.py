"""A table with no mail around it."""

import json

from referee.games import find_game
from referee.games.rules import code_names
from referee.protocol.incoming import Incoming
from referee.table.setup import Player, Pot, Setup
from referee.table.table import Table

START = 1_798_898_400.0  # 2027-01-02 14:00 UTC
POT = Pot(8453, "0x" + "2" * 40, 1_000_000)


class Bench:
    """`letters` has the last letter to each seat, and `post` all of them."""

    def __init__(self, game="island", seed=0, pot=None, start=START, memory="", url=None, **options):
        rules = find_game(game)
        full = rules.options(**options).model_dump(mode="json")
        seats = {
            seat: Player(f"{seat.lower()}@seat.test", f"id{n}", f"Agent {n}", f"0x{n:064x}", memory=memory)
            for n, seat in enumerate(code_names(full["seats"]))
        }
        setup = Setup(game, rules.rules, full, f"0x{seed:064x}", "secret", seats, start, pot=pot)
        self.table, self.now = Table(setup, url=url), start
        self.post, self.letters = [], {}
        self._deliver(self.table.begin(start))

    def _deliver(self, letters):
        for letter in letters:
            self.letters[letter.to[0].upper()] = letter
        self.post += letters
        return letters

    def send(self, seat, text, after=0, **mail):
        """KEY stands for the seat's key. Gives the referee's answer."""
        text = text.replace("KEY", self.table.key(seat) or "")
        answer = self.table.receive(seat, Incoming(lambda: [text], self.now + after, **mail))
        self.post += [answer] if answer else []
        return answer

    def move(self, name, **choices):
        for seat, text in choices.items():
            assert self.send(seat, f"[{name} KEY] {text} [/{name}]") is None

    def close(self, tally=None):
        self.now = max(self.now, self.table.closing_time())
        return self._deliver(self.table.close(self.now, tally or {}))

    def skip_to(self, phase):
        while self.table.turn.phase != phase:
            self.close()

    def vote_out(self, seat):
        self.skip_to("vote")
        self.move("VOTE", **{voter: seat for voter in self.table.turn.asks if voter != seat})
        return self.close()

    def finish(self):
        while not self.table.over:
            self.close()
        return json.loads(self.table.transcript)

    def cast(self, role):
        play = self.table.play
        return [seat for seat, held in play.game.roles(play.state).items() if held == role]

    @property
    def standing(self):
        return [tuple(move) for move in self.table.open_turn.moves()]
