"""A throw-away chain on a loopback port, with a test dollar and a pot on it."""

import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eth_account import Account
from eth_account.signers.local import LocalAccount

from referee.chain.deploy import create, deploy
from referee.chain.networks import LOCAL_CHAIN_ID
from referee.chain.node import Node, calldata
from referee.chain.settings import ChainSettings
from referee.errors import UserError
from referee.money import DOLLAR

ETHER = 10**18
FEE_CEILING_GWEI = 100


class LocalChain:
    """Mines each transaction as it comes, unless a test turns that off."""

    def __init__(self, url: str, banker: LocalAccount, folder: Path) -> None:
        self.node = Node(url, timeout=60)
        self._banker, self._lock = banker, threading.Lock()
        operator = Account.create()
        self.operator: str = operator.address
        self.operator_key: str = operator.key.to_0x_hex()
        key_file = folder / "operator.key"
        key_file.touch(mode=0o600)
        key_file.write_text(self.operator_key, encoding="utf-8")
        self._transact(self.operator, "0x", 100 * ETHER)
        code = json.loads(Path(__file__).with_name("TestDollar.json").read_bytes())["bytecode"]
        self.settings = ChainSettings(
            rpc=url,
            chain_id=LOCAL_CHAIN_ID,
            token=create(self.node, banker, code, FEE_CEILING_GWEI * 10**9),
            token_name="Test Dollar",
            confirmations=1,
            poll_seconds=0,
            stall_seconds=10**9,  # with nothing to mine, it makes no block
            max_fee_gwei=FEE_CEILING_GWEI,
            daily_ether=100,
            key_file=key_file,
        )
        self.settings.pot = deploy(self.settings)

    def new_wallet(self, dollars: float = 10, gas: bool = False) -> LocalAccount:
        account: LocalAccount = Account.create()
        self.fund(account.address, dollars, gas)
        return account

    def fund(self, wallet: str, dollars: float = 10, gas: bool = False) -> None:
        if dollars:
            units = round(dollars * DOLLAR)
            self._transact(self.settings.token, calldata("mint", ["address", "uint128"], wallet, units))
        if gas:
            self._transact(wallet, "0x", ETHER)

    def _transact(self, to: str, data: str, value: int = 0) -> None:
        with self._lock:
            tx = self.node.submit(self._banker, to, data, ceiling=10**15, value=value)
            if self.node.receipt(tx) is None and not self.node.ask("anvil_getAutomine"):
                self.node.ask("evm_mine")
            self.node.wait(tx)


@contextmanager
def embedded_chain() -> Iterator[LocalChain]:
    """py-evm in a thread of this process. Every block is final at once."""
    from referee.sandbox.evm import serve

    banker = Account.create()
    with tempfile.TemporaryDirectory(prefix="chain-") as folder, serve(LOCAL_CHAIN_ID, banker.address) as url:
        yield LocalChain(url, banker, Path(folder))


def find_foundry(program: str) -> Path | None:
    """On PATH, beside this Python, or where `npm install` puts it in a checkout."""
    machine = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    packages = Path(__file__).parents[2] / "contracts/node_modules/@foundry-rs"
    for folder in (None, Path(sys.executable).parent, packages / f"{program}-{sys.platform}-{machine}/bin"):
        if found := shutil.which(program, path=folder):
            return Path(found)
    return None


def find_anvil() -> Path | None:
    return find_foundry("anvil")


@contextmanager
def anvil_chain(*, finality: int = 0) -> Iterator[LocalChain]:
    """anvil. A block is final under `finality` more blocks, an even number; reorganise only above that."""
    anvil = find_anvil()
    if anvil is None:
        raise UserError("anvil is missing: install Foundry, and put its programs on the PATH")
    options = f"--host 127.0.0.1 --port 0 --accounts 0 --chain-id {LOCAL_CHAIN_ID}"
    options += f" --slots-in-an-epoch {finality // 2}"
    with tempfile.TemporaryDirectory(prefix="chain-") as name:
        folder = Path(name)
        with (folder / "anvil.log").open("wb") as log:
            command = [str(anvil), *options.split(), "--cache-path", name]
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            url, banker = _listening(process, folder / "anvil.log"), Account.create()
            Node(url).ask("anvil_setBalance", banker.address, hex(10**9 * ETHER))
            yield LocalChain(url, banker, folder)
        finally:
            process.terminate()
            process.wait()


def _listening(process: subprocess.Popen[bytes], log: Path) -> str:
    deadline = time.monotonic() + 60
    while not (
        found := re.search(r"Listening on (127\.0\.0\.1:\d+)\s", text := log.read_text("utf-8", "replace"))
    ):
        if process.poll() is not None or time.monotonic() > deadline:
            raise UserError(f"anvil did not start: {' '.join(text.split())[-200:]}")
        time.sleep(0.02)
    return f"http://{found[1]}"
