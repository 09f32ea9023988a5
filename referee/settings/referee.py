"""The operator's settings."""

import os
import re
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import InitErrorDetails, PydanticCustomError
from pydantic_settings import SettingsConfigDict, SettingsError

from referee.chain.settings import ChainSettings
from referee.errors import UserError
from referee.games import GAMES
from referee.lobby.settings import Lobby
from referee.mail.providers import provider_at
from referee.mail.settings import MailAddress, MailSettings
from referee.protocol.addresses import canonical
from referee.settings import files
from referee.settings.files import NO_SUCH, PREFIX, FileAndEnvironment, Place, did_you_mean
from referee.settings.site import SiteSettings


def _lobby_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?", name):
        raise ValueError("a lobby's name is up to 40 lower-case letters, digits and inner hyphens")
    return name


def _options_in_place(lobby: Any) -> Any:
    """A lobby's options are its game's to define, so their mistakes are placed and explained here."""
    if not isinstance(lobby, dict) or not (game := GAMES.get(str(lobby.get("game")))):
        return lobby
    strays = sorted(lobby.keys() & game.options.model_fields.keys() - Lobby.model_fields.keys())
    found: list[tuple[Place, str]] = [
        ((name,), f"{NO_SUCH} (it belongs in the lobby's options)") for name in strays
    ]
    if isinstance(options := lobby.get("options"), dict):
        try:
            game.options.model_validate(options)
        except ValidationError as error:
            found += [(("options", *place), what) for place, what in files.explained(error, game.options)]
    if found:
        details = [
            InitErrorDetails(
                type=PydanticCustomError("option", "{what}", {"what": what}), loc=place, input=None
            )
            for place, what in found
        ]
        raise ValidationError.from_exception_data("options", details)
    return lobby


LobbyName = Annotated[str, AfterValidator(_lobby_name)]


class Limits(BaseModel):
    """What the mail provider allows."""

    model_config = ConfigDict(extra="forbid")

    quota: int = Field(4000, ge=1, description="The letters that the mail provider takes in 24 hours.")
    per_hour: int | None = Field(None, ge=1, description="The provider's limit by the hour, if it has one.")
    per_minute: int | None = Field(None, ge=1, description="Its limit by the minute, if it has one.")


class Settings(FileAndEnvironment):
    model_config = SettingsConfigDict(extra="forbid")

    data: Path = Field(Path("data"), description="The folder of the database, the locks and the log.")
    owner: MailAddress | None = Field(
        None, description="An address that is mailed each problem once, and again when it is over."
    )
    poll_seconds: float = Field(
        0.5, gt=0, le=60, description="The pause between polls while anything is open; else ten times this."
    )
    mail: MailSettings
    chain: ChainSettings | None = None
    site: SiteSettings = Field(default_factory=SiteSettings)
    limits: Limits = Field(default_factory=Limits)
    lobbies: dict[LobbyName, Annotated[Lobby, BeforeValidator(_options_in_place)]] = Field(
        default_factory=dict
    )

    @model_validator(mode="after")
    def _stakes_can_be_held(self) -> Self:
        for name, lobby in self.lobbies.items():
            if lobby.staked and self.chain is None:
                raise ValueError(f"the lobby {name} is staked, so a [chain] section is needed")
            if lobby.staked and self.chain and lobby.lock_needed >= self.chain.lock_seconds:
                raise ValueError(f"a game in the lobby {name} could outlast the lock on its stakes")
        return self

    @model_validator(mode="after")
    def _known_limits(self) -> Self:
        if provider := provider_at(self.mail.smtp_url or self.mail.url):
            self.limits = Limits(**provider.limits | self.limits.model_dump(exclude_unset=True))
        return self

    @cached_property
    def _listed(self) -> frozenset[str]:
        lists = (lobby.invited or () for lobby in self.lobbies.values())
        return frozenset(address for listed in lists for address in listed if "+" in address)

    def person(self, address: str) -> str:
        """Who an address is. A +tag spelling that a lobby lists is a player of its own."""
        return address if address in self._listed else canonical(address)


def load_settings(file: Path) -> Settings:
    if not files.has_settings(file):
        raise UserError(f"there is no configuration at {file}: run `referee init`, or name one with --config")
    try:
        settings = files.load_toml(Settings, file)
    except SettingsError as error:
        raise UserError(
            f"a {PREFIX} variable that sets a whole section or list must hold JSON: {error}"
        ) from None
    _check_variables(settings)
    return settings


def _check_variables(settings: Settings) -> None:
    """pydantic passes over a variable whose first part it does not know, and a typo would change nothing."""
    known = [PREFIX + "__".join(path).upper() for path in files.setting_paths(Settings)]
    sections = [PREFIX + name.upper() for name in Settings.model_fields]
    for variable in sorted(os.environ.keys() - {settings.mail.secret_env}):
        name = variable.upper()
        if not name.startswith(PREFIX) or name.partition("__")[0] in sections:
            continue
        flattened = any(name == one.replace("__", "_") for one in known)
        if "__" in name or flattened or get_close_matches(name, sections, cutoff=0.95):
            raise UserError(f"{variable} in the environment: {NO_SUCH}{did_you_mean(name, known)}")
