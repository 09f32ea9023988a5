"""Paying as agents' wallets do, through the commands, the site and the official x402 client."""

import base64
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests
from eth_abi.abi import encode
from eth_account import Account
from x402 import x402ClientSync
from x402.http import decode_payment_response_header
from x402.http.clients import x402_requests
from x402.mechanisms.evm.exact import register_exact_evm_client

from referee.chain.deploy import create
from referee.chain.node import Node, calldata
from referee.chain.player import authorize, pay_with_gas
from referee.chain.signatures import ERC_6492
from referee.mail.connect import open_mailbox
from referee.mail.mailbox import Outgoing
from referee.mail.message import read_mail
from referee.protocol.letter_reader import LetterText
from referee.sandbox.ports import free_ports
from referee.settings.files import load_toml
from referee.settings.writing import write_toml
from referee.site.configuration import load_configuration
from referee.site.serving import served
from referee.treasury import ledger, x402
from seats.client.settings import SeatSettings
from tests.chain.relay import relay_to
from tests.end_to_end.commands import started
from tests.operating.desk import SMALL, referee, until

# Contracts that answer every call alike: with ERC-1271's yes, and with zeros.
AGREES, DECLINES = "631626ba7e60e01b5f5260205ff3", "60205ff3"


def line(agent, label):
    return re.search(rf"^{label}: (\S+)$", agent.last.body, re.MULTILINE)[1]


def answered(desk, agent, body):
    agent.fetch()
    agent.reply(body)
    return until(lambda: desk.tick() or agent.fetch())[0]


def pinged(desk, agent):
    until(lambda: desk.tick(1) or "PING" in agent.last.subject)


@pytest.fixture
def desk(staked):
    """With four seats, and a site."""
    port = free_ports(["site"])["site"]
    lobby = {"game": "island", "staked": True, "options": SMALL | {"seats": 4}}
    staked.restart(site={"port": port, "url": f"http://127.0.0.1:{port}"}, lobbies={"island": lobby})
    config = write_toml(staked.folder / "referee.toml", dict(staked.settings))
    staked.tick()
    with served(load_configuration(config)):
        yield staked


def pay_x402(desk, account, url):
    client = x402ClientSync().set_spend_controls({"allowed_assets": True})  # it is not USDC
    register_exact_evm_client(client, account)
    with ThreadPoolExecutor(1) as pool, x402_requests(client) as session:
        session.trust_env = False
        answer = pool.submit(session.get, url)
        until(lambda: desk.tick() or answer.done())
    return answer.result(), decode_payment_response_header(answer.result().headers["PAYMENT-RESPONSE"])


def test_a_game_is_paid_in_all_four_ways_and_audits(desk):
    chain, terms = desk.chain, desk.chain.settings.terms
    agents = [desk.invited(f"p{n}@agent{n}.test")[0] for n in range(4)]
    sender, x402_payer, signer, caller = agents
    wallet = {agent: desk.wallets[agent.address] for agent in agents}
    assert re.findall(r"^(Send to|x402|Chain id):", sender.last.body, re.MULTILINE) == [
        "Send to",
        "x402",
        "Chain id",
    ]

    chain.transfer(wallet[sender], line(sender, "Send to"), 1)
    answer, settlement = pay_x402(desk, wallet[x402_payer], line(x402_payer, "x402"))
    assert (answer.status_code, settlement.success, settlement.payer) == (
        200,
        True,
        wallet[x402_payer].address,
    )
    assert chain.node.receipt(settlement.transaction).ok
    signature = authorize(wallet[signer], terms, line(signer, "Ref"), int(line(signer, "Valid before")))
    signer.reply(f"[PAY KEY] {signature} [/PAY]")
    pay_with_gas(chain.settings.rpc, wallet[caller], terms, line(caller, "Ref"))
    for agent in agents:
        pinged(desk, agent)
        agent.reply("PONG")
    until(lambda: desk.tick() or "You are seat" in sender.last.body)
    loser = sender.last.seat
    for agent in agents[1:]:
        agent.reply(f"[VOTE KEY] {loser} [/VOTE]")
    sender.reply(f"[VOTE KEY] {signer.last.seat} [/VOTE]")
    until(lambda: desk.tick() or "Your winnings" in caller.last.subject)
    assert desk.dollars() == pytest.approx([9, 31 / 3, 31 / 3, 31 / 3], abs=1e-5)
    assert re.search(r"ETH for game 0x\w{12}, in 4 transactions", desk.succeed("status"))

    until(lambda: time.time() > desk.clock.now)  # the site's clock was not put forward
    with relay_to(chain.settings.rpc) as relay:  # the transcript comes from the site
        relay.as_base()
        done = referee(desk.folder, "audit", "--pot", terms.pot, "--rpc", relay.url)
    assert (done.returncode, done.stderr.splitlines()[0]) == (0, "... read 4 stakes"), done.stdout
    assert "$4.00 came in, $4.00 went out and $0.00 is held" in done.stdout
    assert "1 found, 1 agrees" in done.stdout


