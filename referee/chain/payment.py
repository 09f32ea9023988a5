"""The two ways to pay a stake, as data that a letter can print and a wallet can sign."""

import re
from dataclasses import dataclass
from typing import Any

from referee.money import DOLLAR as DOLLAR

MAX_SIGNATURE_BYTES = 2048  # room for a smart wallet's passkey proof

_APPROVE = "0x095ea7b3"  # approve(address,uint256)
_DEPOSIT = "0xbc7f760a"  # deposit(address,bytes32,uint256,bytes)


def _words(*values: int) -> str:
    return "".join(f"{value:064x}" for value in values)


def _fields(*pairs: str) -> list[dict[str, str]]:
    return [{"name": name, "type": kind} for kind, name in map(str.split, pairs)]


@dataclass(frozen=True)
class Terms:
    """Where a dollar is to go, and in which token."""

    chain_id: int
    pot: str
    token: str
    token_name: str
    token_version: str

    def typed_data(self, wallet: str, ref: str, valid_before: int) -> dict[str, Any]:
        """The EIP-3009 authorization, as eth_signTypedData_v4 takes it."""
        return {
            "types": {
                "EIP712Domain": _fields(
                    "string name", "string version", "uint256 chainId", "address verifyingContract"
                ),
                "ReceiveWithAuthorization": _fields(
                    "address from",
                    "address to",
                    "uint256 value",
                    "uint256 validAfter",
                    "uint256 validBefore",
                    "bytes32 nonce",
                ),
            },
            "primaryType": "ReceiveWithAuthorization",
            "domain": {
                "name": self.token_name,
                "version": self.token_version,
                "chainId": self.chain_id,
                "verifyingContract": self.token,
            },
            "message": {
                "from": wallet,
                "to": self.pot,
                "value": DOLLAR,
                "validAfter": 0,
                "validBefore": int(valid_before),
                "nonce": ref,
            },
        }

    def approve_calldata(self) -> str:
        """For the token: lets the pot draw one dollar."""
        return _APPROVE + _words(int(self.pot, 16), DOLLAR)

    def deposit_calldata(self, wallet: str, ref: str) -> str:
        """For the pot: a deposit with no signature, which the sender pays."""
        return _DEPOSIT + _words(int(wallet, 16), int(ref, 16), 0, 4 * 32, 0)


def checksum(wallet: str) -> str:
    """The address in its EIP-55 spelling. ValueError says what a player must put right."""
    from eth_hash.auto import keccak

    if not re.fullmatch(r"0[xX][0-9a-fA-F]{40}", wallet):
        raise ValueError("a wallet address is 0x and then exactly 40 hexadecimal digits")
    given, digits = wallet[2:], wallet[2:].lower()
    if not int(digits, 16):
        raise ValueError("that is the zero address, and money sent to it is lost")
    marks = keccak(digits.encode()).hex()
    spelt = "".join(d.upper() if mark >= "8" else d for d, mark in zip(digits, marks, strict=False))
    if given not in (spelt, digits, digits.upper()):
        raise ValueError("the address fails its checksum, so a character is wrong: copy it again")
    return "0x" + spelt


def read_signature(text: str) -> str:
    """The signature in a PAY block, as 0x-hex. ValueError says what a player must put right."""
    digits = re.sub(r"[\s\u200b-\u200d\u2060\ufeff]", "", text).strip("`*\"'“”‘’.").lower().removeprefix("0x")
    if len(digits) > 2 * MAX_SIGNATURE_BYTES:
        raise ValueError(f"the signature is longer than {MAX_SIGNATURE_BYTES} bytes")
    if not re.fullmatch(r"(?:[0-9a-f]{2})+", digits):
        raise ValueError(
            "the block must hold only the signature: 0x and then, usually, 130 hexadecimal digits"
        )
    if len(digits) == 130 and digits[-2:] in ("00", "01"):  # some signers count v from 0, USDC from 27
        digits = f"{digits[:-2]}{int(digits[-2:]) + 27:02x}"
    return "0x" + digits
