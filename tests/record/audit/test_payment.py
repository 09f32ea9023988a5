import json

import pytest

from referee.chain.deploy import deploy
from referee.chain.interface import Call, Key
from referee.chain.networks import LOCAL_CHAIN_ID
from referee.chain.payment import checksum
from referee.money import DOLLAR
from referee.record.audit import payment
from referee.record.audit.auditor import Auditor
from referee.table.play import digest
from referee.table.setup import Pot
from referee.table.transcript import transcript_hash
from tests.chain.relay import API_KEY, relay_to
from tests.chain.test_pot import deposit_by_mail, operate
from tests.fixtures.chain import anvil_chain, refund
from tests.record.audit.games import audit, copy, finding, played, said, seal
from tests.record.audit.sites import page, site

LOCK = 15 * 86_400


@pytest.fixture(scope="module")
def local():
    with anvil_chain() as chain:
        yield chain


class Game:
    """Three stakes in the pot, and a transcript of theirs in which two seats win."""

    games = 0

    def __init__(self, local, stop=None, deposits=3):
        self.local, self.rpc = local, local.settings.rpc
        keys = [deposit_by_mail(local, n)[0] for n in range(deposits)]
        keys += [Key(local.new_wallet(0).address, digest(n)) for n in range(deposits, 3)]
        pot, self.record = Pot(LOCAL_CHAIN_ID, local.settings.pot, DOLLAR), None
        while self.record is None or (stop is None and len(self.record["winners"]) != 2):
            Game.games += 1
            self.record = played(seed=Game.games, pot=pot, keys=keys, stop=stop, seats=3, rounds=1, passes=1)
        self.keys = {seat: Key(p["wallet"], p["ref"]) for seat, p in self.record["seats"].items()}
        self.payouts = {seat: self.record["payouts"].get(seat, 0) for seat in self.keys}
        self.winner = max(self.payouts, key=self.payouts.get)

    def end(self, function="settle", *, keys=None, amounts=None, id=None, record=None, url=""):
        keys = tuple(self.keys.values() if keys is None else keys)
        sealed = transcript_hash(seal(record or self.record))
        amounts = tuple(amounts or self.payouts.values())
        call = Call(function, keys, 1_500_000, amounts, id or self.record["id"], sealed, url)
        return operate(self.local, call).tx

    def refund(self, seat):
        account = self.local.new_wallet(0, gas=True)
        return refund(self.rpc, account, self.local.settings.terms, self.keys[seat])

    def unlock(self):
        self.local.rpc("evm_increaseTime", LOCK)
        self.local.mine()

    def audit(self, transcript=None):
        return audit(transcript or self.record, rpc=self.rpc)

    def audit_from(self, tx, folder):
        (file := folder / "transcript.json").write_bytes(seal(self.record))
        return Auditor(self.rpc).audit_transaction(tx, file)


@pytest.fixture
def game(local):
    return Game(local)


@pytest.fixture(scope="module")
def settled(local):
    game = Game(local)
    game.tx = game.end()
    return game


def test_a_settled_game_agrees_and_shows_whose_pot_and_token_it_was(settled, local):
    report = settled.audit()
    facts = report.as_json()["chain"]
    assert finding(report) == ("agrees", None)
    assert (facts["tx"], facts["operator"], facts["token"]) == (
        settled.tx,
        local.operator,
        local.settings.token,
    )
    assert {seat: one["paid"] for seat, one in facts["seats"].items()} == settled.payouts
    for words in (local.operator, f"{local.settings.token}: not a known USDC", "3 deposits", "$1.50 reached"):
        assert words in said(report)


def test_it_works_on_the_embedded_chain_too(embedded):
    game = Game(embedded)
    game.end()
    assert finding(game.audit()) == ("agrees", None)


