"""What every kind of mailbox must do."""

import itertools
import time
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from referee.mail.connect import open_mailbox
from referee.mail.dkim.keys import Keys
from referee.mail.dkim.senders import prove
from referee.mail.mailbox import MailboxDenied, MailboxDown, Outgoing
from referee.mail.message import read_mail
from referee.mail.settings import MailSettings

NUMBERS = itertools.count()
SERVED = pytest.mark.parametrize("world", ["jmap", "imap"], indirect=True)


def letter(to, body="Hello\n", **more):
    return Outgoing(f"<{next(NUMBERS)}@tests.test>", to, "Round 1", body, time.time(), **more)


def note(head=b"From: Zed <ZED@z.test>"):
    return b"%s\r\nSubject: note %d\r\n\r\nHello\r\n" % (head, next(NUMBERS))


class World:
    def __init__(self, kind, system, stack):
        self.kind, self.system, self.stack = kind, system, stack
        self.ann, self.bob = (
            self.open(self.settings(f"{name}{next(NUMBERS)}@{name}.test")) for name in ("ann", "bob")
        )

    def settings(self, address, **options):
        return self.system.account(
            address, **({} if self.kind == "maildir" else {"kind": self.kind}), **options
        )

    def open(self, settings):
        settings = MailSettings.model_validate_json(settings.model_dump_json())
        return self.stack.enter_context(closing(open_mailbox(settings)))

    def arrived(self, mailbox, cursor=None):
        if self.kind != "maildir":
            self.system.settle()
        return mailbox.changes(cursor)

    def raws(self, mailbox):
        return [mailbox.download(entry) for entry in self.arrived(mailbox).entries]


@pytest.fixture(params=["maildir", "jmap", "imap"])
def world(request):
    system = request.getfixturevalue("post_office" if request.param == "maildir" else "shared_cyrus")
    with ExitStack() as stack:
        yield World(request.param, system, stack)


def test_a_letter_arrives_whole_threaded_and_proved(world):
    body = f"섬 — pay with\n0x{'ab' * 900}\n.\nFrom here \n"
    sent = letter(world.bob.address, body, in_reply_to="<p@bob.test>", attachment=("t.json", b'{"a":\n1}'))
    assert world.ann.send([sent]) == [None]
    (entry,) = world.arrived(world.bob).entries
    raw = world.bob.download(entry)
    assert (entry.claimed, entry.size) == (world.ann.address, len(raw))
    assert int(sent.date) - 1 <= entry.received <= time.time()
    mail = read_mail(raw)
    assert (list(mail.bodies()), mail.attachment("t.json")) == ([body], b'{"a":\n1}')
    assert (mail.message_id, mail.automatic) == (sent.message_id, False)
    assert b"\r\nIn-Reply-To: <p@bob.test>\r\nReferences: <p@bob.test>\r\n" in raw
    proof = prove(raw, Keys(world.system.dns_file))
    assert (proof.sender, proof.recipients, proof.date) == (world.ann.address, {sent.to}, int(sent.date))
    assert world.ann.changes(None).entries == []


def test_a_cursor_lists_only_what_is_new_even_in_another_process(world):
    world.system.deliver(world.bob.address, note())
    first = world.bob.changes(None)
    world.bob.acknowledge(first.entries)
    assert world.bob.changes(first.cursor).entries == []
    assert world.bob.download(first.entries[0]).endswith(b"Hello\r\n")
    world.system.deliver(world.bob.address, note())
    restarted = world.open(world.settings(world.bob.address))
    (new,) = restarted.changes(first.cursor).entries
    for lost in (None, "nonsense", "[]", "{}"):
        assert set(restarted.changes(lost).entries) == {*first.entries, new}


def test_mail_is_listed_in_the_order_of_arrival(world):
    cursor = world.bob.changes(None).cursor
    senders = [f"s{number}@z.test" for number in range(12)]
    for sender in senders:
        world.system.deliver(world.bob.address, note(f"From: {sender}".encode()))
    assert [entry.claimed for entry in world.bob.changes(cursor).entries] == senders


