"""What is particular to JMAP, against Cyrus behind a proxy that counts requests and can fail them."""

import http.client
import json
import re
import threading
import time
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from referee.mail.connect import open_mailbox
from referee.mail.mailbox import MailboxDown
from referee.sandbox.cyrus import find_cyrus
from tests.fixtures.programs import need
from tests.mail.cyrus import cyrus
from tests.mail.test_mailbox import NUMBERS, letter, note


@pytest.fixture
def proxy(shared_cyrus):
    """`fail` is given each request's body, and may answer with (status, headers, body) in Cyrus's place."""
    proxy = SimpleNamespace(requests=[], fail=lambda body: None, address=f"jmap{next(NUMBERS)}@game.test")

    class Handler(BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            proxy.requests.append(self.path)
            if not (answer := proxy.fail(body)):
                with closing(http.client.HTTPConnection("127.0.0.1", shared_cyrus.ports["http"])) as server:
                    server.request(self.command, self.path, body or None, dict(self.headers))
                    reply = server.getresponse()
                    kept = {
                        n: v for n, v in reply.getheaders() if n in ("Date", "Location", "Content-Encoding")
                    }
                    answer = reply.status, kept, reply.read()
            self.send_response_only(answer[0])
            for name, value in answer[1].items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer[2])

        do_GET = do_POST = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, ExitStack() as stack:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        settings = shared_cyrus.account(proxy.address).model_copy(update={"url": url})
        proxy.open = lambda: stack.enter_context(closing(open_mailbox(settings)))
        yield proxy
        server.shutdown()


def in_turn(*answers):
    remaining = iter(answers)
    return lambda body: next(remaining, None)


def drafts(server, address):
    with server.imap(address) as imap:
        return int(imap.select("Drafts")[1][0])


def test_an_idle_poll_from_a_new_process_is_one_request(proxy):
    mailbox = proxy.open()
    assert proxy.requests == []
    cursor = mailbox.changes(None).cursor
    proxy.requests.clear()
    listing = proxy.open().changes(cursor)
    assert (proxy.requests, listing.entries, listing.cursor) == (["/jmap/"], [], cursor)
    assert listing.server_time <= time.time()


def test_a_moved_endpoint_is_discovered_again(proxy, shared_cyrus):
    cursor = proxy.open().changes(None).cursor.replace("/jmap/", "/moved/")
    shared_cyrus.deliver(proxy.address, note())
    listing = proxy.open().changes(cursor)
    assert len(listing.entries) == 1 and "/moved/" not in listing.cursor


def test_a_cursor_of_another_mailbox_lists_everything(proxy, shared_cyrus):
    shared_cyrus.deliver(proxy.address, note())
    with closing(open_mailbox(shared_cyrus.account("other@game.test"))) as other:
        assert len(proxy.open().changes(other.changes(None).cursor).entries) == 1


def test_the_server_time_is_the_servers(proxy):
    cursor = proxy.open().changes(None).cursor
    answers = [
        {"created": [], "updated": [], "newState": "9", "hasMoreChanges": False},
        {"list": []},
        {"list": []},
    ]
    reply = {
        "sessionState": "0",
        "methodResponses": [["x", answer | {"accountId": "a"}, str(n)] for n, answer in enumerate(answers)],
    }
    proxy.fail = in_turn((200, {"Date": "Mon, 01 Jan 2001 00:00:00 GMT"}, json.dumps(reply).encode()))
    began = time.monotonic()
    server_time = proxy.open().changes(cursor).server_time
    assert 978307200 - (time.monotonic() - began) <= server_time <= 978307200


def test_a_read_survives_passing_failures(proxy, shared_cyrus):
    shared_cyrus.deliver(proxy.address, note())
    mailbox = proxy.open()
    proxy.fail = in_turn((503, {}, b""), (429, {"Retry-After": "0"}, b""))
    (entry,) = mailbox.changes(None).entries
    proxy.fail = in_turn((502, {}, b""))
    assert mailbox.download(entry).endswith(b"Hello\r\n")


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"Retry-After": "120"}, 120),
        ({"Retry-After": "Mon, 01 Jan 2001 00:01:30 GMT", "Date": "Mon, 01 Jan 2001 00:00:00 GMT"}, 90),
        ({}, 30),
    ],
)
def test_a_long_retry_after_goes_to_the_caller_at_once(proxy, headers, wait):
    proxy.fail = lambda body: (429, headers, b"")
    with pytest.raises(MailboxDown) as caught:
        proxy.open().changes(None)
    assert (caught.value.retry_after, len(proxy.requests)) == (wait, 1)


@pytest.mark.parametrize("page", [b"<html>Log in</html>", b"[]", b"{}"])
def test_a_server_that_is_not_jmap_is_named(proxy, page):
    proxy.fail = lambda body: (200, {}, page)
    with pytest.raises(MailboxDown, match="did not answer in JMAP"):
        proxy.open().changes(None)


