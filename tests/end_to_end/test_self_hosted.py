"""The set-up of deploy/mail: real Postfix, OpenDKIM and Cyrus. A second server has Dovecot."""

import json
import shlex
import smtplib
from contextlib import closing
from types import SimpleNamespace

import pytest

from referee.mail.connect import open_mailbox
from referee.mail.dkim.senders import prove
from referee.mail.settings import MailSettings
from referee.settings.writing import write_toml
from referee.toml_file import read_toml
from tests.end_to_end.commands import run, started
from tests.end_to_end.mail_servers import MailServer, need_mail_servers, txt_records
from tests.mail.signing import Signer, mail
from tests.operating.desk import until

REFEREE = "referee@game.test"


@pytest.fixture
def servers(tmp_path):
    need_mail_servers()
    with MailServer("game.test", "referee ann bob") as ours, MailServer("far.test", "cat") as far:
        printed = ours.install()
        assert ours.install() == printed  # a second run keeps the key
        (tmp_path / "dns.json").write_text(json.dumps(txt_records(printed + far.install())))
        ours.start_cyrus()
        ours.start_postfix(far)
        far.start_postfix(ours, *far.start_dovecot("cat"))
        yield SimpleNamespace(ours=ours, far=far, printed=printed)


def relays_and_signs_only_after_a_login(server):
    for port, to in (("SMTP", "cat@far.test"), ("SMTP", "nobody@game.test"), ("SUBMISSION", REFEREE)):
        smtp = smtplib.SMTP("127.0.0.1", server.ports[port], "x.test")
        with smtp, pytest.raises(smtplib.SMTPRecipientsRefused):
            smtp.sendmail(REFEREE, [to], b"Subject: Hello\r\n\r\nHello\r\n")


def lets_a_signed_mail_through_unchanged(server, folder):
    signer = Signer(folder)
    raw = signer.sign(mail("약속 ".encode() * 400 + b"\r\n", Subject="약속"), c="simple/simple")
    with smtplib.SMTP("127.0.0.1", server.ports["SMTP"], "x.test") as smtp:
        smtp.sendmail("ann@agent.example", ["bob+tag@game.test"], raw, ["BODY=8BITMIME"])
    url, user = f"imap://127.0.0.1:{server.ports['IMAP']}", "bob@game.test"
    settings = {"kind": "imap", "url": url, "smtp_url": f"smtp://127.0.0.1:{server.ports['SUBMISSION']}"}
    with closing(
        open_mailbox(MailSettings(address=user, secret_file=server.secret_file("bob"), **settings))
    ) as box:
        (entry,) = until(lambda: box.changes(None).entries)
        assert prove(box.download(entry), signer.keys).sender == "ann@agent.example"


def test_it_passes_doctor_and_plays_a_game_with_one_seat_on_dovecot(tmp_path, tmp_path_factory, servers):
    ours, far, dns = servers.ours, servers.far, tmp_path / "dns.json"
    relays_and_signs_only_after_a_login(ours)
    lets_a_signed_mail_through_unchanged(ours, tmp_path_factory.mktemp("signer"))

    run(*shlex.split(servers.printed.splitlines()[-1]), "--preset=free", cwd=tmp_path)
    (tmp_path / "secrets/mail").write_text(ours.secret_file("referee").read_text())
    settings = read_toml(tmp_path / "referee.toml")
    settings["mail"]["dns_file"] = dns
    options = {"seats": 3, "rounds": 1, "passes": 1, "quiet_seconds": 0}
    settings |= {"poll_seconds": 0.1, "lobbies": {"island": {"game": "island", "options": options}}}
    write_toml(tmp_path / "referee.toml", settings)
    findings = run("referee", "doctor", cwd=tmp_path).stdout
    assert "our mail is signed for game.test, and the signature verifies" in findings
    assert "of 5,120.0 MB" in findings

    jmap = {"url": f"http://127.0.0.1:{ours.ports['JMAP']}"}
    imap = {
        "kind": "imap",
        "url": f"imap://127.0.0.1:{far.ports['IMAP']}",
        "smtp_url": f"smtp://127.0.0.1:{far.ports['SUBMISSION']}",
    }
    for name, server, how in (("ann", ours, jmap), ("bob", ours, jmap), ("cat", far, imap)):
        address = f"{name}@{server.domain}"
        box = {"address": address, "user": address, "secret_file": server.secret_file(name), "dns_file": dns}
        seat = {"referee": REFEREE, "lobby": "island", "poll_seconds": 0.2, "mail": box | how}
        write_toml(tmp_path / f"{name}.toml", seat)

    def playing(name):
        return ("seats", "play", f"{name}.toml", "--brain=loyal", "--json")

    with (
        started("referee", "run", cwd=tmp_path),
        started(*playing("ann"), cwd=tmp_path),
        started(*playing("bob"), cwd=tmp_path),
    ):
        result = json.loads(run(*playing("cat"), "--transcripts=games", cwd=tmp_path).stdout)
    record = json.loads((tmp_path / result["transcript"]).read_bytes())
    assert {move["seat"] for move in record["turns"][1]["moves"] if move["name"] == "VOTE"} == set("ABC")
    run("referee", "audit", result["transcript"], cwd=tmp_path)
