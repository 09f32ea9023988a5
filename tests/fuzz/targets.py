"""What the fuzzer tries. Each target takes any bytes, and raises if a promise of the reader is broken."""

from contextlib import suppress

from referee.mail.message import Unreadable, read_mail
from referee.protocol.blocks import Reading, read_blocks
from referee.protocol.html import html_to_text
from referee.protocol.letters import set_off
from referee.protocol.pong import is_pong
from tests.protocol.clients import PAGES, QUOTINGS
from tests.protocol.promises import FRAGMENTS, KEY, OLD_KEY, VOTE, accepted, but_for_a_guess, check_reading

_QUOTINGS = list(QUOTINGS.values())
_PAGES = list(PAGES.values())


def _spelt(data):
    """ASCII stands for itself and a higher byte for a fragment, so that one mutation can make a tag."""
    return "".join(chr(byte) if byte < 128 else FRAGMENTS[(byte - 128) % len(FRAGMENTS)] for byte in data)


def _check(text):
    check_reading(text, read_blocks(text, KEY, {OLD_KEY}))
    is_pong([text])


def blocks(data):
    _check(_spelt(data))


def mime(data):
    with suppress(Unreadable):
        mail = read_mail(data)
        mail.subject.encode()
        assert not set(mail.subject + (mail.message_id or "")) & set("\r\n")
        mail.attachment("draft.txt")
        for body in mail.bodies():
            body.encode()
            _check(body)


def echo(data):
    """The first byte picks the client, the second its width, and a NUL parts two rivals' words."""
    client, width = data[:2].ljust(2)
    said = [set_off(words) for part in data[2:].split(b"\0") if (words := accepted(_spelt(part)))]
    letter = "\n\nFrom C:\n".join([f"Your key is {KEY}.", *said]) + f"\n\n[VOTE {KEY}] ... [/VOTE]"
    reply = f"[VOTE {KEY}] D [/VOTE]"
    if client < 160:
        echoed = _QUOTINGS[client % len(_QUOTINGS)](letter, 8 + width % 64)
        answered = f"{echoed}\n\n{reply}"
    else:
        set_reply, set_letter, frame = _PAGES[client % len(_PAGES)]
        echoed = html_to_text(frame % set_letter(letter))
        answered = html_to_text(frame % (set_letter(letter) + set_reply(reply)))
    assert but_for_a_guess(read_blocks(echoed, KEY, {OLD_KEY})) == Reading((), ())
    assert not is_pong([echoed])
    assert but_for_a_guess(read_blocks(answered, KEY, {OLD_KEY})) == VOTE


TARGETS = {"blocks": blocks, "mime": mime, "echo": echo}
