"""The parts of which phrases are made.

Patterns read the output of `wording.plain`. A group captures the seats that a phrase is about; a phrase
without one is about the listener.
"""

import re

LISTENER = "your"  # stands for the seats of a phrase that names nobody


def any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(phrases)})(?![\w-])")


def opening(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"^ ?(?:{'|'.join(phrases)})(?![\w-])")


def gap(most: int) -> str:
    """Some words that bring in no other subject, no negation and no mere state of mind."""
    stops = (
        r"[A-Z]|they|he|she|who\w*|wh(?:y|at|ere|ich)|how|not|never|no|nobody|some\w+|any(?:one|body)|"
        r"every(?:one|body)|"
        r"people|others|you (?:will|are|to|would|can|should|have|vote)|avoid\w*|stop\w*|prevent\w*|without|"
        r"worr\w+|afraid|concerned|curious|think\w*|know|see|understand|ask\w*|try\w*|tempted|lean\w*|"
        r"made|open|wary|inclined|(?<!not )interested|optimistic|intrigued|explor\w+|"
        r"consider\w*|reluctant|hesitant|opposed|against(?= \w+ing)|unwilling|regret|sorry|wait\w*|"
        r"hold\w*|discuss\w*|"
        r"talk\w*|rather|could|was|were|did|had|hate|weigh\w*|debat\w+|decid(?:e|ing)|watch\w*|surprised|"
        r"pressured?|only|alone|listen\w*|look\w* for|seek\w*(?! to)|await\w*|ignor\w+"
    )
    return rf"(?: (?!(?:{stops})\b)[\w-]+){{0,{most}}}?"