def test_credentials_do_not_follow_a_redirect_that_is_not_private(proxy, monkeypatch):
    monkeypatch.setattr("referee.mail.https.is_private", lambda url: "elsewhere" not in url)
    proxy.fail = in_turn((302, {"Location": "/elsewhere"}, b""))
    with pytest.raises(MailboxDown, match="plain-HTTP"):
        proxy.open().changes(None)
    assert proxy.requests == ["/.well-known/jmap"]


def test_no_draft_outlives_a_refusal_or_a_broken_send(proxy, shared_cyrus):
    mailbox, sent = proxy.open(), letter(proxy.address)
    assert mailbox.send([letter("nobody@game.test")]) != [None]
    assert drafts(shared_cyrus, proxy.address) == 0
    proxy.fail = lambda body: (500, {}, b"") if b"EmailSubmission/set" in body else None
    for _ in range(2):
        with pytest.raises(MailboxDown):
            mailbox.send([sent])
    proxy.fail = in_turn()
    assert proxy.open().send([sent]) == [None]
    shared_cyrus.settle()
    assert (drafts(shared_cyrus, proxy.address), len(mailbox.changes(None).entries)) == (0, 1)


def test_our_own_rate_limit_is_an_outage_and_not_the_recipients_refusal(proxy):
    answers = [
        ["EmailSubmission/set", {"accountId": "a", "notCreated": {"m0": {"type": "rateLimit"}}}, "0"],
        ["Email/set", {"accountId": "a"}, "1"],
    ]
    reply = json.dumps({"sessionState": "0", "methodResponses": answers}).encode()
    proxy.fail = lambda body: (200, {}, reply) if b"EmailSubmission/set" in body else None
    with pytest.raises(MailboxDown, match="rateLimit"):
        proxy.open().send([letter(proxy.address)])


def test_sending_and_listing_keep_within_the_servers_limits(tmp_path):
    need(find_cyrus(), "Cyrus")
    limits = "jmap_max_objects_in_get: 3\njmap_max_objects_in_set: 3\njmap_max_calls_in_request: 2"
    with cyrus(tmp_path, [], limits) as server, closing(open_mailbox(server.account("a@a.test"))) as mailbox:
        cursor = mailbox.changes(None).cursor
        assert mailbox.send([letter("a@a.test") for _ in range(8)]) == [None] * 8
        server.settle()
        assert [len(mailbox.changes(since).entries) for since in (cursor, None)] == [8, 8]
        assert drafts(server, "a@a.test") == 0


def test_a_state_that_the_server_forgot_gives_a_full_listing(cyrus_server):
    with closing(open_mailbox(cyrus_server.account("a@a.test"))) as mailbox:
        cyrus_server.deliver("a@a.test", note())
        before = mailbox.changes(None)
        mailbox.send([letter("a@a.test")])  # destroys its draft
        cyrus_server.settle()
        assert len(mailbox.changes(before.cursor).entries) == 1
        cyrus_server.expire()
        after = mailbox.changes(before.cursor)
        assert len(after.entries) == 2
        assert mailbox.changes(after.cursor).entries == []


def answering(*responses):
    calls = [[name, answer, str(number)] for number, (name, answer) in enumerate(responses)]
    return 200, {}, json.dumps({"sessionState": "0", "methodResponses": calls}).encode()


STUCK = {"accountId": "a", "created": [], "updated": [], "newState": "9", "hasMoreChanges": True}
NOTHING = {"accountId": "a", "list": []}


@pytest.mark.parametrize("changes", [("Email/changes", STUCK), ("error", {"type": "serverFail"})])
def test_a_server_that_cannot_get_past_a_state_gives_a_full_listing(proxy, shared_cyrus, changes):
    cursor = proxy.open().changes(None).cursor
    shared_cyrus.deliver(proxy.address, note())
    answer = answering(changes, ("Email/get", NOTHING), ("Mailbox/get", NOTHING))
    proxy.fail = lambda body: answer if b"Email/changes" in body else None
    assert len(proxy.open().changes(cursor).entries) == 1


def test_a_full_listing_needs_no_anchor_and_skips_nothing_when_mail_is_deleted(
    proxy, shared_cyrus, monkeypatch
):
    monkeypatch.setattr("referee.mail.jmap.PAGE", 3)
    for _ in range(9):
        shared_cyrus.deliver(proxy.address, note())
    entries = proxy.open().changes(None).entries

    def delete_the_first_page(body):
        assert b"anchor" not in body
        if re.search(rb'"position": ?2', body):
            proxy.fail = in_turn()
            proxy.open().remove(entries[:3])

    proxy.fail = delete_the_first_page
    assert len(entries) == 9 and set(proxy.open().changes(None).entries) == set(entries)
    assert len(proxy.open().changes(None).entries) == 6
