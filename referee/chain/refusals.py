"""Why a payment is not taken. A wallet can be a contract and revert with any text, so a player is only
ever told one of these."""

from referee.protocol.reasons import TRY_LATER, Reason

OWN_GAS = "pay with your own gas, or send it again later"
OTHER_WAY = "pay in another of the invitation's ways"

WRONG_SIGNATURE = Reason(
    "wrong-signature", "the signature is not this wallet's over the typed data in the invitation"
)
TRANSACTION_HASH = Reason(
    "transaction-hash",
    "it holds a transaction's hash, not a signature; a payment on chain needs no PAY block",
)
TRANSFER_SIGNED = Reason(
    "transfer-signed",
    "it signs a TransferWithAuthorization; sign the invitation's ReceiveWithAuthorization, exactly as given",
)
UNDEPLOYED = Reason(
    "undeployed-wallet",
    "it is a smart wallet's signature, and that wallet is not deployed on this chain yet, so the token "
    f"cannot check it; {OTHER_WAY}, or have the wallet send any transaction first",
)
DELEGATED = Reason(
    "delegated-wallet",
    "the wallet's key signed it, but the wallet is delegated to a contract (EIP-7702), and the token asks "
    f"that contract, which does not accept it; sign as that contract requires, or {OTHER_WAY}",
)
TOO_POOR = Reason("insufficient-funds", "the wallet holds less than one dollar of the token")
BLACKLISTED = Reason("blacklisted", "the token has blacklisted the wallet")
PAUSED = Reason(TRY_LATER, "the token is paused; send it again later")
EXPIRED = Reason("expired", "the authorization has expired")
TOO_EARLY = Reason(TRY_LATER, "the authorization is not valid yet; send it again later")
USED = Reason("authorization-used", "the authorization was already used or cancelled")
ALREADY_PAID = Reason("already-paid", "this invitation has already been paid")
CALL_FAILS = Reason("call-fails", "the call fails, or needs more gas than the referee pays for")
FAILED_ON_CHAIN = Reason(
    TRY_LATER, "the deposit failed on chain; check that the wallet holds a dollar, and send it again"
)
CLOSED = Reason("invitation-closed", "the invitation is no longer open; join again for a new one")
NO_GAS = Reason(TRY_LATER, f"the referee cannot pay for gas at present; {OWN_GAS}")
NOT_STAKED = Reason(
    TRY_LATER, "it made no stake, and whatever was taken goes back to the invitation's wallet"
)
BUDGET_SPENT = Reason(
    TRY_LATER, "the referee has spent today's gas for newcomers; pay by a plain transfer or with your own gas"
)
SHARE_SPENT = Reason(
    TRY_LATER,
    "your address or the signing wallet has had its share of today's gas for payments that bought no seat; "
    "pay with your own gas",
)

# The token's own words, in a revert. The first that is found counts.
BY_TOKEN = {
    "signature": WRONG_SIGNATURE,
    "exceeds balance": TOO_POOR,
    "blacklisted": BLACKLISTED,
    "paused": PAUSED,
    "expired": EXPIRED,
    "not yet valid": TOO_EARLY,
    "used or canceled": USED,
}
