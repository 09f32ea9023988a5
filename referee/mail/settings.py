"""Where a mailbox is."""

import ipaddress
import os
import re
import subprocess
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PrivateAttr, model_validator

from referee.errors import UserError
from referee.mail.addresses import is_address
from referee.mail.mailbox import MailboxDown

ATOMIC_HOST, ATOMIC_LOGIN = "api.atomicmail.ai", "https://auth.atomicmail.ai"
COMMAND_SECONDS = 30
COMMAND_PAUSE = 5  # seconds at least, before one that has failed is run again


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

    address: MailAddress = Field(description="The mailbox's own address.")
    kind: Literal["jmap", "imap", "maildir"] = Field(
        "jmap", description="How it is reached: by JMAP, by IMAP and SMTP, or as a sandbox's folder."
    )
    url: str | None = Field(
        None,
        description="JMAP's session URL or https://host; or imaps://host, or imap://host for STARTTLS.",
    )
    smtp_url: str | None = Field(None, description="With IMAP: smtps://host, or smtp://host for STARTTLS.")
    folder: Path | None = Field(None, description="With maildir: the folder of the post office.")
    user: str | None = Field(
        None, description="The login; without it JMAP sends the secret as a token, and IMAP uses the address."
    )
    oauth: bool = Field(False, description="With IMAP: the secret is an OAuth access token, not a password.")
    secret_env: Variable = Field(
        "REFEREE_MAIL_SECRET", description="The variable with the secret, if no file or command gives it."
    )
    secret_file: Path | None = Field(None, description="A file with the password, token or API key.")
    secret_command: list[str] | None = Field(
        None,
        min_length=1,
        repr=False,
        description="A program and its arguments that print the secret, run again when a server refuses it.",
    )
    login_url: str | None = Field(
        None, description="Atomic Mail's login service, if it is not at its usual address."
    )
    ca_file: Path | None = Field(None, description="The authority of a private TLS certificate.")
    dns_file: Path | None = Field(
        None, description="For tests: JSON of DNS names to TXT values, in place of the resolver."
    )
    _home: Path | None = PrivateAttr(None)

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
            if self.login_url and not is_private(self.login_url):
                raise ValueError("`login_url` must begin with https://, unless it is on this machine")
            if self.user and (self.oauth or self.atomic_login):
                raise ValueError("over JMAP, `user` is for a password: remove it to log in by token or key")
        if self.secret_file and self.secret_command:
            raise ValueError("set `secret_file` or `secret_command`, not both")
        return self

    @property
    def atomic_login(self) -> str | None:
        """Where the secret, an API key, is exchanged for tokens. None for any other provider."""
        return self.login_url or (ATOMIC_LOGIN if urlsplit(self.url or "").hostname == ATOMIC_HOST else None)

    def anchor(self, folder: Path) -> None:
        """`secret_command` runs in the folder of the file that names it."""
        self._home = folder if self.secret_command else None

    def secret(self) -> str:
        """The password, token or API key, as its source has it now."""
        if self.secret_command:
            return _printed_by(self.secret_command, self._home)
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


def _printed_by(command: list[str], folder: Path | None) -> str:
    """Its first line. No message shows its arguments or anything that it prints, as those may be secret."""
    try:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=COMMAND_SECONDS
        )
    except OSError as error:
        cause = f"{error.strerror}. Give the program's whole path, and each argument as an item of its own"
        raise UserError(f"the mailbox's `secret_command` cannot be started: {cause}") from None
    except subprocess.TimeoutExpired:
        cause = f"took over {COMMAND_SECONDS} s"
    else:
        secret = done.stdout.decode("utf-8-sig", "replace").strip().partition("\n")[0].strip()
        if done.returncode == 0 and secret and secret.isprintable():
            return secret
        cause = f"exited with status {done.returncode}" if done.returncode else "printed no secret"
    # It may need a network that is down, so this is an outage, and no reason to stop.
    raise MailboxDown(f"the mailbox's `secret_command` {cause}; run it by hand to see why", COMMAND_PAUSE)


def _check_url(name: str, url: str | None, *schemes: str) -> None:
    parts = urlsplit(url or "")
    if parts.scheme not in schemes or not parts.hostname or parts.port == 0:
        raise ValueError(f"`{name}` must be a URL such as {schemes[0]}://mail.example.org")
    if "@" in parts.netloc:
        raise ValueError(f"`{name}` must hold no credentials: use `user`, and `secret_env` or `secret_file`")
