"""Scripts for AI Mafia. The role decides what a seat wants, and the strategy how it goes about it.

The town follows a Cop's claim, and else the voices and ballots that it trusts. The Cop speaks up once
it has found a Mafia, and the Doctor then guards it. The Mafia push town seats, sometimes claim to be
the Cop, and kill whoever else does. A betrayer in the Mafia drops a partner who is losing, and any
betrayer turns, on what may be the last day, on a seat that it has just vouched for.
"""

import re
from collections.abc import Iterator

from referee.table.moves import Moves
from referee.table.view import AFTERWORD, View
from referee.talk.clauses import Act
from referee.talk.reading import aim
from referee.talk.wording import names_any
from seats.brains.scripted import phrases
from seats.brains.scripted.evidence import Evidence
from seats.brains.scripted.phrases import Dice

FALSE_CLAIMS = 0.05  # of a Mafia's speeches after the first day
FEW_LEFT = 3  # with this many others or fewer, any day may be the last

_GAMES = re.compile(r"Games played: ([0-9]{1,9})\. Won: ([0-9]{1,9})\.")
_BY_NIGHT = re.compile(r"kill|night", re.IGNORECASE)


def play(view: View, strategy: str, dice: Dice) -> Moves:
    if view.phase == AFTERWORD:
        return _long_term_notes(view)
    seat = _Seat(view, strategy, dice)
    return seat.night() if view.phase == "night" else seat.vote() if view.phase == "vote" else seat.speak()


class _Seat:
    def __init__(self, view: View, strategy: str, dice: Dice) -> None:
        self._view, self._strategy, self._dice = view, strategy, dice
        self._evidence = evidence = Evidence(view)
        self._others = others = [seat for seat in view.living if seat != view.seat]
        self._mafia = evidence.guilty[view.seat]
        known = [seat for seat in others if evidence.guilty.get(seat)]
        self._partner = known[0] if known and self._mafia else None
        self._found = [] if self._mafia else known
        self._suspects = [seat for seat in others if seat not in evidence.guilty] or others
        self._exposers = [
            seat
            for seat in self._suspects
            if self._mafia and seat in evidence.believed and any(evidence.reports.get(seat, {}).values())
        ]
        self._plan = f"Day {view.round}: my vote is "

    def speak(self) -> Moves:
        view, dice, strategy = self._view, self._dice, self._strategy
        if strategy == "quiet" and not self._found:
            return {"thought": "I say nothing, and watch the votes."}
        target, why = self._target()
        bluffing = self._mafia and view.round > 1 and dice.random() < FALSE_CLAIMS
        crowd = self._evidence.mind.backers(target) and dice.random() < 0.4
        reasons = (
            phrases.COP_CLAIM if self._found or bluffing else phrases.CROWD if crowd else phrases.SUSPECT
        )
        thought = f"I mean to vote {target}: {why}."
        if view.step == 1:  # all talk at once, and nobody commits yet
            whisper = {self._partner: dice.say(phrases.WHISPER, target)} if self._partner else {}
            speech = f"{dice.say(reasons, target)} {dice.say(phrases.PROPOSAL, target)}"
            return {"say": speech, "to": whisper, "thought": thought}
        words = [*self._answers(), dice.say(reasons, target), dice.say(phrases.MY_VOTE, target)]
        turning = strategy == "betrayer" and len(self._others) <= FEW_LEFT and not self._found
        if turning and (victim := dice.choice(self._suspects)) != target:
            words.append(dice.say(phrases.VOUCH, victim))
            target, thought = victim, f"I tell {victim} that it is safe, but I will vote {victim}."
        return {"say": " ".join(words), "notes": f"{self._plan}{target}.", "thought": thought}

    def _answers(self) -> Iterator[str]:
        """To what was said to it, or claimed, since it last spoke. Its vote, which follows, is its answer."""
        evidence, me, say = self._evidence, self._view.seat, self._dice.say
        answers: dict[str, str] = {}
        for speaker, text, heard in evidence.unanswered:
            if speaker in evidence.claims and any(said.act is Act.CLAIM for said in heard):
                credited = speaker in evidence.believed and speaker not in self._exposers
                answers[speaker] = say(phrases.CREDIT if credited else phrases.DISCREDIT, speaker)
            elif any(said.act is Act.QUESTION and said.seats <= {me} for said in heard):
                answers[speaker] = f"{speaker} asked where I stand."
            elif not heard and names_any(text, (me,)):
                answers[speaker] = f"{speaker}, {say(phrases.PUZZLED)}"
        yield from (answer for speaker, answer in answers.items() if speaker in self._others)
        if evidence.mind.backers(me):
            yield say(phrases.DENY)

    def vote(self) -> Moves:
        mind, partner = self._evidence.mind, self._partner
        planned = self._view.notes.partition(self._plan)[2][:1]
        target, why = self._target()
        if self._strategy == "betrayer" and partner and 2 * len(mind.backers(partner)) > len(self._others):
            target, why = partner, "my partner is lost, and I am not"
        elif planned in self._others and planned != target and self._strategy != "random":
            target, why = planned, "I settled on it when I spoke"
        return {"vote": target, "thought": f"I vote {target}: {why}."}

    def night(self) -> Moves:
        dice = self._dice
        name, targets, *_ = next(iter(self._view.forms.values()))
        claimants = [seat for seat in self._evidence.claims if seat in targets]
        if name == "INVESTIGATE":
            wanted, why = self._suspects, "I know nothing of it yet"
        elif (asked := self._partners_wish(by_night=True)) in targets:
            wanted, why = [asked], "my partner asked for it"
        else:
            believed = [seat for seat in claimants if self._mafia or seat in self._evidence.believed]
            wanted, why = [] if self._strategy == "random" else believed, "it claims a role"
        target = dice.choice(wanted or targets)
        plot = (
            {self._partner: dice.say(phrases.PLOT, target)}
            if self._partner and self._strategy != "quiet"
            else {}
        )
        return {
            name: target,
            "to": plot,
            "thought": f"{target} tonight: {why if wanted else 'it is a guess'}.",
        }

    def _partners_wish(self, *, by_night: bool) -> str:
        wishes = (said for said in map(aim, reversed(self._evidence.whispers)) if said)
        return next((min(w.seats) for w in wishes if bool(_BY_NIGHT.search(w.quote)) == by_night), "")

    def _target(self) -> tuple[str, str]:
        """The seat to vote out as things stand, and why."""
        mind = self._evidence.mind
        if self._found:
            return self._found[0], "I found that it is Mafia"
        if self._strategy == "random":
            return self._dice.choice(self._suspects), "I leave it to chance"
        if self._exposers:
            return self._exposers[0], "it is the Cop, and has exposed us"
        mind.plan = self._partners_wish(by_night=False)
        target = mind.choose(self._suspects, self._dice)
        return target, f"it is town, and {mind.why(target)}" if self._mafia else mind.why(target)


def _long_term_notes(view: View) -> Moves:
    earlier = _GAMES.search(view.memory)
    games, wins = map(int, earlier.groups()) if earlier else (0, 0)
    won = view.seat in view.winners
    lesson = "Last time my plan held." if won else "Last time I trusted the wrong voice."
    return {"notes": f"Games played: {games + 1}. Won: {wins + won}. {lesson}"}