def test_a_known_usdc_is_named(settled, local, monkeypatch):
    assert all(checksum(token) == token for _, token in payment.USDC)
    monkeypatch.setitem(payment.USDC, (LOCAL_CHAIN_ID, local.settings.token), "USDC on this chain")
    report = settled.audit()
    assert "USDC on this chain" in said(report)
    assert (report.checks["chain"].facts["known_usdc"], report.checks["chain"].cautions) == (True, [])


def test_a_file_that_was_saved_anew_is_told_from_one_that_was_changed(settled):
    anew = json.dumps(settled.record, indent=1, sort_keys=True).replace("\n", "\r\n").encode("utf-8-sig")
    report = settled.audit(anew)
    assert report.verdict == "agrees"
    assert "bytes differ" in said(report)
    renamed = copy(settled.record)
    renamed["seats"]["A"]["name"] = "someone else"
    assert finding(settled.audit(renamed)) == ("disagrees", "hash")


def test_a_transcript_must_name_this_chain_and_our_code(settled, local):
    def with_pot(**pot):
        return settled.audit(settled.record | {"pot": settled.record["pot"] | pot})

    assert finding(with_pot(chain_id=8453)) == ("unsettled", "pot.chain_id")
    assert "not this referee's pot" in said(with_pot(address=local.settings.token))
    assert finding(with_pot(address="0x" + "0" * 40)) == ("disagrees", "pot.address")
    assert finding(with_pot(address=deploy(local.settings))) == ("disagrees", "seats")


def test_a_free_game_has_nothing_on_chain(settled, tmp_path):
    report = settled.audit(played())
    assert report.verdict == "agrees"
    assert "nothing is on chain" in said(report)
    (file := tmp_path / "free.json").write_bytes(seal(played()))
    assert finding(Auditor(settled.rpc).audit_transaction(settled.tx, file)) == ("disagrees", "hash")


def test_a_game_that_is_not_yet_settled_does_not_pass(game):
    assert finding(report := game.audit()) == ("unsettled", "payouts")
    assert "holds 3 of its 3 stakes" in said(report)


def test_other_amounts_under_the_right_hash_disagree(game):
    game.end(amounts=(3 * DOLLAR, 0, 0))
    assert finding(report := game.audit()) == ("disagrees", "payouts.A")
    assert "gave $3.00" in said(report)


def test_a_settlement_with_a_stake_of_no_seat_disagrees(game, local):
    stranger = deposit_by_mail(local, "stranger")[0]
    game.end(keys=[*game.keys.values(), stranger], amounts=[*game.payouts.values(), DOLLAR])
    assert finding(game.audit()) == ("disagrees", "seats")


def test_stakes_that_were_settled_under_another_id_disagree(game):
    game.end(id=digest("another"))
    assert finding(game.audit()) == ("disagrees", "id")


def test_a_decided_game_that_was_cancelled_on_chain_was_not_paid(game):
    game.unlock()
    game.refund("B")
    assert "now cannot be" in said(report := game.audit())
    assert finding(report) == ("disagrees", "payouts")
    game.end("cancel")
    assert finding(report := game.audit()) == ("disagrees", "payouts")
    assert "decided, but cancelled on chain" in said(report)
    assert "no stake of B" in said(report)


def test_a_payout_that_is_held_is_shown_until_it_is_delivered(game, local, tmp_path):
    wallet = game.keys[game.winner].wallet
    local.blacklist(wallet)
    game.end()
    report = game.audit()
    assert report.verdict == "agrees"
    assert f"$1.50 for seat {game.winner} is NOT delivered" in said(report)
    assert f"reached {wallet}" not in said(report)
    assert report.as_json()["chain"]["seats"][game.winner]["held"] == 1_500_000

    local.blacklist(wallet, False)
    refund = game.refund(game.winner)
    report = game.audit_from(refund, tmp_path)
    assert report.verdict == "agrees"
    assert f"reached {wallet}, by {refund}" in said(report)


