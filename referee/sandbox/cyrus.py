"""A throw-away Cyrus on loopback: real JMAP, IMAP and LMTP, with a relay that signs outgoing mail."""

import base64
import getpass
import hmac
import imaplib
import json
import os
import secrets
import shutil
import smtplib
import subprocess
import tempfile
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Literal, Self
from urllib.parse import quote

from referee.errors import UserError
from referee.mail.addresses import domain_of, untagged
from referee.mail.headers import with_crlf
from referee.mail.post_office import Domains
from referee.mail.settings import MailSettings
from referee.sandbox.ports import free_ports

if TYPE_CHECKING:
    from referee.sandbox.relay import Relay

BIN = Path("/usr/lib/cyrus/bin")
INSTALL = "apt-get install --no-install-recommends cyrus-imapd cyrus-caldav sasl2-bin libsasl2-modules"
START_TIME_OUT = 30.0


def _program(name: str) -> str | None:
    return shutil.which(name, path=f"{os.environ.get('PATH', os.defpath)}{os.pathsep}/usr/sbin")


def find_cyrus() -> Path | None:
    """The folder of Cyrus's programs, if it is installed with all that it needs here."""
    whole = all((BIN / name).exists() for name in ("master", "httpd", "imapd", "lmtpd"))
    return BIN if whole and _program("saslpasswd2") else None


