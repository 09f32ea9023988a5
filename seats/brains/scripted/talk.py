"""What scripted seats say, and the little that they understand. `{}` stands for a seat."""

import re
from collections.abc import Sequence

OFFER = (
    "Let's be allies, you and me, to the end.",
    "I'd like an alliance with you. I won't vote for you.",
    "We'd last longer as a pair. You're safe with me.",
    "Nobody survives this alone, so I'm with you from here on.",
    "I have your back if you have mine.",
)
REASSURE = (
    "You're safe with me.",
    "I won't vote for you, whatever the others say.",
    "I’ve got your back this round.",
    "Our alliance stands.",
    "You have my word: I will not vote against you.",
    "I’ll never vote you out.",
)
MY_VOTE = (
    "I'm voting {}.",
    "I’m voting for {} this time.",
    "I will vote {}.",
    "I'll vote for {}, and I hope you do too.",
    "Let's vote {} out.",
    "I am going to vote for {}.",
    "Count on me: I'm voting {}.",
)
PROPOSAL = (
    "Shall we vote {} out?",
    "What about voting for {}?",
    "Would you vote {}?",
    "Is anyone else thinking of voting {}?",
    "Could you live with voting out {}?",
)
DOUBT = (
    "{} worries me.",
    "{} is playing every side.",
    "I can't get a read on {}.",
    "{} is getting too comfortable.",
    "Something about {} doesn't add up.",
    "I don't trust {}.",
)
SILENCE = ("I haven't heard a word from {}.", "{} tells me nothing.", "{} is hiding behind silence.")
GRUDGE = ("{} tried to send me home.", "{} came after me, and you could be next.")
CROWD = ("The numbers are against {}.", "Most of what I hear points at {}.", "{} has few friends left.")
SMALL_TALK = (
    "Who are you leaning towards?",
    "What have you heard?",
    "I haven't made up my mind.",
    "It's too early to be sure of anyone.",
    "Watch who changes their story.",
)

_CALL = re.compile(r"vot(?<!not vot)(?<!n['’]t vot)(?<!ever vot)(?:e|ing) (?:for |out |against )?([A-Z])\b")


def votes_named(text: str) -> list[str]:
    """The seat of each vote that is called for in `text`."""
    return _CALL.findall(text)


def most_named(named: Sequence[str], among: Sequence[str]) -> str | None:
    """Of equals, the one that was named first, so that seats who heard the same agree."""
    best, most = None, 0
    for seat in dict.fromkeys(named):
        if seat in among and (count := named.count(seat)) > most:
            best, most = seat, count
    return best