ONE = r"(?:[A-Z]|you)"
EITHER = rf"((?:either )?{ONE}(?: or {ONE})*)"
EACH = rf"((?:either )?{ONE}(?: (?:or|and|nor) {ONE}(?! (?:is|are|will|can|has|have)\b)){{0,7}})"
NOW = (
    r"(?: (?:for |in )?(?:(?:this|the final|the last) (?:\w+ )?(?:round|vote|time|turn|one)|today|tonight|"
    r"round \w+|here))?"
)
ADVERBS = (
    r"(?: (?:then|too|again|instead|as \w+|for (?:sure|me|us)|it is|confirmed|locked(?: in)?|together|"
    r"though))*"
)
END = rf"(?={NOW}{ADVERBS}$)"
WE = r"(?:i|we|you and (?:i|me)|the (?:two|three|four) of us)"
INTEND = (
    r"(?:will|am|are|plan|intend|promise|commit|pledge|swear|agree|vow|choose|want to|need to|have "
    r"(?:got )?to|mean to|"
    r"propose|suggest|recommend|say|support|(?:have )?(?:decided|chosen|agreed|committed|resolved|settled)|"
    r"would (?:(?:like|love) (?:(?:for )?us )?|be (?:happy|glad|delighted|honou?red|thrilled) )to|would "
    r"(?:suggest|propose|recommend|say)|should|must|can (?:commit|confirm|promise))"
)
I_WILL = (
    rf"(?:{WE} {INTEND}|lets|(?:count on|trust|expect|rely on|join) me|count me in|"
    r"(?:my|our|the) (?:\w+ )?(?:plan|move|play|intention|intent|proposal|decision|suggestion)(?: for "
    rf"us)?{NOW} (?:is|remains)(?= to| for us)|"
    r"^(?:will|going|planning|happy|glad|ready|time|down|sticking|committed|agreed|on board|keep))"
)
BALLOT = r"(?:votes?|ballots?)"
OUST = (
    r"(?:(?:eject|eliminat|remov|target|oust|evict|lynch|boot|blindsid|exil|nominat|hammer|execut|ax)(?:e|"
    r"ing)?|"
    r"cut(?:ting)?|(?:tak(?:e|ing)|knock(?:ing)?) (?:out|down)|get(?:ting)? rid of|kick(?:ing)?(?: out| "
    r"off)?|"
    r"(?:go|mov|unit|strik|gang)(?:e|ing)?(?: up)? (?:after|against)|com(?:e|ing) (?:after|for)|gunning for|"
    r"writ(?:e|ing)(?: down)?|pil(?:e|ing) on(?:to)?|submit(?:ting)?|(?:wagon|bandwagon|push|majority) "
    r"(?:on|against))"
)
CAST = (
    r"(?:vot(?:e|es|ing)|ballots?)(?: (?:together|as one|as a bloc|in|over|squarely|straight|will be|cast|"
    rf"(?:with|alongside) (?:you|me|us|yours)(?: and [A-Z])?|from [A-Z]))*{NOW}"
    rf"(?: (?:out|off|for|against|on|onto|at|towards?|to|behind))?(?: {OUST}| vot(?:e|ing) out)?|{OUST}"
)
PICK = (
    r"(?:(?:go|stick|stay|roll|proceed|run)\w*(?: ahead| forward| along)? (?:with|on|for)|sticking to|go|"
    r"going|"
    r"(?:switch|mov|chang|flipp?|shift|pivot|swapp?)(?:e|ing|ed)?(?: over| back)?(?: from [A-Z])? "
    r"(?:to|onto)|"
    r"lock(?:ing|ed)?(?: in)?(?: on)?|pick(?:ing)?|choos(?:e|ing)|nam(?:e|ing)|do|make it|commit\w* to|"
    r"(?:settl|converg|consolidat|concentrat|focus|agre|unit|coordinat|align|decid|land)\w* (?:on|against))"
)
HARM = (
    rf"(?:{CAST}|(?:betray|backstab|stab|cross|double-cross|touch|hurt|harm|abandon|attack|nam|sell|throw|"
    r"screw|"
    r"sacrific|send|put)(?:e|[bt]?ing)?(?: down)?|(?:turn|flip|work|plot|act)\w* (?:on|against)|"
    r"(?:move|plan|effort|push)s? against|turn\w* my back on|looking at)"
)
NOT = r"(?:not|never|no|zero|refuse|neither|refrain from|abstain from)"
ALLIES = r"(?:allies|allied|partners|teammates|a (?:team|pair|duo|bloc))"
BOND = (
    r"(?:alliance|pact|deal|partnership|truce|agreement|bond|final (?:two|2|three|3)|final-two|f2|promise|"
    r"non-aggression)"
)
EACH_OTHER = r"(?:each other|one another|the other)"
THE_END = r"(?:to|until|in|at|through to) the (?:\w+ )?(?:end|final\w*|finish)"
UNITE = (
    r"(?:team(?:ing)? up|ally(?:ing)?(?: up)?|partner(?:ing)? up|pair(?:ing)? up|join(?:ing)? forces|"
    r"(?:stick|stay|stand|band)(?:ing)? together|"
    r"work(?:ing)? together(?! to| on)|"
    rf"(?:be|stay|remain|become|stand)(?:ing)? (?:{ALLIES}|loyal|united|solid|tight)|"
    r"(?:form|mak|build|lock|seal|keep|honou?r|maintain|renew|continu|hold|uphold|solidify|stick|stand|"
    r"establish|commit|enter|cement|forg(?:e|ing)\b|(?:stay|remain)\w* (?:true|loyal|faithful))\w*"
    r"(?: in| into| to| by| with)? "
    r"(?:an?|our|this|the(?! \w+ that)|my(?= promise| \w+ (?:with|to) you)) (?:(?!to )[\w-]+ ){0,2}?"
    rf"(?!(?<=a )(?:deal|promise))(?:{BOND})|"
    rf"(?:protect|spar|back|cover|shield|look\w* (?:out for|after))\w* {EACH_OTHER}|"
    rf"keep\w* {EACH_OTHER} (?:safe|alive|in(?! the loop)|around|off)|"
    rf"(?:watch|hav|got|cover)\w* {EACH_OTHER} is backs?|"
    rf"{THE_END}(?: \w+)? together|(?:see|ride|finish|win|end|do) (?:this|it)(?: thing| game)?(?: through| "
    r"out)? together)"
)
CHOICE = r"(?:vote|target|pick|choice|play|move|plan|boot|name|call|answer|decision|ballot)"
