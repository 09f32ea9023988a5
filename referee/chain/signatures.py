"""Signatures as real wallets make them, and why the token refuses one that was meant well."""

from contextlib import suppress
from typing import Any

from eth_abi.abi import decode
from eth_abi.exceptions import DecodingError
from eth_account import Account
from eth_account.messages import encode_typed_data

from referee.chain import refusals
from referee.chain.interface import Call
from referee.chain.node import unhex
from referee.chain.payment import Terms
from referee.protocol.reasons import Reason

ERC_6492 = bytes.fromhex("6492" * 16)  # ends a signature that carries its wallet's deployment
DELEGATION = "0xef0100"  # begins the code of a wallet that is delegated under EIP-7702


def unwrapped(signature: bytes) -> bytes:
    """USDC knows no ERC-6492, and some wallets go on wrapping their signatures once they are deployed."""
    if signature.endswith(ERC_6492):
        with suppress(DecodingError, OverflowError):
            inner = bytes(decode(["address", "bytes", "bytes"], signature[: -len(ERC_6492)])[2])
            return inner or signature  # with an empty one, the pot would take the dollar from its caller
    return signature


def near_miss(call: Call, terms: Terms, code: str) -> Reason:
    """Why the token refused a deposit's signature. `code` is what the chain has at the signer's address."""
    (key,), signature = call.keys, unhex(call.signature)
    if code == "0x" and signature.endswith(ERC_6492):
        return refusals.UNDEPLOYED
    address = terms.deposit_address(*key) or terms.pot
    if call.transfer:
        signer, valid_after, nonce = call.transfer
        asked, mistaken = terms.transfer_data(signer, address, valid_after, call.valid_before, nonce), []
    else:
        signer, asked = key.wallet, terms.typed_data(*key, call.valid_before)
        mistaken = [
            terms.transfer_data(signer, to, 0, call.valid_before, key.ref) for to in (terms.pot, address)
        ]
    if code.startswith(DELEGATION) and _signer(asked, signature) == signer:
        return refusals.DELEGATED
    if any(_signer(data, signature) == signer for data in mistaken):
        return refusals.TRANSFER_SIGNED
    return refusals.WRONG_SIGNATURE


def _signer(typed_data: dict[str, Any], signature: bytes) -> str | None:
    try:
        return str(Account.recover_message(encode_typed_data(full_message=typed_data), signature=signature))
    except Exception:  # of many kinds, for bytes that are no signature
        return None
