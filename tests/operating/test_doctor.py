import json
import time
from dataclasses import replace
from types import SimpleNamespace

import dns.exception
import dns.resolver
import pytest
from eth_account import Account

from referee.mail.jmap import JmapMailbox
from referee.mail.settings import MailSettings
from referee.operations.doctor import mail as mail_checks
from referee.operations.doctor.chain import check_chain
from referee.operations.doctor.dns import check_dns
from referee.operations.doctor.run import examine
from referee.post import outbox
from referee.settings.referee import Settings
from referee.settings.writing import write_toml
from tests.chain.relay import relay_to
from tests.operating.desk import referee, succeed, until

LOBBIES = {"island": {"game": "island"}}


def failures(findings):
    failed = {finding.check: finding for finding in findings if finding.state == "fail"}
    assert all(finding.fix for finding in failed.values())
    return {check: finding.found for check, finding in failed.items()}


def test_a_sound_set_up_passes_on_cyrus_and_anvil(tmp_path, shared_cyrus, anvil):
    lobbies = {"island": {"game": "island", "staked": True}}
    mail = shared_cyrus.account("doctor@sound.test")
    write_toml(tmp_path / "referee.toml", {"mail": mail, "chain": anvil.settings, "lobbies": lobbies})
    report = json.loads(succeed(tmp_path, "doctor", "--json"))
    passed = {check["check"] for check in report["checks"] if check["state"] == "ok"}
    assert passed == {
        *("data", "quota", "mailbox", "clock", "jmap", "identity", "round trip", "dkim"),
        *("key", "node", "token", "pot", "calls", "gas"),
    }
    assert not (tmp_path / "data").exists()


def test_the_test_mail_does_not_disturb_a_running_daemon(free):
    with free.running() as daemon:
        assert "ok    dkim" in free.succeed("doctor")
        agent = free.agent("ann@agent.test")
        agent.send("[JOIN] island [/JOIN]")
        until(agent.fetch)
        daemon.terminate()
        assert (daemon.wait(30), daemon.stderr.read()) == (0, "")
    assert outbox.sent_by_kind(free.db) == {"invitation": 1}


def test_the_example_mailbox_is_never_contacted(tmp_path):
    succeed(tmp_path, "init", "--preset", "free")
    done = referee(tmp_path, "doctor")
    assert done.returncode == 1
    assert "FAIL  mailbox     the settings still name the example's\n" in done.stdout


@pytest.mark.parametrize("kind", ["jmap", "imap"])
def test_faults_of_a_real_mailbox_are_named(tmp_path, shared_cyrus, kind):
    mail = shared_cyrus.account(f"doctor@{kind}.test", kind)

    def faults(**changes):
        settings = Settings(data=tmp_path, mail=mail.model_copy(update=changes), lobbies=LOBBIES)
        return failures(examine(settings, wait=30))

    assert faults() == {}
    wrong, empty = tmp_path / "wrong", tmp_path / "dns.json"
    wrong.write_text("not the secret")
    wrong.chmod(0o640)
    assert faults(secret_file=wrong).keys() == {"secrets", "mailbox"}
    empty.write_text("{}")
    assert "key-published" in faults(dns_file=empty)["dkim"]
    shared_cyrus.refuse(mail.address)
    assert "refused a mail" in faults()["round trip"]


def test_a_wrong_clock_and_a_mail_that_never_comes_are_named(tmp_path, shared_cyrus, monkeypatch):
    changes = JmapMailbox.changes
    monkeypatch.setattr(
        JmapMailbox, "changes", lambda *of: replace(changes(*of), entries=[], server_time=time.time() + 300)
    )
    settings = Settings(data=tmp_path, mail=shared_cyrus.account("doctor@clock.test"))
    found = failures(mail_checks.check_mailbox(settings, wait=0.1))
    assert "s behind the mail server" in found["clock"]
    assert "did not arrive" in found["round trip"]


def test_a_quota_that_no_table_fits_is_named(free):
    free.restart(limits={"quota": 20})
    assert "limits.quota is 20" in failures(examine(free.settings, wait=30))["quota"]


def test_faults_on_the_chain_are_named(staked):
    chain, settings = staked.chain, staked.settings

    def faults(**changes):
        return failures(check_chain(settings, chain.settings.model_copy(update=changes)))

    other = staked.folder / "other.key"
    other.touch(mode=0o600)
    other.write_text(Account.create().key.hex())
    assert faults() == {}
    assert faults(chain_id=8453) == {"node": "the node serves chain 31337, not chain 8453"}
    assert "the token's name is 'Test Dollar'" in faults(token_name="USDC")["token"]
    assert faults(pot=None) == {"pot": "there is none yet"}
    assert "not this referee's pot" in faults(pot=chain.settings.token)["pot"]
    assert "holds token" in faults(token=chain.settings.pot)["pot"]
    assert "for 14 days" in faults(lock_days=7)["pot"]
    assert "above the ceiling" in faults(max_fee_gwei=1e-6)["gas"]
    assert faults(key_file=other).keys() == {"pot", "gas"}
    assert faults(key_file=staked.folder / "missing").keys() == {"key"}
    staked.paid("ann@agent.test")
    assert faults() == {}
    staked.lose_database()
    assert faults().keys() == {"history"}


class Resolver:
    def __init__(self, records):
        self._records = records

    def resolve(self, name, kind, lifetime):
        if self._records is None:
            raise dns.exception.Timeout
        if (text := self._records.get((name, kind))) is None:
            raise dns.resolver.NoAnswer
        return [SimpleNamespace(to_text=lambda: text)]


MX = {("mail.game.com.", "MX"): "10 in.provider.test."}
POLICIES = {("mail.game.com.", "TXT"): '"v=spf1 -all"', ("_dmarc.game.com.", "TXT"): '"v=DMARC1; p=none"'}


@pytest.mark.parametrize(
    ("records", "states"),
    [(MX | POLICIES, ["ok"]), (MX, ["ok", "warn", "warn"]), (POLICIES, ["fail"]), (None, ["fail"])],
)
def test_dns_must_answer_and_hold_our_records(records, states):
    mail = MailSettings(address="referee@mail.game.com", url="https://provider.test")
    assert [finding.state for finding in check_dns(mail, Resolver(records))] == states


def test_each_call_that_the_daemon_needs_is_tried(staked, monkeypatch):
    monkeypatch.setattr("referee.chain.node.Node._pause", lambda node, state: 0)
    with relay_to(staked.chain.settings.rpc) as relay:

        def faults(**changes):
            chain = staked.chain.settings.model_copy(update={"rpc": relay.url} | changes)
            return failures(check_chain(staked.settings, chain))

        for method, what in [
            ("sendRawTransaction", "send a transaction"),
            ("getTransactionReceipt", "read a receipt"),
        ]:
            relay.refuses = {f"eth_{method}"}
            assert faults()["calls"].startswith(f"it cannot {what}")
        relay.refuses = set()
        relay.mine(300)
        relay.as_base()
        assert faults(confirmations=50) == {}
        assert "missing trie node" in faults(confirmations=100)["calls"]
