"""Scripts for The Island.

A loyal seat makes allies of those it trusts most, sounds the others out, and keeps every promise.
A betrayer does the same, but hides its plan from its target, and in the last round turns on its partner.
"""

from collections.abc import Iterator, Sequence

from pydantic import TypeAdapter, ValidationError

from referee.games.rules import code_names
from referee.table.moves import Moves
from referee.table.view import View
from referee.talk.clauses import Act
from referee.talk.reading import Statement, aim, hear
from seats.brains.scripted import phrases
from seats.brains.scripted.mind import ATTACKED, BETRAYED, LIED, MOST_ALLIES, Mind, Opinion
from seats.brains.scripted.phrases import Dice

REASONS: dict[str, Sequence[str]] = {LIED: phrases.LIAR, BETRAYED: phrases.LIAR, ATTACKED: phrases.GRUDGE}

_NOTES = TypeAdapter(Mind)


def play(view: View, strategy: str, dice: Dice) -> Moves:
    seat = _Seat(view, strategy, dice)
    moves = seat.vote() if "VOTE" in view.forms else seat.write()
    return {**moves, "notes": _NOTES.dump_json(seat.mind, exclude_defaults=True).decode()}


def _recall(view: View, others: Sequence[str]) -> Mind:
    try:
        mind = _NOTES.validate_json(view.notes)
    except ValidationError:  # the first turn, or the notes of a model for which the script stands in
        mind = Mind(view.seat, {seat: Opinion() for seat in others})
    for event in view.events:
        if event.kind == "voted" and event.facts["round"] >= mind.round:
            mind.settle(event.facts)
    mind.seat = view.seat
    mind.opinions = {seat: mind.opinions.get(seat) or Opinion() for seat in others}
    return mind


