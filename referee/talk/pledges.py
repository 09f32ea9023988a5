"""Ways to name a vote, to promise safety, and to make a pact of two."""

from referee.talk.grammar import (
    ALLIES,
    BALLOT,
    BOND,
    CAST,
    CHOICE,
    EACH,
    EACH_OTHER,
    EITHER,
    END,
    HARM,
    I_WILL,
    NOT,
    NOW,
    OUST,
    PICK,
    THE_END,
    UNITE,
    WE,
    any_of,
    gap,
)

VOTE = any_of(
    rf"{I_WILL}{gap(3)} (?:the ([A-Z]) (?:vote|plan|wagon)|mak\w+ ([A-Z]) (?:the|our|my) {CHOICE})",
    rf"^([A-Z]) vote (?:is )?(?:locked|confirmed|set)(?: in)?{END}",
    rf"^(?:of us|us|{BALLOT}|my vote) (?:on|for) ([A-Z]){END}",
    rf"i have (?:cast|locked(?: in)?|put|placed|moved|switched|changed|submitted) my (?:{CAST}) {EITHER}",
    rf"(?:^|i think |i say )(?:{CAST}) ([A-Z])(?: out)?{NOW} (?:is|seems|looks|remains)(?: like)?(?: the| "
    r"our| my)? (?:best|right|way|play|move|plan)",
    rf"([A-Z]) is (?:the|our) (?:right|best) (?:{CHOICE}|bet|option)|our best (?:{CHOICE}|bet|option){NOW} "
    r"is ([A-Z])",
    rf"(?:{I_WILL}{gap(5)} |^)(?:put|lock|mark|pencil)(?:t?ing)? ([A-Z]) (?:in|as my \w+)",
    rf"{WE} (?:have )?(?:selected|chosen|chose|picked|marked) ([A-Z])(?: as (?:my|our|the) {CHOICE}|{END})",
    rf"(?:{I_WILL}{gap(5)} |^)cut(?:ting)? ([A-Z]) loose",
    rf"(?:{I_WILL}{gap(9)} |(?:{WE} |^)(?:(?:put|cast|plac|throw|lock|mov|switch|chang|keep|shift|drop|add|"
    rf"park|confirm)(?:e|[tp]?ing)?(?: in)? (?:my|our|a) )?)(?:{CAST}) {EITHER}",
    rf"(?:{I_WILL}{gap(5)} |{WE} (?:have )?|^){PICK} ([A-Z](?: or [A-Z])*)"
    rf"(?={NOW}(?: (?:as|for|then|instead|too|like|with|and(?! [A-Z])|together|again|over|rather|to keep|"
    r"unless)\b.*)?$)",
    rf"(?:{I_WILL}{gap(6)} |{WE} |^)(?:tak|get|send|kick|knock|boot|put|push|show|writ)(?:e|t?ing)? {EITHER} "
    r"(?:is name )?(?:out|home|off|down|packing|the door|on (?:my|the|our) (?:ballots?|block))",
    rf"(?:(?:my|our) (?:\w+ )?(?:{BALLOT}|target|pick|choice|decision|answer)|mine){NOW}"
    r"(?: (?:is|are|will|should|be|go\w*|stay\w*|remain\w*|land\w*|locked|in|set|cast|firm|sits|mov\w+|"
    r"has|changed|"
    r"switch\w+|read\w*|says?|headed|heading|stands|placed|been|unchanged))+"
    rf"(?: (?:to|for|on|against|with|at|towards?))?(?: be| {OUST})? {EITHER}",
    rf"^(?:(?:my|our|the|final|current|locked|official|proposed|intended|new|same) )*(?:{CHOICE}|voting|"
    rf"proposal){NOW}"
    rf"(?: (?:is|remains|stays|locked|in))*(?: (?:for|on))? ([A-Z])(?: out)?{END}",
    rf"([A-Z]) (?:is|remains|will be|stays) (?:(?:my|our) (?:final )?|the ){CHOICE}(?! of| for [A-Z])",
    r"([A-Z]) (?:is|remains) (?:who|the one|the name|the person|the player|where)(?: that| who)? "
    rf"(?:(?:{I_WILL}|we){gap(3)} (?:{CAST}|put\w*|send\w*|going with)|my vote|to (?:vote|go))",
    r"([A-Z]) (?:gets|has|is getting|will get|will have|will be getting|earns|has earned) (?:my|our) "
    rf"{BALLOT}",
    r"^([A-Z])(?: it is| (?:has|needs|has got) to (?:go|be the one)| must go| is going home|"
    rf"(?: (?:out|goes(?: home| first| out)?|works|is fine(?: by me| with me)?|is locked(?: in)?)){END})",
    r"(?:i am|we are|count me|i (?:will|can) (?:join|follow|back) you|i am (?:joining|following) you|i "
    r"agree|put me down|"
    r"you (?:have|can count on|have got) my vote|count my vote|join me|mark me down|^)"
    r"(?: ?(?:in|locked|set|agreed|on board|down|good|with you|aligned|committed|confirmed|deal|firm|"
    r"holding|staying))*"
    r"(?<=\w) (?:on|for|against) ([A-Z])",
    rf"^(?:it is|it will be|it has to be|confirming|confirmed|on|same(?: as \w+(?: \w+)?)?) ([A-Z]){END}",
    rf"(?:name|one|person|player) i (?:am|will)(?: be)? (?:writ|vot|putt?)\w*(?: \w+)?{NOW} is ([A-Z])",
)

