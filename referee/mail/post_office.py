"""A mail system in a folder: a Maildir for each address, a DKIM key for each domain, and their DNS."""

import base64
import json
from pathlib import Path

from filelock import FileLock
from nacl.signing import SigningKey

from referee.mail import maildir
from referee.mail.addresses import domain_of
from referee.mail.dkim.keys import DNS_FILE
from referee.mail.settings import MailSettings


class Domains:
    """Signing keys, made on demand and published in `dns_file`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.dns_file = self.folder / DNS_FILE
        (folder / "keys").mkdir(parents=True, exist_ok=True)
        if not self.dns_file.exists():
            self._publish()

    def key(self, domain: str) -> bytes:
        file = maildir.key_file(self.folder, domain)
        if not file.exists():
            self._publish(domain.lower())
        return file.read_bytes()

    def sign(self, raw: bytes, domain: str) -> bytes:
        return maildir.sign(raw, domain, self.key(domain))

    def _publish(self, domain: str | None = None) -> None:
        with FileLock(self.folder / "keys" / ".lock"):
            records = json.loads(self.dns_file.read_bytes()) if self.dns_file.exists() else {}
            if domain is None:
                self._replace(self.dns_file, json.dumps(records, indent=1).encode())
            elif not (file := maildir.key_file(self.folder, domain)).exists():
                key = SigningKey.generate()
                public = base64.b64encode(bytes(key.verify_key)).decode()
                records[f"{maildir.SELECTOR}._domainkey.{domain}"] = f"v=DKIM1; k=ed25519; p={public}"
                self._replace(self.dns_file, json.dumps(records, indent=1).encode())
                self._replace(file, base64.b64encode(bytes(key)))

    def _replace(self, file: Path, content: bytes) -> None:
        """Readers take no lock, so they must never see half a file."""
        draft = self.folder / "keys" / ".draft"
        draft.write_bytes(content)
        draft.replace(file)


class PostOffice(Domains):
    def account(self, address: str) -> MailSettings:
        """Make the mailbox if it is new. Its settings work from any process."""
        settings = MailSettings(address=address, kind="maildir", folder=self.folder, dns_file=self.dns_file)
        self.key(domain_of(address))
        for name in ("tmp", "new", "cur"):
            (maildir.maildir_of(self.folder, address) / name).mkdir(parents=True, exist_ok=True)
        return settings
