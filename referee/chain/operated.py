"""The pot as its operator drives it: all that the treasury asks of a chain."""

from dataclasses import replace
from typing import Literal

from eth_abi.abi import encode
from eth_hash.auto import keccak

from referee.chain import refusals, signatures
from referee.chain.artefact import NEWEST
from referee.chain.interface import Block, Call, Deployment, Fees, Signed, Stray, WrongChain
from referee.chain.key import operator_account
from referee.chain.node import TIMEOUT, Node, Reverted, calldata, sign, unhex
from referee.chain.pot import KEYS, Pot, check_token, encodable
from referee.chain.settings import ChainSettings
from referee.protocol.reasons import Reason

NO_STRAY = Stray("0x" + "00" * 20, 0)
REF_USED = "0x" + keccak(b"RefUsed()")[:4].hex()


def encode_call(call: Call, version: int = NEWEST) -> str:
    keys = encodable(call.keys)
    types = ["bytes32", "bytes32", "string", KEYS]
    game = (unhex(call.game_id), unhex(call.transcript_hash), call.url)
    match call.function:
        case "deposit":
            return calldata("deposit", ["address", "bytes32", "uint256", "bytes"], *keys[0], *_proof(call))
        case "settle":
            return calldata("settle", [*types, "uint128[]"], *game, keys, call.amounts)
        case "cancel" if version == 1:
            return calldata("cancel", types, *game, keys)
        case "cancel":
            return calldata("cancel", [*types, "address", "uint256"], *game, keys, *(call.stray or NO_STRAY))
        case "refund" | "sweep":
            return calldata("refund", ["address", "bytes32"], *keys[0])


def dry_run(pot: Pot, call: Call, block: int) -> None:
    """Has the node try the operator's call after that block. Raises Reverted if it fails."""
    data = encode_call(call, pot.deployment.version)
    draft = {"from": pot.deployment.operator, "to": pot.address, "gas": hex(call.gas), "data": data}
    pot.node.ask("eth_call", draft, hex(block))


def _proof(call: Call) -> tuple[int, bytes]:
    signature = signatures.unwrapped(unhex(call.signature))
    if call.transfer is None:
        return call.valid_before, signature
    sender, valid_after, nonce = call.transfer
    types = ["address", "uint256", "uint256", "bytes32", "bytes"]
    return 0, encode(types, [sender, valid_after, call.valid_before, unhex(nonce), signature])


def _cause(error: Reverted) -> Reason:
    if REF_USED in error.data:
        return refusals.ALREADY_PAID
    for words, cause in refusals.BY_TOKEN.items():
        if words in str(error) or words.encode().hex() in error.data:
            return cause
    return refusals.CALL_FAILS


class OperatedPot(Pot):
    """Every method but `sign` may raise ChainFault."""

    def __init__(self, settings: ChainSettings, patience: float = 0) -> None:
        self._settings, self._terms, self._account = settings, settings.terms, operator_account(settings)
        self.operator: str = self._account.address
        super().__init__(Node(settings.rpc, 30 if patience else TIMEOUT, patience), self._terms.pot)
        self._token_checked = False

    def verify(self) -> Deployment:
        """Checks that chain, code, token and operator are ours."""
        self.node.expect_chain(self._terms.chain_id)
        found = self.deployment
        if found.token != self._terms.token:
            raise WrongChain(f"the pot holds token {found.token}, not {self._terms.token}")
        if found.operator != self.operator:
            raise WrongChain(f"the pot's operator is {found.operator}, and this key is {self.operator}'s")
        if not self._token_checked:
            check_token(self.node, self._settings)
            self._token_checked = True
        return found

    def block(self, which: int | Literal["latest", "finalized"]) -> Block:
        return self.node.block(which)

    def surplus(self, block: int) -> int:
        return self.total("surplus", block)

    def nonce(self, block: int) -> int:
        return self.node.number("eth_getTransactionCount", self.operator, hex(block))

    def ether(self, block: int) -> int:
        return self.node.number("eth_getBalance", self.operator, hex(block))

    def tip(self) -> int:
        return self.node.number("eth_maxPriorityFeePerGas")

    def l1_fee(self, block: int) -> int:
        return self.node.l1_fee(block)

    def simulate(self, call: Call, block: int) -> Reason | None:
        """Why the call would fail after that block, if it would. Raises Refused if the node will not try."""
        try:
            dry_run(self, call, block)
        except Reverted as error:
            cause = _cause(error)
            if cause is not refusals.WRONG_SIGNATURE:
                return cause
            signer = call.transfer.sender if call.transfer else call.keys[0].wallet
            code = self.node.ask("eth_getCode", signer, hex(block))
            return signatures.near_miss(call, replace(self._terms, pot_version=self.deployment.version), code)
        return None

    def sign(self, call: Call, nonce: int, fees: Fees) -> Signed:
        """Needs no network once `verify` has run."""
        terms, data = self._terms, encode_call(call, self.deployment.version)
        return sign(
            self._account, fees, chainId=terms.chain_id, nonce=nonce, gas=call.gas, to=terms.pot, data=data
        )

    def send(self, raw: str) -> None:
        self.node.send(raw)
