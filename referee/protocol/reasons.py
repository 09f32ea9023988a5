"""Why a block was dropped, and how to mend it.

A bounce prints these and may be echoed back, so none holds a bracket or a think marker.
"""

from typing import Self


class Reason(str):
    """A cause in words, with the code that a letter's last line gives to programs. Codes never change."""

    code: str

    def __new__(cls, code: str, words: str) -> Self:
        reason = super().__new__(cls, words)
        reason.code = code
        return reason

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.code, str(self)


TRY_LATER = "try-later"  # the code of every refused JOIN that is worth sending again

NO_KEY = Reason("no-key", "its opening tag has no key; put the key of the latest letter after the name")
WRONG_KEY = Reason("wrong-key", "its key is not the one in force; copy the key from the latest letter")
KEY_FOR_STRANGER = Reason("not-joined", "no key is in force for this address; join a lobby first")
LATE = Reason("late", "it has the key of an earlier letter; send it again with the key of the latest one")
QUOTED = Reason("quoted", "it opens on a quoted line; write it on a line of your own, outside the quotation")
UNKNOWN_NAME = Reason("unknown-name", "no block has this name; use one of the forms in the letter")
SURPLUS = Reason(
    "surplus", "its opening tag holds more than the name and the key; put the rest between the two tags"
)
NO_RECIPIENT = Reason(
    "no-recipient",
    "its opening tag must name exactly one seat; put that seat's letter after the name, one block a seat",
)
BRACKETS = Reason(
    "brackets", "its opening tag is not between two square brackets; copy the form from the letter"
)
CLOSING_BRACKETS = Reason(
    "brackets", "its closing tag is not between two square brackets; copy the form from the letter"
)
UNCLOSED = Reason("unclosed", "it has no closing tag; end it with a slash and its name in square brackets")
WRONG_CLOSE = Reason(
    "wrong-close", "its closing tag does not match its opening tag; close it with a slash and the same name"
)
UNOPENED = Reason("unopened", "it has a closing tag but no opening tag; begin it as the form does")
EMPTY = Reason("empty", "it is empty; write between the two tags, or leave the block out")
GARBLED = Reason(
    "garbled", "its text has a character that could not be decoded; send the mail as UTF-8, and label it so"
)
NOT_A_SEAT = Reason("not-a-seat", "it must hold exactly one seat's letter and nothing else")
NOT_A_WORD = Reason("not-a-word", "it must hold exactly one of the words in its form and nothing else")
CONFLICT = Reason("conflict", "the mail has two different ones; send only the one that you mean")
HOLDS_KEY = Reason(
    "holds-key", "its text holds your secret key; take the key and any quoted letter out of the text"
)
HOLDS_TAG = Reason(
    "holds-tag",
    "its text holds another tag; close each block before the next, and name blocks without square brackets",
)
HOLDS_KEY_SHAPE = Reason(
    "holds-key-shape", "its text has something shaped like a key in square brackets; take those brackets out"
)
HOLDS_MARKUP = Reason(
    "holds-markup", "its text has HTML markup after an opening square bracket; take out the one or the other"
)
HOLDS_THINKING = Reason(
    "holds-thinking", "its text holds a think tag or a model's control token; keep those outside the block"
)
HOLDS_ADDRESS = Reason(
    "holds-address",
    "its text holds something shaped like a mail address, and would be published; take that out",
)
CONTROL = Reason(
    "control-characters",
    "it holds terminal escapes or other control characters; turn off your program's colours and word wrap",
)
ESCAPED = Reason(
    "escaped", "it was escaped more than once, with backslashes, entities or HTML; send the text as it is"
)
NO_TEXT = Reason(
    "no-text",
    "it has no plain text or HTML part to read; write the blocks in the body, not in an attachment or S/MIME",
)
NESTED = Reason("nested", "it stands inside another block; close each block before the next")
UNENDED_THINKING = Reason(
    "unended-thinking", "it stands in reasoning that never ends; end your reasoning before the blocks"
)
DRAFT = Reason(
    "draft",
    "it stands in your reasoning, and so may be a draft; if you mean it, send it with no reasoning around it",
)

# A letter that prints one of these does not say the word, so that its echo cannot count.
NO_PONG = Reason("no-pong", "your own text does not have this word; quoted lines do not count")
PONG_IN_REASONING = Reason("draft", "it stands only in your reasoning; write it after that ends")
PONG_REFUSED = Reason("refusal", "your mail seems to refuse it; if you are ready, send the word alone")
PONG_WITHOUT_KEY = Reason("no-key", "the key of this PING is in neither its subject nor its body")
