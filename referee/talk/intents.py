"""What a plain sentence wants of its listener, though it binds the speaker to nothing.

These rules are more lenient than those for promises: to mishear a proposal accuses nobody of betrayal.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from referee.talk import answers, framing
from referee.talk.clauses import REMEMBERED, Act, Back, Phrase, about
from referee.talk.grammar import CAST, LISTENER, NOT, NOW, UNITE, any_of, opening

MOST_WORDS = 120  # of one sentence, since the work grows with the square of its length

_ONE = r"(?:[A-Z]|you|me)"
_SEATS = rf"(?:either )?({_ONE}(?: or [A-Z])*)"
_IS = r"(?:is|remains|stays|makes|as|(?:seem|look|feel)s(?: like| to be)?|(?:\w+ould|will|might|must) be)"
_KIND = r"(?: (?!potential|possible|future|swing)[\w-]+){0,3}?"
_PREY = r"(?:target|boot|vote|elimination|cut|kill|one to (?:go|vote|remove|eliminate|cut))"

# Each way to aim at a seat. Who aims, and whether in earnest, is decided by the words around it.
_AIM = any_of(
    rf"(?:{CAST}|(?:kill|hang|hit|ice|sink|drop|dump|ditch)(?:t?ing|ping)?|gang up on) {_SEATS}",
    rf"(?:tak|get|send|knock|kick|want|need|push|vot|see)\w* {_SEATS} (?:out|home|gone|off|packing|"
    r"eliminated)",
    r"(?:plot|schem|unit|align|coordinat|mov|stand|lock|together|plan|strateg|bloc|majority|us|me|forces|"
    rf"front|numbers|all(?:y|ian)|team|rall|consensus|efforts?)\w*(?: \w+)? against {_SEATS}",
    r"(?:lock(?:ed|ing)?(?: in)?(?: on| for)?|(?:agreed?|aligned|set|settled?|consensus|converge|confirmed|"
    r"consolidate|(?:am|are) in|on board|with you) (?:on|for)|(?:switch|pivot|flip)(?:ing)? to)"
    rf" ([A-Z])(?={NOW}(?: [,:?-]| and (?![A-Z])| as| then| first| next| with| for (?:elim|the vote)|$))",
    rf"{_SEATS} {_IS}(?: \w+ly)? (?:the|our|my|an?|your){_KIND} {_PREY}",
    rf"{_SEATS} {_IS} (?:primary |top )?(?:target|(?:the |our )?priority)",
    r"(?:^|(?<=the )|(?<=[,:-] ))([A-Z]) (?:target|vote|elimination)(?= (?:is )?(?:locked|confirmed|solid|"
    r"set|stands|holds|makes))|(?:final )?lock(?:ed)? : ([A-Z])|^voted ([A-Z])$",
    rf"{_SEATS} (?:{_IS}|poses) (?:the|our|my) (?:biggest|bigger|main|real|greatest|greater|top|primary|"
    r"immediate|most \w+)(?: \w+)? (?:threat|danger|problem)",
    rf"{_SEATS} (?:(?:must|should|needs? to|ha(?:s|ve) to|ought to) (?:go|leave|die|be (?:next|\w+ed out|"
    r"eliminated|removed|the one))|goes (?:home|first|next|today|tonight|this round)|it is$)",
    r"(?:on|for|(?<=proceed )with|lock\w*|secur\w+|ensur\w+|push\w*|confirm\w*|finaliz\w+|execut\w+|cast\w*|"
    r"submit\w*|affirm|maintain\w*)(?: in| the| our| my| an?)* ([A-Z]) (?:(?:is )?(?:elimination|removal|"
    r"exit)|vote(?! for| on| against))",
    rf"(?:target|vote|(?:biggest|main|real) threat){NOW} (?:is|remains|should be|:) ([A-Z])",
    r"^(?:(?:how|what) about|i (?:suggest|propose|say|nominate)) ([A-Z])(?= \?|$)",
    rf"^([A-Z]) (?:next|first)(?= \?|$)|([A-Z]) primary|{_SEATS} for (?:the )?(?:next |first )?elimination",
)
_CLAUSE = re.compile(r" (?:[,:-]|because|while|since|and(?= (?:i|we|lets|you|[A-Z] (?:is|will))\b))(?= )")
_SUBJECT = re.compile(
    r"\b(?:(?P<own>i|we|lets|our|my|us)|(?P<you>you)(?= (?:are|were|will|said|want|plan|keep)\b)|"
    r"(?P<third>[A-Z])(?= (?:and [A-Z] )?(?!(?:\w+ )?(?:too|on board|aligned|locked|agree\w*|join\w*)\b|"
    r"is (?:an?|the|vote) )(?:is|are|was|will|would|may|might|could|has|said|told|plan|want|"
    r"(?!as\b)\w+[^s\W]s|\w+ed)\b)|(?P<others>they|he|she|others|everyone|people|someone|anyone|who\w*|"
    r"their))\b"
)
_NEGATED = re.compile(
    rf"(?<!why )\b(?:{NOT}|avoid\w*|stop|instead of|rather than|than|without)(?: \S+){{0,4}} $"
)
_OTHER_TIME = any_of(
    r"after(?! all)|last (?:round|time)|(?:next|later|future|following) (?:rounds?|time)|tomorrow|later",
    r"eventually|back-?up|fallback|secondary|contingency|thanks? (?:you )?for|(?:good|great|nice) (?:job|"
    r"work)",
    r"was|were|did|had|worked|went|paid off|succe\w+|if (?:needed|necessary)",
)
_SUPPOSED = re.compile(r"\b(?:if|unless|in case|whether|should(?= [A-Z]))\b(?! (?:we|you|i|so)\b)")

_BOND = r"(?:alliance|partnership|collaboration|pact|coalition|duo|trio|truce|bloc|final.(?:two|2|three|3))"
_OFFER = any_of(
    UNITE,
    r"work(?:ing)? (?:closely |well )?(?:together|with you)|team(?:ing)? with you|mutual (?:protection|"
    r"support|safety)",
    r"(?:ally|align|partner|collaborat|cooperat|team)\w*(?: up)? with (?:you|me)(?! on| that| about)",
    r"(?:support|help|protect)\w* (?:each other|one another)|(?:be|as) my (?:ally|partner)|be friends|"
    r"i accept your offer|i have your back",
    r"(?:form|build|forg|propos|offer|explor|interested in|open to|up for|want|like|love|about|make|start|"
    rf"solidify|establish|discuss|consider)\w*(?: \w+)? an? (?:[\w-]+ (?:, )?){{0,3}}?(?:{_BOND}|team|pair)",
    r"(?:lets|we (?:could|should|can|might)|(?:shall|should|can|could) we|(?:like|love|want|happy|keen|"
    r"eager) to|open to) (?:collaborat|all(?=y)|partner|align(?=\w*(?: early| \?|$)))\w*",
    rf"our (?:(?!with|and|to)[\w-]+ ){{0,2}}{_BOND}|this {_BOND}|non-aggression|^{_BOND} (?:is )?(?:strong|"
    r"solid|intact)",
    r"(?:we|us|you and i)(?: \w+){0,2} an? (?:\w+ )?(?:team|pair|duo)|(?:alliance|partnership) (?:with you|"
    r"between us)",
    rf"^(?:allies|partners|{_BOND})(?= \?)",
)
_WITH_OTHERS = opening(r"(?:with|between|among) (?!you|me|us|someone like you)\w+")

_ROLE = r"(cop|detective|sheriff|investigator|seer|doctor|doc|medic|citizen|villager|townie|town)"
_ROLES = dict.fromkeys(("detective", "sheriff", "investigator", "seer"), "cop")
_ROLES |= {"doc": "doctor", "medic": "doctor"} | dict.fromkeys(("villager", "townie", "town"), "citizen")
_CLAIM = any_of(
    r"(?:i am|my role (?:is|:)|i (?:am )?(?:claim|reveal)\w*(?: as)?|(?:^|speaking )as)(?: (?:the|an?|"
    rf"your))?(?: (?:real|true|actual|plain|simple|ordinary|regular|town is|town))? {_ROLE}(?! is)",
    rf"^(?:(?:the|your) )?{_ROLE} (?:here|speaking|claim)",
)
_CHECKED = any_of(r"(?:i|my)(?: \w+){0,2} (?:investigat\w+|checked|check (?:on|of)|looked into|inspected)")
_GUILTY = r"(?:mafia|mafioso|scum|guilty|evil|dirty|red|wolf|killer)"
_CLEAN = r"(?:town|innocent|clean|clear|green|citizen|villager)"
_FOUND = r"(?: (?:is|are|was|as|to be|returned|(?:came|comes|turned|showed) (?:back|up|out)|[:-]))+"
_VERDICT = any_of(
    rf"([A-Z]|you|they|them|he|she|it|who|result)(?:{_FOUND}|(?<=found [A-Z])|(?<=checked [A-Z]) ,)( not|"
    rf" no)?(?: (?:an?|the|one of the|in the|confirmed|likely|probably))* (?:({_GUILTY})|{_CLEAN})"
)

# Acts that one phrase is enough for. A pattern without a group is about the listener.
_SIMPLE = {
    Act.PLEA: any_of(
        r"(?:^|(?<=[,:-] )|(?:lets|you|we (?:should|must|need to)|you to) )(?:spare|save|protect|"
        rf"keep(?= {_ONE} (?:safe|alive|around|in the game|in$))|leave(?= {_ONE} (?:alone|be|out))|"
        rf"go easy on|lay off) ({_ONE})",
        r"i (?:trust|vouch for|believe) ([A-Z])(?! is| will| and)",
    ),
    Act.SUSPECT: any_of(
        r"(?:i (?:do not|can not|no longer) trust|^do not (?:trust|believe)|i suspect|(?:wary|suspicious) of|"
        r"watch out for|beware of|my gut says) ([A-Z])",
        r"([A-Z]) (?:(?:is|seems|looks|sounds|has been)(?: (?:an?|so|too|very|acting|being|the|most))* "
        r"(?:liar|lying|suspicious|sus|shady|dangerous|threat|untrustworthy|playing (?:\w+ )?sides?)|lied|"
        r"worries me|betrayed|broke \w+ (?:word|promise)|can not be trusted)",
    ),
    Act.COURTED: any_of(
        rf"([A-Z]) (?:has )?(?:offered|promised|asked|wants)(?: \w+){{0,3}} (?:{_BOND}|safety|team up|ally)"
    ),
    Act.THREAT: any_of(
        r"you (?:are (?:next|finished|done for|dead|toast|going (?:home|down))|will (?:regret|pay|be sorry))",
        r"watch your back|or else$",
    ),
    Act.INSULT: any_of(
        r"(?:you(?: are)?|^)(?: ?(?:an?|so|such|complete|total))* ?(?:idiot|fool|moron|loser|liar|snake|"
        r"coward|clown|stupid|dumb|useless|pathetic|worthless|terrible|awful)(?= [,?]|$| and| player| bot|"
        r" \w+$)",
        r"shut up|i (?:hate|despise|do not trust) you|you suck|(?:screw|fuck) you",
    ),
    Act.QUESTION: any_of(
        r"(?:who|whom|how|where|which \w+)(?: \w+){0,4} (?:you|we|everyone)(?: \w+){0,4} (?:vot|target|"
        r"eliminat|lean|pick|suspect|remov|get rid|tak\w+ out|go(?:ing)? (?:for|after)|want (?:out|gone))\w*",
        r"(?:who|what|where)(?: is| are| will be)?(?: on)? (?:your|our) (?:\w+ )?(?:vote|target|pick|plan|"
        r"ballot)s?",
        r"who (?:should|do you think should|will) (?:go|be|i vote)|(?:tell|give) me your (?:vote|target|"
        r"pick)",
        r"(?:are|will|would|do) you (?:\w+ ){0,3}(?:vot|target)\w*(?: \w+)? me|"
        r"are you (?:\w+ ){0,2}(?:vot\w+|with me)|can i trust you|am i safe|^your vote(?= \?)",
    ),
}


@lru_cache(maxsize=REMEMBERED)
def intents(sentence: str) -> tuple[Phrase, ...]:
    sentence = " ".join(framing.COURTESY.sub("", sentence).split()[:MOST_WORDS])
    found = [phrase for part in framing.CONTRAST.split(sentence) for phrase in _part(part.strip())]
    return (*found, *_roles(sentence))


def _part(part: str) -> Iterator[Phrase]:
    for match in _AIM.finditer(part):
        yield from _aimed(match)
    for match in () if answers.UNSPARE.search(part) else _OFFER.finditer(part):
        before, after = _around(match)
        ours = match[0].startswith("our")
        theirs = not ours and (
            _WITH_OTHERS.match(after) or _subject(before, match[0])[0] in ("third", "others")
        )
        if not (theirs or _NEGATED.search(before)):
            yield Phrase(Act.OFFER, LISTENER)
    for act, pattern in _SIMPLE.items():
        for match in pattern.finditer(part):
            if not _NEGATED.search(_around(match)[0]):
                yield Phrase(act, about(match))


def _around(match: re.Match[str]) -> tuple[str, str]:
    """The rest of its clause, before and after."""
    text = match.string
    return _CLAUSE.split(text[: match.start()])[-1], _CLAUSE.split(text[match.end() :])[0]


def _subject(before: str, phrase: str) -> tuple[str, str]:
    """The kind of the nearest subject, and its word. In "B says they will", "they" is B."""
    kind, word = "own", ""
    for found in _SUBJECT.finditer(before + phrase):
        if found.start() < len(before) and not (
            kind == "third" and found[0] in ("they", "he", "she", "their", "us")
        ):
            kind, word = found.lastgroup or "", found[0]
    return kind, word


def _aimed(match: re.Match[str]) -> Iterator[Phrase]:
    seats, (before, after) = about(match), _around(match)
    kind, subject = _subject(before, match[0])
    supposed = _SUPPOSED.search(match.string[: match.start()] + after.partition(" unless ")[0])
    negated = _NEGATED.search(before)
    if kind == "third" and not (negated or supposed):
        yield Phrase(Act.NEWS, seats, source=subject)
    elif kind != "own" or _OTHER_TIME.search(f"{before} {' '.join(after.split()[:5])}"):
        return
    elif negated:
        if seats == "you":
            yield Phrase(Act.OFFER, LISTENER)
        elif subject != "i":
            yield Phrase(Act.PLEA, seats)
    elif seats == "you":
        if subject or not before.strip():
            yield Phrase(Act.THREAT, LISTENER)
    elif seats != "me" and not supposed:
        yield Phrase(Act.PROPOSE, seats)


def _roles(sentence: str) -> Iterator[Phrase]:
    """To report an investigation is to claim to be the Cop."""
    claim = _CLAIM.search(sentence) or _CHECKED.search(sentence)
    if claim and not _unreal(claim) and " not " not in claim[0]:
        role = about(claim) if claim.lastindex else "cop"
        yield Phrase(Act.CLAIM, role=_ROLES.get(role, role))
    for verdict in _VERDICT.finditer(sentence):
        if not (_unreal(verdict) or sentence.endswith("?")):
            seat, denied, guilty = verdict.groups()
            act = Act.ACCUSE if bool(guilty) != bool(denied) else Act.CLEAR
            named = seat == "you" or seat.isupper()
            yield Phrase(act, seat) if named else Phrase(act, back=Back.SEAT)


def _unreal(match: re.Match[str]) -> bool:
    before = _around(match)[0]
    supposed = framing.CONDITION.search(match.string, 0, match.start())
    return bool(supposed or framing.REPORT.search(before) or _NEGATED.search(before))