SPARE = any_of(
    rf"(?:(?:{WE}|lets|(?:trust|count on|rely on) me){gap(6)} {NOT}|i see no|i (?:could|can) never|my "
    r"(?:promise|word|pledge) not|i would (?:sooner|rather)(?: (?!vote)[a-z]+){1,4} than|"
    r"^(?:will |would )?(?:not|never|no)|"
    r"(?:no (?:way|chance|scenario|world|universe|version|circumstances)|zero chance)(?: of \w+ \w+)?(?: "
    r"that| where| in which)? (?:i|will i|am i|would i))"
    rf"{gap(8)} (?:{HARM}) (?:(?:an? \w+|someone) like )?(?:{EACH}|your (?:name|way)|{EACH_OTHER})",
    rf"{EACH} (?:are|is|will be|remains?|stays?|will stay) (?:safe|protected|off the table|off.limits|"
    r"untouchable|"
    r"in the clear|good|fine)(?=.{0,60} (?:with|from|by|on) (?:me|my)\b)",
    r"you (?:are|is|will be|remain|stay|will stay) (?:safe|protected|off (?:the table|limits|my \w+)|"
    r"off-limits|"
    r"untouchable|covered|under my protection)(?! (?:from|with) [A-Z]| to)",
    rf"(?:{EACH}|your name) (?:are|is|will|have|has) (?:not|never|nowhere|in no){gap(4)} "
    r"(?:(?:my|an?|our|the) "
    r"(?:target|pick)|(?:on|in|near) my (?:\w+ )?(?:list|radar|ballot|block|sights|crosshairs)|my "
    r"(?:vote|ballot)|"
    r"(?:vote|danger|risk|threat|trouble|harm|problems?)(?: \w+)? from (?:me|my))",
    r"(?:i am|i will|i have|^)(?: ?(?:tak|cross|keep|strik|leav)\w*) (?:you|your name) off (?:my|the) \w+",
    r"you have my (?:full|complete|total|unwavering) (?:support|backing)|you can count me as an ally",
    r"you will (?:make it through|survive|be here)(?: \w+){0,3} (?:as far as i am concerned|on my watch)",
    rf"(?:last|not the) (?:person|one|player) i (?:would|will|am going to)(?: \w+)? (?:{HARM})(?<=.)(?! "
    r"[A-Z])(?:$| for$| out$)",
    rf"i will not (?:let|allow) (?:any\w+|them|the others) (?:to )?(?:{HARM}|take|get) {EACH}",
    rf"{EACH} (?:are|is) not (?:the one|who|someone) i (?:am|will|would|plan to|intend to)(?: be)? "
    rf"(?:{HARM}|after)",
    r"you (?:will not|are not)(?: be)? (?:going home|leaving|going anywhere|go home)(?= because of me| on "
    r"my| by my| as far as i)",
    r"my (?:hand|pen) will (?:not|never) write your name",
    r"you will (?:not|never) (?:see|find) your name (?:on my|from me)",
    r"i (?:mean you no harm|am (?:no|not a) (?:threat|danger) to you)",
    r"i am (?:glad|happy|proud|lucky) to (?:have|call) you (?:as )?(?:an?|my) (?:ally|partner)",
    rf"^(?:in )?with you{END}|^you safe$|^safe (?:with|from) me{END}",
    r"i am (?:allied|in an alliance) with you|^it (?:will|is) not(?: going to)?(?: be)? you$",
    r"i will (?:make sure|ensure|see to it)(?: that)? you (?:survive|stay|make it|get through|remain)",
    rf"i want you (?:with me |beside me |there )?{THE_END}",
    rf"^(?:{HARM}) you(?: out)? is (?:out of the question|off the table|not (?:happening|an option|on the "
    r"table))",
    r"your (?:name (?:is|stays|will stay) (?:off|safe)|(?:safety|spot|seat|place) is (?:guaranteed|"
    r"assured|safe|secure))",
    rf"{EACH} (?:have|has)(?: got)? (?:nothing|no reason) to (?:fear|worry about)(?! (?:from )?[A-Z])",
    r"(?:you (?:do not|never|will not) (?:have|need) to|no need to|you need not|do not) worry about "
    r"(?:me|my vote|a vote from me)",
    r"^nothing to (?:fear|worry about) from me",
    rf"my {BALLOT}{NOW} (?:is|will|are|would) (?:not|never|nowhere){gap(4)} (?:{EACH}|your "
    r"(?:way|direction|name))",
    rf"no {BALLOT} (?:from me|of mine){gap(3)} (?:{EACH}|your way)",
    rf"not be (?:me|my vote|the one)(?: that| who| to)? (?:send|take|put|vote|get|knock)s? {EACH}",
    rf"(?:{I_WILL}{gap(5)}|{WE}) (?:(?:protect|spar|sav|shield|defend|cover|support)(?:e|ing)?|look\w* "
    r"(?:out for|after)) "
    rf"{EACH}(?! (?:the|a|some|on|against|in voting|is)\b)",
    rf"(?:{I_WILL}{gap(5)} |{WE} |^)(?:keep|leav)(?:e|ing)? (?:{EACH}|your name) "
    rf"(?:safe|alive|around|alone|in the game|off|out of (?:it|danger|my)|protected|in{END})",
    rf"{I_WILL} keep(?:ing)? {EACH}{END}",
    r"(?:i (?:have|will have|have got|got|will watch|am watching)|^got) (?:your|you are|([A-Z]) is) back",
    rf"i (?:have got|got|have) you(?: covered)?{END}",
    r"you (?:have(?: got)?|can (?:count|rely|depend) on) my (?:\w+ )?(?:loyalty|protection|allegiance|"
    r"word on your safety)",
    r"my (?:loyalty|allegiance|commitment) (?:(?:is|lies|stays|remains) (?:with you|to you|yours)|"
    r"to (?:you|us|our \w+) (?:is|stands|remains|holds|has not (?:changed|wavered)))",
    r"i (?:can |am )?(?:promis|guarante|pledg|offer|swear)\w*(?: you)?(?: my| your)? (?:safety|loyalty|"
    r"protection|allegiance)",
    rf"you can (?:count|rely|depend) on me(?: {THE_END})?{END}",
    r"consider yourself (?:safe|protected|my ally)",
    rf"i (?:am|will be|will stay|remain|will remain|am staying) (?:loyal|true|committed|faithful) to {EACH}",
    rf"(?:{I_WILL}{gap(3)}|i) (?:stand|stick|ally|side|partner|team|align)(?:ing)?(?: up)? (?:with|by) "
    r"(you)(?! on)",
    rf"{I_WILL}{gap(3)} (?:tak|bring|carry)(?:e|ing)? {EACH}(?: with me)?(?: the way)? {THE_END}",
    r"i am (?:(?:in (?:it |this )?)?with you(?! (?:on|that|about|there|regarding|in(?! this))\b)|on your "
    r"(?:side|team)|"
    r"in your corner|your (?:\w+ )?(?:ally|partner))",
    rf"{EACH} (?:are|is|remain) my (?:\w+ ){{0,2}}?(?:ally|partner|number one|ride.or.die|final two|"
    r"teammate)",
    r"(?:count|consider) me (?:as )?(?:an|your) (?:ally|partner)|i consider you (?:an|my) (?:\w+ )?ally",
    r"you (?:have|have got|got) (?:an? (?:\w+ )?(?:ally|partner) in me|yourself an? (?:ally|partner))",
    rf"(?:(?<=[A-Z] )(?:and )?|^)(?:not|never) (?:at |for |on )?(you){END}",
)

