"""The part of the configuration that the site reads. It has no field that a secret could be loaded into."""

from pathlib import Path

from pydantic import BaseModel, Field
from pydantic_settings import SettingsConfigDict

from referee.errors import UserError
from referee.lobby.settings import Lobby
from referee.settings.files import load_toml
from referee.settings.site import SiteSettings
from referee.settings.sources import FileAndEnvironment
from referee.store.database import FILE_NAME


class PublicMail(BaseModel):
    address: str | None = None


class PublicChain(BaseModel):
    explorer: str | None = Field(None, pattern=r"^https?://\S+$")


class Configuration(FileAndEnvironment):
    model_config = SettingsConfigDict(extra="ignore")

    data: Path = Path("data")
    mail: PublicMail = PublicMail()
    chain: PublicChain | None = None
    site: SiteSettings = Field(default_factory=SiteSettings)
    lobbies: dict[str, Lobby] = Field(default_factory=dict)


def load_configuration(file: Path) -> Configuration:
    if not file.exists():
        raise UserError(
            f"there is no configuration at {file}: name one with --config, or a folder with --data"
        )
    return load_toml(Configuration, file)


def configuration_in(folder: Path, file: Path | None = None) -> Configuration:
    """For a folder that holds a database, a configuration or both. `file` serves if it has none."""
    folder = folder.absolute()
    if (folder / "referee.toml").exists():
        file = folder / "referee.toml"
    if file is None:
        configuration = Configuration()
        configuration.site.stories = folder / configuration.site.stories
    else:
        configuration = load_configuration(file)
    if file is None or file.parent != folder or (folder / FILE_NAME).exists():
        configuration.data = folder
    return configuration
