"""JMAP against a bare script that makes the same calls to Cyrus, and the cost of a mail on Maildir.

python -m tests.benchmarks.mailboxes
"""

import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import requests

from referee.mail.compose import compose
from referee.mail.connect import open_mailbox
from referee.mail.dkim.keys import Keys
from referee.mail.dkim.senders import prove
from referee.mail.https import acknowledge_now
from referee.mail.jmap import PROPERTIES
from referee.mail.mailbox import Outgoing
from tests.mail.cyrus import cyrus
from tests.mail.post_office import PostOffice

US, THEM = "referee@game.test", "ann@a.test"
BODY = "| A line of a letter — about as long as most of them are, give or take.\n" * 50
NUMBERS = itertools.count()
IDLE_POLL = """
import sys
from referee.mail.connect import open_mailbox
from referee.mail.settings import MailSettings
assert not open_mailbox(MailSettings.model_validate_json(sys.argv[1])).changes(sys.argv[2]).entries
"""


def letters(count, to):
    return [Outgoing(f"{next(NUMBERS)}@game.test", to, "Round 1", BODY, time.time()) for _ in range(count)]


def seconds(work, clock=time.perf_counter):
    began = clock()
    work()
    return clock() - began


class Bare:
    """No retries, no checks, no DKIM, and letters that are already composed."""

    def __init__(self, settings):
        self.url, self.http = f"{settings.url}/jmap", requests.Session()
        self.http.trust_env = False
        self.http.headers.update(
            {"Authorization": f"Bearer {settings.secret()}", "Accept-Encoding": "identity"}
        )
        folders, identities = self.call(("Mailbox/get", {}), ("Identity/get", {}))
        self.drafts = next(folder["id"] for folder in folders["list"] if folder["role"] == "drafts")
        self.identity = identities["list"][0]["id"]

    def call(self, *calls):
        request = {
            "using": [f"urn:ietf:params:jmap:{name}" for name in ("core", "mail", "submission")],
            "methodCalls": [
                [name, {"accountId": US, **given}, str(n)] for n, (name, given) in enumerate(calls)
            ],
        }
        return [
            answer for _, answer, _ in self.http.post(f"{self.url}/", json=request).json()["methodResponses"]
        ]

    def state(self):
        return self.call(("Email/get", {"ids": []}))[0]["state"]

    def read(self, state):
        created = {"resultOf": "0", "name": "Email/changes", "path": "/created"}
        _, got = self.call(
            ("Email/changes", {"sinceState": state}),
            ("Email/get", {"#ids": created, "properties": PROPERTIES}),
        )
        return [self.download(mail["blobId"]) for mail in got["list"]]

    def download(self, blob):
        response = self.http.get(f"{self.url}/download/{US}/{blob}/m", stream=True)
        acknowledge_now(response.raw.connection.sock)
        return response.content

    def send(self, raws):
        kind = {"Content-Type": "message/rfc822"}
        blobs = [
            self.http.post(f"{self.url}/upload/{US}/", raw, headers=kind).json()["blobId"] for raw in raws
        ]
        imports = {
            f"m{n}": {"blobId": blob, "mailboxIds": {self.drafts: True}} for n, blob in enumerate(blobs)
        }
        drafts = [
            draft["id"] for draft in self.call(("Email/import", {"emails": imports}))[0]["created"].values()
        ]
        submission = {
            "identityId": self.identity,
            "envelope": {"mailFrom": {"email": US}, "rcptTo": [{"email": THEM}]},
        }
        calls = [
            ("EmailSubmission/set", {"create": {"s": submission | {"emailId": draft}}}) for draft in drafts
        ]
        assert all(answer["created"] for answer in self.call(*calls, ("Email/set", {"destroy": drafts}))[:-1])


def download(mailbox, cursor):
    entries = mailbox.changes(cursor).entries
    mailbox.acknowledge(entries)
    return [mailbox.download(entry) for entry in entries]


def intake(mailbox, cursor, keys):
    assert {prove(raw, keys).sender for raw in download(mailbox, cursor)} in ({US}, {THEM})


def compare(name, ours, bare, count, between=lambda: None):
    pairs = []
    for turn in range(9):
        times = {}
        for work in (ours, bare) if turn % 2 else (bare, ours):
            times[work] = seconds(work)
            between()
        pairs.append((times[ours], times[bare]))
    ratio, each = median(a / b for a, b in pairs), median(a for a, _ in pairs) / count
    print(f"{name}: {ratio:.2f} times the bare script ({each * 1000:.1f} ms a mail; median of 9 pairs)")


def jmap(folder):
    with cyrus(folder, [US, THEM]) as server:
        settings, keys = server.account(US), Keys(server.dns_file)
        mailbox, bare = open_mailbox(settings), Bare(settings)
        cursor, state = mailbox.changes(None).cursor, bare.state()
        for letter in letters(200, US):
            server.deliver(US, server.sign(compose(letter, THEM), "a.test"))
        compare("JMAP intake", lambda: download(mailbox, cursor), lambda: bare.read(state), 200)
        compare("JMAP intake with DKIM", lambda: intake(mailbox, cursor, keys), lambda: bare.read(state), 200)
        batches = iter([[compose(letter, US) for letter in letters(12, THEM)] for _ in range(9)])
        compare(
            "JMAP sending",
            lambda: mailbox.send(letters(12, THEM)),
            lambda: bare.send(next(batches)),
            12,
            server.settle,
        )
        command = [sys.executable, "-c", IDLE_POLL, settings.model_dump_json(), mailbox.changes(None).cursor]
        idle = median(seconds(lambda: subprocess.run(command, check=True)) for _ in range(7))
        print(f"An idle JMAP poll as a whole process: {idle:.2f} s (median of 7)")


def maildir(folder):
    office = PostOffice(folder)
    us, them, batch = office.open(US), office.open(THEM), letters(6000, THEM)
    sending = seconds(lambda: us.send(batch), time.process_time)
    reading = seconds(lambda: intake(them, None, Keys(office.dns_file)), time.process_time)
    print(f"Maildir, 6,000 mails, CPU: {sending:.1f} s to write and sign, {reading:.1f} s to read and prove")


if __name__ == "__main__":
    for benchmark in (jmap, maildir):
        with tempfile.TemporaryDirectory() as scratch:
            benchmark(Path(scratch))