@pytest.mark.parametrize("gone", ["", "B", "ABC"])
def test_a_cancelled_game_agrees_whichever_stakes_had_gone_home(local, gone):
    game = Game(local, stop=1)
    game.unlock()
    for seat in gone:
        game.refund(seat)
    game.end("cancel")
    report = game.audit()
    assert finding(report) == ("agrees", None)
    assert said(report).count(": $1.00 reached 0x") == 3


def test_a_game_cancelled_for_a_lost_stake_says_which(local):
    game = Game(local, stop=1, deposits=2)
    game.end("cancel")
    assert (report := game.audit()).verdict == "agrees"
    assert "the chain has no deposit for seat" in said(report)


def test_a_cancellation_that_moved_nothing_hides_nothing(local, tmp_path):
    game = Game(local, stop=1)
    decoy = game.end("cancel", keys=())
    assert finding(game.audit_from(decoy, tmp_path)) == ("disagrees", "payouts.A")
    game.end(amounts=(3 * DOLLAR, 0, 0))
    assert finding(game.audit_from(decoy, tmp_path)) == ("disagrees", "payouts.A")
    assert finding(game.audit()) == ("disagrees", "cancelled")


def test_a_payout_alone_leads_to_its_transcript(game):
    with site() as server:
        tx = game.end(url=f"{server.url}/game.json")
        assert finding(Auditor(game.rpc).audit_transaction(tx)) == ("unsettled", "url")
        server.pages["/game.json"] = page(seal(game.record))
        assert finding(Auditor(game.rpc).audit_transaction(tx)) == ("agrees", None)
        server.pages["/game.json"] = page(seal(game.record | {"lobby": "another"}))
        assert finding(Auditor(game.rpc).audit_transaction(tx)) == ("disagrees", "hash")


def test_with_no_url_it_asks_for_the_file(settled, tmp_path):
    report = Auditor(settled.rpc).audit_transaction(settled.tx)
    assert finding(report) == ("unsettled", "url")
    assert "referee audit transcript.json --tx" in said(report)
    assert settled.audit_from(settled.tx, tmp_path).verdict == "agrees"


def test_a_game_that_ended_with_no_transcript_says_so(game):
    call = Call("cancel", tuple(game.keys.values()), 1_500_000, (), game.record["id"], "0x" + "0" * 64, "")
    report = Auditor(game.rpc).audit_transaction(operate(game.local, call).tx)
    assert finding(report) == ("unsettled", "hash")


def test_a_transaction_that_ended_no_game_says_so(settled):
    deposit = settled.audit().as_json()["chain"]["seats"]["A"]["deposit"]
    assert "ended no game" in said(Auditor(settled.rpc).audit_transaction(deposit))
    assert "knows no mined transaction" in said(Auditor(settled.rpc).audit_transaction(digest("none")))


@pytest.mark.parametrize(("missing_in", "where"), [("settlement", "payouts"), ("deposit", "seats.A")])
def test_a_token_that_shows_no_transfer_disagrees(settled, missing_in, where):
    with relay_to(settled.rpc) as relay:
        forward = relay.forward

        def without_transfers(request):
            answer = forward(request)
            if request["method"] == "eth_getTransactionReceipt" and (
                (request["params"] == [settled.tx]) == (missing_in == "settlement")
            ):
                logs = answer["result"]["logs"]
                logs[:] = [log for log in logs if log["topics"][0] != payment.TRANSFER]
            return answer

        relay.forward = without_transfers
        assert finding(audit(settled.record, rpc=relay.url)) == ("disagrees", where)


def test_a_provider_with_narrow_ranges_serves_and_a_broken_one_accuses_nobody(settled):
    with relay_to(settled.rpc) as relay:
        relay.widest = 1
        assert audit(settled.record, rpc=relay.url).verdict == "agrees"
        relay.status = 401
        report = audit(settled.record, rpc=relay.url)
        assert finding(report) == ("unsettled", "node")
        assert API_KEY not in said(report) + json.dumps(report.as_json())
