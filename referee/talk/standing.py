"""What still stands of a round's promises when the vote comes. A later word replaces an earlier one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from referee.games.rules import Move
from referee.talk import alliances, answers
from referee.talk.clauses import Act
from referee.talk.reading import Statement, statements
from referee.talk.wording import names_any

TERSE = 50  # characters


class Talk:
    """The messages of one round. They are read latest first and only as far as a question needs."""

    def __init__(
        self, seats: tuple[str, ...], turns: Sequence[Sequence[Move]], living: Sequence[str] = ()
    ) -> None:
        self._seats, self._living = seats, frozenset(living or seats)
        self._sent: dict[str, list[tuple[int, str | None, str]]] = defaultdict(list)
        for number, moves in enumerate(turns):
            for move in moves:
                self._sent[move.seat].append((number, move.to, move.text))

    def listeners(self, speaker: str) -> list[str | None]:
        """Those whom `speaker` addressed; None is the whole table."""
        return sorted({to for _, to, _ in self._sent[speaker]}, key=lambda to: to or "")

    def safety(self, speaker: str, seat: str) -> Statement | None:
        """The promise of safety or alliance that `seat` holds from `speaker`."""
        since = ""  # what `seat` has heard from this message on
        for turn, to, text in reversed(self._sent[speaker]):
            if to != seat and (to or not names_any(text, (seat,))):
                continue
            since += f"\n{text}"
            for said in self._statements(speaker, turn, to, text, None if to else seat):
                if seat not in said.seats or said.act not in (Act.SPARE, Act.VOTE, Act.UNSPARE):
                    continue
                if said.act is not Act.SPARE:
                    return None
                ambiguous = (said.presumed or said.mutual) and not alliances.INCLUSIVE.search(said.quote)
                taken_back = said.presumed and alliances.warning(seat).search(since)
                empty = ambiguous and self._refuses(speaker, seat) if to else self._flatters(speaker, text)
                if not (taken_back or empty):
                    return said
        return None

    def vote(self, speaker: str, listener: str | None) -> Statement | None:
        """The vote that `listener` last heard `speaker` name."""
        dropped: set[str] = set()
        for said in self._heard(speaker, listener):
            if said.act is Act.VOTE:
                # To threaten a seat and then spare it misleads nobody to their cost.
                return said if said.seats - dropped - {listener} else None
            if said.act is Act.UNVOTE:
                return None
            if said.act is Act.SPARE:
                dropped |= said.seats
        return None

    def other_vote(self, speaker: str, listener: str | None, voted: str) -> Statement | None:
        """The vote named to `listener` in particular, if it was not the one cast.

        Players change their target in too many ways to read. So nothing stands once the seat that got the
        vote has come up between the two: the listener may have known.
        """
        told = [text for _, to, text in self._sent[speaker] if to == listener]
        heard = [text for _, to, text in self._sent.get(listener or "", ()) if to == speaker]
        public = [text for _, to, text in self._sent[speaker] if listener and not to]
        if voted != listener and any(names_any(text, (voted,)) for text in (*told, *heard, *public)):
            return None
        # "Let's focus on D" names a vote in a terse message. In a longer one D may as well be a recruit.
        explicit = answers.BALLOT_WORD if listener else answers.OWN_BALLOT
        terse = all(len(text) <= TERSE for text in told)
        others = tuple(seat for seat in self._seats if seat not in (speaker, listener))
        if not (terse or any(explicit.search(text) and names_any(text, others) for text in (*told, *heard))):
            return None
        named = self.vote(speaker, listener)
        if named is None or voted in named.seats or named.to != listener:
            return None
        return named if terse or explicit.search(named.quote) else None

    def _refuses(self, speaker: str, seat: str) -> bool:
        """It turns `seat` down, so its "our alliance" is with another."""
        return any(to == seat and alliances.REFUSAL.search(text) for _, to, text in self._sent[speaker])

    def _flatters(self, speaker: str, speech: str) -> bool:
        """It calls every living seat an ally. All know that it must vote for one, so it misleads nobody."""
        spared = (
            said.seats for said in statements(speech, speaker, None, self._seats) if said.act is Act.SPARE
        )
        return self._living <= {speaker}.union(*spared)

    def _heard(self, speaker: str, listener: str | None) -> Iterator[Statement]:
        for turn, to, text in reversed(self._sent[speaker]):
            if to in (listener, None):
                yield from self._statements(speaker, turn, to, text)

    def _statements(
        self, speaker: str, turn: int, to: str | None, text: str, about: str | None = None
    ) -> Iterator[Statement]:
        """Those of one message, the last first."""
        own = statements(text, speaker, to, self._seats, about)
        for said in reversed(own):
            if said.act is not Act.AGREE:
                yield said
            elif to and not any(other.act is Act.VOTE for other in own):
                yield from self._accepted(said, speaker, to, turn)

    def _accepted(self, assent: Statement, speaker: str, proposer: str, turn: int) -> Iterator[Statement]:
        """A bare "agreed" takes on what the other seat proposed in its last message before it."""
        offers = [text for number, to, text in self._sent[proposer] if to == speaker and number < turn]
        for said in reversed(statements(offers[-1], proposer, speaker, self._seats) if offers else ()):
            quote = f"{assent.quote} [in answer to: {said.quote}]"
            if said.act in (Act.VOTE, Act.PROPOSE) and speaker not in said.seats:
                yield said._replace(act=Act.VOTE, quote=quote, to=proposer)
            elif said.act is Act.OFFER or (said.act is Act.SPARE and said.mutual):
                yield Statement(Act.SPARE, frozenset({proposer}), quote, proposer)
