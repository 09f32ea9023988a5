"""A whole local world: mail, a chain with a pot, a referee's settings, and a seat.toml for each player."""

import os
import subprocess
import time
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from referee.errors import UserError
from referee.lobby.settings import Lobby
from referee.mail.connect import open_mailbox
from referee.mail.post_office import PostOffice
from referee.mail.settings import MailSettings
from referee.operations.supervisor import Program, supervised
from referee.sandbox.chain import LocalChain, anvil_chain, embedded_chain
from referee.sandbox.cyrus import Cyrus
from referee.sandbox.folder import CONFIG, MARK, REFEREE, SHOW_MARK, claim
from referee.sandbox.ports import free_ports
from referee.settings.files import PREFIX, load_toml, mistakes
from referee.settings.referee import Settings
from referee.settings.writing import create, write_toml
from referee.store import database
from referee.toml_file import read_toml

PLENTY = 1_000_000


class World:
    def __init__(
        self,
        folder: Path,
        post: PostOffice | Cyrus,
        chain: LocalChain | None,
        lobby: Lobby,
        site: Mapping[str, Any] | None = None,
    ) -> None:
        self.folder, self.post, self.chain, self.lobby = folder, post, chain, lobby
        self.config = folder / CONFIG
        self.poll_seconds = 0.1 if isinstance(post, Cyrus) or lobby.show else 0.02
        self.wallets: dict[str, str] = {}  # by mail address
        self._addresses = [REFEREE]
        key_file = chain and _write_key(folder / "operator.key", chain.operator_key)
        settings = {
            "data": ".",
            "poll_seconds": self.poll_seconds,
            "mail": post.account(REFEREE),
            "chain": chain and chain.settings.model_copy(update={"key_file": key_file}),
            "limits": {"quota": PLENTY},
            "site": site,
            "lobbies": {lobby.game: lobby},
        }
        mark = SHOW_MARK if lobby.show else MARK
        self.settings = load_toml(Settings, write_toml(self.config, settings, mark))
        database.connect(folder / database.FILE_NAME).close()  # the site needs it from its start

    def site(self) -> AbstractContextManager[str]:
        """Serves it, and gives its URL."""
        from referee.site.configuration import Configuration
        from referee.site.serving import served

        return served(load_toml(Configuration, self.config))

    def player(
        self,
        name: str,
        brain: Mapping[str, Any] | None = None,
        *,
        pay: Literal["mail", "gas"] = "mail",
        mail: MailSettings | None = None,
        lobby: str | None = None,
    ) -> Path:
        """Makes a mailbox and a funded wallet. Gives the file for `seats play`.

        `lobby` is a free one, in place of the world's own.
        """
        config = self.folder / "players" / f"{name.lower()}.toml"
        config.parent.mkdir(exist_ok=True)
        config.with_suffix(".state.json").unlink(missing_ok=True)
        mail = mail or self.post.account(address_of(name))
        chain = None if lobby else self.chain
        self._addresses.append(mail.address)
        settings = {
            "referee": REFEREE,
            "lobby": lobby or self.lobby.game,
            "name": name,
            "poll_seconds": 2 * self.poll_seconds,
            "pause_seconds": 10 * self.poll_seconds,
            "mail": mail,
            "wallet": chain and self._wallet(chain, mail.address, config.with_suffix(".key"), pay),
            "brain": brain,
        }
        return write_toml(config, settings | ({} if brain else _authors_part(config)))

    @contextmanager
    def bots(self, players: Sequence[Path], games: int) -> Iterator[subprocess.Popen[bytes]]:
        """`seats play` in a process of its own, which knows the referee only by mail and chain."""
        program = Program("players", "seats", ["play", f"--games={games}", *players], os.environ)
        with (
            self.bots_log.open("a", encoding="utf-8", buffering=1) as log,
            supervised([program], lambda name, line: print(line, file=log)) as [bots],
        ):
            yield bots.start(time.monotonic())

    @property
    def bots_log(self) -> Path:
        return self.folder / "players" / "bots.log"

    def keep_mail(self) -> Path:
        """The folder with each address's mail. Cyrus's goes with the server, so it is copied out."""
        kept = self.folder / "mail"
        if isinstance(self.post, Cyrus):
            self.post.settle()
            for address in self._addresses:
                (kept / address).mkdir(parents=True, exist_ok=True)
                with closing(open_mailbox(self.post.account(address))) as mailbox:
                    for number, entry in enumerate(mailbox.changes(None).entries, 1):
                        (kept / address / f"{number:04}.eml").write_bytes(mailbox.download(entry) or b"")
        return kept

    def _wallet(self, chain: LocalChain, address: str, key_file: Path, pay: str) -> dict[str, Any]:
        account = chain.new_wallet(dollars=PLENTY, gas=True)
        self.wallets[address] = account.address
        _write_key(key_file, bytes(account.key).hex())
        terms = chain.settings.model_dump(include={"rpc", "chain_id", "token", "token_name", "pot"})
        return {**terms, "key_file": key_file.name, "pay": pay, "cap": PLENTY}


def local_site(port: int) -> dict[str, Any]:
    """The [site] of a world whose letters name its pages. Port 0 picks one."""
    port = port or free_ports(["site"])["site"]
    return {"port": port, "url": f"http://127.0.0.1:{port}"}


def address_of(name: str) -> str:
    return f"{name}@{name}.test".lower()


def game_options(given: list[str] | None) -> dict[str, Any]:
    """The lobby checks the names and the values."""
    options = {}
    for option in given or ():
        name, _, value = map(str.strip, option.partition("="))
        try:
            options[name] = tomllib.loads(f"value = {value}")["value"]
        except (tomllib.TOMLDecodeError, RecursionError):
            options[name] = value
    return options


def make_lobby(game: str, staked: bool, options: Mapping[str, Any], **settings: Any) -> Lobby:
    try:
        return Lobby(game=game, staked=staked, options=dict(options), **settings)
    except ValidationError as error:
        raise UserError(mistakes(error)) from None


@contextmanager
def open_world(
    data: Path | None, lobby: Lobby, *, real: bool = False, site: Mapping[str, Any] | None = None
) -> Iterator[World]:
    """Embedded: a post office in a folder, and an EVM in this process. Real: Cyrus and anvil."""
    # An operator's own variables must not point this world at a real mailbox, chain or database.
    for name in [name for name in os.environ if name.upper().startswith(PREFIX)]:
        del os.environ[name]
    with ExitStack() as stack:
        folder = stack.enter_context(claim(data, show=lobby.show))
        post = stack.enter_context(Cyrus(folder / "post")) if real else PostOffice(folder / "mail")
        chain = stack.enter_context(anvil_chain() if real else embedded_chain()) if lobby.staked else None
        yield World(folder, post, chain, lobby, site)


def _authors_part(config: Path) -> dict[str, Any]:
    """What an author added to a free seat's file in an earlier sandbox."""
    with suppress(UserError):
        earlier = read_toml(config)
        return {name: earlier[name] for name in ("name", "brain", "bench") if name in earlier}
    return {}


def _write_key(file: Path, key: str) -> Path:
    file.unlink(missing_ok=True)
    create(file, key, 0o600)
    return file