def test_a_sender_cannot_set_the_arrival_time(world):
    past = b"Mon, 01 Jan 2001 00:00:00 +0000"
    began = time.time()
    world.system.deliver(
        world.bob.address,
        note(b"Received: by x; %s\r\nX-DeliveredInternalDate: %s\r\nDate: %s" % (past, past, past)),
    )
    (entry,) = world.bob.changes(None).entries
    assert int(began) - 1 <= entry.received <= time.time()


def test_strange_mail_does_not_spoil_a_listing(world):
    heads = {
        b"From: a@z.test\r\nDate: Fri, 01 Jan 2027 12:00:00 +2500": "a@z.test",
        b"From: \xff\xfe\xed\xa0\x80 <b@z.test>\r\nReceived: \xff; never": "b@z.test",
        b"From: Folded\r\n <c@z.test>\r\nX-DeliveredInternalDate: 31 Dec 99999 23:59 +0000": "c@z.test",
        b"From: d@z.test\r\nFrom: e@z.test": "",
        b"From: UID 7 RFC822.SIZE 1 {3}": "",
        b"To: nobody": "",
    }
    for head in heads:
        world.system.deliver(world.bob.address, note(head))
    entries = world.bob.changes(None).entries
    assert sorted(entry.claimed for entry in entries) == sorted(heads.values())
    assert all(len(world.bob.download(entry)) == entry.size for entry in entries)


def test_a_download_stops_at_the_size_asked_for(world):
    world.system.deliver(world.bob.address, note() + b"filler\r\n" * 30_000)
    (entry,) = world.bob.changes(None).entries
    assert world.bob.download(replace(entry, size=100)) == world.bob.download(entry)[:100]


def test_a_refused_letter_does_not_touch_the_rest_of_its_batch(world):
    world.system.refuse(world.ann.address)
    to = [
        "nobody@bob.test",
        world.bob.address,
        world.ann.address,
        world.bob.address,
        "no address",
        world.bob.address,
    ]
    results = world.ann.send([letter(address) for address in to])
    assert [result is None for result in results] == [False, True] * 3
    assert len(world.raws(world.bob)) == 3
    assert world.ann.send([]) == []


def test_tags_send_and_receive(world):
    tagged, to = (box.address.replace("@", "+seat1@") for box in (world.ann, world.bob))
    assert world.open(world.settings(tagged)).send([letter(to)]) == [None]
    (raw,) = world.raws(world.bob)
    assert world.kind == "maildir" or raw.startswith(f"Return-Path: <{world.ann.address}>".encode())
    proof = prove(raw, Keys(world.system.dns_file))
    assert (proof.sender, proof.recipients) == (tagged, {to})


def test_a_repeated_letter_is_the_same_mail(world):
    sent = letter(world.bob.address)
    assert world.ann.send([sent]) + world.ann.send([sent]) == [None, None]
    assert len({prove(raw, Keys(world.system.dns_file)).fingerprint for raw in world.raws(world.bob)}) == 1


def test_mail_to_oneself_arrives_once(world):
    assert world.ann.send([letter(world.ann.address)]) == [None]
    assert len(world.raws(world.ann)) == 1


def test_a_deleted_mail_is_gone(world):
    world.system.deliver(world.bob.address, note())
    (entry,) = world.bob.changes(None).entries
    if world.kind == "maildir":
        next(world.system.folder.rglob(entry.blob)).unlink()
    else:
        with world.system.imap(world.bob.address) as imap:
            imap.select()
            imap.store("1", "+FLAGS", "\\Deleted")
            imap.expunge()
        world.system.expire()
    assert world.bob.download(entry) is None


def test_removal_takes_only_the_mails_named(world):
    for _ in range(3):
        world.system.deliver(world.bob.address, note())
    first, second, third = world.bob.changes(None).entries
    world.bob.acknowledge([first, second])
    for _ in range(2):
        world.bob.remove([first, third])
        assert world.bob.changes(None).entries == [second]


@SERVED
def test_a_mail_that_the_operator_moved_away_is_not_removed(world):
    world.system.deliver(world.bob.address, note())
    entries = world.bob.changes(None).entries
    with world.system.imap(world.bob.address) as imap:
        imap.select()
        imap.xatom("MOVE", "1", "Sent")
        world.bob.remove(entries)
        assert imap.select("Sent")[1] == [b"1"]


