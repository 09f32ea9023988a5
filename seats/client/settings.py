"""seat.toml: one player with a mailbox."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from referee.chain.payment import Terms
from referee.chain.settings import Address, KeyFile, Url
from referee.lobby.joining import LABEL_LIMIT
from referee.mail.settings import MailAddress, MailSettings, Variable
from seats.brains.settings import BrainSettings


def check_label(text: str) -> str:
    if len(text) > LABEL_LIMIT or set(text) & set("[]\r\n"):
        raise ValueError(f"must be one line of up to {LABEL_LIMIT} characters, with no square brackets")
    return text


Label = Annotated[str, AfterValidator(check_label)]
LobbyName = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z0-9-]{1,40}$")]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)


class WalletSettings(Section):
    """All that a payment is built from. A letter adds only its ref and its time limit."""

    chain_id: int = Field(gt=0, description="The chain's id, such as 8453 for Base.")
    token: Address = Field(description="The address of the dollar token.")
    token_name: str = Field(min_length=1, description="The token's name in its EIP-712 domain.")
    token_version: str = Field("2", description="The token's version in its EIP-712 domain.")
    pot: Address = Field(description="The address of the only pot that this seat pays.")
    cap: int = Field(ge=0, description="The most dollars that this seat ever stakes, over all its runs.")
    pay: Literal["mail", "gas"] = Field("mail", description="It mails a signature, or pays its own gas.")
    rpc: Url | None = Field(None, repr=False, description="A node's URL, for paying with gas.")
    key_file: KeyFile | None = Field(None, description="The file that holds the wallet's private key.")
    key_env: Variable = Field("SEATS_WALLET_KEY", description="The variable that holds it, if no file does.")

    @model_validator(mode="after")
    def _gas_needs_a_node(self) -> Self:
        if self.pay == "gas" and self.rpc is None:
            raise ValueError('pay = "gas" needs `rpc`, the URL of a node')
        return self

    @property
    def terms(self) -> Terms:
        return Terms(self.chain_id, self.pot, self.token, self.token_name, self.token_version)


class SeatSettings(Section):
    referee: MailAddress = Field(description="The referee's mail address.")
    lobby: LobbyName = Field(description="The lobby to join.")
    name: Label | None = Field(None, description="The player's public name.")
    mail: MailSettings = Field(description="The player's own mailbox.")
    wallet: WalletSettings | None = Field(None, description="How it pays, in a staked lobby.")
    brain: BrainSettings | None = Field(None, description="What plays.")
    bench: list[BrainSettings] = Field([], description="Brains that stand in, in this order, when it fails.")
    poll_seconds: float = Field(1, gt=0, le=60, description="The time between looks at a busy mailbox.")
    pause_seconds: float = Field(
        30, ge=0, description="The wait for a bounce of a game's last notes, and before a JOIN is sent again."
    )
    silence_seconds: float = Field(
        600, gt=0, description="With no letter for so long the seat asks where it stands; the wait doubles."
    )
