"""x402 payments on their way from the site, which cannot write the database, to the treasury,
and the refusals that go back.

Each is a file in the site's folder, named for its invitation's ref. The site is not trusted: the token
checks every field again, and the pot lets the dollar reach only that invitation's deposit address.
"""

import os
import sqlite3
import stat
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from referee.chain.interface import SignedTransfer
from referee.chain.payment import MAX_SIGNATURE_BYTES
from referee.chain.settings import Address
from referee.protocol.reasons import Reason
from referee.store.database import transaction
from referee.store.votes import site_folder
from referee.treasury import ledger
from referee.treasury import ledger_rows as rows

LARGEST_FILE = 4 * MAX_SIGNATURE_BYTES

Word = Annotated[str, Field(pattern="^0x[0-9a-f]{64}$")]


class Payment(BaseModel):
    ref: Word
    sender: Address
    valid_after: int = Field(ge=0, lt=2**256)
    valid_before: int = Field(ge=0, lt=2**63)
    nonce: Word
    signature: str = Field(pattern="^0x([0-9a-f]{2})+$", max_length=2 + 2 * MAX_SIGNATURE_BYTES)


def folder(data: Path) -> Path:
    return site_folder(data) / "x402"


def prepare(data: Path) -> None:
    """The site that serves x402 makes the folder, and invitations offer x402 only if it is there."""
    folder(data).mkdir(0o770, exist_ok=True)
    if not folder(data).stat().st_mode & stat.S_IWGRP:  # the daemon may be another user of the group
        folder(data).chmod(0o2770)


def url(data: Path, site: str | None, ref: str) -> str | None:
    return f"{site}/pay/{ref}" if site and folder(data).is_dir() else None


def hand_over(data: Path, payment: Payment) -> None:
    """Of two payments for one invitation at the same moment, the first is kept."""
    with tempfile.NamedTemporaryFile(dir=folder(data)) as draft, suppress(FileExistsError):
        draft.write(payment.model_dump_json().encode())
        draft.flush()
        os.fchmod(draft.fileno(), 0o640)
        os.link(draft.name, folder(data) / f"{payment.ref}.json")


def under_way(db: sqlite3.Connection, data: Path, ref: str) -> bool:
    """Whether a payment awaits its outcome. It passes through these three places in this order."""
    if (folder(data) / f"{ref}.json").exists() or rows.authorizations(db, "ref = ?", ref):
        return True
    stake = rows.invited(db, ref)
    return stake is not None and stake.state == "invited" and stake.chain.arriving


def take_in(db: sqlite3.Connection, data: Path, now: float) -> None:
    """Moves the waiting payments into the ledger. To take one twice, after a crash, does no harm."""
    for file in folder(data).glob("0x*.json"):
        with suppress(OSError, ValueError):  # no trouble with the site may stop a tick
            fits = file.is_file() and file.stat().st_size <= LARGEST_FILE
            paid = Payment.model_validate_json(file.read_bytes() if fits else b"")
            transfer = SignedTransfer(paid.sender, paid.valid_after, paid.nonce)
            with transaction(db):
                rows.authorize(db, rows.Authorization(paid.ref, paid.signature, paid.valid_before, transfer))
                ledger.nudge(db, paid.ref, now)
        with suppress(OSError):
            file.unlink()


def save_refusal(db: sqlite3.Connection, ref: str, nonce: str, cause: Reason) -> None:
    db.execute("REPLACE INTO pot_x402_refusals VALUES (?, ?, ?, ?)", (ref, nonce, cause.code, str(cause)))


def refusal(db: sqlite3.Connection, ref: str, nonce: str) -> Reason | None:
    query = "SELECT code, cause FROM pot_x402_refusals WHERE ref = ? AND nonce = ?"
    row = db.execute(query, (ref, nonce)).fetchone()
    return Reason(*row) if row else None
