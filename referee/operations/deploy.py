"""Deploying the pot once, and recording it."""

import json
import re
import shutil
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from referee.chain.artefact import NEWEST, artefact, standard_json
from referee.chain.deploy import constructor_arguments, deploy
from referee.chain.key import operator_account
from referee.chain.node import Node
from referee.chain.operated import OperatedPot
from referee.chain.settings import ChainSettings
from referee.daemon.chain_history import earlier_pot
from referee.daemon.lock import locked
from referee.errors import UserError
from referee.settings.referee import Settings

INPUT_FILE = "Pot.input.json"


@dataclass(frozen=True)
class Deployed:
    pot: str
    origin: Literal["new", "found", "configured"]
    recorded: bool  # the settings name it
    chain_id: int
    operator: str
    standard_json: str
    contract: str
    compiler: str
    constructor_arguments: str


def deploy_once(settings: Settings, config: Path, *, again: bool) -> Deployed:
    """It deploys none if the settings name one, or an interrupted run left one on the chain."""
    if (chain := settings.chain) is None:
        raise UserError(f"{config} has no [chain] section, and free lobbies need no pot")
    if chain.pot and again:
        raise UserError(
            f"chain.pot is {chain.pot}: for another pot, remove that setting and use a new data directory"
        )
    operator, input_file = operator_account(chain).address, config.with_name(INPUT_FILE)
    found = OperatedPot(chain).verify() if chain.pot else None
    version = found.version if found else NEWEST
    input_file.write_text(json.dumps(standard_json(version), indent=1) + "\n", encoding="utf-8")
    origin: Literal["new", "found", "configured"]
    if chain.pot and found:
        pot, origin, recorded = chain.pot, "configured", True
        chain = chain.model_copy(update={"lock_days": found.lock_period // 86400})
    else:
        with locked(settings, wait=0):
            earlier = _earlier(chain, operator, again)
            pot, origin = (earlier, "found") if earlier else (deploy(chain), "new")
            recorded = record(config, pot)
    return Deployed(
        pot=pot,
        origin=origin,
        recorded=recorded,
        chain_id=chain.chain_id,
        operator=operator,
        standard_json=str(input_file),
        contract="Pot.sol:Pot",
        compiler=artefact(version)["compiler"],
        constructor_arguments=constructor_arguments(chain, operator),
    )


def _earlier(chain: ChainSettings, operator: str, again: bool) -> str | None:
    node = Node(chain.rpc, timeout=30)
    node.expect_chain(chain.chain_id)
    mined, sent = (node.number("eth_getTransactionCount", operator, tag) for tag in ("latest", "pending"))
    if sent > mined:
        raise UserError(
            f"a transaction of {operator} is not yet mined, and may be a deployment: try again later"
        )
    return None if again else earlier_pot(node, chain, operator)


def record(config: Path, pot: str) -> bool:
    """Adds one line and keeps every other byte. False if the file cannot be written, or has no such place."""
    file = config.resolve()
    with suppress(OSError, KeyError, tomllib.TOMLDecodeError):
        before = file.read_bytes()
        line = rb'\g<0>pot = "%s"\1' % pot.encode()
        after = re.sub(rb"(?m)^[ \t]*\[[ \t]*chain[ \t]*\][^\r\n]*(\r?\n)", line, before, count=1)
        wanted = tomllib.loads(before.decode("utf-8-sig"))
        wanted["chain"]["pot"] = pot
        if tomllib.loads(after.decode("utf-8-sig")) == wanted:
            draft, owner = file.with_name(f"{file.name}.new"), file.stat()
            draft.touch(mode=0o600)
            try:
                draft.write_bytes(after)
                shutil.chown(draft, owner.st_uid, owner.st_gid)
                shutil.copymode(file, draft)
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)
            return True
    return False
