"""Saved mail, sorted into the referee's letters of each game and what each address sent."""

from collections import Counter, defaultdict
from math import inf

from referee.protocol.addresses import canonical
from referee.protocol.letter_reader import LetterText
from referee.record.audit.saved_mail import Saved


class Letter(LetterText):
    """A saved mail, read as a letter of the referee's."""

    def __init__(self, saved: Saved) -> None:
        super().__init__(saved.text)
        self.saved, self.to = saved, min(saved.recipients, default="")

    @property
    def turn(self) -> int | None:
        """Counting from 1. Only a turn letter has it, and a receipt."""
        return self.number if self.receipt else None


class Correspondence:
    def __init__(self, mails: list[Saved]) -> None:
        self.letters: defaultdict[str, list[Letter]] = defaultdict(list)  # by game
        self.received: defaultdict[str, list[Letter]] = defaultdict(list)  # by recipient
        self.invitations: defaultdict[str, list[Letter]] = defaultdict(list)  # to pay; by recipient
        self._sent: defaultdict[str, list[Saved]] = defaultdict(list)
        self._answers: defaultdict[str, list[Saved]] = defaultdict(list)
        for saved in sorted(mails, key=lambda saved: inf if saved.time is None else saved.time):
            self._sent[canonical(saved.sender)].append(saved)
            if saved.answers:
                self._answers[saved.answers].append(saved)
            letter = Letter(saved)
            if letter.seat and letter.game and len(saved.recipients) == 1:
                self.letters[letter.game].append(letter)
                self.received[letter.to].append(letter)
            elif letter.kind == "invitation" and letter.value("Ref") and letter.value("Wallet"):
                self.invitations[letter.to].append(letter)

    def referee(self, game: str) -> str:
        """The address that sent most of a game's letters. A player that echoes them cannot send more."""
        letters = [letter for letter in self.letters[game] if not letter.saved.answers] or self.letters[game]
        distinct = dict.fromkeys((letter.saved.sender, letter.seat, letter.turn) for letter in letters)
        return Counter(sender for sender, _, _ in distinct).most_common(1)[0][0]

    def sent_by(self, address: str) -> list[Saved]:
        """Oldest first, under any spelling of the address."""
        return self._sent[canonical(address)]

    def placed_keys(self, address: str) -> set[str]:
        """The keys whose turn is known. A bounce has a key too, but does not say of which turn."""
        letters = self.received[address]
        return {letter.key for letter in letters if letter.key and (letter.turn or letter.transcript_hash)}

    def answers(self, saved: Saved, referee: str) -> list[Saved]:
        return [answer for answer in self._answers[saved.mail.message_id or ""] if answer.sender == referee]
