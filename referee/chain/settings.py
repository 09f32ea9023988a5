"""The [chain] part of the configuration."""

import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from referee.chain.networks import network_of
from referee.chain.payment import Terms, checksum
from referee.durations import DAY
from referee.errors import UserError

PRIVATE_KEY = "(0[xX])?[0-9a-fA-F]{64}"


def _not_the_key(file: Path) -> Path:
    """An error about the file would print its name."""
    if re.fullmatch(PRIVATE_KEY, file.name):
        raise ValueError("write the name of a file that holds the key, and not the key")
    return file


KeyFile = Annotated[Path, AfterValidator(_not_the_key)]
Address = Annotated[str, AfterValidator(checksum)]
Url = Annotated[str, Field(pattern=r"^https?://\S+$")]


class ChainSettings(BaseModel):
    # The URL of a node often holds an API key, so neither an error nor a repr shows it.
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    rpc: Url = Field(repr=False, description="The URL of a JSON-RPC node of the chain.")
    chain_id: int = Field(gt=0, description="The chain's id, which the node must confirm.")
    token: Address = Field(description="The address of the dollar token.")
    token_name: str = Field(min_length=1, description="The name in the token's EIP-712 domain.")
    token_version: str = Field("2", description="The version in the token's EIP-712 domain.")
    pot: Address | None = Field(None, description="The pot's address, which `referee deploy` writes.")
    explorer: Url | None = Field(None, description="A block explorer, for links to transactions.")
    lock_days: int = Field(14, ge=2, le=365, description="The lock of a pot that is deployed from here.")

    confirmations: int = Field(
        10, ge=1, description="Blocks to wait for, counting a transaction's own; on Base the default is 50."
    )
    poll_seconds: float = Field(2, ge=0, description="The time between looks at a pending transaction.")
    stall_seconds: float = Field(600, gt=0, description="A node with no new block for so long is lagging.")
    max_fee_gwei: float = Field(5, gt=0, allow_inf_nan=False, description="The most to offer for one gas.")
    sponsor_gas: int = Field(400_000, ge=150_000, description="The gas limit of a deposit paid by mail.")
    daily_ether: float = Field(
        0.0002, gt=0, allow_inf_nan=False, description="The budget, in 24 hours, for gas that buys no seat."
    )

    key_file: KeyFile | None = Field(None, description="A file that holds the operator's private key.")
    keystore: KeyFile | None = Field(None, description="An encrypted keystore that holds that key instead.")

    @model_validator(mode="after")
    def _one_key(self) -> Self:
        if self.key_file and self.keystore:
            raise ValueError("set key_file or keystore, not both")
        return self

    @model_validator(mode="after")
    def _confirmations_to_suit_the_chain(self) -> Self:
        if "confirmations" not in self.model_fields_set and (network := network_of(self.chain_id)):
            self.confirmations = network.confirmations
        return self

    @property
    def terms(self) -> Terms:
        if self.pot is None:
            raise UserError("the chain settings name no pot: run `referee deploy`, then set chain.pot")
        return Terms(self.chain_id, self.pot, self.token, self.token_name, self.token_version)

    @property
    def max_fee(self) -> int:
        """The fee ceiling in wei."""
        return round(self.max_fee_gwei * 10**9)

    @property
    def daily_wei(self) -> int:
        return round(self.daily_ether * 10**18)

    @property
    def lock_seconds(self) -> int:
        return self.lock_days * DAY

    def confirmed(self, head: int) -> int:
        """The number of the newest block that has enough confirmations."""
        return max(head - self.confirmations + 1, 0)

    def link(self, tx: str) -> str | None:
        """A transaction's page on the block explorer, if there is one."""
        return f"{self.explorer.rstrip('/')}/tx/{tx}" if self.explorer and tx else None
