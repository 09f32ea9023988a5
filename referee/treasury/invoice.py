"""What an invitation says about paying: the ways that are open to its player, and what has come so far."""

import json
from sqlite3 import Connection
from typing import Any

from referee.chain.networks import chain_words, token_words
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
    sponsored = stake.sponsored if stake else gas.deserves_gas(db, ticket.person, wallet, now)
    address = terms.deposit_address(wallet, ref)
    return {
        "chain": chain_words(terms.chain_id),
        "money": token_words(terms.chain_id, terms.token, terms.token_name),
        "chain_id": terms.chain_id,
        "token": terms.token,
        "pot": terms.pot,
        "lock_days": chain.lock_days,
        "sponsored": sponsored,
        "address": address if sponsored else None,
        "x402": x402.url(settings.data, settings.site.url, ref) if address and sponsored else None,
        "approve": terms.approve_calldata(),
        "deposit": terms.deposit_calldata(wallet, ref),
        "typed_data": json.dumps(terms.typed_data(wallet, ref, ticket.pay_by)),
        "seen": stake,
        "missing": DOLLAR - stake.waiting if stake else DOLLAR,
        "node_down": rows.watch(db).failures > 0,
    }
