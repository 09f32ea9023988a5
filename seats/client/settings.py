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

    chain_id: int = Field(gt=0)
    token: Address
    token_name: str = Field(min_length=1)
    token_version: str = "2"
    pot: Address
    cap: int = Field(ge=0)
    """The most dollars that this seat ever stakes, over all its runs."""
    pay: Literal["mail", "gas"] = "mail"
    rpc: Url | None = Field(None, repr=False)
    key_file: KeyFile | None = None
    key_env: Variable = "SEATS_WALLET_KEY"

    @model_validator(mode="after")
    def _gas_needs_a_node(self) -> Self:
        if self.pay == "gas" and self.rpc is None:
            raise ValueError('pay = "gas" needs `rpc`, the URL of a node')
        return self

    @property
    def terms(self) -> Terms:
        return Terms(self.chain_id, self.pot, self.token, self.token_name, self.token_version)


class SeatSettings(Section):
    referee: MailAddress
    lobby: LobbyName
    name: Label | None = None
    mail: MailSettings
    wallet: WalletSettings | None = None
    brain: BrainSettings | None = None
    bench: list[BrainSettings] = []
    poll_seconds: float = Field(1, gt=0, le=60)
    pause_seconds: float = Field(30, ge=0)
    """For a bounce of the notes that follow a game, and before a new JOIN when one has failed."""
    silence_seconds: float = Field(600, gt=0)
    """With no letter for so long, a seat asks for its position. The wait doubles each time."""
