"""Delivery reports as the shipped Postfix really writes them, read through Cyrus."""

import smtplib
import time
from contextlib import closing

from referee.daemon.running import open_daemon
from referee.mail.compose import compose
from referee.mail.mailbox import Outgoing
from referee.mail.post_office import Domains
from referee.operations.problems import problems
from referee.operations.status import read_status
from referee.settings.referee import Settings
from tests.end_to_end.mail_servers import MailServer, need_mail_servers
from tests.operating.desk import until, why_lines
from tests.world import REFEREE

# The shipped waits are 30 s and a minute.
SOONER = ("delay_warning_time = 1s", "queue_run_delay = 1s", "minimal_backoff_time = 1s")
FAR = (
    "virtual_mailbox_domains = static:all",
    "smtpd_recipient_restrictions = check_recipient_access inline:{ "
    "{refusing.test = 550 5.7.1 Blocked}, {delaying.test = 421 4.7.28 Unusual rate} }",
)


def test_a_refusal_and_a_delay_behind_our_postfix_are_matched_to_their_letters(tmp_path):
    need_mail_servers()
    domains = Domains(tmp_path / "keys")
    with MailServer("game.test", "referee") as ours, MailServer("far.test", "cat") as far:
        ours.install(), far.install()
        assert "delay_warning_time = 1m" in (ours.root / "etc/postfix/main.cf").read_text()
        ours.start_cyrus()
        ours.start_postfix(far, *SOONER)
        far.start_postfix(ours, *FAR)
        mail = {"address": REFEREE, "user": REFEREE, "url": f"http://127.0.0.1:{ours.ports['JMAP']}"}
        mail |= {"secret_file": ours.secret_file("referee"), "dns_file": domains.dns_file}
        settings = Settings(data=tmp_path / "data", mail=mail, lobbies={"island": {"game": "island"}})

        def story(address):
            daemon.tick()
            known = daemon.db.execute("SELECT 1 FROM journal WHERE person = ?", (address,)).fetchone()
            return "\n".join(why_lines(settings, address)) if known else ""

        def join(domain, expected):
            address, letter = (
                f"p@{domain}",
                Outgoing(f"1@{domain}", REFEREE, "Hi", "[JOIN] island [/JOIN]", time.time()),
            )
            with closing(smtplib.SMTP("127.0.0.1", ours.ports["SMTP"], "x.test")) as smtp:
                smtp.sendmail(address, [REFEREE], domains.sign(compose(letter, address), domain))
            until(lambda: expected in story(address))

        with open_daemon(settings) as daemon:
            join("refusing.test", "invitation, refused by its reader's mail server: 550 5.7.1")
            join("delaying.test", "invitation, delayed by its reader's mail server: 421 4.7.28")
            added = daemon.db.execute("SELECT round(closes - deadline) FROM waits ORDER BY number")
            assert [row[0] for row in added] == [0, 900]
    found = [one.text for one in problems(read_status(settings, time.time())) if one.kind == "delivery"]
    assert [text.partition(":")[0] for text in found] == [
        "the mail server of delaying.test delays our letters",
        "the mail server of refusing.test refuses our letters",
    ]
