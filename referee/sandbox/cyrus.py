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
import ssl
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Literal
from urllib.parse import quote

from referee.errors import UserError
from referee.mail.addresses import domain_of, untagged
from referee.mail.headers import with_crlf
from referee.mail.post_office import Domains
from referee.mail.settings import MailSettings
from referee.sandbox.ports import free_ports

BIN = Path("/usr/lib/cyrus/bin")
INSTALL = (
    "apt-get install --no-install-recommends cyrus-imapd cyrus-caldav sasl2-bin libsasl2-modules openssl"
)
START_TIME_OUT = 30.0
_SERVICES = ("http", "https", "imap", "imaps", "lmtp")


def _program(name: str) -> str | None:
    return shutil.which(name, path=f"{os.environ.get('PATH', os.defpath)}{os.pathsep}/usr/sbin")


def find_cyrus() -> Path | None:
    """The folder of Cyrus's programs, if it is installed with all that it needs here."""
    whole = all((BIN / name).exists() for name in ("master", "httpd", "imapd", "lmtpd"))
    return BIN if whole and _program("saslpasswd2") and _program("openssl") else None


@contextmanager
def cyrus(folder: Path, addresses: Iterable[str] = (), extra_config: str = "") -> Iterator["Cyrus"]:
    """`folder` gets what clients need: secrets, the CA and dns.json. The mail goes when the server does."""
    if not find_cyrus():
        raise UserError(f"Cyrus is not installed. On Debian: {INSTALL}")
    with ExitStack() as stack:
        # Not in `folder`: socket paths must be short, and root's Cyrus runs as a user who cannot reach it.
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cyrus-", dir="/tmp")))
        server = Cyrus(folder.resolve(), home, extra_config)
        stack.callback(server.close)
        server.start()
        for address in addresses:
            server.account(address)
        yield server


