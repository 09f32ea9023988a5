import pytest
from web3 import HTTPProvider, Web3
from web3.exceptions import ContractCustomError

from referee.chain.artefact import artefact
from referee.money import DOLLAR

REF = "0x" + "07" * 32


def test_an_ordinary_web3_client_can_pay_on_the_embedded_chain(embedded):
    w3, terms, account = (
        Web3(HTTPProvider(embedded.settings.rpc)),
        embedded.settings.terms,
        embedded.new_wallet(gas=True),
    )
    for to, data in (
        (terms.token, terms.approve_calldata()),
        (terms.pot, terms.deposit_calldata(account.address, REF)),
    ):
        draft = {"from": account.address, "to": to, "data": data, "chainId": w3.eth.chain_id}
        draft |= {"gas": w3.eth.estimate_gas(draft), "gasPrice": w3.eth.gas_price}
        signed = account.sign_transaction(draft | {"nonce": w3.eth.get_transaction_count(account.address)})
        receipt = w3.eth.wait_for_transaction_receipt(w3.eth.send_raw_transaction(signed.raw_transaction))
    pot = w3.eth.contract(terms.pot, abi=artefact()["abi"])
    (event,) = pot.events.Deposited().get_logs(from_block=0)
    assert event.transactionHash == w3.eth.get_transaction(receipt.transactionHash).hash
    assert event.args.unlockAt == w3.eth.get_block("finalized").timestamp + 14 * 86400
    stake = pot.functions.stakes(account.address, REF)
    assert (stake.call()[0], stake.call(block_identifier=receipt.blockNumber - 1)[0]) == (DOLLAR, 0)
    with pytest.raises(ContractCustomError):
        pot.functions.refund(account.address, REF).call()
