"""The statements in one message: its sentences in order, with the seats that their words stand for."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from referee.talk import alliances, answers, framing
from referee.talk.clauses import REMEMBERED, Act, Back, Phrase, about, clauses
from referee.talk.grammar import LISTENER
from referee.talk.intents import intents
from referee.talk.wording import names_any, plain, sentences


class Statement(NamedTuple):
    act: Act
    seats: frozenset[str]
    quote: str
    to: str | None
    given: str | None = None
    """The promise binds only if the seat that holds it votes for this seat."""
    mutual: bool = False
    presumed: bool = False
    """It speaks of an alliance as standing, and promises nothing in so many words."""
    source: str | None = None
    """In news, the seat that is said to aim at `seats`."""
    role: str = ""
    """The one that the speaker claims."""


_LETTER = re.compile("[A-Z]")
_SEAT = re.compile(r"\b(?:[A-Z]|you|your)\b")


@lru_cache(maxsize=4096)
def statements(
    text: str,
    speaker: str,
    to: str | None,
    seats: tuple[str, ...],
    about: str | None = None,
    wants: bool = False,
) -> tuple[Statement, ...]:
    """What `text` says, in order. `to` is None for talk to the whole table.

    With `about`, reading starts at the first sentence that names that seat. Without `wants`, it gives
    only what may be a promise.
    """
    reader = _Reader(speaker, to, seats)
    found: list[Statement] = []
    heading = ""
    written = [quote for quote in sentences(text, speaker) if quote[0] not in ">|"]
    if about:
        first = next((n for n, quote in enumerate(written) if names_any(quote, (about,))), len(written))
        while 0 < first < len(written) and framing.BULLET.match(written[first]):
            first -= 1  # back to the heading of its list
        written = written[first:]
    for quote in written:
        sentence = plain(quote, speaker, to, seats)
        if heading and framing.BULLET.match(quote):
            if framing.MENU.search(heading):
                continue
            sentence = f"{heading} {sentence.removeprefix('- ')}"
        elif sentence.endswith(":"):
            heading = sentence
        elif not framing.BULLET.match(quote):
            heading = ""
        found += reader.read(sentence, quote, wants)
    return tuple(found)


def hear(text: str, speaker: str, to: str | None, seats: tuple[str, ...]) -> tuple[Statement, ...]:
    """All that `text` says: the speaker's own word, and also what it asks, offers, threatens or reports."""
    return statements(text, speaker, to, seats, None, True)


def aim(heard: Sequence[Statement]) -> Statement | None:
    """What names a message's target: the vote that stands at its end, or else its first proposal."""
    vote = proposal = None
    for said in heard:
        if said.act is Act.UNVOTE:
            vote = proposal = None
        elif said.act is Act.VOTE and said.seats - {said.to}:
            vote = said
        elif said.act is Act.PROPOSE and said.seats - {said.to}:
            proposal = proposal or said
    return vote or proposal


def targets(text: str, speaker: str, to: str | None, seats: tuple[str, ...]) -> dict[str, str]:
    """Each third seat that the message proposes or promises to vote out, with the sentence that does."""
    said = aim(hear(text, speaker, to, seats))
    return dict.fromkeys(sorted(said.seats - {speaker, to}), said.quote) if said else {}


class _Reader:
    """Remembers, from sentence to sentence, whom "you" and "them" stand for."""

    def __init__(self, speaker: str, to: str | None, seats: tuple[str, ...]) -> None:
        self._speaker, self._to, self._seats = speaker, to, seats
        self._you = frozenset({to} if to else ())
        self._called = self._you  # by the last sentence; "you" in talk to the table reaches no further
        self._last = ""
        self._previous = ""  # the last clause, for "and that is what I will do"
        self._asking = False  # a lone seat after "Who lied?" answers that, and names no vote

    def read(self, sentence: str, quote: str, wants: bool) -> Iterator[Statement]:
        if self._to is None:
            called = framing.VOCATIVE.search(sentence)
            self._you = self._named(called[0]) if called else self._called
            self._called = self._you if called else frozenset()
        was_asked, self._asking = self._asking, sentence.endswith(("?", ":"))
        sentence, self._last = _resolved(sentence, self._last)
        if lone := answers.LONE_SEAT.match(sentence):
            if self._to and not was_asked:
                yield Statement(Act.VOTE, self._named(about(lone)), quote, self._to)
            return
        # A slogan to the table is about the seat that was called only if the sentence is about that alone.
        direct = self._to or (
            self._called and self._named(sentence) == self._called and " but " not in sentence
        )
        for allies in alliances.standing(sentence, not self._to):
            if direct or allies != LISTENER:
                yield Statement(Act.SPARE, self._named(allies), quote, self._to, presumed=True)
        for clause in clauses(sentence):
            for phrase in clause.phrases:
                if phrase.about == LISTENER and not direct:
                    continue
                seats = self._named(self._about(phrase))
                if seats or phrase.act not in (Act.SPARE, Act.VOTE):
                    given = min(self._named(clause.given)) if clause.given else None
                    yield Statement(phrase.act, seats, quote, self._to, given, phrase.mutual)
            if clause.words is not None:
                self._previous = clause.words
        for phrase in intents(sentence) if wants else ():
            seats = frozenset({self._speaker}) if phrase.about == "me" else self._named(self._about(phrase))
            source = min(self._named(phrase.source)) if phrase.source else None
            yield Statement(phrase.act, seats, quote, self._to, source=source, role=phrase.role)

    def _about(self, phrase: Phrase) -> str:
        match phrase.back:
            case None:
                return phrase.about
            case Back.SEAT:
                return self._last
            case Back.VOTE:
                floated = answers.ASK_VOTE.search(self._previous)
                return about(floated) if floated else ""
            case Back.HARM:
                return LISTENER if answers.HARM_YOU.search(self._previous) else ""

    def _named(self, words: str) -> frozenset[str]:
        return _named(words, self._seats, self._you)


@lru_cache(maxsize=REMEMBERED)
def _named(words: str, seats: tuple[str, ...], you: frozenset[str]) -> frozenset[str]:
    named: set[str] = set()
    for word in _SEAT.findall(words):
        named |= you if word.startswith("you") else {seats[ord(word) - ord("A")]}
    return frozenset(named)


@lru_cache(maxsize=REMEMBERED)
def _resolved(sentence: str, last: str) -> tuple[str, str]:
    """A pronoun stands for the one seat named before it: "D is a threat, so I am voting them out".

    `last` is that seat so far. It is given back as this sentence leaves it.
    """
    pronoun = framing.PRONOUN.search(sentence)
    if before := set(_LETTER.findall(sentence, 0, pronoun.start() if pronoun else len(sentence))):
        last = before.pop() if len(before) == 1 else ""
    return framing.PRONOUN.sub(last, sentence) if pronoun and last else sentence, last