class Cyrus:
    def __init__(self, folder: Path, home: Path, extra_config: str) -> None:
        from referee.sandbox.relay import Relay

        self.folder = folder
        self._config_file = home / "imapd.conf"
        self._home = home
        self._domains = Domains(folder)
        self.dns_file = self._domains.dns_file
        self._password = secrets.token_urlsafe(16)
        self._token_key = secrets.token_bytes(32)
        self._master: subprocess.Popen[bytes] | None = None
        self._up = threading.Event()
        self._making_account = threading.Lock()
        self._deliveries = ThreadPoolExecutor(1, "delivery")
        self._lmtp: smtplib.LMTP | None = None
        self._relay = Relay(self._forward, self._password, self._make_certificate())
        self.ports = free_ports(_SERVICES)
        self._configure(extra_config)

    def account(
        self, address: str, kind: Literal["jmap", "imap"] = "jmap", *, bearer: bool = True, tls: bool = False
    ) -> MailSettings:
        """Make the mailbox if it is new. JMAP logs in by token, or with `bearer=False` by password."""
        user = untagged(address)
        with self._making_account:
            if user not in self._relay.known:
                self._add_user(user)
        by_token = kind == "jmap" and bearer
        service = "imap" if kind == "imap" else "https" if tls else "http"
        return MailSettings(
            address=address,
            kind=kind,
            url=f"{service}://127.0.0.1:{self.ports[service]}",
            smtp_url=f"smtp://127.0.0.1:{self._relay.submission_port}" if kind == "imap" else None,
            user=None if by_token else user,
            secret_file=self._secret_file(user, "token" if by_token else "password"),
            ca_file=self.folder / "ca.pem" if tls else None,
            dns_file=self.dns_file,
        )

    def sign(self, raw: bytes, domain: str) -> bytes:
        return self._domains.sign(raw, domain)

    def deliver(self, to: str, raw: bytes, sender: str = "outside@elsewhere.test") -> None:
        """Hand in a mail as it is; `sender` is the envelope's. In an outage it waits, as real mail does."""
        delivery = self._queue(sender, to, raw)
        if self._up.is_set():
            delivery.result()

    def settle(self) -> None:
        """Wait until all mail that was sent has arrived."""
        if self._up.is_set():
            self._deliveries.submit(lambda: None).result()

    def refuse(self, address: str, refusing: bool = True) -> None:
        """Have this recipient's server refuse all mail, or take it again."""
        (self._relay.refusing.add if refusing else self._relay.refusing.discard)(untagged(address))

    def expire(self) -> None:
        """Drop deleted mail for good, and with it the JMAP states from before each deletion."""
        subprocess.run([BIN / "cyr_expire", "-C", self._config_file, "-X", "0"], check=True)

    def imap(self, user: str) -> imaplib.IMAP4:
        """A connection that is logged in as `user`."""
        connection = imaplib.IMAP4("127.0.0.1", self.ports["imap"], timeout=START_TIME_OUT)
        connection.login(user, self._password)
        return connection

    def start(self) -> None:
        if self._master:
            return
        home = self._home
        self._master = subprocess.Popen(
            [BIN / "master", "-C", self._config_file, "-M", home / "cyrus.conf", "-p", home / "master.pid"],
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
                break
            except (OSError, imaplib.IMAP4.error) as error:
                if self._master.poll() is not None or time.monotonic() > deadline:
                    raise UserError(f"Cyrus did not start ({error}). It logs to syslog") from None
                time.sleep(0.02)
        self._relay.open = True
        self._up.set()

    def stop(self) -> None:
        """An outage. The mail and the ports are kept for `start`."""
        self._relay.open = False
        self.settle()
        self._up.clear()
        self._hang_up()
        if master := self._master:
            self._master = None
            master.terminate()
            try:
                master.wait(START_TIME_OUT)
            except subprocess.TimeoutExpired:
                master.kill()
                master.wait()

    def close(self) -> None:
        self.stop()
        self._relay.close()
        self._deliveries.shutdown(wait=False, cancel_futures=True)
        self._up.set()  # lets a waiting delivery give up

    def _forward(self, sender: str, to: str, raw: bytes) -> None:
        """Queued, since Cyrus holds the sender's mailbox locked until the relay has answered."""
        self._queue(sender, to, self.sign(raw, domain_of(sender)) if "@" in sender else raw)

    def _queue(self, sender: str, to: str, raw: bytes) -> Future[None]:
        return self._deliveries.submit(self._hand_in, sender, untagged(to), with_crlf(raw))

    def _hand_in(self, sender: str, to: str, raw: bytes) -> None:
        self._up.wait()
        if not self._master:
            return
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

    def _make_certificate(self) -> ssl.SSLContext:
        home, ca = self._home, self.folder / "ca.pem"
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365"
        authority = "-subj /CN=sandbox -keyout ca.key -out ca.pem -addext keyUsage=critical,keyCertSign"
        leaf = (
            "-subj /CN=127.0.0.1 -keyout tls.key -out tls.pem -CA ca.pem -CAkey ca.key "
            "-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
        )
        for options in (authority, leaf):
            subprocess.run(f"{request} {options}".split(), cwd=home, check=True, capture_output=True)
        shutil.copyfile(home / "ca.pem", ca)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(home / "tls.pem", home / "tls.key")
        return context

    def _configure(self, extra: str) -> None:
        home, owner = self._home, "cyrus" if os.geteuid() == 0 else getpass.getuser()
        for name in ("spool", "search", "sieve", "tmp", "jwt", "conf"):
            (home / name).mkdir()
        for name in ("db", "socket", "proc", "lock"):
            (home / "conf" / name).mkdir()
        values = {"home": home, "owner": owner, "bin": BIN, "relay": self._relay.port, "extra": extra}
        for name in ("imapd.conf", "cyrus.conf"):
            template = (files("referee.sandbox") / "cyrus_config" / name).read_text()
            (home / name).write_text(Template(template).substitute(values, **self.ports))
        key = base64.b64encode(self._token_key).decode()
        (home / "jwt" / "key.pem").write_text(f"-----BEGIN HMAC KEY-----\n{key}\n-----END HMAC KEY-----\n")
        self._set_password("admin@mail.test")
        if os.geteuid() == 0:
            for path in [home, *home.rglob("*")]:
                shutil.chown(path, owner)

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
        self._domains.key(domain_of(user))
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
