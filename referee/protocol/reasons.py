"""Why a block was dropped, and how to mend it.

A bounce prints these and may be echoed back, so none holds a bracket or a think marker.
"""

NO_KEY = "its opening tag has no key; put the key of the latest letter after the name"
WRONG_KEY = "its key is not the one in force; copy the key from the latest letter"
KEY_FOR_STRANGER = "no key is in force for this address; join a lobby first"
LATE = "it has the key of an earlier letter; send it again with the key of the latest one"
QUOTED = "it opens on a quoted line; write it on a line of your own, outside the quotation"
UNKNOWN_NAME = "no block has this name; use one of the forms in the letter"
SURPLUS = "its opening tag holds more than the name and the key; put the rest between the two tags"
NO_RECIPIENT = (
    "its opening tag must name exactly one seat; put that seat's letter after the name, one block a seat"
)
BRACKETS = "its opening tag is not between two square brackets; copy the form from the letter"
UNCLOSED = "it has no closing tag; end it with a slash and its name in square brackets"
WRONG_CLOSE = "its closing tag does not match its opening tag; close it with a slash and the same name"
UNOPENED = "it has a closing tag but no opening tag; begin it as the form does"
EMPTY = "it is empty; write between the two tags, or leave the block out"
GARBLED = "its text has a character that could not be decoded; send the mail as UTF-8, and label it so"
NOT_A_SEAT = "it must hold exactly one seat's letter and nothing else"
NOT_A_WORD = "it must hold exactly one of the words in its form and nothing else"
CONFLICT = "the mail has two different ones; send only the one that you mean"
HOLDS_KEY = "its text holds your secret key; take the key and any quoted letter out of the text"
HOLDS_TAG = (
    "its text holds another tag; close each block before the next, and name blocks without square brackets"
)
HOLDS_KEY_SHAPE = "its text has something shaped like a key in square brackets; take those brackets out"
HOLDS_MARKUP = "its text has HTML markup after an opening square bracket; take out the one or the other"
HOLDS_THINKING = "its text holds a think tag; keep your reasoning outside the block"
NESTED = "it stands inside another block; close each block before the next"
UNENDED_THINKING = "it follows a think tag that is never closed; close your reasoning before the blocks"
DRAFT = "it stands before a closing think tag, so it counts as reasoning; send it after that tag"
