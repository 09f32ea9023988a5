"""Secrets that expire: a command that gives them, and Atomic Mail's login."""

import sys
from contextlib import closing

import pytest

from referee.errors import UserError
from referee.mail.atomic import atomic_tokens
from referee.mail.connect import open_mailbox
from referee.mail.mailbox import MailboxDenied, MailboxDown
from referee.mail.settings import MailSettings
from referee.operations.doctor.mail import check_mailbox
from referee.sandbox.cyrus import find_cyrus
from referee.settings.referee import Settings, load_settings
from referee.settings.writing import write_toml
from tests.fixtures.programs import need
from tests.mail.atomic_mail import atomic_mail_before
from tests.mail.cyrus import cyrus
from tests.mail.test_mailbox import NUMBERS, letter

NEXT_LINE = ["sh", "-c", "head -1 secrets; sed -i '$!{1d}' secrets; echo run >> runs"]


def commanded(folder, account, *secrets):
    """A mailbox whose command gives these secrets in turn, from files beside its configuration."""
    (folder / "secrets").write_text("".join(f"{secret}\n" for secret in secrets))
    mail = account.model_copy(update={"secret_file": None, "secret_command": NEXT_LINE})
    return closing(open_mailbox(load_settings(write_toml(folder / "referee.toml", {"mail": mail})).mail))


@pytest.mark.parametrize("kind", ["jmap", "imap"])
@pytest.mark.parametrize("first", ["reading", "sending"])
def test_the_command_runs_again_only_when_its_secret_is_refused(tmp_path, shared_cyrus, kind, first):
    account = shared_cyrus.account(f"renewed{next(NUMBERS)}@a.test", kind)
    with commanded(tmp_path, account, "old", account.secret()) as box:
        act = {"reading": lambda: box.changes(None), "sending": lambda: box.send([letter(account.address)])}
        act[first]()
        act["sending" if first == "reading" else "reading"]()
        shared_cyrus.settle()
        [entry] = box.changes(None).entries
        assert b"Hello" in box.download(entry)
    assert (tmp_path / "runs").read_text().count("run") == 2


@pytest.mark.parametrize(
    ("script", "cause"),
    [("print('hunter2'); exit('hunter2')", "exited with status 1"), ("print()", "printed no secret")],
)
def test_a_command_that_fails_is_an_outage_and_shows_nothing_that_it_printed(script, cause):
    mail = MailSettings(
        address="a@a.test", url="http://127.0.0.1", secret_command=[sys.executable, "-c", script]
    )
    with pytest.raises(MailboxDown, match=cause) as caught:
        mail.secret()
    assert "hunter2" not in f"{caught.value} {mail!r}"


def test_a_command_line_given_as_one_argument_is_explained():
    mail = MailSettings(address="a@a.test", url="http://127.0.0.1", secret_command=["echo hunter2"])
    with pytest.raises(UserError, match="each argument as an item") as caught:
        mail.secret()
    assert "hunter2" not in str(caught.value)


@pytest.fixture
def atomic(shared_cyrus):
    with atomic_mail_before(shared_cyrus) as server:
        yield server


def test_atomic_mail_is_known_by_its_host():
    assert MailSettings(address="a@a.test", url="https://api.atomicmail.ai").atomic_login == (
        "https://auth.atomicmail.ai"
    )
    assert MailSettings(address="a@a.test", url="https://api.atomicmail.ai.a.test").atomic_login is None


def test_a_refused_token_costs_one_call_and_only_a_refused_session_new_work(atomic):
    account = atomic.account(f"atomic{next(NUMBERS)}@a.test")
    with closing(open_mailbox(account)) as box:
        assert box.changes(None).entries == []
        atomic.expire("capability")
        assert box.send([letter(account.address)]) == [None]
        assert atomic.issued == {"challenge": 1, "session": 1, "capability": 2}
        atomic.cyrus.settle()
        [entry] = box.changes(None).entries
        atomic.expire("capability", "session")
        assert b"Hello" in box.download(entry)
        assert atomic.issued == {"challenge": 2, "session": 2, "capability": 3}


def test_tokens_and_sessions_are_replaced_before_they_run_out(atomic):
    now = 0
    tokens = atomic_tokens(atomic.account("timely@a.test"), atomic.url, lambda: now)
    for now, issued in ((0, (1, 1)), (90, (1, 1)), (119, (1, 2)), (3599, (2, 3))):  # noqa: B007
        tokens.use(str)
        assert (atomic.issued["session"], atomic.issued["capability"]) == issued


def test_a_wrong_api_key_is_a_refused_login(atomic):
    account = atomic.account("wrong@a.test")
    account.secret_file.write_text("not the key")
    with closing(open_mailbox(account)) as box, pytest.raises(MailboxDenied, match="HTTP 401"):
        box.changes(None)
    assert atomic.issued == {"challenge": 1}


def test_doctor_names_each_call_that_a_server_lacks(tmp_path, atomic):
    settings = Settings(data=tmp_path, mail=atomic.account("lacking@a.test"))
    assert {finding.state for finding in check_mailbox(settings, wait=30)} == {"ok"}
    atomic.lacks = {"Email/import", "Email/changes"}
    [finding] = check_mailbox(settings, wait=30)
    assert finding.state == "fail"
    assert finding.found.endswith("refuses Email/changes (unknownMethod), Email/import (unknownMethod)")


def test_an_account_with_only_an_inbox_can_send(tmp_path):
    need(find_cyrus(), "Cyrus")
    with cyrus(tmp_path, extra_config=r"specialuse_protect: \Archive") as server:
        account = server.account("bare@a.test")
        with server.imap(account.address) as imap:
            assert [imap.delete(name)[0] for name in ("Drafts", "Sent", "Junk")] == ["OK"] * 3
        with closing(open_mailbox(account)) as box:
            assert box.send([letter(account.address)]) == [None]
            server.settle()
            assert len(box.changes(None).entries) == 1
