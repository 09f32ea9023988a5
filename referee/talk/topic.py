"""A cheap keyword filter, so that small talk is never matched against the costly patterns.

Each errs towards yes. A phrase with no word in `_STEMS` is seen only in short sentences.
"""

import re
from functools import lru_cache

SHORT = 32

_STEM = re.compile(r"(?<![a-z])[a-z]{2,5}")
_STEMS = frozenset(
    """
    vote votes votin ballo eject elimi remov targe oust ousti evict lynch boot booti blind exile exili
    nomin hamme execu axe cut cutti knock rid kick kicki gunni pile pilin submi wagon bandw major out
    home packi door down again after write writi name names namin pick picki choic choos decis decid
    answe best right plan call mine lock locke locki settl switc chang flip flipp shift pivot swap stick
    stay stayi stays conve conso conce focus unite coord align commi join joini follo board agree deal
    confi safe safet prote spare spari save savin shiel defen cover keep keepi back backs backi fear
    worry dange risk harm hurt troub betra stab cross doubl touch aband attac sell sacri screw turn
    turni list radar sight limit table untou loyal alleg faith side corne ally allie allia allyi partn
    team teami teamm pair duo ride pact truce bond promi guara pledg final end endin finis toget each
    anoth solid suppo numbe force survi got unvot scrat scrap forge ignor disre cance mind recon rethi
    torn undec sure own take takin accep sound works doing let lets stand throw refra threa reaff mutua
    rely looki coali core bloc trian triad quad trio
    """.split()  # noqa: SIM905
)
_IDIOMS = re.compile(
    r"go(?:ing)? (?:with|for|[a-z]\b)|\b[a-z] (?:goes|it is|(?:must|has to|needs to) go)|"
    r"with (?:you|me)|m on |the (?:play|move)|count on"
)
_BACK = re.compile(
    r"\b(?:them|him|her|there|accordingly|same|that (?:way|is)|that['’]s|"
    r"doing|do (?:it|that)|i will\W*$)\b"
)


@lru_cache(maxsize=8192)
def touches(sentence: str) -> bool:
    """Whether `sentence` may be about a vote or a promise."""
    if len(sentence) < SHORT or sentence.endswith((":", ":**")):
        return True
    lower = _lower(sentence)
    return not _STEMS.isdisjoint(_STEM.findall(lower)) or _IDIOMS.search(lower) is not None


def refers_back(sentence: str) -> bool:
    return _BACK.search(_lower(sentence)) is not None


def _lower(text: str) -> str:
    """With plain single spaces, so that a no-break space or a wrapped line hides no idiom."""
    return " ".join(text.lower().split())
