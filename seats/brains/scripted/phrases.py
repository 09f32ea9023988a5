"""What scripts say. `{}` stands for a seat. Other scripts hear these words as they hear anyone's."""

from collections.abc import Sequence
from random import Random


class Dice(Random):
    def say(self, wordings: Sequence[str], seat: str = "") -> str:
        return self.choice(wordings).replace("{}", seat)


OFFER = (
    "Let's be allies, you and me, to the end.",
    "I'd like an alliance with you. I won't vote for you.",
    "We'd last longer as a pair. You're safe with me.",
    "Nobody survives this alone, so I'm with you from here on.",
)
REASSURE = (
    "You're safe with me.",
    "I won't vote for you, whatever the others say.",
    "I've got your back this round.",
    "Our alliance stands.",
    "You have my word: I will not vote against you.",
)
DECLINE = ("I can't promise you anything this round.", "No promises yet. Show me a ballot first.")
BREAK_OFF = ("Our deal is off.", "Then our alliance is over.")
TWO_FACED = ("You make that offer to everyone. Our deal is off.",)
GOSSIP = ("{} offered me an alliance.", "You should know that {} promised me safety.")
RETORT = ("I'll remember that.", "That is no way to win my vote.", "Now I know where we stand.")
PUZZLED = ("I didn't understand that. I follow plain talk of votes, targets and allies.",)
MY_VOTE = (
    "I'm voting {}.",
    "I'm voting for {} this time.",
    "I will vote {}.",
    "I'll vote for {}, and I hope you do too.",
    "Let's vote {} out.",
    "Count on me: I'm voting {}.",
)
PROPOSAL = (
    "Shall we vote {} out?",
    "What about voting for {}?",
    "Would you vote {}?",
    "Could you live with voting out {}?",
)
LEANING = ("I'm leaning towards voting for {}.", "As things stand I might vote for {}.")
ASK = ("Who are you voting for?", "Who are you leaning towards?", "Who's your target?")
SECOND = ("You have a point about {}.", "I see {} as you do.")
DEMUR = ("I'm not sold on {}.", "You haven't convinced me about {}.")
HEED = ("I hear you about {}.", "All right, I'm looking past {}.")
PERSIST = ("You haven't changed my mind about {}.",)
THANKS = ("Thanks for the word on {}.", "That's good to know about {}.")
DISBELIEF = ("That doesn't sound like {}.", "I need more than your word about {}.")
WARNING = ("Careful: {} wants to vote you out.", "{} told me to vote for you.")
DOUBT = ("{} worries me.", "{} is playing every side.", "I don't trust {}.", "Watch out for {}.")
LIAR = ("{} lied about the last vote.", "{} can't be trusted.")
GRUDGE = ("{} tried to send me home.", "{} came after me.")
CROWD = ("The numbers don't favour {}.", "Most of what I hear points at {}.", "{} has few friends left.")
SMALL_TALK = (*ASK, "I haven't made up my mind.")

# AI Mafia
SUSPECT = (
    "{} is trying too hard to look helpful.",
    "{} keeps steering us away from the facts.",
    "My gut says {}.",
    "{} sounds rehearsed to me.",
    "{} is a little too calm.",
)
DENY = ("You have the wrong seat.", "I'm no Mafia.", "Lose me and the town loses a voice.")
VOUCH = ("I trust {}, and I won't vote for {}.", "{} is safe with me today.", "I will not vote against {}.")
COP_CLAIM = (
    "I am the Cop, and {} is Mafia.",
    "No more hiding: I am the Cop, and {} is Mafia.",
    "Listen carefully. I am the Cop, and {} is Mafia. I checked.",
)
CREDIT = ("{}'s claim rings true to me.", "I take {}'s claim at its word.")
DISCREDIT = ("{}'s claim doesn't hold up.", "I don't buy {}'s claim.")
WHISPER = ("Keep your distance from me, and vote for {}.", "Stay calm. Let's put the vote on {}.")
PLOT = ("{} has to go tonight.", "I say we kill {} tonight.")
