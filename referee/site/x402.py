"""Paying a stake by x402: version 2, scheme `exact`, over HTTP.

The site holds no key and reaches no node. It hands the signed transfer to the daemon, which settles it with
no facilitator, and it answers with what the daemon's ledger then says.
"""

import base64
import json
import math
import threading
import time
from sqlite3 import Connection
from typing import Annotated, Any, Literal

from flask import Blueprint, Response, request
from pydantic import AfterValidator, AliasPath, BaseModel, BeforeValidator, Field, ValidationError

from referee.chain import refusals
from referee.chain.payment import Terms, read_signature
from referee.chain.settings import Address
from referee.money import DOLLAR
from referee.protocol.reasons import Reason
from referee.site.visit import visit
from referee.store import database
from referee.treasury import ledger, x402
from referee.treasury import ledger_rows as rows
from referee.treasury.stake import Stake

VALID_SECONDS = 600  # a daemon under cron may take a minute to see the payment
WAITERS = 32  # requests that may wait at once, each in a thread that the server has for that

pay = Blueprint("x402", __name__)
_waiters = threading.BoundedSemaphore(WAITERS)
_Signature = Annotated[str, BeforeValidator(lambda text: read_signature(str(text)))]


def _signed(name: str) -> Any:
    return Field(validation_alias=AliasPath("payload", "authorization", name))


class _PaymentPayload(BaseModel):
    version: Literal[2] = Field(alias="x402Version")
    scheme: Literal["exact"] = Field(validation_alias=AliasPath("accepted", "scheme"))
    network: str = Field(validation_alias=AliasPath("accepted", "network"))
    signature: _Signature = Field(validation_alias=AliasPath("payload", "signature"))
    sender: Address = _signed("from")
    to: Address = _signed("to")
    value: int = _signed("value")
    valid_after: int = _signed("validAfter")
    valid_before: int = _signed("validBefore")
    nonce: Annotated[str, AfterValidator(str.lower)] = _signed("nonce")


def _answer(status: int, message: str, **headers: dict[str, Any]) -> Response:
    encoded = {
        name.replace("_", "-"): base64.b64encode(json.dumps(value).encode()).decode()
        for name, value in headers.items()
    }
    body = json.dumps({"message": message} | headers.get("PAYMENT_REQUIRED", {}))
    return Response(body, status, encoded | {"Cache-Control": "no-store"}, "application/json")


class _Bill:
    """One invitation, as x402 sees it."""

    def __init__(self, terms: Terms, stake: Stake, address: str) -> None:
        self.terms, self.stake, self.address = terms, stake, address
        self.network = f"eip155:{terms.chain_id}"

    def demand(self, error: str = "PAYMENT-SIGNATURE header is required", **more: dict[str, Any]) -> Response:
        terms, about = self.terms, f"A one-dollar stake. Winnings and refunds go to {self.stake.wallet}."
        way = {
            "scheme": "exact",
            "network": self.network,
            "amount": str(DOLLAR),
            "asset": terms.token,
            "payTo": self.address,
            "maxTimeoutSeconds": VALID_SECONDS,
            "extra": {"name": terms.token_name, "version": terms.token_version},
        }
        url = f"{visit().configuration.site.url or request.root_url.rstrip('/')}/pay/{self.stake.ref}"
        resource = {"url": url, "description": about, "mimeType": "application/json"}
        required = {"x402Version": 2, "error": error, "resource": resource, "accepts": [way]}
        return _answer(402, error, PAYMENT_REQUIRED=required, **more)

    def outcome(self, payer: str, tx: str = "", cause: Reason | None = None) -> dict[str, Any]:
        failure = {"errorReason": cause.code.replace("-", "_"), "errorMessage": str(cause)} if cause else {}
        return {"success": not cause, "transaction": tx, "network": self.network, "payer": payer} | failure

    def refuse(self, payer: str, cause: Reason) -> Response:
        return self.demand(str(cause), PAYMENT_RESPONSE=self.outcome(payer, cause=cause))

    def mismatch(self, paid: _PaymentPayload) -> Reason | None:
        if paid.network != self.network:
            return Reason("invalid-network", f"the payment must be on {self.network}")
        if (paid.to, paid.value) != (self.address, DOLLAR):
            return Reason("invalid-payload", f"the payment must be of exactly {DOLLAR}, to {self.address}")
        return None