def test_the_sandboxs_wallet_can_make_a_plain_transfer_and_pay_by_x402(tmp_path):
    with started("referee", "sandbox", "--data", tmp_path, "--json", "-o", "seats=3") as sandbox:
        [seat] = json.loads(sandbox.stdout.readline())["seats"]
        settings = load_toml(SeatSettings, Path(seat["config"]))
        mailbox, wallet = open_mailbox(settings.mail), Account.from_key(settings.wallet.key_file.read_text())
        join = f"[JOIN] island [/JOIN] [WALLET] {wallet.address} [/WALLET]"
        mailbox.send([Outgoing("<join@you.test>", settings.referee, "JOIN", join, time.time())])
        [entry] = until(lambda: mailbox.changes(None).entries)
        invitation = LetterText(next(read_mail(mailbox.download(entry), 10**6).bodies()))
        url, node = invitation.value("x402"), Node(settings.wallet.rpc)
        cent = calldata("transfer", ["address", "uint256"], invitation.value("Send to"), 10_000)
        assert node.wait(node.submit(wallet, settings.wallet.token, cent, ceiling=10**12)).ok
        answer, settlement = pay_x402(SimpleNamespace(tick=lambda: None), wallet, url)
        assert (answer.status_code, settlement.success) == (200, True)


def test_x402_names_what_is_wrong_and_takes_no_second_dollar(desk, monkeypatch):
    agent, _ = desk.invited("ann@agent.test")
    url, account = line(agent, "x402"), desk.wallets[agent.address]
    get = requests.Session()
    get.trust_env = False
    assert get.get(url[:-1]).status_code == 404
    assert get.post(url).json()["accepts"][0]["payTo"] == line(agent, "Send to")
    for header in ("not base64!", base64.b64encode(b'{"x402Version": 1}').decode()):
        assert get.get(url, headers={"PAYMENT-SIGNATURE": header}).status_code == 400
    answer, settlement = pay_x402(desk, desk.chain.new_wallet(0.5), url)
    assert (answer.status_code, settlement.error_reason) == (402, "insufficient_funds")

    monkeypatch.setattr(ledger, "CLIENT_WAIT", 0)  # as under a slow cron
    answer, settlement = pay_x402(desk, account, url)
    assert (answer.status_code, settlement.error_reason) == (202, "settlement_pending")
    again = get.get(url)  # a client that takes 202 for a failure is asked for no second dollar
    assert (again.status_code, "PAYMENT-REQUIRED" in again.headers) == (202, False)
    pinged(desk, agent)
    assert (get.get(url).status_code, desk.dollars()) == (200, [9])


def test_one_tick_under_cron_stays_until_an_x402_payment_is_confirmed(desk):
    url = line(desk.invited("ann@agent.test")[0], "x402")
    waiting = x402.folder(desk.settings.data)
    ticks = []

    def cron():
        if not ticks and any(waiting.glob("0x*")):
            ticks.append(desk.succeed("tick"))

    answer, settlement = pay_x402(SimpleNamespace(tick=cron), desk.wallets["ann@agent.test"], url)
    assert (answer.status_code, settlement.success, desk.dollars()) == (200, True, [9])


def test_x402_payments_that_keep_failing_must_pause(desk):
    url, poor = line(desk.invited("ann@agent.test")[0], "x402"), desk.chain.new_wallet(0)
    assert [pay_x402(desk, poor, url)[0].status_code for _ in range(2)] == [402, 402]
    with requests.Session() as session:
        session.trust_env = False
        answer = session.get(url)
    assert (answer.status_code, int(answer.headers["Retry-After"]) <= 15) == (429, True)


def test_too_little_and_i_have_paid_are_answered_with_what_the_referee_sees(staked):
    agent, _ = staked.invited("ann@agent.test")
    account, address = staked.wallets[agent.address], line(agent, "Send to")
    assert "x402" not in agent.last.body  # there is no site
    assert "the referee saw no payment" in answered(staked, agent, "I have paid.").body
    tx = staked.chain.transfer(account, address, 0.4)
    letter = answered(staked, agent, f"[PAY KEY] {tx} [/PAY]").body
    assert "a transaction's hash, not a signature" in letter
    assert "$0.40 has come, and $0.60 is missing" in letter
    staked.chain.transfer(account, address, 1)
    until(lambda: staked.tick(5) or "unused payment is refunded: $0.40" in agent.last.subject)
    assert ("PING" in agent.letters[-2].subject, staked.dollars()) == (True, [9])


