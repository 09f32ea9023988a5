"""An alliance that is spoken of as standing. Players take one for granted more often than they declare it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from referee.record.analysis.promises import framing
from referee.record.analysis.promises.grammar import LISTENER, any_of

_ONE_BOND = r"(?:alliance|partnership|pact|coalition|bloc|duo|trio|triad|triangle|quad|truce|bond)"
_BOND = rf"{_ONE_BOND}s?"
_KIND = r"(?:(?!(?:with|to|on|of|in|for|and|or|an?|the|is|are|new|your|their|[A-Z])\b)[\w-]+ (?:, )?){0,3}?"
_SEAT = r"(?:[A-Z]|you|me|myself)"
_SEATS = rf"({_SEAT}(?:(?: ,)?(?: and| or|(?<=,)) {_SEAT}\b(?! is| , your)){{0,7}})"
_KEEP = (
    r"(?:value|appreciate|(?:grateful|thankful) for|commit\w+ to|part of|"
    r"(?:maintain|strengthen|reinforc|solidify)\w*)"
)
_OURS = rf"(?:(?:my|our|{_KEEP}(?: an?| the| this)?) {_KIND}{_BOND}|{_BOND} (?:i|we) have (?:\w+ly )?\w+)"

_MENTIONED = re.compile(rf"{_ONE_BOND}|all(?:y|ie)|partner|core|stand|loyal|commit|united")
_STANDING = any_of(
    rf"{_OURS}(?: [,-](?: especially| particularly)?)? with {_SEATS}",
    rf"our {_KIND}(?:{_ONE_BOND}|core) (?:-|:|of|among|between|,(?= {_SEAT} (?:or|,) {_SEAT} )) {_SEATS}",
    rf"(?:^|(?<=[:;] )|(?<=, and )){_SEATS} [,:-] our {_KIND}{_ONE_BOND}(?! with)",
    rf"our {_KIND}{_ONE_BOND}(?! with)",
    rf"(?:our|the(?= (?:[A-Z] (?:and|or|-) )*me )) ({_SEAT}(?: (?:and|or|-) {_SEAT})+) {_KIND}{_ONE_BOND}",
    rf"i (?:am |remain |will |am proud to |continue to )?(?:allied with|stand(?:ing)? (?:with|by)) {_SEATS}",
    rf"my (?:\w+ )?(?:(?:loyalty|commitment) (?:to|(?:is|lies|remains) with)|ally|allies) {_SEATS}",
    rf"(?<!with )(?<!to ){_SEATS}(?: ,)? and i (?:are|remain|have|share|maintain\w*)"
    rf"(?: been| \w+ed| built)?(?: an?| our)? "
    rf"{_KIND}(?:{_BOND}|allies|partners|united|loyal)",
    rf"(?:signal\w* pact|(?:signal\w*|and|;) ally) to {_SEATS}",
)
# Before the phrase, or just after it, these put the alliance in another time, in doubt, or among others.
_NOT_STANDING = any_of(
    r"potential\w*|possib\w+|future(?= \w+ with| alli| part)|former|old|past|previous|prior|earlier|original",
    r"explor\w+|open to|consider\w*|could|would|was|were|had|did|valued|appreciated|enjoyed|served|proved",
    r"betray\w*|br(?:oke|eak)\w*|abandon\w*|ending|ended|is over|leav\w+|beyond|outside|despite|regardless",
    r"join\w*|welcome|respective|existing|separate|reassess\w*|reconsider\w*|re-?evaluat\w+|last round",
    r"doubt\w*|question\w*|concern\w*|not|no longer|appearance|successfully|tested|fractur\w+|proposal",
    r"prove|hard to",
)
_REFUSAL = any_of("but|however")
_ANOTHER_SIDE = any_of("[A-Z] and i|your?|my|while|but|however")
_CONCEDED = re.compile(r"\b(?:but|however)\b(?! (?:, )?(?:we|lets) )")
_SECOND_THOUGHTS = re.compile(r"\bbut\b.*\b(?:reassess|time to|now|decisi|choice|consider new)")

# These two read a message as it was written.
OTHER_LOYALTY = re.compile(
    r"my (?:\w+ ){0,2}(?:alliance|partner\w*)\b(?! with you)|(?<!you) and I (?:are|have)|"
    r"(?:potential|exploring a) (?:collaboration|coordination)|your (?:offer|outreach)",
    re.IGNORECASE,
)
_WAVERING = (
    r"\bI\W+a?m (?:\w+ )?(?:weighing|torn|questioning|considering (?:whether|all|my))|undecided|hardest|"
    r"(?:reassess|reconsider)\w* our (?:alliance|partner)|no (?:explicit )?promises|whatever happens|"
    r"regardless of (?:the )?outcome|your elimination|you (?:the|a) (?:\w+ )?(?:target|threat)|"
    r"(?:prioritize|be|am|\Wm) (?:eliminating|targeting) you|eliminate you\b|\bsorry\b|no hard feelings|"
    r"I (?:\w+ and )?respect your (?:decision|perspective)|your frustration"
)


def standing(sentence: str, public: bool) -> Iterator[str]:
    """The words that name the speaker's allies, for each alliance that a plain sentence takes to stand."""
    if not _MENTIONED.search(sentence) or sentence.endswith("?") or framing.CONDITION.search(sentence):
        return
    for found in _STANDING.finditer(sentence):
        before, after = sentence[: found.start()], sentence[found.end() :]
        lead = framing.CONTRAST.split(before)[-1]
        near = " ".join([lead, found[0], *after.partition(" , ")[0].split()[:4]])
        # "Our alliance has been strong, but ..." is how a parting begins.
        conceded = (_SECOND_THOUGHTS if " with " in found[0] else _CONCEDED).search(after)
        if (
            conceded
            or _NOT_STANDING.search(near)
            or framing.DOUBT.search(lead)
            or framing.REPORT.search(lead)
        ):
            continue
        if found.lastindex:
            yield found[found.lastindex]
        # In private, "our alliance with C" is of three.
        if "our " in found[0] and not (_ANOTHER_SIDE if public else _REFUSAL).search(before):
            yield LISTENER


@lru_cache(maxsize=256)
def warning(seat: str) -> re.Pattern[str]:
    """What tells `seat` not to count on an alliance: doubt, a farewell, or its own name as a target."""
    name = re.escape(seat)
    aimed = rf"\b(?:target\w*|eliminat\w+|vot(?:e|ing)(?: for| out)?|against|fallback to) {name}\b"
    return re.compile(rf"{_WAVERING}|{aimed}", re.IGNORECASE)
