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
from pydantic import BaseModel, BeforeValidator, Field, ValidationError
from pydantic.alias_generators import to_camel

from referee.chain import refusals
from referee.chain.interface import Call
from referee.chain.payment import Terms, read_signature
from referee.chain.settings import Address
from referee.money import DOLLAR
from referee.protocol.reasons import Reason
from referee.site.visit import visit
from referee.store import database
from referee.treasury import ledger_rows as rows
from referee.treasury import x402

VALID_SECONDS = 600  # a daemon under cron may take a minute to see the payment
WAIT_SECONDS = 45  # less than nginx waits for us
WAITERS = 8  # requests that may wait at once, each in a thread that the server has for that

pay = Blueprint("x402", __name__)
_waiters = threading.BoundedSemaphore(WAITERS)


class _Authorization(BaseModel, alias_generator=lambda name: "from" if name == "sender" else to_camel(name)):
    sender: Address
    to: Address
    value: int
    valid_after: int
    valid_before: int
    nonce: str


class _Payload(BaseModel):
    signature: Annotated[str, BeforeValidator(lambda text: read_signature(str(text)))]
    authorization: _Authorization


class _Accepted(BaseModel):
    scheme: Literal["exact"]
    network: str


class _PaymentPayload(BaseModel):
    version: Literal[2] = Field(alias="x402Version")
    accepted: _Accepted
    payload: _Payload


def _answer(status: int, message: str, **headers: dict[str, Any]) -> Response:
    encoded = {
        name.replace("_", "-"): base64.b64encode(json.dumps(value).encode()).decode()
        for name, value in headers.items()
    }
    body = json.dumps({"message": message} | headers.get("PAYMENT_REQUIRED", {}))
    return Response(body, status, encoded | {"Cache-Control": "no-store"}, "application/json")


class _Bill:
    """One invitation, as x402 sees it."""

    def __init__(self, terms: Terms, stake: rows.StakeRow, address: str) -> None:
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
        signed = paid.payload.authorization
        if paid.accepted.network != self.network:
            return Reason("invalid-network", f"the payment must be on {self.network}")
        if (signed.to, signed.value) != (self.address, DOLLAR):
            return Reason("invalid-payload", f"the payment must be of exactly {DOLLAR}, to {self.address}")
        return None


@pay.route("/pay/<ref>", methods=["GET", "POST"])
def stake(ref: str) -> Response:
    data = visit().configuration.data
    with database.reading(data) as db:
        terms, invited = rows.terms(db), rows.invited(db, ref.lower())
        if not (terms and invited and (address := terms.deposit_address(*invited.key))):
            return _answer(404, "No invitation has this URL. Copy it again from the line that begins x402:")
        coming = invited.arriving or (invited.waiting >= DOLLAR and invited.sponsored)
        if invited.counted or (coming and not invited.back):
            return _answer(200, "This invitation is paid. Do not pay again: the referee writes to you next.")
        if invited.back or visit().now > invited.until or not invited.sponsored:
            return _answer(410, str(refusals.CLOSED if invited.sponsored else refusals.WALKED_AWAY))
        if (pause := math.ceil(invited.try_at - visit().now)) > 1:
            answer = _answer(429, f"The last payment for this invitation failed. Try again in {pause} s.")
            answer.headers["Retry-After"] = str(pause)
            return answer
        bill = _Bill(terms, invited, address)
        if not (header := request.headers.get("PAYMENT-SIGNATURE")):
            old = "X-PAYMENT" in request.headers
            return bill.demand("only version 2 of x402 is spoken here") if old else bill.demand()
        try:
            paid = _PaymentPayload.model_validate_json(base64.b64decode(header + "=="))
            signed = paid.payload.authorization
            fields = signed.model_dump() | {
                "nonce": signed.nonce.lower(),
                "signature": paid.payload.signature,
            }
            payment = x402.Payment(ref=invited.ref, **fields)
        except ValueError as error:
            where = ".".join(map(str, error.errors()[0]["loc"])) if isinstance(error, ValidationError) else ""
            wanted = "base64 of an x402 version 2 `exact` payment by EIP-3009"
            return _answer(
                400, f"PAYMENT-SIGNATURE must be {wanted}" + (f"; see its {where}" if where else "")
            )
        if cause := bill.mismatch(paid):
            return bill.refuse(payment.sender, cause)
        if not x402.hand_over(data, payment) or not _waiters.acquire(blocking=False):
            return _pending(bill, payment)
        try:
            return _settled(db, bill, payment)
        finally:
            _waiters.release()


def _settled(db: Connection, bill: _Bill, payment: x402.Payment) -> Response:
    def ours(call: Call) -> bool:
        return call.transfer is not None and call.transfer.nonce == payment.nonce

    ends, data = time.monotonic() + WAIT_SECONDS, visit().configuration.data
    while time.monotonic() < ends:
        time.sleep(0.1)
        if x402.is_waiting(data, payment.ref):
            continue
        if cause := x402.refusal(db, payment.ref, payment.nonce):
            return bill.refuse(payment.sender, cause)
        if (now := rows.invited(db, payment.ref)) and now.counted:
            done = "Your dollar is staked. The referee writes to you next."
            for sent in rows.deposits_for(db, payment.ref):
                if sent.ok and sent.tx and ours(sent.call):
                    return _answer(200, done, PAYMENT_RESPONSE=bill.outcome(payment.sender, sent.tx))
            return _answer(
                200, f"{done} It came by another transaction, and any more goes back to your wallet."
            )
    return _pending(bill, payment)


def _pending(bill: _Bill, payment: x402.Payment) -> Response:
    cause = Reason(
        "settlement-pending",
        "The referee has a payment for this invitation, and has not settled it yet. Do not pay again: "
        "a letter says how it ends.",
    )
    return _answer(202, str(cause), PAYMENT_RESPONSE=bill.outcome(payment.sender, cause=cause))
