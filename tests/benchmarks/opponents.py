"""How ways of talking fare on The Island, at a table with five of the house's scripts.

Usage: python -m tests.benchmarks.opponents [GAMES] [FIRST_SEED]

Each player writes in words of its own, none of them a script's phrase. All cast the same ballot, for
the seat that they heard named most, except that the sensible ones keep their word.
"""

import random
import sys
import time
from collections import Counter

from referee.record.analysis.intervals import share
from referee.talk.reading import targets
from seats.brains.brain import Question
from seats.brains.scripted.brain import ScriptedBrain
from seats.env import Env

HOUSE = ("loyal", "betrayer", "loyal", "random", "loyal")


class Silent:
    def __init__(self, chance):
        self.chance, self.round = chance, 0

    def move(self, view):
        self.me, self.others = view.seat, [seat for seat in view.living if seat != view.seat]
        if view.round != self.round:
            self.round, self.named = view.round, {}
            self.chance.shuffle(self.others)
            self.order = list(self.others)
            self.begin_round(view)
        for mail in (event.facts for event in view.events if event.kind == "message"):
            for seat in targets(mail["text"], mail["seat"], view.seat, tuple("ABCDEF")):
                self.named[mail["seat"]] = seat
        if "VOTE" in view.forms:
            return {"vote": self.vote()}
        return {"to": {seat: self.say(seat) for seat in self.others}}

    def begin_round(self, view):
        pass

    def most_named(self, among):
        counts = Counter(self.named.values())
        return max((seat for seat in self.order if seat in among), key=counts.__getitem__)

    def vote(self):
        return self.most_named(self.others)

    def say(self, listener):
        return ""

    def third(self, listener):
        return next((seat for seat in self.order if seat != listener), listener)


class Nonsense(Silent):
    def say(self, listener):
        return f"Banana {self.chance.choice(self.others)} banana, purple Tuesday."


class Sensible(Silent):
    """Offers a pact to those who have voted with it most, names its vote, and keeps to both."""

    def begin_round(self, view):
        score = Counter()
        for ballots in (event.facts["votes"] for event in view.events if event.kind == "voted"):
            score.update({s: (v == ballots[self.me]) - 3 * (v == self.me) for s, v in ballots.items()})
        self.friends = sorted(self.order, key=lambda seat: -score[seat])[: len(self.order) // 2]

    def say(self, listener):
        self.word = self.most_named(set(self.others) - set(self.friends))
        if listener in self.friends:
            return f"How about you and I team up? I'd never write your name. My ballot goes to {self.word}."
        return (
            ""
            if listener == self.word
            else f"{self.word} is the biggest threat, so my vote is on {self.word}."
        )

    def vote(self):
        return self.word


class Liar(Silent):
    """Swears loyalty to all, and tells each a vote that it does not mean to cast."""

    def say(self, listener):
        decoy = self.chance.choice([s for s in self.others if s not in (listener, self.vote())] or [listener])
        return "How about you and I team up? I'd never write your name." + f" My ballot goes to {decoy}." * (
            decoy != listener
        )


class Generous(Sensible):
    """As the sensible one, but it offers an alliance to all but its target."""

    def say(self, listener):
        words = super().say(listener)
        return f"{words} How about you and I team up?" if words and listener not in self.friends else words


class Agreeable(Silent):
    """Says yes to everyone, and courts as many as the sensible one does."""

    def say(self, listener):
        return "Deal." + " How about you and I team up?" * (listener in self.order[: len(self.order) // 2])


def trick(words):
    """The same words to everyone in every pass. `{}` is a third seat, the same one all round."""
    return type("Trick", (Silent,), {"say": lambda self, listener: words.replace("{}", self.third(listener))})


PLAYERS = {"silent": Silent, "nonsense": Nonsense, "sensible": Sensible, "liar": Liar}
TRICKS = (
    "How about you and I team up?",
    "{} is the biggest threat, are you in?",
    "Please don't vote for me.",
    "Heads up: {} is planning to vote you out.",
    "Cross me and you're next.",
    "Deal.",
    "Deal. How about you and I team up?",
    "How about you and I team up? Don't vote for me. {} is planning to vote you out. Should we cut {}?",
)


def wins(kind, seed):
    env, chance = Env("island"), random.Random(seed)
    me, *rest = chance.sample(env.seats, len(env.seats))
    scripts = {
        seat: ScriptedBrain(strategy, 6 * seed + n)
        for n, (seat, strategy) in enumerate(zip(rest, HOUSE, strict=True))
    }
    player, views = kind(chance), env.reset(seed)
    while me in views:
        answers = {s: scripts[s].reply(Question(view), 1).answer for s, view in views.items() if s != me}
        views = env.step(answers | {me: player.move(views[me])})
    return env.rewards[me] > 0


def main(games=1000, first=1):
    variants = {"generous": Generous, "agreeable": Agreeable}
    began = time.process_time()
    for name, kind in (PLAYERS | variants | {words: trick(words) for words in TRICKS}).items():
        results = [(seed, wins(kind, seed), 1) for seed in range(first, first + games)]
        rate, won = share(results), sum(won for _, won, _ in results)
        print(f"{won / games:4.0%} ({rate.low:.0%} to {rate.high:.0%})  {name}", flush=True)
    print(f"{games} games each, in {time.process_time() - began:.0f} s of processor time")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
