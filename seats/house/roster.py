"""roster.toml: the one place that names the house's players."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from referee.chain.settings import KeyFile
from referee.lobby.joining import LABEL_LIMIT
from referee.lobby.settings import GameName
from referee.mail.addresses import is_address
from referee.protocol.addresses import HOUSE, HOUSE_REFEREE
from referee.settings.site import SiteSettings
from seats.brains.settings import BrainSettings
from seats.client.settings import Label, LobbyName, Section, WalletSettings


def address_of(player: str) -> str:
    return f"{player.lower()}@{HOUSE}"


def _fits_an_address(player: str) -> str:
    plain = player.replace("-", "").replace("_", "").isalnum() and len(player) <= LABEL_LIMIT
    if not (plain and is_address(address_of(player))) or address_of(player) == HOUSE_REFEREE:
        raise ValueError(
            'call the table by a word of letters and digits, other than "referee"; set `name` freely'
        )
    return player


class Player(Section):
    name: Label | None = Field(None, description="Its public name; by default its table's.")
    brain: BrainSettings = Field(description="What plays.")
    lobby: LobbyName | None = Field(None, description="Its lobby, if that is not the roster's.")
    key_file: KeyFile | None = Field(None, description="The key of its own wallet, for a staked lobby.")


class Roster(Section):
    data: Path = Field(Path("data"), description="The referee's data directory.")
    lobby: LobbyName | None = Field(None, description="The lobby that the players join.")
    game: GameName | None = Field(None, description="A show's game.")
    options: dict[str, Any] = Field(default_factory=dict, description="The options of a show's game.")
    site: SiteSettings = Field(default_factory=SiteSettings, description="A show's site.")
    show_models: bool = Field(True, description="Whether a show names each seat's model while a game is on.")
    wallet: WalletSettings | None = Field(None, description="The pot, and each player's cap, for stakes.")
    bench: list[BrainSettings] = Field([], description="Brains that stand in, in this order.")
    players: dict[Annotated[str, AfterValidator(_fits_an_address)], Player] = Field(
        min_length=1, description="A table for each player."
    )

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if len(set(map(address_of, self.players))) < len(self.players):
            raise ValueError("two players' tables differ only in capitals")
        keys = [player.key_file for player in self.players.values() if player.key_file]
        if len(set(keys)) < len(keys) or (self.wallet and self.wallet.key_file):
            raise ValueError("each player that stakes needs a `key_file` of its own, in its own table")
        if bool(keys) != bool(self.wallet):
            raise ValueError("to stake, give the roster a [wallet], and each player that stakes a `key_file`")
        for name, player in self.players.items():
            if not self.lobby_of(player):
                raise ValueError(f"{name} has no lobby: set `lobby`, or for a show `game`")
        return self

    def lobby_of(self, player: Player) -> str | None:
        return player.lobby or self.lobby or self.game

    def wallet_of(self, player: Player) -> WalletSettings | None:
        if self.wallet is None or player.key_file is None:
            return None
        return self.wallet.model_copy(update={"key_file": player.key_file})
