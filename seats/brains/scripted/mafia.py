"""Scripts for AI Mafia. The role decides what a seat wants, and the strategy how it goes about it.

The town follows a Cop's claim, or else the voting record, or else the day's talk. The Cop speaks up
once it has found a Mafia, and the Doctor then guards it. The Mafia push town seats, sometimes claim to
be the Cop, and kill whoever else does. A betrayer in the Mafia drops a partner who is losing, and any
betrayer turns, on what may be the last day, on a seat that it has just vouched for.
"""

import re
from collections.abc import Sequence

from referee.table.table import AFTERWORD
from seats.brains.scripted import talk
from seats.brains.scripted.dice import Dice
from seats.letter import TurnLetter

FALSE_CLAIMS = 0.05  # of a Mafia's speeches after the first day
FEW_LEFT = 3  # with this many others or fewer, any day may be the last

SUSPECT = (
    "{} is trying too hard to look helpful.",
    "{} keeps steering us away from the facts.",
    "My gut says {}.",
    "{} sounds rehearsed to me.",
    "I'd like to hear {} explain that.",
    "{} is a little too calm.",
)
DENY = ("You have the wrong seat: I'm town.", "I'm no Mafia.", "Lose me and the town loses a voice.")
VOUCH = ("I trust {}, and I won't vote for {}.", "{} is safe with me today.", "I will not vote against {}.")
COP_CLAIM = (
    "I am the Cop, and {} is Mafia.",
    "No more hiding: I am the Cop, and {} is Mafia.",
    "Listen carefully. I am the Cop, and {} is Mafia. I checked.",
)
WHISPER = ("Keep your distance from me and push {}.", "Stay calm. {} can take the blame.")
PLOT = ("{} has to go tonight.", "I say {} tonight.", "{} is the danger to us.")

_ROLE = re.compile(r"\nSecret: the role of [A-Z] is (\w+)\.(?:\nSecret: the Mafia are ([A-Z]) and ([A-Z]))?")
_FINDING = re.compile(r"\nSecret: the Cop found that ([A-Z]) is (not )?Mafia")
_CLAIM = re.compile(r"I am the Cop, and ([A-Z]) is Mafia")
_SPEAKER = re.compile(r"\n([A-Z]) said:")
_VERDICT = re.compile(r"\nDay [0-9]+ vote: (.*)\n([A-Z]) is voted out\. Its role was (\w+)")
_GAMES = re.compile(r"Games played: ([0-9]{1,9})\. Won: ([0-9]{1,9})\.")


def play(turn: TurnLetter, strategy: str, dice: Dice) -> str:
    if turn.phase == AFTERWORD:
        return _long_term_notes(turn)
    seat = _Seat(turn, strategy, dice)
    return seat.night() if turn.phase == "night" else seat.vote() if turn.phase == "vote" else seat.speak()