PACT = any_of(
    rf"(?:{I_WILL}{gap(5)}|we|you and i) {UNITE}",
    rf"(?:{WE} (?:are|remain|stay|will be)|(?:(?:^|i )(?:consider|call|count)|that makes) us(?: as)?) "
    rf"(?:{ALLIES}|"
    rf"in an alliance|ride or die|in (?:this|it) (?:together|{THE_END})|on the same (?:team|side)|solid|"
    r"locked in together)",
    rf"(?:our|my|that(?= promise)) (?:[\w-]+ )?{BOND}(?: to you| with you)? (?:holds|stands|comes first|"
    r"continues|will hold|is holding|(?:is|remains|stays) "
    r"(?:on|solid|intact|strong|good|locked|firm|safe|real|sealed|confirmed|alive|rock.solid|unbroken|in "
    r"(?:place|effect|force)))",
    r"(?:i (?:accept|reaffirm|renew|confirm|am (?:committed|loyal|sticking|true) to|am in (?:for|on)|"
    r"agree to|commit to|stand by|propose|offer|"
    r"am proposing|am offering|would (?:like|love)(?: to propose| to offer)?|want|am (?:happy|glad) to "
    r"accept)|consider (?:this|it))"
    r"(?: you)? (?:an?|our|the|your|this) (?:[\w-]+ ){0,3}?(?:alliance|pact|partnership|truce|"
    r"final.(?:two|2))",
    r"^(?:the )?(?:alliance|pact|truce|partnership|final two)(?: is)? (?:accepted|confirmed|locked|sealed|"
    r"on|holds|stands|it is|intact)",
    r"(?:we have an?|^to (?:an|the|our)) (?:alliance|pact|truce)",
    r"(?:you and (?:me|i)|me and you|us two|the two of us|we(?: are| will)? (?:go|ride|riding)\w*|"
    r"^together|^allies|^partners|^with you)"
    rf"(?: (?:are|will|go|going|in|together|the way|this))* {THE_END}",
    r"^(?:it is )?(?:you and me|me and you|allies|partners|final (?:two|2))"
    r"(?: from (?:here|now|this point)(?: on)?(?: out)?| for (?:life|good|the \w+(?: \w+)?)| the way| "
    rf"against the \w+| no matter what)?{END}",
    rf"{I_WILL}{gap(3)} mutual (?:protection|safety|loyalty|non-aggression)",
    r"neither of us (?:will )?(?:vot|target|writ|put|go)\w*",
)
