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
    first = form.targets[0] if form.targets else None
    text = turn.block(name, "Hello.", first) if name in ("SAY", "TO") else turn.block(name, first)
    return Reply(text, "bot", 100)
