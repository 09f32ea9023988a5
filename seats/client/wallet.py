"""The only code that holds the wallet's key. It signs one thing: a dollar to the pot in the settings."""

import os
import re
from contextlib import suppress
from pathlib import Path

from eth_account import Account

from referee.chain.key import account_of, read_key
from referee.chain.player import authorize, pay_with_gas
from referee.durations import DAY
from referee.errors import UserError
from referee.settings.writing import create
from seats.client.memory import Invoice
from seats.client.received import Received
from seats.client.settings import WalletSettings

LONGEST_VALIDITY = 7 * DAY


class Wallet:
    def __init__(self, settings: WalletSettings, staked: list[str]) -> None:
        """`staked` is the remembered list of refs, which this adds to."""
        self.settings, self._staked = settings, staked
        file = settings.key_file
        key = read_key(file) if file else os.environ.get(settings.key_env, "").strip()
        self._account = account_of(key, file or f"the environment variable {settings.key_env}")
        self.address: str = self._account.address

    def check_cap(self) -> None:
        if len(self._staked) >= self.settings.cap:
            raise UserError(
                f"the spending cap of ${self.settings.cap} is reached: raise wallet.cap to play another game"
            )

    def agree(self, invitation: Received, now: float) -> Invoice:
        """Counts the invitation's dollar against the cap, if it asks for what the settings allow."""
        ours = self.settings
        for line, expected in (("Chain id", ours.chain_id), ("Token", ours.token), ("Pot", ours.pot)):
            if (asked := invitation.value(line)) != str(expected):
                raise UserError(
                    f"nothing was paid: the invitation's {line.lower()} is {asked or 'missing'}, "
                    f"and the settings say {expected}"
                )
        key, ref, until = invitation.key, invitation.value("Ref"), invitation.value("Valid before")
        valid_before = int(until) if until.isdecimal() else 0
        if not (key and re.fullmatch("0x[0-9a-f]{64}", ref) and 0 < valid_before <= now + LONGEST_VALIDITY):
            raise UserError("nothing was paid: the invitation needs a ref, and a time limit within a week")
        if ref not in self._staked:  # the pot takes each ref once
            self.check_cap()
            self._staked.append(ref)
        return Invoice(key=key, ref=ref, valid_before=valid_before)

    def authorize(self, bill: Invoice) -> str:
        return authorize(self._account, self.settings.terms, bill.ref, bill.valid_before)

    def deposit(self, bill: Invoice) -> None:
        assert self.settings.rpc
        pay_with_gas(self.settings.rpc, self._account, self.settings.terms, bill.ref)


def make_key(file: Path) -> None:
    """A file that exists is left as it is."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        create(file, f"{Account.create().key.to_0x_hex()}\n", 0o600)
