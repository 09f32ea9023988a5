"""The ways to pay a stake, as data that a letter can print and a wallet can sign."""

import re
from dataclasses import dataclass
from typing import Any

from referee.chain.artefact import artefact
from referee.errors import UserError
from referee.money import DOLLAR

MAX_SIGNATURE_BYTES = 4096  # room for a smart wallet's passkey proof, and its deployment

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
    pot_version: int = 1  # until the pot's own code has shown otherwise

    def deposit_address(self, wallet: str, ref: str) -> str | None:
        """As the pot's `depositAddress` gives it. A pot of version 1 could never collect from it."""
        from eth_hash.auto import keccak

        if self.pot_version < 2:
            return None
        code = artefact(self.pot_version)["creates"]["DepositAddress"][2:] + _words(int(self.token, 16))
        hashes = (keccak(bytes.fromhex(part)) for part in (_words(int(wallet, 16), int(ref, 16)), code))
        return checksum("0x" + keccak(bytes.fromhex(f"ff{self.pot[2:]}") + b"".join(hashes))[12:].hex())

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

    def transfer_data(
        self, sender: str, to: str, valid_after: int, valid_before: int, nonce: str
    ) -> dict[str, Any]:
        """The other EIP-3009 authorization, a plain transfer, which is what x402 signs."""
        data, kind = self.typed_data(sender, nonce, valid_before), "TransferWithAuthorization"
        data["types"][kind] = data["types"].pop(data["primaryType"])
        data["message"].update(to=to, validAfter=valid_after)
        return data | {"primaryType": kind}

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


def read_hash(text: str, option: str) -> str:
    """A transaction's hash or a ref, as it was typed after a command's option."""
    if not re.fullmatch("0x[0-9a-f]{64}", text := text.strip().lower()):
        raise UserError(f"{option} takes 0x and 64 hexadecimal digits")
    return text


def transaction_hash_in(text: str) -> str | None:
    """The hash in a PAY block that holds one, alone or in a sentence or link, and no signature."""
    found = re.findall(r"[0-9a-f]{40,}", text.lower())
    unwrapped = re.search(r"[0-9a-f]{100}", "".join(text.lower().split()))
    hashes = [digits for digits in found if len(digits) == 64]
    return f"0x{hashes[0]}" if hashes and not unwrapped else None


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
