import email
import email.policy
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.mail.compose import Unsendable, compose
from referee.mail.mailbox import Outgoing

ME = "referee@game.test"
LETTER = Outgoing("1@game.test", "ann@a.test", "Round 1", "Hello\n", 1798804800.0)
PLAIN = [
    "From",
    "To",
    "Subject",
    "Date",
    "Message-ID",
    "MIME-Version",
    "Content-Type",
    "Content-Transfer-Encoding",
]
awkward = st.lists(
    st.sampled_from(["\n", " ", "\t", ".", "=", "=?", "é", "\0", "From ", "0x" + "ab" * 600]) | st.text()
)
texts = awkward.map("".join)


def read(letter):
    return email.message_from_bytes(compose(letter, ME).replace(b"\r\n", b"\n"), policy=email.policy.default)


@given(texts)
def test_any_body_arrives_whole_in_lines_that_smtp_carries(body):
    letter = replace(LETTER, body=body.replace("\r", "") + "\n")
    raw = compose(letter, ME)
    assert raw.isascii() and max(map(len, raw.split(b"\r\n"))) <= 998
    assert read(letter).get_content() == letter.body


@given(texts, texts)
def test_no_subject_or_parent_adds_a_header(subject, parent):
    injected = "\r\nBcc: rival@b.test"
    message = read(replace(LETTER, subject=subject + injected, in_reply_to=f"<{parent}>{injected}"))
    assert message.keys() == PLAIN and message.get_content() == "Hello\n"


@pytest.mark.parametrize("subject", ["섬 — round 1 k7q2m9x4", "=?utf-8?q?x?=", "long " * 300 + "end"])
def test_a_subject_reads_back(subject):
    assert read(replace(LETTER, subject=subject))["Subject"] == subject


@pytest.mark.parametrize("parent", ["<p@a.test>", "p@a.test"])
def test_a_reply_is_threaded(parent):
    message = read(replace(LETTER, in_reply_to=parent))
    assert message["In-Reply-To"] == message["References"] == "<p@a.test>"


@pytest.mark.parametrize("name", ["transcript.json", '섬 "1".bin'])
def test_an_attachment_keeps_its_bytes(name):
    message = read(replace(LETTER, attachment=(name, bytes(range(256)))))
    (file,) = message.iter_attachments()
    assert (file.get_filename(), file.get_content()) == (name, bytes(range(256)))
    assert message.get_body().get_content() == "Hello\n"


@pytest.mark.parametrize(
    "change",
    [
        {"to": "a@a.test\r\nBcc: b@b.test"},
        {"to": "a@a.test, b@b.test"},
        {"message_id": "a b"},
    ],
)
def test_a_malformed_letter_is_refused(change):
    with pytest.raises(Unsendable):
        compose(replace(LETTER, **change), ME)
