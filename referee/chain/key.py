"""Private keys. The operator's is in the file or keystore that the settings name, or in the environment."""

import hashlib
import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from referee.chain.settings import PRIVATE_KEY, ChainSettings
from referee.errors import UserError

if TYPE_CHECKING:
    from eth_account.signers.local import LocalAccount

KEY_VARIABLE = "REFEREE_OPERATOR_KEY"
PASSWORD_VARIABLE = "REFEREE_KEYSTORE_PASSWORD"


def read_key(path: Path, *, in_clear: bool = True) -> str:
    try:
        if in_clear and path.stat().st_mode & stat.S_IROTH:
            raise UserError(f"every user of this machine can read the key file: run `chmod 600 {path}`")
        return path.read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise UserError(f"cannot read the key from {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UserError(f"cannot read the key from {path}: it is not UTF-8 text") from None


def _stored(settings: ChainSettings) -> str:
    if path := settings.keystore or settings.key_file:
        return read_key(path, in_clear=not settings.keystore)
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        return key
    raise UserError(f"there is no operator key: set {KEY_VARIABLE}, chain.key_file or chain.keystore")


def key_fingerprint(settings: ChainSettings) -> str:
    """Changes whenever the key does, and costs none of the time that deriving its address takes."""
    return hashlib.sha256(b"operator key " + os.fsencode(_stored(settings))).hexdigest()


def account_of(key: str, source: object) -> "LocalAccount":
    from eth_account import Account

    # eth-account would pad a key that has lost a digit. Its errors are of many kinds, and can quote the key.
    with suppress(Exception):
        if re.fullmatch(PRIVATE_KEY, key):
            account: LocalAccount = Account.from_key(key)
            return account
    raise UserError(f"{source} must hold only a private key of 64 hexadecimal digits")


def operator_account(settings: ChainSettings) -> "LocalAccount":
    from eth_account import Account

    key = _stored(settings)
    if settings.keystore:
        if PASSWORD_VARIABLE not in os.environ:
            raise UserError(f"set {PASSWORD_VARIABLE} to open {settings.keystore}")
        try:
            key = Account.decrypt(key, os.environ[PASSWORD_VARIABLE]).hex()
        except Exception:
            raise UserError(f"{settings.keystore} is no keystore, or {PASSWORD_VARIABLE} is wrong") from None
    return account_of(key, settings.key_file or KEY_VARIABLE)