class Cyrus(ExitStack):
    """It runs for the length of a `with` block, and its mail goes with it."""

    def __init__(self, folder: Path) -> None:
        """`folder` gets what clients need: their secrets, and dns.json."""
        super().__init__()
        if not find_cyrus():
            raise UserError(f"Cyrus is not installed. On Debian: {INSTALL}")
        self.folder, self.domains = folder.resolve(), Domains(folder.resolve())
        self._password, self._token_key = secrets.token_urlsafe(16), secrets.token_bytes(32)
        self._making_account = threading.Lock()
        self._deliveries = ThreadPoolExecutor(1, "delivery")
        self._lmtp: smtplib.LMTP | None = None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            # Not in `folder`: socket paths must be short, and root's Cyrus runs as another user.
            self._home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cyrus-", dir="/tmp")))
            stack.callback(self._deliveries.shutdown, wait=False, cancel_futures=True)
            self._relay = stack.enter_context(closing(self._new_relay()))
            self.ports = free_ports(("http", "imap", "lmtp"))
            self._configure()
            self.start()
            stack.callback(self.stop)
            self.push(stack.pop_all())
        return self

    def account(self, address: str, kind: Literal["jmap", "imap"] = "jmap") -> MailSettings:
        """Make the mailbox if it is new. JMAP logs in by token, and IMAP by password."""
        user, by_imap = untagged(address), kind == "imap"
        with self._making_account:
            if user not in self._relay.known:
                self._add_user(user)
        service = "imap" if by_imap else "http"
        return MailSettings(
            address=address,
            kind=kind,
            url=f"{service}://127.0.0.1:{self.ports[service]}",
            smtp_url=f"smtp://127.0.0.1:{self._relay.submission_port}" if by_imap else None,
            user=user if by_imap else None,
            secret_file=self._secret_file(user, "password" if by_imap else "token"),
            dns_file=self.domains.dns_file,
        )

    def settle(self) -> None:
        """Wait until all mail that was sent has arrived."""
        self._deliveries.submit(lambda: None).result()

    def imap(self, user: str) -> imaplib.IMAP4:
        """A connection that is logged in as `user`."""
        connection = imaplib.IMAP4("127.0.0.1", self.ports["imap"], timeout=START_TIME_OUT)
        connection.login(user, self._password)
        return connection

    def start(self) -> None:
        home = self._home
        self._master = subprocess.Popen(
            [BIN / "master", "-C", home / "imapd.conf", "-M", home / "cyrus.conf", "-p", home / "master.pid"],
            cwd=home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # on its way out the master signals its whole process group
        )
        deadline = time.monotonic() + START_TIME_OUT
        while True:
            try:
                self.imap("admin").logout()
                return
            except (OSError, imaplib.IMAP4.error) as error:
                if self._master.poll() is not None or time.monotonic() > deadline:
                    self.stop()
                    raise UserError(f"Cyrus did not start ({error}). It logs to syslog") from None
                time.sleep(0.02)

    def stop(self) -> None:
        self._hang_up()
        self._master.terminate()
        try:
            self._master.wait(START_TIME_OUT)
        except subprocess.TimeoutExpired:
            self._master.kill()
            self._master.wait()

    def _new_relay(self) -> "Relay":
        from referee.sandbox.relay import Relay

        return Relay(self._forward, self._password)

    def _forward(self, sender: str, to: str, raw: bytes) -> None:
        """Queued, since Cyrus holds the sender's mailbox locked until the relay has answered."""
        self._queue(sender, to, self.domains.sign(raw, domain_of(sender)) if "@" in sender else raw)

    def _queue(self, sender: str, to: str, raw: bytes) -> Future[None]:
        return self._deliveries.submit(self._hand_in, sender, untagged(to), with_crlf(raw))

    def _hand_in(self, sender: str, to: str, raw: bytes) -> None:
        try:
            if self._lmtp:
                self._lmtp.noop()
        except OSError:
            self._hang_up()
        self._lmtp = self._lmtp or smtplib.LMTP("127.0.0.1", self.ports["lmtp"], "relay.test", timeout=60)
        self._lmtp.sendmail(sender, [to], raw)

    def _hang_up(self) -> None:
        if self._lmtp:
            self._lmtp.close()
            self._lmtp = None

    def _configure(self) -> None:
        home, owner = self._home, "cyrus" if os.geteuid() == 0 else getpass.getuser()
        for name in ("spool", "search", "sieve", "tmp", "jwt", "conf"):
            (home / name).mkdir()
        for name in ("db", "socket", "proc", "lock"):
            (home / "conf" / name).mkdir()
        values = {"home": home, "owner": owner, "bin": BIN, "relay": self._relay.port}
        for name in ("imapd.conf", "cyrus.conf"):
            (home / name).write_text(Template(self._template(name)).substitute(values, **self.ports))
        key = base64.b64encode(self._token_key).decode()
        (home / "jwt" / "key.pem").write_text(f"-----BEGIN HMAC KEY-----\n{key}\n-----END HMAC KEY-----\n")
        self._set_password("admin@mail.test")
        if os.geteuid() == 0:
            for path in [home, *home.rglob("*")]:
                shutil.chown(path, owner)

    def _template(self, name: str) -> str:
        return (files("referee.sandbox") / "cyrus_config" / name).read_text()

    def _set_password(self, user: str) -> None:
        name, _, domain = user.rpartition("@")
        command = [str(_program("saslpasswd2")), "-p", "-c", "-f", str(self._home / "sasldb2"), "-u", domain]
        subprocess.run([*command, "--", name], input=self._password.encode(), check=True, capture_output=True)

    def _add_user(self, user: str) -> None:
        self._set_password(user)
        with self.imap("admin") as admin:
            answers = [admin.create(f'"user/{user}"')]
        with self.imap(user) as own:
            answers += [own.xatom("CREATE", name, f"(USE (\\{name}))") for name in ("Drafts", "Sent", "Junk")]
        if refused := [text for status, text in answers if status != "OK"]:
            raise UserError(f"Cyrus cannot make a mailbox for {user}: {refused[0]}")
        self.domains.key(domain_of(user))
        for kind, secret in (("token", self._token(user)), ("password", self._password)):
            file = self._secret_file(user, kind)
            file.touch(mode=0o600)
            file.write_text(secret)
        self._relay.known.add(user)

    def _secret_file(self, user: str, kind: str) -> Path:
        return self.folder / f"{quote(user, safe='@')}.{kind}"

    def _token(self, user: str) -> str:
        """A JSON Web Token, which Cyrus takes as a Bearer token."""
        claims = b".".join(
            _url64(json.dumps(part).encode()) for part in ({"alg": "HS256", "typ": "JWT"}, {"sub": user})
        )
        return (claims + b"." + _url64(hmac.digest(self._token_key, claims, "sha256"))).decode()


def _url64(data: bytes) -> bytes:
    return base64.urlsafe_b64encode(data).rstrip(b"=")
