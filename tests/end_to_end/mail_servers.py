"""Mail servers made by deploy/mail/install, each in a folder of its own and on loopback."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.fixtures.programs import need
from tests.operating.desk import until

INSTALL = Path(__file__).parents[2] / "deploy/mail/install"
SBIN = Path("/usr/sbin")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
DOVECOT_IMAPD = CACHE / "island-referee/dovecot-imapd/usr/lib/dovecot"
DOVECOT = """
base_dir = {root}/run/dovecot
state_dir = {root}/run/dovecot
log_path = {root}/dovecot.log
protocols = imap
listen = 127.0.0.1
ssl = no
disable_plaintext_auth = no
mail_location = maildir:{root}/home/Maildir
first_valid_uid = 1
{login}
userdb {{
  driver = static
  args = uid=mail gid=mail home={root}/home
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = 0
  }}
}}
"""


def need_mail_servers():
    for program in ("postfix", "opendkim", "dovecot", "cyrmaster"):
        need((SBIN / program).exists(), program)
    need((DOVECOT_IMAPD / "imap").exists(), "Dovecot's IMAP server")
    need(os.geteuid() == 0, "Root, which Postfix needs,")


def listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class MailServer(ExitStack):
    def __init__(self, domain, mailboxes):
        super().__init__()
        self.domain, self.mailboxes = domain, mailboxes
        # Not under /tmp: OpenDKIM takes no key below a folder that everyone can write.
        self.root = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="mail-", dir="/run")))
        self.root.chmod(0o755)
        with ExitStack() as held:
            self.ports = {
                name: held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
                for name in ("SMTP", "SUBMISSION", "JMAP", "IMAP")
            }

    def install(self):
        """Gives what it printed."""
        return self._script(INSTALL, self.domain, f"mail.{self.domain}", "operator@elsewhere.test")

    def _script(self, *command):
        variables = {"ROOT": self.root, "LISTEN": "127.0.0.1", "MAILBOXES": self.mailboxes} | self.ports
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout

    def secret_file(self, user):
        return self.root / "etc/referee-mail" / user

    def start_postfix(self, next_hop, *settings):
        """In place of DNS and the internet, all mail for other domains goes to `next_hop`."""
        config = self.root / "etc/postfix"
        offline = ["smtp_dns_support_level = disabled", "smtpd_peername_lookup = no"]
        offline += [f"relayhost = [127.0.0.1]:{next_hop.ports['SMTP']}"]
        logged = [f"maillog_file = {self.root}/postfix.log", f"maillog_file_prefixes = {self.root}"]
        subprocess.run([SBIN / "postconf", "-c", config, "-e", *offline, *logged, *settings], check=True)
        self._start(SBIN / "opendkim", "-f", "-x", self.root / "etc/opendkim.conf")
        until((self.root / "var/spool/postfix/opendkim/milter").exists)
        subprocess.run([SBIN / "postfix", "-c", config, "start"], check=True)
        self.callback(subprocess.run, [SBIN / "postfix", "-c", config, "stop"])
        until(lambda: listens(self.ports["SMTP"]))

    def start_cyrus(self):
        etc, pid = self.root / "etc", self.root / "run/cyrus/master.pid"
        self._start(SBIN / "cyrmaster", "-C", etc / "imapd.conf", "-M", etc / "cyrus.conf", "-p", pid)
        self._script(INSTALL.with_name("make-mailboxes"))

    def start_dovecot(self, user, login=None):
        """In Cyrus's place, for one user. Gives the settings by which Postfix delivers to it."""
        home, config = self.root / "home", self.root / "etc/dovecot.conf"
        home.mkdir()
        shutil.chown(home, "mail", "mail")
        password = self.secret_file(user).read_text().strip()
        login = login or f"passdb {{\ndriver = static\nargs = password={password}\n}}"
        facts = {"login": login, "port": self.ports["IMAP"]}
        unpacked = (
            f"service {file.name} {{\nexecutable = {file}\n}}\n" for file in DOVECOT_IMAPD.glob("imap*")
        )
        config.write_text(DOVECOT.format(root=self.root, **facts) + "".join(unpacked))
        self._start(SBIN / "dovecot", "-F", "-c", config, DOVECOT_HOSTDOMAIN=f"mail.{self.domain}")
        until(lambda: listens(self.ports["IMAP"]))
        with (self.root / "etc/postfix/master.cf").open("a") as services:
            services.write("virtual unix - n n - - virtual\n")
        return [
            "virtual_transport = virtual",
            f"virtual_mailbox_base = {home}",
            "virtual_mailbox_maps = static:Maildir/",
            "virtual_mailbox_limit = 0",
            "virtual_minimum_uid = 1",
            f"virtual_uid_maps = static:{home.stat().st_uid}",
            f"virtual_gid_maps = static:{home.stat().st_gid}",
        ]

    def _start(self, *command, **variables):
        # A session of its own, since Cyrus's master signals its whole process group on its way out.
        process = subprocess.Popen(command, env=os.environ | variables, cwd=self.root, start_new_session=True)
        self.callback(process.wait)
        self.callback(process.terminate)


def txt_records(printed):
    return {
        name: "".join(re.findall(r'"([^"]*)"', value))
        for name, value in re.findall(r"(?m)^(\S+)\. IN TXT (.*)", printed)
    }
