import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import dkim
import pytest

from referee.mail.mailbox import MailboxDown, Outgoing
from tests.mail.post_office import PostOffice


def test_mail_arrives_by_the_injected_clock_with_a_signature_that_dkimpy_accepts(tmp_path):
    office = PostOffice(tmp_path, clock=lambda: 1798804800.123456)
    mailbox = office.open("a@a.test")
    mailbox.send([Outgoing("1@a.test", "A+tag@a.test", "Hi", "Hello", 0.0)])
    (entry,) = mailbox.changes(None).entries
    raw, records = mailbox.download(entry), json.loads(office.dns_file.read_text())
    assert entry.received == 1798804800.123456
    assert raw.startswith(b"Received: by post-office.test; Fri, 01 Jan 2027 12:00:00")
    assert dkim.verify(raw, dnsfunc=lambda name, timeout: records[name.decode().rstrip(".")])


def test_domains_added_at_the_same_time_are_all_published(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: PostOffice(tmp_path).account(f"a@d{n % 8}.test"), range(16)))
    assert len(json.loads((tmp_path / "dns.json").read_text())) == 8


def test_an_address_is_never_a_path(post_office):
    post_office.account("/x/y@a.test")
    assert [path.parent.parent for path in post_office.folder.rglob("new")] == [post_office.folder]


def test_a_missing_maildir_is_an_outage_and_not_an_empty_inbox(post_office):
    mailbox = post_office.open("a@a.test")
    post_office.deliver("a@a.test", b"Subject: hi\r\n\r\n")
    listing = mailbox.changes(None)
    shutil.rmtree(post_office.folder / "a@a.test")
    for use in (lambda: mailbox.changes(listing.cursor), lambda: mailbox.download(listing.entries[0])):
        with pytest.raises(MailboxDown):
            use()
