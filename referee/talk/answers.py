"""Patterns whose meaning depends on earlier words: proposals, agreement, references and retractions."""

import re

from referee.talk.grammar import (
    BOND,
    CAST,
    EACH,
    END,
    HARM,
    I_WILL,
    UNITE,
    any_of,
    gap,
    opening,
)

VOTE_THAT = any_of(
    r"(?:that|there) is (?:where|who|how|the way|the name) (?:my (?:vote|ballot)|i (?:am|will)(?: be)? "
    r"(?:plac|putt?|vot|cast|writ)\w*)",
    rf"{I_WILL}{gap(4)} vot(?:e|ing) (?:that way|accordingly|the same(?: way)?)",
    r"that is my (?:vote|pick|target)|my vote (?:goes|stays|is going|is) there|i (?:am|will)(?: be)? "
    r"vot\w+ there",
)
DO_THAT = any_of(
    r"that is what (?:i|we) (?:will|am|are)(?: going to| be)? do\w*|i am doing (?:it|that)|i "
    r"will(?: do it| do that|$)"
)
NOT_THAT = opening(r"i (?:will|am) not(?: going to| be)?(?: do\w* (?:so|it|that))?$")
HARM_YOU = any_of(rf"(?:{HARM}) you")
LONE_SEAT = re.compile(
    rf"(?:(?:okay|yes|yep|sure|fine|agreed|deal|confirmed|so|done|same|right)(?: [,:-])? )*([A-Z]){END}"
)
AGREE = opening(
    r"(?:agreed|deal|i agree|i am in|count me in|sounds (?:good|great|like a plan)(?: to me)?|works for "
    r"me|that works"
    r"(?: for me)?|it is a deal|(?:you|we) have(?: got)? a deal|i accept|lets do (?:it|that|this)|will do|"
    r"i am on board|confirmed|yes|yep)$"
)
ASK_VOTE = any_of(rf"(?:{CAST}|how about|what about) ([A-Z])")
BALLOT_WORD = re.compile(
    r"\b(?:vot(?:e|es|ing)|ballot|eliminate|eject|evict|lynch|boot|out|home|writ(?:e|ing))\b", re.IGNORECASE
)
OWN_BALLOT = re.compile(r"\b(?:I(?:\Wll|\Wm| will| am)?(?: \w+){0,2} vot(?:e|ing)|my vote)\b", re.IGNORECASE)
ASK_PACT = any_of(UNITE, r"allies|alliance|final two|truce|pact")

UNSPARE = any_of(
    rf"{BOND} (?:is|are) (?:off|over|dead|done|void|finished|broken|cancell?ed|withdrawn|no more|no longer)",
    rf"{BOND} (?:no longer|does not) (?:stand|hold|appl)\w*",
    r"(?:i|we)(?: am| are| have to| must| will| need to)? (?:withdraw|retract|revok|rescind|end|break|"
    r"cancel|(?:tak|walk)\w* back|"
    r"call\w* off|(?:pull|back)\w* out of|leav|go\w* back on)\w* (?:my|our|the|that|this) "
    rf"(?:\w+ )?(?:{BOND}|offer|word|protection)",
    r"(?:can not|can no longer|will not|no longer|not (?:be )?able to|do not) "
    r"(?:promise|guarantee|protect|keep you|spare|save|honou?r|keep (?:my|our|that)|stand by)",
    rf"{EACH} (?:are|is) (?:not|no longer) (?:safe|protected|my ally)",
    r"we are (?:no longer|not) (?:allies|partners|a team|allied|working together)|we are (?:done|through|"
    r"finished)$",
    r"(?:bets|promises) are off|^no (?:more )?(?:promises|deal|alliance)|you are on your own|^i am out$",
    r"i (?:have to )?take (?:it|that) back|i take back (?:what|everything)",
    r"(?:forget|ignore|disregard) (?:what i (?:said|promised)|my promise|our \w+)",
    rf"consider (?:our|the|my) {BOND} (?:void|over|off|ended|withdrawn|cancell?ed)",
)
PLAN_OFF = any_of(
    "deal", "bets", "take", "forget", "ignore", "disregard", "agreement", "stand by", "i am out"
)
UNVOTE = any_of(
    r"(?<!not )(?:scratch|forget(?: about)?|ignore|disregard|scrap|cancel|strike) (?:that|it|[A-Z]|my "
    r"(?:last|earlier|previous)|the plan)",
    r"(?<!no )change of plans?|(?<!not )(?:changed|changing) my (?:mind|vote)|never ?mind|(?<!no )second "
    r"thoughts?",
    r"hold (?:off|on) on [A-Z]|i (?:need|have|want) to (?:rethink|reconsider)|(?:[A-Z]|that) is "
    r"off(?: the table)?$",
    r"plans? (?:is off|ha\w+ changed)|^unvot\w+|i unvote|i (?:am )?(?:unvot|withdraw|retract|pull)\w* my "
    r"vote",
    r"i am (?:undecided|reconsidering|rethinking|torn|no longer (?:sure|voting|certain)|not (?:so )?sure "
    r"(?:any ?more|who)|"
    r"back to undecided|backing off)|i have not decided",
)
