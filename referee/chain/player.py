"""A player's side of the pot. Signing an authorization needs no node."""

from eth_account.signers.local import LocalAccount

from referee.chain.interface import ChainFault, Key
from referee.chain.node import node_of
from referee.chain.payment import Terms
from referee.chain.pot import Pot, balance
from referee.money import DOLLAR

FEE_CEILING = 50 * 10**9


def authorize(account: LocalAccount, terms: Terms, ref: str, valid_before: int) -> str:
    """The signature for a PAY block."""
    signed = account.sign_typed_data(full_message=terms.typed_data(account.address, ref, valid_before))
    return signed.signature.to_0x_hex()


def pay_with_gas(rpc: str, account: LocalAccount, terms: Terms, ref: str) -> str | None:
    """Approves and deposits, if the pot's code is ours. Gives the transaction, or None if already paid."""
    node = node_of(rpc, terms.chain_id)
    pot = Pot(node, terms.pot)
    if pot.deployment.token != terms.token:
        raise ChainFault(f"the pot holds token {pot.deployment.token}, not {terms.token}")
    if pot.stakes([Key(account.address, ref)])[0].deposited:
        return None
    if balance(node, terms.token, account.address) < DOLLAR:
        raise ChainFault(f"{account.address} holds less than one dollar of the token")
    approved = node.wait(node.submit(account, terms.token, terms.approve_calldata(), ceiling=FEE_CEILING))
    deposit = terms.deposit_calldata(account.address, ref)
    return node.wait(node.submit(account, terms.pot, deposit, ceiling=FEE_CEILING, after=approved.block)).tx
