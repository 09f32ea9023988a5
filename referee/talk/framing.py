"""The words that decide whether a phrase binds: questions, reports, hedges, conditions, other rounds."""

import re

from referee.talk.grammar import CAST, NOW, any_of, opening

BULLET = re.compile(r"[-*•]\s|\d+[.)]")
VOCATIVE = re.compile(
    r"^(?:(?:and|but|so|okay|hey|as for|to|look|listen) (?:, )?)?"
    r"[A-Z](?: (?:and|,|, and) [A-Z])* [,:-]|, [A-Z]$"
)
PRONOUN = any_of(
    r"(?:them|him|her)(?= (?:out|off|this|today|tonight|too|first|home|alone|and|with|[,;-])|$)",
    r"(?:(?<=target )|(?<=targeting )|(?<=eliminate )|(?<=eliminating ))(?:them|him|her)",
    r"(?<=not vote )there",
)
COURTESY = any_of(
    r"(?:whatever|what|everything|anything) (?:i can|it takes)",
    r", (?:on the other hand|of course|however|though|for one|for my part|in turn|naturally|in fact|sadly|"
    r"unfortunately) ,",
    r"(?<=of us ), (?:(?:you|me|[A-Z]|and|,) ){2,8},",
    r"if (?:you are (?:in|game|willing|on board|with me|up for it|okay with (?:it|that)|interested|"
    r"(?:wondering|curious|asking)[^,]*)|"
    r"that (?:works|helps|is okay|suits)(?: for you| with you| you)?|you (?:agree|want|like|ask me|will "
    r"have me|must know)|"
    r"i am (?:being )?honest|it helps)(?= [,;:-]|$)",
    r"(?:even if|no matter|regardless of|whatever|whether or not|despite) (?:(?! i | you are | we | my "
    r")[^,;:-])*",
    r"(?:as|like) (?:i|we|you) (?:have )?(?:said|promised|agreed|discussed|mentioned|suggested|proposed|"
    r"asked|told you)"
    r"(?: before| earlier| last round)?",
    r"as (?:promised|suggested|proposed|mentioned)|(?:that|that being|well) said",
    r"for what it is worth|without (?:a )?(?:doubt|question|hesitation)|no doubt|make no mistake|not "
    r"going to lie",
    r"(?:do not worry|no worries)(?! about)|rest assured|(?:for )?as long as (?:i can|possible|"
    r"(?:i am|we are) (?:here|around|in the game|alive))|"
    r"hear (?:it|this|me)(?: out| from [^,;:-]*\w)?(?= [,;:-])|"
    r"(?:believe|trust) me when i (?:say|tell you)(?: that)?|no hard feelings|no offen[cs]e",
    r"i (?:want|wanted|need) (?:you to know|to (?:let you know|reassure you|assure you|confirm|be clear|"
    r"say))(?: that)?",
)
CONTRAST = any_of(
    r"but|however|;|(?<!not )(?<!do )(?<!doing )so(?! long| far| much| sure)|either way|anyway|"
    r"(?:which|that) is (?:precisely |exactly )?why"
)
CLAUSE = re.compile(
    r"(?<!\S)[,-](?!\S)|:(?! [A-Z](?: out)?(?: [,(-]|$| this| today| tonight))|"
    r"(?<!you)(?<!^[A-Z])(?<![,:-] [A-Z]) (?=(?:and|because|since|though|although|while|then) "
    r"(?:i|we|lets|my|our|you (?:are|have|will|can)|that|it|[A-Z] (?:is|has|will))\b)"
)
ELIDED = re.compile(
    r"^((i|we) .*?) and (?=(?:will|am|are|must|should|need to|have (?:no|to)|promise|intend|plan) )"
)
WE_LISTED = re.compile(r"\b(?:(?:you|me|i|[A-Z]) (?:, and |, |and )){2,7}(?:you|me|i|[A-Z])(?= are | will )")
LEAD_IN = re.compile(
    r"^(?:(?:and|then|okay|well|yes|yeah|sure|fine|alright|right|because|since|though|although|while|\d+|"
    r"for me|this round|today|tonight|i think|i believe) )+| :(?= )"
)
_BACKING = (
    rf"(?:{CAST}|(?:join|back|help|stick with|are with) me (?:on|against|in voting(?: out)?|vote(?: out)?|"
    r"take out))"
)
BARGAIN = any_of(
    rf"(?:if|as long as|so long as|provided(?: that)?) you (?:will )?{_BACKING} ([A-Z])(?: out)?(?: with "
    rf"me)?{NOW}",
    rf"(?:^|(?<=[:,-] )){_BACKING} ([A-Z])(?: out)?(?: with me)?{NOW}(?: ,)? and"
    r"(?= you| i (?:will (?:not|keep|protect|spare|never|make sure|guarantee)|promise|guarantee))",
)
_IF = (
    r"if|unless|as long as|so long as|provided|providing|assuming|suppose|supposing|in case|depending|"
    r"only when|"
    r"once you|on (?:the )?condition|in the event|in exchange for|otherwise|imagine|hypothetically"
)
CONDITION = any_of(_IF, "whether")
OPENS_UNREAL = opening(
    rf"(?:and |only |then )?(?:{_IF}|should (?:you|[A-Z])|once (?:you|[A-Z])|according to|per [A-Z]|"
    r"rumou?r|word is|apparently|"
    r"(?:maybe|perhaps|probably|possibly|ideally|(?:in the )?(?:next|last|previous) (?:round|time)|"
    r"tomorrow|yesterday|"
    r"later|after that|afterwards)$)",
)
QUESTION = opening(
    r"(?:and )?(?:(?:will|would|can|could|should|do|did|are|were|have) (?:you|we|i)|am i|why "
    r"(?:would|should|not|do)|"
    r"what if|how about|what about|(?:who|what|how) (?:do|are|is|will|should|would))"
)
REPORT = any_of(
    r"(?:said|says|saying|told|tells|telling|claim(?:s|ed|ing)|heard|hear|hearing|promised|swore|swears|"
    r"wrote|writes|"
    r"insist(?:s|ed)|mention(?:s|ed)|thinks|believes|assumes|suspects|expects|suggest(?:s|ed)|propos(?:es|"
    r"ed)|wants|asked|asks|"
    r"promises|assure[sd]|pitch(?:ed|ing)|messaged|thought|pretend\w*|fears|worries|accus\w+|spreading)"
    r"(?<!i am telling)(?<!i am saying)(?<!us writes)(?<!^proposed)(?<!have thought)(?<!some "
    r"thought)(?<!second thought)",
    r"(?:you|they|people|everyone|others) (?:\w+ )?(?:say|think|believe|claim|assume|suspect|fear)",
    r"(?:tell|convince|let) (?:[A-Z]|them|everyone|the others)",
    r"[A-Z] is (?:\w+ )?(?:plan|pitch|message|words|offer|story|line|idea|proposal)(?<!the plan)(?<!my "
    r"plan)(?<!our plan)",
)
ASIDE = opening(
    r"(?:since|because|although|though|while|given) .*|.* (?:(?:told|asked|messaged) me about|"
    r"(?:wants|asked) me to)\b.*",
    r"(?:i|we) (?:have )?(?:heard|hear|told you|promised|thought|asked|mentioned)",
    r"thanks|thank you|i (?:stand by|meant) what i",
)
MENU = any_of(r"options?|choices|possibilities|scenarios|alternatives|candidates|ideas|either|could")
DOUBT = any_of(
    r"possible|a chance|maybe|perhaps|probably|possibly|might|may|likely|doubt|wish|hope|hoping|unsure|"
    r"not (?:sure|certain|think|say|saying|"
    r"mean|true|like|that|convinced|believe|assume|know|promis\w+|feel)|never said|lie|rumou?rs?|idea "
    r"that|wonder\w*|"
    r"considering|(?:next|last|previous) (?:round|time)|tomorrow|yesterday|eventually|need to know|want "
    r"to know|whether|"
    r"(?:prove|confirm|show|promise|tell|assure) me|before|when|nobody|no one|why|no (?:way|chance|"
    r"scenario|world|universe|version)"
)
HEDGE = any_of(
    r"maybe|perhaps|probably|possibly|might|may|likely|hop(?:e|ing)|not (?:want|like|wish|ready|rule|"
    r"ruling|sure|promis\w+)"
)
NOT_NOW = opening(
    r"(?:(?:out|off|home|is name|together) )?(?:(?:in |for )?(?:the )?(?:next|previous|following|a later) "
    r"(?:round|time|vote)|"
    r"last (?:round|time)|next|later|tomorrow|yesterday|eventually|afterwards?|after (?:that$|this$|this "
    r"(?:round|vote)|[A-Z])|someday|"
    r"at some point|maybe|probably|lightly)"
)
ANOTHER_AND = re.compile(r"(?<!you , )(?<!you and )\b[A-Z] and $")
WITH_ANOTHER = opening(
    r"(?:with|between|of) (?!you|me|us|each|one another|our|the (?:two|three))\w+", "to (?:my|[A-Z])"
)
NO_TARGET = opening(
    r"(?:(?:out|off) )?(?:is (?!name)\w+|would|was|were|makes|seems|could|might|means|gives|helps|does|"
    r"only|will|has|"
    r"are|feels|sounds|looks|came)",
    r"a|an|the(?! whole)|some|to (?:ask|say|tell|let)|back|soon",
)
