"""Mailboxes that do not behave as Cyrus does."""

from contextlib import closing

import pytest

from referee.mail.connect import open_mailbox
from referee.mail.mailbox import MailboxDenied, Throttled
from referee.mail.refusals import refusal
from tests.mail.providers import imap_refusing, stalwart_before
from tests.mail.test_mailbox import NUMBERS, letter


def opened(settings, **changes):
    return closing(open_mailbox(settings.model_copy(update=changes)))


def test_a_letter_that_stalwart_created_but_refused_is_not_sent(shared_cyrus):
    us, them = (shared_cyrus.account(f"{name}{next(NUMBERS)}@a.test") for name in ("us", "them"))
    with (
        stalwart_before(shared_cyrus, us.address, allowance=3) as stalwart,
        opened(us, url=stalwart.url) as box,
    ):
        *results, unknown = box.send([*(letter(them.address) for _ in range(5)), letter("nobody@a.test")])
    assert [type(result) for result in results] == [type(None)] * 3 + [Throttled] * 2
    assert unknown == "550 5.1.2 Mailbox does not exist." and not isinstance(unknown, Throttled)
    shared_cyrus.settle()
    with opened(them) as box:
        assert len(box.changes(None).entries) == 3


def test_a_tag_stands_in_from_and_the_identity_in_the_envelope(shared_cyrus):
    plain = f"us{next(NUMBERS)}@a.test"
    tagged = shared_cyrus.account(plain.replace("@", "+island@"))
    with stalwart_before(shared_cyrus, plain) as stalwart, opened(tagged, url=stalwart.url) as box:
        assert box.send([letter(plain)]) == [None]
        shared_cyrus.settle()
        assert [entry.claimed for entry in box.changes(None).entries] == [tagged.address]


@pytest.mark.parametrize(
    ("reply", "throttled"),
    [
        ("452 4.4.5 Rate limit exceeded, try again later.", True),
        ("forbiddenMailFrom Server rejected MAIL-FROM: 452 4.4.5 Rate limit exceeded", True),
        ("450 4.7.1 Error: too much mail from 192.0.2.1", True),
        ("454 Throttling failure: Maximum sending rate exceeded", True),
        ("452 4.3.1 Insufficient system storage", True),
        ("450 4.1.2 <a@b.test>: Recipient address rejected: Domain not found", False),
        ("452 4.2.2 The mailbox is over its limit", False),
        ("451 <rate.limit@b.test> Temporary local problem", False),
        ("451 4.4.3 Temporary lookup failure for mx.rate-limit.test", False),
        ("550 5.7.1 Rate limit exceeded", False),
    ],
)
def test_only_a_refusal_for_our_own_rate_is_a_throttle(reply, throttled):
    assert isinstance(refusal(reply), Throttled) == throttled


@pytest.mark.parametrize("refused", [b"AUTHENTICATE", b"LOGIN"])
def test_imap_uses_the_login_that_the_server_takes(shared_cyrus, refused):
    account = shared_cyrus.account("login@a.test", "imap")
    with (
        imap_refusing(shared_cyrus, [refused], lambda line: b"[AUTHENTICATIONFAILED] Not so") as url,
        opened(account, url=url) as box,
    ):
        assert box.changes(None).entries == []


@pytest.mark.parametrize("secret", ["hunter2", "hun\"ter'2\\"])
def test_a_refused_login_shows_the_servers_words_less_the_secret(shared_cyrus, tmp_path, secret):
    (tmp_path / "secret").write_text(secret)
    account = shared_cyrus.account("login@a.test", "imap")

    def words(line):
        return b"[ALERT] Application-specific password required. You said: " + line

    with (
        imap_refusing(shared_cyrus, [b"LOGIN", b"AUTHENTICATE"], words) as url,
        opened(account, url=url, secret_file=tmp_path / "secret") as box,
        pytest.raises(MailboxDenied) as caught,
    ):
        box.changes(None)
    assert "([ALERT] Application-specific password required" in str(caught.value)
    assert "[secret]" in str(caught.value) and "hun" not in str(caught.value)
