"""What one seat of AI Mafia can make of the record: who claims which role, and whom to trust.

All the talk is in every view, so it is weighed afresh each turn.
"""

from collections.abc import Mapping
from typing import Any

from referee.games.rules import REMOVED, code_names
from referee.table.view import View
from referee.talk.clauses import Act
from referee.talk.reading import Statement, hear
from seats.brains.scripted.mind import Mind, Opinion

ONE_OF_A_KIND = ("cop", "doctor")
# What each kind of evidence does to trust. A Cop's word outweighs any talk.
HUNTED_MAFIA, HUNTED_TOWN, CLAIMED, CLEARED, EXPOSED = 4, -1, 4, 8, -30


class Evidence:
    def __init__(self, view: View) -> None:
        self._view, self._seats = view, code_names(view.options["seats"])
        self.mind = Mind(view.seat, {seat: Opinion() for seat in self._seats if seat != view.seat})
        self.roles: dict[str, str] = {}  # its own, and those of removed seats
        self.guilty: dict[str, bool] = {}  # whether a seat is Mafia, where it knows for sure
        self.claims: dict[str, str] = {}
        self.reports: dict[str, dict[str, bool]] = {}  # what each would-be Cop says that it found
        self.unanswered: list[tuple[str, str, tuple[Statement, ...]]] = []  # speeches since its last
        self.whispers: list[tuple[Statement, ...]] = []  # today's, from its Mafia partner
        self._ballots: list[Mapping[str, str]] = []
        self._in_turn = False
        for event in view.events:
            self._take(event.kind, event.facts)
        self._weigh_ballots()
        self.believed = self._weigh_claims()

    def _take(self, kind: str, facts: Mapping[str, Any]) -> None:
        me, seat = self._view.seat, facts.get("seat", "")
        if kind in ("role", REMOVED):
            self.roles[seat], self.guilty[seat] = facts["role"], facts["role"] == "mafia"
        elif kind == "investigated":
            self.guilty[seat] = facts["mafia"]
        elif kind == "team":
            self.guilty |= dict.fromkeys(facts["seats"], True)
        elif kind == "voted":
            self.mind.settle(facts)
            self._ballots.append(facts["votes"])
        elif kind == "day":
            self.whispers.clear()
        elif kind == "message" and seat != me:
            self.whispers.append(hear(facts["text"], seat, me, self._seats))
        elif kind == "said" and seat != me:
            self._listen(seat, facts["text"])
        elif kind == "said" and self._in_turn:
            self.unanswered.clear()
        if kind in ("day", "order"):
            self._in_turn = kind == "order"  # those who talk at once have not heard each other

    def _listen(self, speaker: str, text: str) -> None:
        heard = hear(text, speaker, None, self._seats)
        self.mind.listen(speaker, heard)
        self.unanswered.append((speaker, text, heard))
        claim = next((said.role for said in heard if said.role in ONE_OF_A_KIND), None)
        if claim:
            self.claims[speaker] = claim
        if claim == "cop":
            report, nights = self.reports.setdefault(speaker, {}), self.mind.round - 1
            for said in heard:  # a night gives one finding, so any more are guesses
                if said.act in (Act.ACCUSE, Act.CLEAR) and said.seats and len(report) < nights:
                    report.setdefault(min(said.seats), said.act is Act.ACCUSE)

    def _weigh_ballots(self) -> None:
        opinions = self.mind.opinions
        for ballots in self._ballots:
            for voter, voted in ballots.items():
                if voter in opinions and voted in self.roles and voted != self._view.seat:
                    if self.guilty[voted]:
                        opinions[voter].judge(HUNTED_MAFIA, "voted against the Mafia")
                    else:
                        opinions[voter].judge(HUNTED_TOWN, "voted against the town")

    def _weigh_claims(self) -> list[str]:
        """Gives those believed: for each role, the most trusted claimant whom the facts do not refute."""
        opinions, believed = self.mind.opinions, dict[str, str]()
        for seat in sorted(self.claims, key=lambda seat: -opinions[seat].trust):
            role = self.claims[seat]
            if self._refuted(seat, role):
                opinions[seat].judge(EXPOSED, "made a false claim")
            elif believed.setdefault(role, seat) != seat:
                opinions[seat].judge(-CLAIMED, "claims the role of a seat that I trust more")
        for seat in believed.values():
            opinions[seat].judge(CLAIMED, "claims a role")
            for found, guilty in self.reports.get(seat, {}).items():
                if found in opinions:
                    verdict = "Mafia" if guilty else "town"
                    opinions[found].judge(
                        EXPOSED if guilty else CLEARED, f"is {verdict}, says {seat} as the Cop"
                    )
        return list(believed.values())

    def _refuted(self, claimant: str, role: str) -> bool:
        taken = any(held == role and seat != claimant for seat, held in self.roles.items())
        taken |= self.roles.get(claimant, role) != role
        report = self.reports.get(claimant, {})
        wrong = any(self.guilty.get(seat, guilty) != guilty for seat, guilty in report.items())
        return taken or wrong or self.guilty.get(claimant, False)
