"""Deploying the pot once, or moving a drained referee, with its archive, to a new one."""

import json
import re
import shutil
import time
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from sqlite3 import Connection
from typing import Literal

from referee.chain.artefact import NEWEST, artefact
from referee.chain.deploy import constructor_arguments, deploy, earlier_pot
from referee.chain.key import operator_account
from referee.chain.operated import OperatedPot
from referee.chain.settings import ChainSettings
from referee.daemon import staleness
from referee.daemon.lock import Busy, locked
from referee.errors import UserError
from referee.money import CENT, dollars
from referee.settings.referee import Settings
from referee.store import database, meta
from referee.treasury import ledger_rows, recovery
from referee.treasury.treasury import check_identity

INPUT_FILE = "Pot.input.json"
KEEP_RUNNING = "with the old key and pot in the settings, run `referee drain` and keep the referee running"

Origin = Literal["new", "found", "configured"]


@dataclass(frozen=True)
class Deployed:
    pot: str
    origin: Origin
    recorded: bool  # the settings name it
    chain_id: int
    operator: str
    standard_json: str
    contract: str
    compiler: str
    constructor_arguments: str
    moved_from: str | None = None
    needs_recovery: bool = False


def deploy_once(settings: Settings, config: Path, *, again: bool) -> Deployed:
    """It deploys none if the settings name one, or an interrupted run left one on the chain."""
    chain = _chain_of(settings, config)
    if chain.pot and again:
        raise UserError(
            f"chain.pot is {chain.pot}: for another pot, run `referee drain` and `referee deploy --move`"
        )
    if chain.pot:
        return _deployed(chain, config, "configured", recorded=True)
    with locked(settings, wait=0):
        earlier = earlier_pot(chain)
        return _install(chain, config, None if again else earlier)


def move_to_new_pot(settings: Settings, config: Path) -> Deployed:
    """To the pot in the settings if the database has another; else to a new one, of the key in the settings.

    The database changes last, so an interrupted move is finished by running it again.
    """
    chain = _chain_of(settings, config)
    try:
        with locked(settings, wait=0), _drained(settings, chain) as (db, old):
            if chain.pot in (None, old):
                earlier = earlier_pot(chain)
                used = earlier and recovery.was_used(chain.model_copy(update={"pot": earlier}))
                done = _install(chain, config, None if used else earlier)
            else:
                done = _deployed(chain, config, "configured", recorded=True)
            if done.pot == old:
                return done
            return replace(done, moved_from=old, needs_recovery=_adopt(db, chain))
    except Busy as busy:
        raise UserError(f"{busy}: stop it first") from None


@contextmanager
def _drained(settings: Settings, chain: ChainSettings) -> Iterator[tuple[Connection, str]]:
    """For the lock's holder: the database and its pot, if nothing in that pot needs the operator."""
    file = settings.data / database.FILE_NAME
    if not file.exists():
        raise UserError(f"there is no database at {file} to move: correct `data`, or run `referee deploy`")
    with closing(database.connect(file)) as db:
        known = meta.get(db, "chain_identity", {})
        if staleness.is_stale(db, settings.data):
            raise UserError(staleness.STALE)
        if not known:
            raise UserError("this referee has had no pot yet: run `referee deploy`")
        if known["chain"] != chain.chain_id:
            raise UserError(
                f"its games are on chain {known['chain']}: another chain needs a new data directory"
            )
        if ledger_rows.watch(db).stolen and operator_account(chain).address == known["operator"]:
            raise UserError("someone else has this key, and could empty a new pot too: set a new key first")
        if left := ledger_rows.unfinished(db):
            raise UserError(f"stakes or invitations that are still open: {left}; {KEEP_RUNNING}")
        if (surplus := ledger_rows.watch(db).surplus) >= CENT:
            raise UserError(
                f"{dollars(surplus)} was sent straight to the pot, and only its own key can send that back: "
                "with the old key and pot in the settings, run `referee refund` and then the referee"
            )
        if ledger_rows.open_transactions(db) or ledger_rows.unfinal_stakes(db):
            raise UserError(f"the last transactions are not final yet; {KEEP_RUNNING} for some minutes more")
        yield db, known["pot"]


def _adopt(db: Connection, chain: ChainSettings) -> bool:
    """Ties the database to the pot in `chain`. True if that has stakes already, so a recovery must follow."""
    used = recovery.was_used(chain)
    with database.transaction(db):
        ledger_rows.retire_all(db)
        check_identity(db, chain, None)
        meta.put(db, recovery.SEARCH, None)
        if used:  # as when a backup from before the move was restored
            meta.put(db, staleness.STALE_SINCE, time.time())
    return used


def _chain_of(settings: Settings, config: Path) -> ChainSettings:
    if settings.chain is None:
        raise UserError(f"{config} has no [chain] section, and free lobbies need no pot")
    return settings.chain.model_copy()


def _install(chain: ChainSettings, config: Path, earlier: str | None) -> Deployed:
    """Names that pot, or else a new one, in `chain` and in the file."""
    chain.pot = earlier or deploy(chain)
    return _deployed(chain, config, "found" if earlier else "new", record(config, chain.pot))


def _deployed(chain: ChainSettings, config: Path, origin: Origin, recorded: bool) -> Deployed:
    """Checks the pot, and writes what a block explorer needs."""
    pot, input_file = OperatedPot(chain), config.with_name(INPUT_FILE)
    version, lock = NEWEST, chain.lock_seconds
    if origin == "configured":
        found = pot.verify()
        version, lock = found.version, found.lock_period
    input_file.write_text(json.dumps(artefact(version)["input"], indent=1) + "\n", encoding="utf-8")
    return Deployed(
        pot=chain.terms.pot,
        origin=origin,
        recorded=recorded,
        chain_id=chain.chain_id,
        operator=pot.operator,
        standard_json=str(input_file),
        contract="Pot.sol:Pot",
        compiler=artefact(version)["compiler"],
        constructor_arguments=constructor_arguments(chain.token, pot.operator, lock),
    )


def record(config: Path, pot: str) -> bool:
    """Adds or changes one line, and keeps every other byte. False if the file will not take that."""
    file = config.resolve()
    with suppress(OSError, KeyError, tomllib.TOMLDecodeError):
        before = file.read_bytes()
        line = b'pot = "%s"' % pot.encode()
        after, found = re.subn(rb"""(?m)^([ \t]*)pot[ \t]*=[ \t]*["']\w*["']""", rb"\1" + line, before)
        if not found:
            heading = rb"(?m)^[ \t]*\[[ \t]*chain[ \t]*\][^\r\n]*(\r?\n)"
            after = re.sub(heading, rb"\g<0>%s\1" % line, before, count=1)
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
