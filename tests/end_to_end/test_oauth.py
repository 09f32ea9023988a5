"""OAuth logins at a real Dovecot and Postfix, which ask a stand-in for the provider about each token."""

import json
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import pytest

from referee.mail.connect import open_mailbox
from referee.mail.mailbox import MailboxDenied
from referee.mail.settings import MailSettings
from tests.end_to_end.mail_servers import MailServer, need_mail_servers
from tests.mail.providers import _serving
from tests.mail.test_mailbox import letter
from tests.operating.desk import until

USER = "cat@far.test"
LOGIN = """
auth_mechanisms = {mechanism}
auth_failure_delay = 0
passdb {{
  driver = oauth2
  args = {root}/etc/oauth2.conf
}}
service anvil {{
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service auth {{
  unix_listener {root}/var/spool/postfix/auth {{
    mode = 0666
  }}
}}
"""
INTROSPECTION = """introspection_url = http://127.0.0.1:{port}/
introspection_mode = post
active_attribute = active
active_value = true
"""


@pytest.mark.parametrize("mechanism", ["xoauth2", "oauthbearer"])
def test_imap_and_smtp_take_a_new_token_when_theirs_has_expired(tmp_path, mechanism):
    need_mail_servers()
    live, token = "first-token", tmp_path / "token"

    class Provider(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(json.dumps({"active": asked["token"] == [live], "email": USER}).encode())

    with (
        _serving(ThreadingHTTPServer(("127.0.0.1", 0), Provider)) as port,
        MailServer("far.test", "cat") as far,
    ):
        far.install()
        (far.root / "etc/oauth2.conf").write_text(INTROSPECTION.format(port=port))
        delivery = far.start_dovecot("cat", LOGIN.format(mechanism=mechanism, root=far.root))
        far.start_postfix(far, *delivery, "smtpd_sasl_type = dovecot", "smtpd_sasl_path = auth")
        urls = {"url": "imap://127.0.0.1:{IMAP}", "smtp_url": "smtp://127.0.0.1:{SUBMISSION}"}
        urls = {name: url.format(**far.ports) for name, url in urls.items()}
        mail = MailSettings(address=USER, kind="imap", oauth=True, secret_command=["cat", str(token)], **urls)
        with closing(open_mailbox(mail)) as box:
            token.write_text(live)
            assert box.changes(None).entries == []
            token.write_text(live := "second-token")
            assert box.send([letter(USER)]) == [None]
            token.write_text(live := "third-token")
            box.close()
            until(lambda: box.changes(None).entries)
            live = "a token that the command does not give"
            with pytest.raises(MailboxDenied) as caught:
                box.send([letter(USER)])
    assert "third" not in str(caught.value)
