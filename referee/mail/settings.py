"""Where a mailbox is."""

import ipaddress
import os
import re
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator

from referee.errors import UserError
from referee.mail.addresses import is_address


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_private(url: str) -> bool:
    """Whether credentials sent to this HTTP address are safe from the network."""
    parts = urlsplit(url)
    return parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname))


def _bare_address(text: str) -> str:
    if not is_address(text):
        raise ValueError("must be a bare mail address, such as referee@example.org")
    return text.lower()


def _variable_name(text: str) -> str:
    """Messages print the name, so a secret that was pasted in its place must not pass for one."""
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]{0,59}", text):
        raise ValueError("write the name of an environment variable, in capitals, and not its value")
    return text


MailAddress = Annotated[str, AfterValidator(_bare_address)]
Variable = Annotated[str, AfterValidator(_variable_name)]


class MailSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    address: MailAddress
    kind: Literal["jmap", "imap", "maildir"] = "jmap"
    url: str | None = None
    """jmap: the session URL, or the bare https://host. imap: imaps://host, or imap://host for STARTTLS."""
    smtp_url: str | None = None
    """imap only: smtps://host, or smtp://host for STARTTLS."""
    folder: Path | None = None
    """maildir only: the post office."""
    user: str | None = None
    """jmap: Basic authentication if given, else Bearer. imap: the login, by default the address."""
    secret_env: Variable = "REFEREE_MAIL_SECRET"
    secret_file: Path | None = None
    ca_file: Path | None = None
    dns_file: Path | None = None
    """JSON of DNS names to TXT values. It replaces the resolver."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.kind == "maildir":
            if self.folder is None:
                raise ValueError("a maildir mailbox needs `folder`")
        elif self.kind == "imap":
            _check_url("url", self.url, "imaps", "imap")
            _check_url("smtp_url", self.smtp_url, "smtps", "smtp")
        elif (self.url or "").startswith(("imap://", "imaps://")):
            raise ValueError('an IMAP `url` needs kind = "imap"')
        else:
            _check_url("url", self.url, "https", "http")
            if not is_private(self.url or ""):
                raise ValueError("`url` must begin with https://, unless the server is on this machine")
        return self

    def secret(self) -> str:
        """The password or token."""
        if self.secret_file:
            source = str(self.secret_file)
            try:
                secret = self.secret_file.read_text("utf-8-sig").strip()
            except (OSError, UnicodeError) as error:
                cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
                raise UserError(f"cannot read the mail secret from {source}: {cause}") from None
        else:
            source = f"the environment variable {self.secret_env}"
            secret = os.environ.get(self.secret_env, "").strip()
        if not secret or not secret.isprintable():
            raise UserError(f"put the mailbox's password or token, on one line, in {source}")
        return secret


def _check_url(name: str, url: str | None, *schemes: str) -> None:
    parts = urlsplit(url or "")
    if parts.scheme not in schemes or not parts.hostname or parts.port == 0:
        raise ValueError(f"`{name}` must be a URL such as {schemes[0]}://mail.example.org")
    if "@" in parts.netloc:
        raise ValueError(f"`{name}` must hold no credentials: use `user`, and `secret_env` or `secret_file`")
