"""What a script thinks of the other seats, from what they told it and how they then voted.

Words count for one round, and saying them again adds nothing. Only ballots earn or lose lasting trust.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from referee.talk.clauses import Act
from referee.talk.reading import Statement, aim
from seats.brains.scripted.phrases import Dice

# What each deed does to trust. A THOUGHT gives it as the reason.
KEPT = "voted as it said"
SPARED = "kept its promise to me"
HELPED = "voted with me"
WARNED = "brought me true news"
MISLED = "brought me false news"
LIED = "named one vote and cast another"
ATTACKED = "voted against me"
BETRAYED = "promised me safety and voted against me"
DEEDS = {HELPED: 1, SPARED: 1, WARNED: 1, KEPT: 2, MISLED: -1, ATTACKED: -3, LIED: -4, BETRAYED: -6}

MOST_ALLIES = 2  # nobody can keep faith with more
FRIENDLY, HOSTILE = 2, -3  # what this round's words add to trust
STRANGER, BEST_FRIEND = 4, 10  # the weight of such a seat's word

# Said of the seat that listens.
KIND = frozenset({Act.SPARE, Act.OFFER, Act.CLEAR})
UNKIND = frozenset({Act.THREAT, Act.INSULT, Act.VOTE, Act.PROPOSE, Act.ACCUSE})
AIMS = frozenset({Act.VOTE, Act.PROPOSE})


@dataclass(slots=True)
class Opinion:
    trust: int = 0
    because: str = ""
    # The rest is of this round only.
    target: str = ""
    firm: bool = False  # it gave its word on that target
    spares: str = ""
    doubts: str = ""
    friendly: bool = False  # it offered me safety
    hostile: bool = False  # it threatened or insulted me, or I was told that it is after me
    promised: bool = False  # I offered it safety
    news: tuple[str, str] | None = None  # who, it says, is after whom
    courted: tuple[str, ...] = ()  # the seats that say it offered them an alliance

    @property
    def two_faced(self) -> bool:
        return self.friendly + len(self.courted) > MOST_ALLIES

    @property
    def regard(self) -> int:
        return self.trust + (HOSTILE if self.hostile else FRIENDLY * (self.friendly and not self.two_faced))

    @property
    def weight(self) -> int:
        return min(max(STRANGER + self.regard, 0), BEST_FRIEND)

    def judge(self, change: int, because: str) -> None:
        self.trust += change
        if (change < 0) == (self.trust < 0):
            self.because = because


@dataclass(slots=True)
class Mind:
    seat: str
    opinions: dict[str, Opinion] = field(default_factory=dict)
    round: int = 1
    plan: str = ""
    firm: bool = False  # I gave my word on the plan

    def believes(self, teller: str, about: str) -> bool:
        return about in self.opinions and self.opinions[teller].regard >= max(self.opinions[about].regard, 0)

    def listen(self, speaker: str, heard: Sequence[Statement]) -> None:
        opinion = self.opinions[speaker]
        for said in heard:
            at_me = self.seat in said.seats
            if at_me and said.act in KIND:
                opinion.friendly = True
            elif at_me and said.act in UNKIND:
                opinion.hostile = True
            elif said.act not in AIMS:  # of those, only one stands at the end
                self._consider(speaker, said, at_me)
        if named := aim(heard):
            opinion.target = min(named.seats)
            opinion.firm = named.act is Act.VOTE and len(named.seats) == 1

    def _consider(self, speaker: str, said: Statement, at_me: bool) -> None:
        opinion, other = self.opinions[speaker], min(said.seats - {self.seat}, default="")
        match said.act:
            case Act.SUSPECT | Act.ACCUSE:
                opinion.doubts = other
            case Act.PLEA | Act.SPARE | Act.CLEAR if other != speaker:
                opinion.spares = other
            case Act.UNSPARE if at_me:
                opinion.friendly = False
            case Act.UNVOTE:
                opinion.target, opinion.firm = "", False
            case Act.AGREE if said.to:
                opinion.friendly |= opinion.promised
                if self.plan not in ("", speaker):
                    opinion.target, opinion.firm = self.plan, True
            case Act.COURTED if other in self.opinions and speaker not in self.opinions[other].courted:
                self.opinions[other].courted += (speaker,)
            case Act.NEWS if said.source in self.opinions and said.seats:
                opinion.news = said.source, self.seat if at_me else other
                if self.believes(speaker, said.source):
                    plotter = self.opinions[said.source]
                    plotter.hostile |= at_me
                    plotter.target = plotter.target or opinion.news[1]

    def settle(self, vote: Mapping[str, Any]) -> None:
        """Holds the round's words against its ballots, and begins the next round."""
        for seat, old in self.opinions.items():
            new = self.opinions[seat] = Opinion(old.trust - old.hostile, old.because)
            for deed in self._deeds(seat, old, vote):
                new.judge(DEEDS[deed], deed)
        self.round, self.plan, self.firm = vote["round"] + 1, "", False

    def _deeds(self, seat: str, said: Opinion, vote: Mapping[str, Any]) -> list[str]:
        ballots = vote["votes"]
        if ballots is None:  # secret ballots show a lie only if no other seat voted for its target
            others = vote["counts"].get(said.target, 0) - (self.plan == said.target)
            return [LIED] if said.firm and others < 1 else [KEPT] * said.firm
        if (cast := ballots.get(seat)) is None:
            return []
        deeds = [HELPED] * (cast == ballots.get(self.seat))
        if said.news:
            deeds.append(WARNED if ballots.get(said.news[0]) == said.news[1] else MISLED)
        if cast == self.seat:
            return [*deeds, BETRAYED if said.friendly else ATTACKED]
        deeds += [SPARED] * (said.friendly and said.promised and not said.two_faced)
        if said.firm and cast == said.target:
            return [*deeds, KEPT]
        return deeds + [LIED] * (said.firm and HELPED not in deeds)  # to come round to my target is no lie

    def choose(self, among: Sequence[str], dice: Dice) -> str:
        """The seat that trusted voices point at most, and that has earned least."""
        pressure = {seat: dice.random() - 2 * self.opinions[seat].regard for seat in among}
        voices = [(self.plan, STRANGER - 1.0)]
        for opinion in self.opinions.values():
            weight = opinion.weight
            voices += (opinion.target, weight), (opinion.doubts, weight / 4), (opinion.spares, -weight)
        for seat, push in voices:
            if seat in pressure:
                pressure[seat] += push
        return max(pressure, key=pressure.__getitem__)

    def backers(self, target: str) -> list[str]:
        """The seats that are after `target`, and whose word is worth anything."""
        return [
            seat for seat, opinion in self.opinions.items() if opinion.target == target and opinion.weight
        ]

    def why(self, target: str) -> str:
        opinion, backers = self.opinions[target], self.backers(target)
        reasons = [f"it {opinion.because}"] if opinion.trust < 0 and opinion.because else []
        reasons += ["it is against me"] * opinion.hostile
        if backers:
            reasons.append(f"{' and '.join(backers)} named it")
        return ", and ".join(reasons) or "I have no better lead"
