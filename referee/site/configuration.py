"""The part of the configuration that the site reads. It has no field that a secret could be loaded into."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, Field
from pydantic_settings import SettingsConfigDict

from referee.chain.networks import LOCAL_CHAIN_ID, chain_words, network_of, token_words, usdc_network
from referee.chain.settings import ChainSettings
from referee.errors import UserError
from referee.lobby.settings import Lobby
from referee.record.analysis.corrections import Correction, read_corrections
from referee.settings.files import FileAndEnvironment, has_settings, load_toml
from referee.settings.site import SiteSettings
from referee.store.database import FILE_NAME

_read_once = cache(read_corrections)


class PublicMail(BaseModel):
    address: str | None = None


class PublicChain(BaseModel):
    explorer: str | None = Field(None, pattern=r"^https?://\S+$")
    chain_id: int = 0
    token: str | None = None
    token_name: str = ""
    pot: str | None = None
    lock_days: int = ChainSettings.model_fields["lock_days"].default

    @property
    def is_usdc(self) -> bool:
        return usdc_network(self.chain_id, self.token or "") is not None

    @property
    def name(self) -> str:
        return chain_words(self.chain_id)

    @property
    def dollar(self) -> str:
        return token_words(self.chain_id, self.token or "", self.token_name)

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
    hidings: Path | None = None
    """With `transcripts`: the data folder of a referee. What its operator has hidden stays hidden."""

    @property
    def rulings(self) -> dict[str, list[Correction]]:
        return _read_once(self.site.corrections) if self.site.corrections else {}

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
def configuration_for(
    transcripts: Path, file: Path | None = None, nearby: Path | None = None
) -> Iterator[Configuration]:
    """For a folder of transcripts. Of `file`, only [site], [chain] and what that referee hides count.

    With no `file`, what is hidden by the referee whose configuration is `nearby` stays hidden all the same.
    """
    if not transcripts.is_dir():
        raise UserError(f"--transcripts takes a folder, and {transcripts} is none")
    given = load_configuration(file) if file else configuration_in(transcripts)
    given.site.export = None  # that folder is for the referee's own games
    data = (load_configuration(nearby) if nearby and nearby.exists() and not file else given).data
    hidings = data if (data / FILE_NAME).exists() else None
    with TemporaryDirectory(prefix="referee-site-", ignore_cleanup_errors=True) as index:
        folders = {"data": Path(index), "transcripts": transcripts.absolute(), "hidings": hidings}
        yield given.model_copy(update=folders | {"lobbies": {}})