@pay.route("/pay/<ref>", methods=["GET", "POST"])
def stake(ref: str) -> Response:
    data = visit().configuration.data
    with database.reading(data) as db:
        terms, invited = rows.terms(db), rows.invited(db, ref.lower())
        if not (terms and invited and (address := terms.deposit_address(*invited.key))):
            return _answer(404, "No invitation has this URL. Copy it again from the line that begins x402:")
        bill = _Bill(terms, invited, address)
        # A client that tries again waits for its first payment, and is asked for no second.
        if not _outcome_known(db, invited.ref):
            return _pending(bill, "")
        invited = rows.stake(db, invited.key)
        if _is_paid(invited):
            return _answer(200, "This invitation is paid. Do not pay again: the referee writes to you next.")
        if invited.state != "invited" or visit().now > invited.until:
            return _answer(410, str(refusals.CLOSED))
        if (pause := math.ceil(invited.deposit_backoff.until - visit().now)) > 1:
            answer = _answer(429, f"The last payment for this invitation failed. Try again in {pause} s.")
            answer.headers["Retry-After"] = str(pause)
            return answer
        if not (header := request.headers.get("PAYMENT-SIGNATURE")):
            old = "X-PAYMENT" in request.headers
            return bill.demand("only version 2 of x402 is spoken here") if old else bill.demand()
        try:
            paid = _PaymentPayload.model_validate_json(base64.b64decode(header + "=="))
            payment = x402.Payment(ref=invited.ref, **paid.model_dump())
        except ValueError as error:
            where = ".".join(map(str, error.errors()[0]["loc"])) if isinstance(error, ValidationError) else ""
            wanted = "base64 of an x402 version 2 `exact` payment by EIP-3009"
            return _answer(400, f"PAYMENT-SIGNATURE must be {wanted}" + (where and f"; see its {where}"))
        if cause := bill.mismatch(paid):
            return bill.refuse(payment.sender, cause)
        x402.hand_over(data, payment)
        if not _outcome_known(db, payment.ref):
            return _pending(bill, payment.sender)
        return _outcome(db, bill, payment)


def _is_paid(stake: Stake) -> bool:
    collectable = stake.state == "invited" and stake.chain.waiting >= DOLLAR
    return collectable or stake.state == "locked" or stake.game_id is not None


def _outcome_known(db: Connection, ref: str) -> bool:
    """Waits, for as long as a client will, until no payment for the invitation is under way."""
    ends, data = time.monotonic() + ledger.CLIENT_WAIT, visit().configuration.data
    if x402.under_way(db, data, ref) and _waiters.acquire(blocking=False):
        try:
            while time.monotonic() < ends and x402.under_way(db, data, ref):
                time.sleep(0.1)
        finally:
            _waiters.release()
    return not x402.under_way(db, data, ref)


def _outcome(db: Connection, bill: _Bill, payment: x402.Payment) -> Response:
    if cause := x402.refusal(db, payment.ref, payment.nonce):
        return bill.refuse(payment.sender, cause)
    if not _is_paid(rows.stake(db, bill.stake.key)):  # it was closed, or another payment came first
        return bill.refuse(payment.sender, refusals.NOT_STAKED)
    done = "Your dollar is staked. The referee writes to you next."
    for sent in rows.transactions_for(db, payment.ref):
        if sent.ok and sent.tx and sent.call.transfer and sent.call.transfer.nonce == payment.nonce:
            return _answer(200, done, PAYMENT_RESPONSE=bill.outcome(payment.sender, sent.tx))
    return _answer(200, f"{done} It came by another transaction, and any more goes back to your wallet.")


def _pending(bill: _Bill, payer: str) -> Response:
    cause = Reason(
        "settlement-pending",
        "The referee has a payment for this invitation, and has not settled it yet. Do not pay in another "
        "way: request this URL again, which costs nothing, or wait for the letter that says how it ends.",
    )
    return _answer(202, str(cause), PAYMENT_RESPONSE=bill.outcome(payer, cause=cause))
