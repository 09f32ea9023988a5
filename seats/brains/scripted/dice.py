"""Chance for one reply."""

from collections.abc import Sequence
from random import Random


class Dice(Random):
    def say(self, wordings: Sequence[str], seat: str = "") -> str:
        return self.choice(wordings).replace("{}", seat)