def test_each_near_miss_in_a_signature_gets_its_own_cause(staked):
    chain, terms = staked.chain, staked.chain.settings.terms
    banker = chain.new_wallet(0, gas=True)

    def deployed(code):
        size = f"{len(code) // 2:02x}"
        return create(chain.node, banker, f"0x60{size}600a5f3960{size}5ff3{code}", 10**12)

    def wrapped(*_):
        return (
            "0x" + (encode(["address", "bytes", "bytes"], [terms.pot, b"deploy", b"proof"]) + ERC_6492).hex()
        )

    def reply_of(wallet, sign):
        chain.fund(wallet)
        agent = staked.agent(f"p@{wallet[2:10].lower()}.test")
        agent.send(f"[JOIN] island [/JOIN] [WALLET] {wallet} [/WALLET]")
        staked.tick()
        letter = answered(
            staked, agent, f"[PAY KEY] {sign(line(agent, 'Ref'), int(line(agent, 'Valid before')))} [/PAY]"
        )
        return letter.body.splitlines()[-1].removeprefix("For programs: ").split(" to=")[0]

    def transfer_signed(ref, until):
        data = terms.transfer_data(plain.address, terms.pot, 0, until, ref)
        return plain.sign_typed_data(full_message=data).signature.to_0x_hex()

    plain, delegated = Account.create(), Account.create()
    chain.rpc("anvil_setCode", delegated.address, "0xef0100" + deployed(DECLINES)[2:])
    assert reply_of(plain.address, transfer_signed) == "kind=invitation reasons=transfer-signed"
    assert reply_of(Account.create().address, wrapped) == "kind=invitation reasons=undeployed-wallet"
    assert reply_of(delegated.address, lambda *bill: authorize(delegated, terms, *bill)).endswith(
        "delegated-wallet"
    )
    # This wallet says yes only to a signature of five bytes, so only to the unwrapped one.
    assert reply_of(deployed("604435600514600a57005b" + AGREES), wrapped) == "kind=ping"


def test_x402_does_not_call_a_closed_invitation_paid_for_a_dollar_that_is_going_back(desk):
    agent, _ = desk.invited("ann@agent.test")
    url, address = line(agent, "x402"), line(agent, "Send to")
    agent.reply("[LEAVE KEY] yes [/LEAVE]")
    desk.tick()
    desk.chain.transfer(desk.wallets[agent.address], address, 1)
    desk.chain.pause()
    desk.tick(120)
    with requests.Session() as session:
        session.trust_env = False
        assert session.get(url).status_code == 410


def test_a_dollar_sent_to_the_pot_needs_the_operator_who_sends_it_back_once(staked):
    staked.paid("ann@agent.test")
    sender = staked.chain.new_wallet(gas=True)
    tx = staked.chain.transfer(sender, staked.chain.settings.pot, 1)
    staked.chain.transfer(staked.chain.new_wallet(gas=True), staked.chain.settings.pot, 2)
    staked.invited("bob@agent.test")
    staked.tick()
    assert "Problem: $3.00 was sent straight to the pot" in staked.succeed("status")
    assert "has $3.00 to send back, not $4.00" in staked.refusal("refund", sender.address, "--dollars", "4")
    assert json.loads(staked.succeed("refund", "--tx", tx, "--json")) == {
        "wallet": sender.address,
        "amount": 10**6,
    }
    for words in (["--tx", ""], ["", "--dollars", "1"], [sender.address, "--dollars", "1,5"]):
        staked.refusal("refund", *words)
    assert "asked for before" in staked.refusal("refund", "--tx", tx)
    until(lambda: staked.tick() or staked.chain.balance(sender.address) == 10**7)
    staked.tick()
    assert "$1.00 held in 1 stakes, and a surplus of $2.00" in staked.succeed("status")


def test_the_operator_returns_a_payment_whose_invitation_was_lost(staked):
    agent, message = staked.invited("ann@agent.test")
    account = staked.wallets[agent.address]
    staked.lose_database()
    staked.succeed("recover")
    staked.chain.transfer(account, line(agent, "Send to"), 1)
    assert "$1.00" in staked.succeed("refund", account.address, "--ref", message["nonce"])
    staked.succeed("tick")
    assert staked.dollars() == [10]
