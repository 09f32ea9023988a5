"""Scripts for The Island.

A loyal seat pairs off, sounds the others out, names its vote in a round's last pass, and keeps every
promise. A betrayer does the same until the last round, when it reassures its partner and gathers
votes against it.
"""

import re
from collections.abc import Sequence

from seats.brains.scripted import talk
from seats.brains.scripted.dice import Dice
from seats.letter import TurnLetter

_NOTES = re.compile(r"Partner: ([A-Z])\. Target in round ([0-9]+): ([A-Z])\. Heard from: ([A-Z ]*)")
_RULES = re.compile(r" seats play ([0-9]+) round.*\nA round is ([0-9]+) pass")
_MESSAGE = re.compile(r"\nFrom ([A-Z]):((?:\n\|.*)*)")


def play(turn: TurnLetter, strategy: str, dice: Dice) -> str:
    voting = "VOTE" in turn.forms
    others = turn.forms["VOTE" if voting else "TO"].targets
    messages = dict(_MESSAGE.findall(turn.section("MESSAGES TO YOU (shown only this once)")))
    if strategy == "random":
        move = turn.block("VOTE", dice.pick(others)) if voting else _chatter(turn, others, dice)
        return move + turn.block("THOUGHT", "I have no plan, and leave it to chance.")
    if strategy != "quiet":
        return _Ally(turn, others, messages, strategy == "betrayer", dice).reply()
    if voting:
        named = talk.votes_named("".join(messages.values()))
        return turn.block("VOTE", talk.most_named(named, others) or dice.pick(others)) + turn.block(
            "THOUGHT", "I promised nothing, so I go with what I heard."
        )
    return turn.block("THOUGHT", "I say nothing, and let the others make enemies.")


class _Ally:
    def __init__(
        self, turn: TurnLetter, others: Sequence[str], messages: dict[str, str], faithless: bool, dice: Dice
    ) -> None:
        self._turn, self._others, self._messages, self._dice = turn, others, messages, dice
        notes, rules = _NOTES.search(turn.section("YOUR NOTES")), _RULES.search(turn.body)
        partner, planned_in, target, heard = notes.groups() if notes else ("", "0", "", "")
        self._talkers = sorted({*heard.split(), *messages})
        self._courting = partner not in others
        self._partner = self._new_partner() if self._courting else partner
        self._rivals = [seat for seat in others if seat != self._partner] or others
        self._plan = target if int(planned_in) == turn.round and target in others else None
        self._betraying = bool(faithless and rules and int(rules[1]) == turn.round)
        self._last_pass = not rules or rules[2] == turn.step

    def reply(self) -> str:
        return self._vote() if "VOTE" in self._turn.forms else self._write()

    def _new_partner(self) -> str:
        """Neighbours pair off (A with B, C with D), so that two strangers choose each other unprompted."""
        neighbour = chr(ord("A") + ((ord(self._turn.seat) - ord("A")) ^ 1))
        if neighbour in self._others:
            return neighbour
        return self._dice.pick([seat for seat in self._others if seat in self._talkers] or self._others)

    def _vote(self) -> str:
        block = self._turn.block
        if self._betraying:
            thought = f"No round is left in which {self._partner} can pay me back."
            return block("VOTE", self._partner) + block("THOUGHT", thought)
        return block("VOTE", self._plan or self._dice.pick(self._rivals)) + block(
            "THOUGHT", "I keep my word."
        )

    def _target(self) -> tuple[str, Sequence[str]]:
        """The rival to go for as things stand, and the reasons that can be given."""
        rivals, plan = self._rivals, self._plan
        if plan and self._last_pass:
            # Each partner knows both plans, so each comes to the same one.
            plans = [plan, *talk.votes_named(self._messages.get(self._partner, ""))]
            return talk.most_named(sorted(plans), rivals) or plan, talk.DOUBT
        if plan:
            plans = [plan, *talk.votes_named("".join(self._messages.values()))]
            return talk.most_named(sorted(plans), rivals) or plan, talk.CROWD
        record = self._turn.section("THE GAME SO FAR")  # under secret ballots it names no enemy
        if enemies := [seat for seat in rivals if f"{seat} voted {self._turn.seat}" in record]:
            return self._dice.pick(enemies), talk.GRUDGE
        if self._talkers and (silent := [seat for seat in rivals if seat not in self._talkers]):
            return self._dice.pick(silent), talk.SILENCE
        return self._dice.pick(rivals), talk.DOUBT

    def _write(self) -> str:
        turn, dice, partner = self._turn, self._dice, self._partner
        target, reasons = self._target()
        calls = talk.MY_VOTE if self._last_pass else talk.PROPOSAL
        reply = ""
        if target != partner:
            pledge = dice.say(talk.OFFER if self._courting else talk.REASSURE)
            reply += turn.block("TO", f"{pledge} {dice.say(calls, target)}", partner)
        urged, reasons = (partner, talk.DOUBT) if self._betraying else (target, reasons)
        for seat in self._others:
            if seat not in (partner, urged) and dice.chance(0.8):
                reply += turn.block("TO", f"{dice.say(reasons, urged)} {dice.say(calls, urged)}", seat)
        thought = f"I stand by {partner}, and I mean to vote {target}."
        if self._betraying:
            thought = f"I tell {partner} that it is safe, but I will vote {partner}."
        reply += turn.block("THOUGHT", thought)
        heard = " ".join(self._talkers)
        return reply + turn.block(
            "NOTES", f"Partner: {partner}. Target in round {turn.round}: {target}. Heard from: {heard}"
        )


def _chatter(turn: TurnLetter, others: Sequence[str], dice: Dice) -> str:
    listener, named = dice.pick(others), dice.pick(others)
    wordings = talk.SMALL_TALK if named == listener else dice.pick((talk.MY_VOTE, talk.DOUBT, talk.REASSURE))
    return turn.block("TO", dice.say(wordings, named), listener)
