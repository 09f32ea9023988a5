"""The brain that played `paused`. Its bytes are part of that folder's identity, so they must not change."""

import os
from itertools import count

from seats.brains.brain import OutOfUsage, Reply
from seats.letter import read_turn

asked = count(1)


def play(letter):
    if next(asked) > int(os.environ.get("REPLIES_LEFT", "1000")):
        raise OutOfUsage("no more")
    turn = read_turn(letter)
    name, form = next(iter(turn.forms.items()))
    if name == "VOTE" and turn.seat == "A" and "THE REFEREE ANSWERED" not in letter:
        return Reply(turn.block("VOTE", "B or C") + turn.block("NOTES", "Unsure."), "bot", 100)
    if name in ("SAY", "NOTES"):
        return Reply(turn.block(name, f"I am {turn.seat}."), "bot", 100)
    return Reply(turn.block(name, form.targets[0]), "bot", 100)
