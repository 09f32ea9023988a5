"""What an invitation says about paying: the ways that are open to its player, and what has come so far."""

import json
from collections.abc import Iterator
from sqlite3 import Connection
from typing import Any

from referee.chain.networks import chain_words, token_words
from referee.durations import DAY
from referee.lobby.ticket import Ticket
from referee.money import DOLLAR
from referee.settings.referee import Settings
from referee.treasury import gas, x402
from referee.treasury import ledger_rows as rows


def invoice(db: Connection, settings: Settings, ticket: Ticket, now: float) -> dict[str, Any]:
    chain, wallet, ref = settings.chain, ticket.wallet, ticket.ref
    assert chain and wallet
    terms = rows.terms(db) or chain.terms
    stake = rows.invited(db, ref)  # None while the first invitation is written
    signs = not gas.refusal(db, gas.Favour(ticket.person, wallet), now)
    collects = not gas.refusal(db, gas.Favour(ticket.person, dollar=True), now)
    address = terms.deposit_address(wallet, ref)
    return {
        "chain": chain_words(terms.chain_id),
        "money": token_words(terms.chain_id, terms.token, terms.token_name),
        "chain_id": terms.chain_id,
        "token": terms.token,
        "pot": terms.pot,
        "lock_days": chain.lock_days,
        "signs": signs,
        "address": address if collects else None,
        "x402": x402.url(settings.data, settings.site.url, ref) if address and signs else None,
        "approve": terms.approve_calldata(),
        "deposit": terms.deposit_calldata(wallet, ref),
        "typed_data": json.dumps(terms.typed_data(wallet, ref, ticket.pay_by)),
        "seen": stake and stake.chain,
        "earlier": list(_earlier_payments(db, ticket.person, now)),
        "missing": DOLLAR - stake.chain.waiting if stake else DOLLAR,
        "node_down": rows.watch(db).failures > 0,
    }


def _earlier_payments(db: Connection, payer: str, now: float) -> Iterator[dict[str, Any]]:
    """What was paid to a player's closed invitations, and is going back or went in the last day."""
    for stake in rows.given_up_by(db, payer):
        sweeps = [sent for sent in rows.transactions_for(db, stake.ref) if sent.created_at > now - DAY]
        returned = sum(sent.returned for sent in sweeps)
        waiting = stake.chain.waiting + (stake.chain.amount if stake.state == "returning" else 0)
        if waiting or returned:
            yield {"wallet": stake.wallet, "waiting": waiting, "returned": returned}
