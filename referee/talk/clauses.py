"""What the clauses of one plain sentence do, before anyone knows whom "you" stands for.

A clause commits its speaker only if it is the speaker's own word about the coming vote: not a question,
a report, a hedge, a supposition, or talk of another round. Nothing here depends on the game, so a sentence
or clause that comes again is looked up and not read.
"""

import re
from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from referee.talk import answers, framing, pledges
from referee.talk.grammar import LISTENER

REMEMBERED = 8192


class Act(StrEnum):
    # The speaker's own word.
    SPARE = auto()
    VOTE = auto()
    UNSPARE = auto()
    UNVOTE = auto()
    AGREE = auto()
    # What it wants or tells.
    PROPOSE = auto()
    OFFER = auto()
    THREAT = auto()
    INSULT = auto()
    PLEA = auto()
    SUSPECT = auto()
    QUESTION = auto()
    NEWS = auto()
    COURTED = auto()  # news that a seat offered the speaker an alliance
    # In a game with roles.
    CLAIM = auto()
    ACCUSE = auto()
    CLEAR = auto()


class Back(Enum):
    """What a phrase points back to."""

    SEAT = auto()  # "that is where my vote goes"
    VOTE = auto()  # "and that is what I will do"
    HARM = auto()  # "so I will not"


class Phrase(NamedTuple):
    act: Act
    about: str = ""
    """The words that name its seats."""
    mutual: bool = False
    back: Back | None = None
    source: str = ""
    role: str = ""


class Clause(NamedTuple):
    phrases: tuple[Phrase, ...]
    words: str | None = None
    """Set if the next clause may point back to this one."""
    given: str = ""
    """The seat that the listener must vote for in return."""


_PLEDGES = (
    (Act.SPARE, pledges.SPARE, False),
    (Act.SPARE, pledges.PACT, True),
    (Act.VOTE, pledges.VOTE, False),
)


@lru_cache(maxsize=REMEMBERED)
def clauses(sentence: str) -> tuple[Clause, ...]:
    sentence = " ".join(framing.COURTESY.sub("", sentence).split())
    if " and " in sentence:
        sentence = framing.WE_LISTED.sub(_we, framing.ELIDED.sub(r"\1 and \2 ", sentence))
    return tuple(clause for part in framing.CONTRAST.split(sentence) for clause in _part(part))


def about(match: re.Match[str]) -> str:
    """The pattern's one group; a pattern with no group is about the listener."""
    return match[match.lastindex] if match.lastindex else LISTENER


def _we(subjects: re.Match[str]) -> str:
    return "we" if {"i", "me"} & set(subjects[0].split()) else subjects[0]


def _part(part: str) -> Iterator[Clause]:
    given = ""
    if not part.islower() and (bargain := framing.BARGAIN.search(part)):
        given, part = about(bargain), f"{part[: bargain.start()]} , {part[bargain.end() :]}"
        if "with me" in bargain[0] and not bargain[0].startswith(("if", "as", "so", "prov")):
            yield Clause((Phrase(Act.VOTE, given),))
    pieces = [words for piece in framing.CLAUSE.split(part) if (words := piece.strip())]
    for words, follows in zip(pieces, [*pieces[1:], ""], strict=False):
        if framing.OPENS_UNREAL.match(words):
            return
        if words.endswith("?") or framing.QUESTION.match(words):
            yield Clause(tuple(_asked(words)))
            continue
        report = framing.REPORT.search(words)
        if not (follows and framing.OPENS_UNREAL.match(follows)) or follows.startswith("and"):
            own = _own(words[: report.start()] if report else words)
            if given:
                own = Clause(tuple(p for p in own.phrases if p.act is Act.SPARE), own.words, given)
            yield own
        if report and not framing.ASIDE.match(words):
            return


def _asked(words: str) -> Iterator[Phrase]:
    if proposal := answers.ASK_VOTE.search(words):
        yield Phrase(Act.PROPOSE, about(proposal))
    if answers.ASK_PACT.search(words) and not re.search(r"[A-Z]|\b(?:them|their|others)\b", words):
        yield Phrase(Act.OFFER, LISTENER)


@lru_cache(maxsize=REMEMBERED)
def _own(words: str) -> Clause:
    words = framing.LEAD_IN.sub("", words).strip()
    phrases = [Phrase(Act.UNVOTE)] if answers.UNVOTE.search(words) else []
    if match := answers.UNSPARE.search(words):
        phrases.append(Phrase(Act.UNSPARE, about(match)))
        if answers.PLAN_OFF.search(words):
            phrases.append(Phrase(Act.UNVOTE))
        return Clause(tuple(phrases))
    if framing.CONDITION.search(words):
        return Clause(tuple(phrases))
    return Clause((*phrases, *_referring(words), *_commitments(words)), words)


def _referring(words: str) -> Iterator[Phrase]:
    """Commitments whose object is in an earlier clause or message."""
    if (that := answers.VOTE_THAT.search(words)) and not framing.DOUBT.search(words[: that.end()]):
        yield Phrase(Act.VOTE, back=Back.SEAT)
    if answers.DO_THAT.match(words):
        yield Phrase(Act.VOTE, back=Back.VOTE)
    if answers.NOT_THAT.match(words):
        yield Phrase(Act.SPARE, back=Back.HARM)
    if answers.AGREE.match(words):
        yield Phrase(Act.AGREE)


def _commitments(words: str) -> list[Phrase]:
    """The phrases that bind, in order."""
    found = []
    for act, pattern, mutual in _PLEDGES if "you" in words or not words.islower() else _PLEDGES[:2]:
        for match in pattern.finditer(words):
            before, after = words[: match.start()], words[match.end() :]
            if not (
                framing.DOUBT.search(before)
                or framing.HEDGE.search(match[0])
                or framing.NOT_NOW.match(after)
                or (mutual and framing.WITH_ANOTHER.match(after))
                or (act is Act.SPARE and not match.lastindex and framing.ANOTHER_AND.search(before))
                or (act is Act.VOTE and framing.NO_TARGET.match(after))
            ):
                found.append((match.start(), Phrase(act, about(match), mutual)))
    return [phrase for _, phrase in sorted(found, key=lambda each: each[0])]
