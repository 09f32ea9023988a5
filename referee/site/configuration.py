"""The part of the configuration that the site reads. It has no field that a secret could be loaded into."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, Field, computed_field
from pydantic_settings import SettingsConfigDict

from referee.chain.networks import LOCAL_CHAIN_ID, chain_words, network_of, token_words, usdc_network
from referee.errors import UserError
from referee.lobby.settings import Lobby
from referee.settings.files import has_settings, load_toml
from referee.settings.site import SiteSettings
from referee.settings.sources import FileAndEnvironment
from referee.store.database import FILE_NAME


class PublicMail(BaseModel):
    address: str | None = None


class PublicChain(BaseModel):
    explorer: str | None = Field(None, pattern=r"^https?://\S+$")
    chain_id: int = 0
    token: str | None = None
    token_name: str = ""
    pot: str | None = None

    @property
    def is_usdc(self) -> bool:
        return usdc_network(self.chain_id, self.token or "") is not None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def name(self) -> str:
        return chain_words(self.chain_id)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def dollar(self) -> str:
        return token_words(self.chain_id, self.token or "", self.token_name)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def real(self) -> bool | None:
        """Whether the dollar is worth anything. None for an unknown chain or token."""
        network = network_of(self.chain_id)
        if self.chain_id == LOCAL_CHAIN_ID or (network and not network.real):
            return False
        return self.is_usdc or None


class Configuration(FileAndEnvironment):
    model_config = SettingsConfigDict(extra="ignore")

    data: Path = Path("data")
    mail: PublicMail = PublicMail()
    chain: PublicChain | None = None
    site: SiteSettings = Field(default_factory=SiteSettings)
    lobbies: dict[str, Lobby] = Field(default_factory=dict)
    transcripts: Path | None = None
    """A folder to show in place of the database. Then `data` is only for the site's index."""

    @property
    def takes_players(self) -> bool:
        return bool(self.mail.address) and any(lobby.invited != [] for lobby in self.lobbies.values())


def load_configuration(file: Path) -> Configuration:
    if not has_settings(file):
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


@contextmanager
def configuration_for(transcripts: Path, file: Path | None = None) -> Iterator[Configuration]:
    """For a folder of transcripts. Of `file`, only the [site] and [chain] parts count."""
    if not transcripts.is_dir():
        raise UserError(f"--transcripts takes a folder, and {transcripts} is none")
    given = load_configuration(file) if file else configuration_in(transcripts)
    with TemporaryDirectory(prefix="referee-site-", ignore_cleanup_errors=True) as index:
        yield given.model_copy(
            update={"data": Path(index), "transcripts": transcripts.absolute(), "lobbies": {}}
        )
