"""The sandbox's Cyrus, with what only tests need: TLS, outages, refusals, and mail handed in as it is."""

import shutil
import ssl
import subprocess
import threading
from contextlib import contextmanager

from referee.mail.addresses import untagged
from referee.sandbox.cyrus import BIN, Cyrus
from referee.sandbox.ports import free_ports
from referee.sandbox.relay import Relay

TLS_FILES = "tls_server_cert: $home/tls.pem\ntls_server_key: $home/tls.key\n"
TLS_SERVICES = """SERVICES {
  https cmd="$bin/httpd -C $home/imapd.conf -s" listen="127.0.0.1:$https" proto="tcp4"
  imaps cmd="$bin/imapd -C $home/imapd.conf -s" listen="127.0.0.1:$imaps" proto="tcp4"
"""


class FaultyRelay(Relay):
    open, refusing = True, frozenset()

    async def handle_MAIL(self, server, session, envelope, address, options):
        if not self.open:
            return "421 4.3.2 The mail system is down"
        return await super().handle_MAIL(server, session, envelope, address, options)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if untagged(address) in self.refusing:
            return "550 5.7.1 The recipient refuses this mail"
        return await super().handle_RCPT(server, session, envelope, address, options)


class FaultyCyrus(Cyrus):
    def __init__(self, folder, extra_config):
        super().__init__(folder)
        self.dns_file, self.sign = self.domains.dns_file, self.domains.sign
        self._extra_config, self._up = extra_config, threading.Event()
        self.callback(self._up.set)  # lets a waiting delivery give up

    def account(self, address, kind="jmap", *, bearer=True, tls=False):
        """With `bearer=False`, JMAP logs in by password."""
        settings = super().account(address, kind)
        if not bearer:
            settings.user = untagged(address)
            settings.secret_file = self._secret_file(settings.user, "password")
        if tls:
            settings.ca_file = self.folder / "ca.pem"
            settings.url = f"https://127.0.0.1:{self.ports['https']}" if kind == "jmap" else settings.url
        return settings

    def deliver(self, to, raw, sender="outside@elsewhere.test"):
        """Hand in a mail as it is; `sender` is the envelope's. In an outage it waits, as real mail does."""
        delivery = self._queue(sender, to, raw)
        if self._up.is_set():
            delivery.result()

    def settle(self):
        if self._up.is_set():
            super().settle()

    def refuse(self, address, refusing=True):
        """Have this recipient's server refuse all mail, or take it again."""
        others = self._relay.refusing - {untagged(address)}
        self._relay.refusing = others | {untagged(address)} if refusing else others

    def expire(self):
        """Drop deleted mail for good, and with it the JMAP states from before each deletion."""
        subprocess.run([BIN / "cyr_expire", "-C", self._home / "imapd.conf", "-X", "0"], check=True)

    def start(self):
        if not self._up.is_set():
            super().start()
            self._relay.open = True
            self._up.set()

    def stop(self):
        """An outage. The mail and the ports are kept for `start`."""
        self._relay.open = False
        self.settle()
        self._up.clear()
        super().stop()

    def _hand_in(self, sender, to, raw):
        self._up.wait()
        if self._master.poll() is None:
            super()._hand_in(sender, to, raw)

    def _configure(self):
        while set((more := free_ports(("https", "imaps"))).values()) & set(self.ports.values()):
            pass
        self.ports |= more
        super()._configure()

    def _template(self, name):
        text = super()._template(name)
        if name == "cyrus.conf":
            return text.replace("SERVICES {\n", TLS_SERVICES)
        return f"{text}{TLS_FILES}{self._extra_config}\n"

    def _new_relay(self):
        home = self._home
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365"
        authority = "-subj /CN=sandbox -keyout ca.key -out ca.pem -addext keyUsage=critical,keyCertSign"
        leaf = (
            "-subj /CN=127.0.0.1 -keyout tls.key -out tls.pem -CA ca.pem -CAkey ca.key "
            "-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
        )
        for options in (authority, leaf):
            subprocess.run(f"{request} {options}".split(), cwd=home, check=True, capture_output=True)
        shutil.copyfile(home / "ca.pem", self.folder / "ca.pem")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(home / "tls.pem", home / "tls.key")
        return FaultyRelay(self._forward, self._password, tls_context=context)


@contextmanager
def cyrus(folder, addresses=(), extra_config=""):
    with FaultyCyrus(folder, extra_config) as server:
        for address in addresses:
            server.account(address)
        yield server
