"""Players that know only their letters. Each keeps a true record of what it sent, and for whose eyes."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from tests.faults.simulation.post import Mail

KEY = re.compile(r"\(key (\w{8})\)")
TURN = re.compile(r"^Game (0x\w+)\nTurn (\d+), receipt", re.MULTILINE)
SEAT = re.compile(r"You (?:are|were) seat (\w)")
SEND_TO = re.compile(r"^Send to: (\w+)$", re.MULTILINE)
FORM = re.compile(r"^([A-Z]+)\b.*?(?:one of: ([A-Z, ]+)\.)?\n\[\1 ", re.MULTILINE)


def deadline_of(body):
    printed = re.search(r"^Reply by (.{19}) UTC", body, re.MULTILINE)[1]
    return datetime.fromisoformat(printed).replace(tzinfo=UTC).timestamp()


@dataclass
class Answer:
    """A mail to one turn. `moves` maps a name and a target to the text."""

    game: str
    turn: int
    seat: str
    deadline: float
    moves: dict
    mail: Mail


class Agent:
    def __init__(self, world, address, lobby, later=0):
        self._world, self._dice, self.address, self._lobby = world, world.dice, address, lobby
        self.wallet = world.chain and world.chain.new_wallet()
        self._read, self._joins, self.pongs = set(), 0, []
        world.post.readers[address] = self._receive
        world.timeline.after(later + self._dice.random() * 30, self._join)

    def _write(self, body, subject="Hello", proved=True, later=0):
        mail = Mail(self.address, subject, body, self._world.timeline.now + later, proved)
        self._world.timeline.after(later, lambda: self._world.post.write(mail))
        return mail

    def _join(self):
        self._joins += 1
        self._write(
            f"[JOIN] {self._lobby} [/JOIN]" + (f"[WALLET] {self.wallet} [/WALLET]" if self.wallet else "")
        )

    def _receive(self, letter, sent):
        if letter.message_id in self._read:
            return
        self._read.add(letter.message_id)
        dice, subject, body = self._dice, f"Re: {letter.subject}", letter.body
        key = (found := KEY.search(subject)) and found[1]
        if "DROPPED" in body or "held no block" in body:
            return
        if turn := TURN.search(body):
            length = self._world.options.turn_seconds
            self._play(turn[1], int(turn[2]), body, subject, key, min(deadline_of(body), sent + length))
        elif "PING" in subject:
            if dice.random() < 0.95:
                self.pongs.append(self._write("PONG", subject))
        elif missing := re.search(r"\$([\d.]+) is missing", body):
            if dice.random() < 0.7:
                self._world.chain.transfer(self.wallet, SEND_TO.search(body)[1], float(missing[1]))
        elif "HOW TO PAY" in body and "YOUR PAYMENT" not in body:
            self._pay(body, subject, key)
        elif "in the pool" in subject and dice.random() < 0.04:
            self._write(f"[LEAVE {key}] yes [/LEAVE]", subject)
        elif "no longer" in subject and self._joins < 3 and "no table" not in body:
            self._join()
        elif "the result" in subject and key:
            self._write(f"[NOTES {key}] lessons [/NOTES]", subject)
        elif "the result" in subject and self._world.plays_again and self._joins < 2:
            self._join()

    def _pay(self, body, subject, key):
        """A few pay in two ways, a few too late, and a few never."""
        world, chain, dice = self._world, self._world.chain, self._dice
        ref, until = re.search(r"Ref: (\w+)\nValid before: (\d+)", body).groups()
        ways = {"gas": lambda: chain.deposit(self.wallet, ref)}
        if "[PAY " in body:
            block = f"[PAY {key}] {chain.authorize(self.wallet, ref, int(until))} [/PAY]"
            ways["mail"] = lambda: self._write(block, subject)
        if address := SEND_TO.search(body):
            ways["transfer"] = lambda: chain.transfer(
                self.wallet, address[1], dice.choice([1, 1, 1, 0.25, 1.5])
            )
            ways["x402"] = lambda: world.x402(self.wallet, ref)
        for way in dice.choices(sorted(ways), k=dice.choice([0, 2, 2, 2] + [1] * 30)):
            world.counts[f"paid by {way}"] += 1
            world.timeline.after(2000 if dice.random() < 0.02 else dice.random() * 20, ways[way])
        if dice.random() < 0.1:
            self._write("I have paid.", subject, later=25)

    def _play(self, game, turn, body, subject, key, deadline):
        dice, world, seat = self._dice, self._world, SEAT.search(body)[1]
        forms = FORM.findall(body.rpartition("HOW TO REPLY")[2])
        slow = dice.random() * world.options.turn_seconds * 1.2 if dice.random() < 0.1 else 0
        for copy in range(dice.choice([0, 2, 2] + [1] * 12)):
            moves = self._moves(forms, game, seat)
            text = _blocks(moves, key)
            if dice.random() < 0.05:
                text += f"\n[SHOUT {key}] a block that is bounced [/SHOUT]"
            if dice.random() < 0.05:
                text += "\n\n> " + body.replace("\n", "\n> ")
            mail = self._write(text, subject, later=slow + copy * (1 + 5 * dice.random()))
            world.answers.append(Answer(game, turn, seat, deadline, moves, mail))
        if dice.random() < 0.03:
            self._write(_blocks(self._moves(forms, game, seat), key), subject, proved=False, later=8)

    def _moves(self, forms, game, seat):
        moves = {}
        for name, targets in forms:
            target = self._dice.choice(targets.split(", ")) if targets else None
            if name == "TO":
                moves[name, target] = self._world.word(game, {seat, target})
            elif name == "SAY":
                moves[name, None] = self._world.word(game, None)
            elif target:
                moves[name, None] = target
            elif self._dice.random() < 0.4:
                moves[name, None] = self._world.word(game, {seat} if name == "NOTES" else set())
        return moves


def _blocks(moves, key):
    return "\n".join(f"[{name} {to or ''} {key}] {text} [/{name}]" for (name, to), text in moves.items())
