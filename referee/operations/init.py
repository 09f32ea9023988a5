"""A new referee: its configuration, its secrets and its house. No file that exists is ever replaced."""

import json
import os
import shlex
import sys
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import ValidationError

from referee.chain.key import KEY_VARIABLE, PASSWORD_VARIABLE, operator_account
from referee.chain.networks import Network
from referee.errors import UserError
from referee.mail import house
from referee.mail.providers import provider_at
from referee.mail.settings import MailSettings
from referee.settings.files import mistakes
from referee.settings.referee import Settings
from referee.settings.writing import create

EXAMPLE_ADDRESS, EXAMPLE_URL = "referee@example.org", "https://mail.example.org"
MAIL_VARIABLE = "REFEREE_MAIL_SECRET"
ROSTER = "roster.toml"
SECRETS = "secrets"
KEY_FILES = {"key_file": f"{SECRETS}/operator.key", "keystore": f"{SECRETS}/operator.json"}

_templates = Environment(
    loader=PackageLoader("referee.operations"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters["toml"] = lambda text: json.dumps(text, ensure_ascii=False)


@dataclass(frozen=True)
class Wishes:
    network: Network | None
    address: str | None = None
    url: str | None = None
    smtp_url: str | None = None
    user: str | None = None
    rpc: str | None = None
    keystore: bool = False
    owner: str | None = None


@dataclass(frozen=True)
class Created:
    settings: Settings  # with the environment's
    operator: str | None
    key: Path | None  # None if the environment holds it, or no key is needed
    key_is_new: bool
    mail_secret: Path | None


def names_example(mail: MailSettings) -> bool:
    return mail.address == EXAMPLE_ADDRESS or mail.url == EXAMPLE_URL


def configuration(wishes: Wishes) -> str:
    """The commented file. A secret that is already in the environment is left to it."""
    key = "keystore" if wishes.keystore else None if os.environ.get(KEY_VARIABLE) else "key_file"
    return _templates.get_template("referee.toml").render(
        vars(wishes),
        address=wishes.address or EXAMPLE_ADDRESS,
        url=wishes.url or EXAMPLE_URL,
        provider=provider_at(wishes.smtp_url or wishes.url or EXAMPLE_URL),
        secret_file=not os.environ.get(MAIL_VARIABLE),
        key={key: KEY_FILES[key]} if key else {},
    )


def create_referee(file: Path, wishes: Wishes) -> Created:
    if file.exists():
        raise UserError(f"{file} exists: edit it, or name another with --config")
    if wishes.network is None and (wishes.rpc or wishes.keystore):
        raise UserError("the free preset uses no chain, so it takes neither --rpc nor --keystore")
    text, folder = configuration(wishes), file.parent
    try:
        settings = Settings(**tomllib.loads(text))
    except ValidationError as error:
        raise UserError(mistakes(error, Settings)) from None

    operator, key, key_is_new = None, None, False
    if chain := settings.chain:
        if name := chain.keystore or chain.key_file:
            key = folder / name
            if key_is_new := not key.exists():
                _keep_secret(key, _new_key(folder, encrypted=wishes.keystore))
            chain = chain.model_copy(update={"keystore" if chain.keystore else "key_file": key})
        operator = operator_account(chain).address
    mail_secret = settings.mail.secret_file and folder / settings.mail.secret_file
    if mail_secret and not mail_secret.exists():
        _keep_secret(mail_secret, "")
    folder.mkdir(parents=True, exist_ok=True)
    create(file, text, 0o640)
    with suppress(FileExistsError):
        create(folder / ROSTER, _templates.get_template(ROSTER).render(data=str(settings.data)), 0o644)
    (folder / settings.data).mkdir(mode=0o750, parents=True, exist_ok=True)
    house.note_running(folder / settings.data, when=0)  # so that `status` misses the house until it starts
    return Created(settings, operator, key, key_is_new, mail_secret)


def cron_line(file: Path) -> str:
    """It needs nothing on cron's PATH. Cron reads a bare % as the end of the command."""
    words = [sys.executable, "-P", "-m", "referee", "up", "--config", str(file.absolute())]
    return "* * * * * " + shlex.join(words).replace("%", r"\%")


def _new_key(folder: Path, *, encrypted: bool) -> str:
    from eth_account import Account

    for kind, name in KEY_FILES.items():
        if (folder / name).exists():
            option = "with" if kind == "keystore" else "without"
            raise UserError(
                f"there is already a key in {folder / name}: to use it, run this {option} --keystore"
            )
    key = Account.create().key
    if not encrypted:
        return f"{key.to_0x_hex()}\n"
    if not (password := os.environ.get(PASSWORD_VARIABLE)):
        raise UserError(f"put the password for the new keystore in {PASSWORD_VARIABLE}")
    return json.dumps(Account.encrypt(key, password))


def _keep_secret(file: Path, text: str) -> None:
    if not file.parent.exists():
        file.parent.mkdir(mode=0o700, parents=True)
        create(file.with_name(".gitignore"), "*\n", 0o600)
    create(file, text, 0o600)