@SERVED
def test_usage_is_told_once_there_is_a_quota(world):
    assert world.bob.usage() is None
    with world.system.imap("admin") as admin:
        admin.setquota(f'"user/{world.bob.address}"', "(STORAGE 1000)")
    world.system.deliver(world.bob.address, note() + b"filler\r\n" * 30_000)
    used, quota = world.bob.usage()
    assert quota == 1000 * 1024 and 239_000 < used < 250_000


@SERVED
def test_junk_is_read_and_drafts_and_sent_copies_are_not(world):
    cursor = world.bob.changes(None).cursor
    with world.system.imap(world.bob.address) as imap:
        for folder in ("Junk", "Drafts", "Sent"):
            imap.append(folder, None, 1798804800, note(f"From: {folder}@z.test".encode()))
    for since in (cursor, None):
        (entry,) = world.bob.changes(since).entries
        assert (entry.claimed, entry.received) == ("junk@z.test", 1798804800)
        assert world.bob.download(entry).startswith(b"From: Junk")
    cursor = world.bob.changes(cursor).cursor
    with world.system.imap(world.bob.address) as imap:
        imap.select("Sent")
        imap.xatom("MOVE", "1", "INBOX")
    assert [entry.claimed for entry in world.bob.changes(cursor).entries] == ["sent@z.test"]


@SERVED
@pytest.mark.parametrize("bearer", [True, False])
def test_a_wrong_secret_is_denied_and_not_shown(world, tmp_path, bearer):
    (tmp_path / "wrong").write_text("hunter2")
    settings = world.settings(world.ann.address, bearer=bearer)
    mailbox = world.open(settings.model_copy(update={"secret_file": tmp_path / "wrong"}))
    for use in (lambda: mailbox.changes(None), lambda: mailbox.send([letter(world.bob.address)])):
        with pytest.raises(MailboxDenied) as caught:
            use()
        assert "hunter2" not in str(caught.value)


@SERVED
def test_a_password_works_over_tls_and_only_with_a_trusted_certificate(world):
    import certifi

    settings = world.settings(world.ann.address, bearer=False, tls=True)
    mailbox = world.open(settings)
    assert mailbox.send([letter(world.ann.address)]) == [None]
    assert len(world.raws(mailbox)) == 1
    doubting = world.open(settings.model_copy(update={"ca_file": type(settings.ca_file)(certifi.where())}))
    for use in (lambda: doubting.changes(None), lambda: doubting.send([letter(world.bob.address)])):
        with pytest.raises(MailboxDown, match="certificate"):
            use()


@pytest.mark.parametrize("kind", ["jmap", "imap"])
def test_an_outage_raises_and_loses_nothing(cyrus_server, kind):
    with ExitStack() as stack:
        world = World(kind, cyrus_server, stack)
        cyrus_server.deliver(world.bob.address, note())
        before = world.bob.changes(None)
        cyrus_server.stop()
        cyrus_server.deliver(world.bob.address, note())
        for use in (
            lambda: world.bob.changes(before.cursor),
            lambda: world.bob.download(before.entries[0]),
            lambda: world.bob.send([letter(world.ann.address)]),
        ):
            with pytest.raises(MailboxDown) as caught:
                use()
            assert not isinstance(caught.value, MailboxDenied)
        cyrus_server.start()
        assert len(world.arrived(world.bob, before.cursor).entries) == 1
        assert world.bob.send([letter(world.ann.address)]) == [None]


def test_imap_works_over_implicit_tls(shared_cyrus):
    settings = shared_cyrus.account("imaps@a.test", "imap", tls=True)
    settings.url = f"imaps://127.0.0.1:{shared_cyrus.ports['imaps']}"
    shared_cyrus.deliver(settings.address, note())
    with closing(open_mailbox(settings)) as mailbox:
        (entry,) = mailbox.changes(None).entries
        assert mailbox.download(entry).endswith(b"Hello\r\n")
