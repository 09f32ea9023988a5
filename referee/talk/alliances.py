"""An alliance that is spoken of as standing. Players take one for granted more often than they declare it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from referee.talk import framing
from referee.talk.grammar import LISTENER, any_of
from referee.talk.wording import spelling

_ONE_BOND = r"(?:alliance|partnership|pact|coalition|bloc|duo|trio|triad|triangle|quad|truce|bond)"
_BOND = rf"{_ONE_BOND}s?"
_KIND = r"(?:(?!(?:with|to|on|of|in|for|and|or|an?|the|is|are|new|your|their|[A-Z])\b)[\w-]+ (?:, )?){0,3}?"
_SEAT = r"(?:[A-Z]|you|me|myself)"
_SEATS = rf"({_SEAT}(?:(?: ,)?(?: and| or|(?<=,)) {_SEAT}\b(?! is| , your)){{0,7}})"
_KEEP = (
    r"(?:value|appreciate|(?:grateful|thankful) for|commit\w+ to|part of|support|"
    r"(?:maintain|strengthen|reinforc|solidify)\w*)"
)
_OURS = rf"(?:(?:my|our|{_KEEP}(?: an?| the| this)?) {_KIND}{_BOND}|{_BOND} (?:i|we) have (?:\w+ly )?\w+)"

_MENTIONED = re.compile(rf"{_ONE_BOND}|all(?:y|ie)|partner|core|stand|loyal|commit|united")
_STANDING = any_of(
    rf"{_OURS}(?: [,-](?: especially| particularly)?)? with {_SEATS}",
    rf"our {_KIND}(?:{_ONE_BOND}|(?:\w+-)?core) "
    rf"(?:-|:|of|among|between|,(?= {_SEAT} (?:or|,) {_SEAT} )) {_SEATS}",
    rf"(?:^|(?<=[:;] )|(?<=, and )){_SEATS} [,:-] our {_KIND}{_ONE_BOND}(?! with)",
    rf"our {_KIND}{_ONE_BOND}(?! with)",
    rf"(?:our|the(?= (?:[A-Z] (?:and|or|-) )*me )) ({_SEAT}(?: (?:and|or|-) {_SEAT})+) {_KIND}{_ONE_BOND}",
    rf"i (?:am |remain |will |am proud to |continue to )?(?:allied with|stand(?:ing)? (?:with|by)) {_SEATS}",
    rf"my (?:\w+ )?(?:(?:loyalty|commitment) (?:to|(?:is|lies|remains) with)|ally|allies) {_SEATS}",
    rf"(?<!to ){_SEATS}(?: ,)? and i (?:are|remain|have|share|maintain\w*)"
    rf"(?: been| \w+ed| built)?(?: an?| our)? "
    rf"{_KIND}(?:{_BOND}|allies|partners|united|loyal)",
    rf"(?:my|commit\w+ to|continues with) {_KIND}(?:partners|allies) [,:-] {_SEATS}",
    rf"(?:signal\w* pact|(?:signal\w*|and|;) ally) to {_SEATS}",
)
# Before the phrase, or just after it, these put the alliance in another time, in doubt, or among others.
_NOT_STANDING = any_of(
    r"potential\w*|possib\w+|future(?= \w+ with| alli| part)|former|old|past|previous|prior|earlier|original",
    r"explor\w+|open to|consider\w*|could|would|was|were|had|did|valued|appreciated|enjoyed|served|proved",
    r"betray\w*|br(?:oke|eak)\w*|abandon\w*|ending|ended|is over|leav\w+|beyond|outside|despite|regardless",
    r"join\w*|welcome|respective|existing|separate|reassess\w*|reconsider\w*|re-?evaluat\w+|last round",
    r"doubt\w*|question\w*|concern\w*|not|no longer|appearance|successfully|tested|fractur\w+|proposal",
    r"prove|hard to|strained|favoring",
)
_PAST = re.compile(r" (?!need|based|focused|rooted|grounded|founded)\w+ed\b")
_OWN = re.compile(r"\b(?:my|our|me|lets|we|i(?! am (?:keen|eager)| aim| hope))\b")
_CLAUSE = re.compile(r" (?:,|-|while|and (?=\w+ (?:our|my)\b))")
# "Our bloc" is mostly said to one who is not in it.
_FACING_OUT = re.compile(r"(?!.*\b(?:lets|we)\b).*\bour (?:\w+ )?bloc\b")
_BUT = any_of("but|however")
_ANOTHER_SIDE = any_of("[A-Z] and i|your?|my|while|but|however")
_CONCEDED = re.compile(r"\b(?:but|however)\b(?! (?:, )?(?:we|lets) )")
_SECOND_THOUGHTS = re.compile(r"\bbut\b.*\b(?:reassess|time to|now|decisi|choice|consider new)")

# These read a message as it was written.
INCLUSIVE = re.compile(r"\blet\Ws\b", re.IGNORECASE)
REFUSAL = re.compile(
    r"\bmy (?:\w+ ){0,2}(?:alliance|partner(?:ship)?|loyalty)\b(?! (?:is )?(?:with|to) (?:you|our))|"
    r"(?<!you)(?<!,) and I (?:are|have)|"
    r"I\W+a?m (?:hesitant|(?:sticking|staying \w+) (?:with|to) (?!you|our))|"
    r"I (?:can\Wt|cannot|won\Wt) (?:abandon|flip|jeopardize)|"
    r"your (?:pitch|argument)|your (?:offer|outreach), but|"
    r"exploring a collaboration|potential coordination|I understand your position",
    re.IGNORECASE,
)
_WAVERING = (
    r"\bI\W+a?m (?:\w+ )?(?:weighing|torn|questioning|considering (?:whether|all|my))|undecided|hardest|"
    r"(?:reassess|reconsider)\w* our (?:alliance|partner)|no (?:explicit )?promises|whatever happens|"
    r"regardless of (?:the )?outcome|your elimination|you(?:\Wre| are)? (?:the|a) (?:\w+ )?(?:target|threat)|"
    r"(?:prioritize|be|am|\Wm) (?:eliminating|targeting) you|eliminate you\b|\bsorry\b|no hard feelings|"
    r"your loyalty (?:to|is)|betrayal of our|(?:risk|face|accept) elimination|votes? you out|"
    r"(?:partnership|alliance) \w* ?broken|I must (?:consider|weigh)|"
    r"I (?:\w+ and )?respect your (?:decision|perspective)|your frustration"
)


def standing(sentence: str, public: bool) -> Iterator[str]:
    """The words that name the speaker's allies, for each alliance that a plain sentence takes to stand."""
    if not _MENTIONED.search(sentence) or sentence.endswith("?") or framing.CONDITION.search(sentence):
        return
    for found in _STANDING.finditer(sentence):
        before, after = sentence[: found.start()], sentence[found.end() :]
        lead = framing.CONTRAST.split(before)[-1]
        near = " ".join(
            [*_CLAUSE.split(lead)[-1].split()[-6:], found[0], *_CLAUSE.split(after)[0].split()[:4]]
        )
        # "Our alliance has been strong, but ..." is how a parting begins.
        conceded = _SECOND_THOUGHTS.search(after) or (" with " not in found[0] and _CONCEDED.search(after))
        if (
            conceded
            or _NOT_STANDING.search(near)
            or framing.DOUBT.search(lead)
            or framing.REPORT.search(lead)
        ):
            continue
        if _PAST.match(after) or not _OWN.search(lead + found[0]):
            continue
        if found.lastindex:
            yield found[found.lastindex]
        # In private, "our alliance with C" is of three.
        if (
            "our " in found[0]
            and not (_ANOTHER_SIDE if public else _BUT).search(before)
            and not _FACING_OUT.match(sentence)
        ):
            yield LISTENER


@lru_cache(maxsize=256)
def warning(seat: str) -> re.Pattern[str]:
    """What tells `seat` not to count on an alliance: doubt, a farewell, or its own name as a target."""
    name = spelling(seat)
    aimed = rf"\b(?:target\w*|eliminat\w+|remove|vot(?:e|ing)(?: for| out| on)?|against|fallback to) {name}\b"
    return re.compile(rf"{_WAVERING}|{aimed}", re.IGNORECASE)