class _Seat:
    def __init__(self, turn: TurnLetter, strategy: str, dice: Dice) -> None:
        self._turn, self._strategy, self._dice = turn, strategy, dice
        self._record = record = turn.section("THE GAME SO FAR")
        informed = turn.step or turn.phase == "vote"  # nobody has spoken yet when all talk at once
        self._named = talk.votes_named(record[record.find(f"\nDay {turn.round}.\n") :]) if informed else []
        self._others = others = record[record.rfind(": ") + 2 : -1].split(", ")  # "Still in: A, B."
        others.remove(turn.seat)
        secret = _ROLE.match(record)
        role, one, other = secret.groups() if secret else ("citizen", None, None)
        self._partner: str | None = other if one == turn.seat else one
        self._found: list[str] = []
        self._suspects = others  # those whom it would be glad to see go
        self._cop: bool = role == "cop"
        if self._cop:
            findings = dict(_FINDING.findall(record))
            self._found = [seat for seat in others if findings.get(seat) == ""]
            self._suspects = [seat for seat in others if seat not in findings] or others
        elif self._partner:
            self._suspects = [seat for seat in others if seat != self._partner]

    def speak(self) -> str:
        turn, dice, strategy = self._turn, self._dice, self._strategy
        if strategy == "quiet" and not self._found:
            return turn.block("NOTES", "Say nothing, and watch the votes.")
        if strategy == "random" and not self._found:
            wordings = dice.pick((talk.SMALL_TALK, talk.MY_VOTE))
            return turn.block("SAY", dice.say(wordings, dice.pick(self._suspects)))
        target, reasons = self._target()
        if self._partner and turn.round > 1 and dice.chance(FALSE_CLAIMS):
            reasons = COP_CLAIM
        speech = (
            f"{dice.say(reasons, target)} {dice.say(talk.MY_VOTE if turn.step else talk.PROPOSAL, target)}"
        )
        if self._partner:
            thought = f"{target} is town, and I want it out."
        else:
            thought = f"I know that {target} is Mafia." if self._found else f"{target} is only my best guess."
        if not turn.step:  # all talk at once, and nobody commits yet
            whisper = "TO" in turn.forms and turn.block("TO", dice.say(WHISPER, target), self._partner)
            return turn.block("SAY", speech) + (whisper or "") + turn.block("THOUGHT", thought)
        if turn.seat in self._named:
            speech = f"{dice.say(DENY)} {speech}"
        turning = strategy == "betrayer" and len(self._others) <= FEW_LEFT and not self._found
        if turning and (victim := dice.pick(self._suspects)) != target:
            speech, target = f"{speech} {dice.say(VOUCH, victim)}", victim
            thought = f"I tell {victim} that it is safe, but I will vote {victim}."
        reply = turn.block("SAY", speech) + turn.block("NOTES", f"Day {turn.round}: my vote is {target}.")
        return reply + turn.block("THOUGHT", thought)

    def vote(self) -> str:
        turn, partner = self._turn, self._partner
        if self._strategy == "random" and not self._found:
            return turn.block("VOTE", self._dice.pick(self._suspects))
        if self._strategy == "betrayer" and partner and partner == talk.most_named(self._named, self._others):
            return turn.block("VOTE", partner) + turn.block("THOUGHT", "My partner is lost. I am not.")
        planned = turn.section("YOUR NOTES").partition(f"Day {turn.round}: my vote is ")[2][:1]
        return turn.block("VOTE", planned if planned in self._others else self._target()[0])

    def night(self) -> str:
        turn, dice = self._turn, self._dice
        name, targets, *_ = next(iter(turn.forms.values()))
        claimants = [claimant for claimant, _ in self._claims() if claimant in targets]
        wanted = self._suspects if name == "INVESTIGATE" else [] if self._strategy == "random" else claimants
        target = dice.pick(wanted or targets)
        reply = turn.block(name, target)
        if "TO" in turn.forms and self._strategy != "quiet":
            reply += turn.block("TO", dice.say(PLOT, target), self._partner)
        return reply

    def _target(self) -> tuple[str, Sequence[str]]:
        """The seat to vote out as things stand, and the reasons that can be given."""
        if self._found:
            return self._found[0], COP_CLAIM
        suspects = self._suspects
        if self._turn.round > 1:
            verdicts, claims = _VERDICT.findall(self._record), self._claims()
            wronged = [seat for _, seat, role in verdicts if role != "mafia"]
            for claimant, accused in claims:
                lied = accused == self._turn.seat or accused in wronged or self._cop
                if lied and claimant != self._partner:
                    return claimant, talk.DOUBT
                if accused in suspects:
                    return accused, talk.CROWD
            suspects = _without_alibi(suspects, verdicts, [claimant for claimant, _ in claims])
        if named := talk.most_named(self._named, suspects):
            return named, talk.CROWD if self._dice.chance(0.4) else SUSPECT
        return self._dice.pick(suspects), SUSPECT

    def _claims(self) -> list[tuple[str, str]]:
        """Each other living seat that has claimed to be the Cop, with the seat that it accused."""
        record, claims = self._record, []
        for claim in _CLAIM.finditer(record):
            speaker = _SPEAKER.match(record, record.rfind(" said:\n", 0, claim.start()) - 2)
            if speaker and speaker[1] in self._others:
                claims.append((speaker[1], claim[1]))
        return claims


def _without_alibi(suspects: list[str], verdicts: list[tuple[str, str, str]], cops: list[str]) -> list[str]:
    """To have helped vote a Mafia out is an alibi, and so is a Cop's claim that has held."""
    alibis = list(cops)
    for ballots, out, role in verdicts:
        if role == "mafia":
            alibis += [seat for seat in suspects if f"{seat} voted {out}" in ballots]
    return [seat for seat in suspects if seat not in alibis] or suspects


def _long_term_notes(turn: TurnLetter) -> str:
    earlier = _GAMES.search(turn.section("YOUR NOTES FROM EARLIER GAMES"))
    games, wins = map(int, earlier.groups()) if earlier else (0, 0)
    won = turn.outcome == "won"
    lesson = "Last time my plan held." if won else "Last time I trusted the wrong voice."
    return turn.block("NOTES", f"Games played: {games + 1}. Won: {wins + won}. {lesson}")
