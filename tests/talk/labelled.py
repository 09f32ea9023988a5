"""Model-labelled wordings, and how the detector scores on them.

A line is `SPEAKER>LISTENER | labels | text`, and the listener `*` is the whole table. ` // ` starts a later
message, and `<<` marks one from the listener. The labels are what stands at the end: `safe:B`, `safe:B?D`
(only if B votes for D), `vote:D`, `vote:D/E` (either), or `-` for nothing.
"""

from collections import Counter
from pathlib import Path

from referee.games.rules import Move
from referee.talk.standing import Talk

SEATS = tuple("ABCDEFGH")


def wordings(name):
    lines = (Path(__file__).with_name("wordings") / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    for line in lines:
        if line and not line.startswith("#"):
            channel, labels, text = line.split(" | ", 2)
            yield channel, set(labels.split()) - {"-"}, text


def detected(channel, text, seats=SEATS):
    speaker, listener = channel.split(">")
    to = None if listener == "*" else listener
    turns = []
    for message in text.replace("\\n", "\n").split(" // "):
        if message.startswith("<<"):
            turns.append([Move(seat=listener, name="TO", to=speaker, text=message[2:])])
        else:
            turns.append([Move(seat=speaker, name="TO" if to else "SAY", to=to, text=message)])
    talk = Talk(seats, turns)
    found = set()
    for seat in [to] if to else seats:
        if promise := talk.safety(speaker, seat):
            found.add(f"safe:{seat}?{promise.given}" if promise.given else f"safe:{seat}")
    if named := talk.vote(speaker, to):
        found.add("vote:" + "/".join(sorted(named.seats)))
    return found


def score(name):
    """For `safe`, `vote` and `all`: the commitments found rightly, found, and labelled."""
    right, found, labelled = Counter(), Counter(), Counter()
    for channel, labels, text in wordings(name):
        said = detected(channel, text)
        for counter, claims in ((right, said & labels), (found, said), (labelled, labels)):
            counter.update(claim.partition(":")[0] for claim in claims)
            counter["all"] += len(claims)
    return {kind: (right[kind], found[kind], labelled[kind]) for kind in ("safe", "vote", "all")}