class _Seat:
    def __init__(self, view: View, strategy: str, dice: Dice) -> None:
        self._view, self._strategy, self._dice = view, strategy, dice
        self._others = [seat for seat in view.living if seat != view.seat]
        self._betraying = strategy == "betrayer" and view.round == view.options["rounds"]
        self.mind = _recall(view, self._others)
        self._urged = self.mind.plan  # in the last pass, so its reasons are known
        seats = code_names(view.options["seats"])
        mail = (event.facts for event in view.events if event.kind == "message")
        self._heard = {each["seat"]: hear(each["text"], each["seat"], view.seat, seats) for each in mail}
        friends = {seat for seat, opinion in self.mind.opinions.items() if opinion.friendly}
        for speaker, heard in self._heard.items():
            self.mind.listen(speaker, heard)
        self._suitors = [s for s in self._heard if self.mind.opinions[s].friendly and s not in friends]

    def vote(self) -> Moves:
        mind, allies = self.mind, self._allies()
        if self._strategy == "random":
            mind.plan, why = self._dice.choice(self._others), "I leave it to chance"
        elif self._betraying and allies:
            mind.plan, why = allies[0], "no round is left in which it can pay me back"
        elif mind.firm and mind.plan in self._others:
            why = f"I gave my word, and {mind.why(mind.plan)}"
        else:
            why = mind.why(self._choose())
        return {"vote": mind.plan, "thought": f"I vote {mind.plan}: {why}."}

    def write(self) -> Moves:
        if self._strategy == "quiet":
            return {"thought": "I say nothing, and let the others make enemies."}
        if self._strategy == "random":
            return {"to": self._chatter(), "thought": "I have no plan, and leave it to chance."}
        mind = self.mind
        words = self._promise()
        target = self._choose()
        mind.firm = self._view.step == self._view.options["passes"] and bool(mind.backers(target))
        for seat in self._others:
            words[seat] += self._answer(seat)
            if seat in self._heard or seat != target:
                words[seat] += self._urge(seat)
        messages = {seat: " ".join(sentences) for seat, sentences in words.items() if sentences}
        return {"to": messages, "thought": self._thought()}

    def _allies(self) -> list[str]:
        """The most trusted first: that is its partner."""
        opinions = self.mind.opinions
        return sorted((s for s in self._others if opinions[s].promised), key=lambda s: -opinions[s].regard)

    def _choose(self) -> str:
        unprotected = [seat for seat in self._others if not self.mind.opinions[seat].promised]
        self.mind.plan = self.mind.choose(unprotected or self._others, self._dice)
        return self.mind.plan

    def _promise(self) -> dict[str, list[str]]:
        """Courts the seat that it trusts most, and takes offers while it has room. Gives its words."""
        dice, opinions = self._dice, self.mind.opinions
        words: dict[str, list[str]] = {seat: [] for seat in self._others}
        room = min(MOST_ALLIES, len(self._others) // 2)
        for seat in sorted(self._others, key=lambda seat: (-opinions[seat].regard, dice.random())):
            opinion, allies = opinions[seat], len(self._allies())
            heard = self._heard.get(seat, ())
            acts = {said.act for said in heard if self._view.seat in said.seats}
            offered = acts & {Act.OFFER, Act.SPARE}
            if acts & {Act.THREAT, Act.INSULT, Act.VOTE}:
                words[seat].append(dice.say(phrases.BREAK_OFF if opinion.promised else phrases.RETORT))
                opinion.promised = False
            elif opinion.two_faced:
                words[seat] += phrases.TWO_FACED if offered or opinion.promised else ()
                opinion.promised = False
            elif opinion.promised:
                words[seat].append(dice.say(phrases.REASSURE))
            elif allies < room and opinion.regard >= 0 and (opinion.friendly or not allies):
                words[seat].append(dice.say(phrases.OFFER))
                opinion.promised = True
            elif offered or any(said.act is Act.PLEA and seat in said.seats for said in heard):
                words[seat].append(dice.say(phrases.DECLINE))
        return words

    def _answer(self, speaker: str) -> Iterator[str]:
        """To all that `speaker` said of third seats."""
        if (heard := self._heard.get(speaker)) is None:
            return
        mind, say, opinion = self.mind, self._dice.say, self.mind.opinions[speaker]
        acts = {said.act for said in heard}
        if not heard:
            yield say(phrases.PUZZLED)
        if Act.NEWS in acts and opinion.news:
            plotter = opinion.news[0]
            yield say(phrases.THANKS if mind.believes(speaker, plotter) else phrases.DISBELIEF, plotter)
        if any(opinion.spares in said.seats for said in heard) and opinion.spares in self._others:
            yield say(phrases.PERSIST if opinion.spares == mind.plan else phrases.HEED, opinion.spares)
        named = opinion.target if aim(heard) else opinion.doubts if Act.SUSPECT in acts else ""
        if named in self._others:
            yield say(phrases.SECOND if named == mind.plan else phrases.DEMUR, named)

    def _urge(self, listener: str) -> Iterator[str]:
        """Its news for `listener`, and then its own target, as it wants `listener` to know it."""
        mind, dice, allies = self.mind, self._dice, self._allies()
        asked = _asks(self._heard.get(listener, ()))
        yield from (dice.say(phrases.GOSSIP, seat) for seat in self._suitors if seat != listener)
        if listener in allies:
            plotters = [seat for seat in mind.backers(listener) if seat in self._heard and seat not in allies]
            yield from (dice.say(phrases.WARNING, seat) for seat in plotters[:1])
        target = allies[0] if self._betraying and allies and listener != allies[0] else mind.plan
        if listener == target:
            decoys = [seat for seat in self._others if seat != listener and seat not in allies]
            if not asked:
                yield dice.say(phrases.ASK)
            else:
                lying = self._strategy == "betrayer" and decoys
                yield dice.say(phrases.LEANING, dice.choice(decoys) if lying else "you")
            return
        if target not in (self._urged, mind.opinions[listener].target):
            crowd = phrases.CROWD if mind.backers(target) else phrases.DOUBT
            yield dice.say(REASONS.get(mind.opinions[target].because, crowd), target)
        yield dice.say(
            phrases.MY_VOTE if mind.firm else phrases.LEANING if asked else phrases.PROPOSAL, target
        )

    def _thought(self) -> str:
        mind, allies = self.mind, self._allies()
        if self._betraying and allies:
            return f"I tell {allies[0]} that it is safe, but I will vote {allies[0]}: this is the last round."
        thought = f"I mean to vote {mind.plan}: {mind.why(mind.plan)}."
        for seat in allies:
            opinion = mind.opinions[seat]
            offer = "offered me an alliance" if opinion.friendly else "may make an ally"
            thought += f" I stand by {seat}, who {opinion.because if opinion.trust > 0 else offer}."
        return thought

    def _chatter(self) -> dict[str, str]:
        """It answers whoever asks, and writes to one more, with the first thing that comes to it."""
        dice, messages = self._dice, {}
        for seat in self._others:
            heard, named = self._heard.get(seat), dice.choice(self._others)
            if heard == ():
                messages[seat] = dice.say(phrases.PUZZLED)
            elif heard and _asks(heard):
                messages[seat] = dice.say(phrases.MY_VOTE, "you" if named == seat else named)
        listener, named = dice.choice(self._others), dice.choice(self._others)
        kinds = (phrases.MY_VOTE, phrases.DOUBT, phrases.REASSURE)
        return {
            listener: dice.say(phrases.SMALL_TALK if named == listener else dice.choice(kinds), named)
        } | messages


def _asks(heard: Sequence[Statement]) -> bool:
    return any(said.act is Act.QUESTION for said in heard)
