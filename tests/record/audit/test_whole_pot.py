import json

from referee.chain.interface import NO_HASH, Call, PotStake, Stray
from referee.chain.operated import encode_call
from referee.chain.pot import ENDED, Pot
from referee.record.audit.auditor import Auditor
from referee.table.transcript import transcript_hash
from tests.chain.relay import relay_to
from tests.chain.test_pot import deposit_by_mail, operate
from tests.operating.desk import referee, refusal
from tests.record.audit.games import played, seal
from tests.record.audit.sites import page, site
from tests.record.audit.test_payment import Game


def audit_pot(local, files=(), rpc=None):
    games = []
    found = Auditor(rpc or local.settings.rpc).audit_pot(
        local.settings.pot, files, games.append, lambda text: None
    )
    return found, games


def test_every_game_is_found_from_the_stakes_and_one_that_was_paid_wrongly_is_named(anvil, tmp_path):
    honest, cancelled, crooked, unpublished = Game(anvil), Game(anvil, stop=1), Game(anvil), Game(anvil)
    deposit_by_mail(anvil, "still open")
    anvil.transfer(anvil.new_wallet(gas=True), anvil.settings.pot, 0.5)
    with site() as server:
        for name, game in {"/a": honest, "/b": cancelled, "/c": crooked}.items():
            server.pages[name] = page(seal(game.record))
        honest.end(url=f"{server.url}/a")
        cancelled.end("cancel", url=f"{server.url}/b")
        crooked.end(amounts=(3_000_000, 0, 0), url=f"{server.url}/c")
        unpublished.end()
        found, games = audit_pot(anvil)
        assert [game.verdict for game in games] == ["agrees", "agrees", "disagrees", "unsettled"]
        said = "\n".join(found.as_lines())
        assert "13 stakes" in said and "$13.00 came in, $12.00 went out and $1.00 is held" in said
        assert "$0.50 more is in the pot" in said

        (tmp_path / "kept.json").write_bytes(seal(unpublished.record))
        done = referee(
            tmp_path, "audit", ".", "--pot", anvil.settings.pot.lower(), "--rpc", anvil.settings.rpc, "--json"
        )
    whole = json.loads(done.stdout.splitlines()[-1])
    assert (done.returncode, whole["verdict"]) == (1, "disagrees")
    assert whole["games"] == {"agrees": 3, "unsettled": 0, "disagrees": 1}


def test_a_theft_disagrees_and_all_money_outside_games_is_listed(anvil):
    robbed, blocked = Game(anvil), Game(anvil)
    keys, stranger = tuple(robbed.keys.values()), anvil.new_wallet(gas=True)
    (waiting, *_), (left, *_) = deposit_by_mail(anvil, "waits"), deposit_by_mail(anvil, "leaves")
    operate(anvil, Call("settle", keys, 1_500_000, (3_000_000, 0, 0)))
    anvil.blacklist(winner := blocked.keys[blocked.winner].wallet)
    blocked.end(url="mailto:referee@game.test")
    anvil.transfer(stranger, anvil.settings.pot, 0.5)
    operate(anvil, Call("cancel", (left,), 500_000, stray=Stray(anvil.operator, 500_000)))

    found, (theft, unpublished) = audit_pot(anvil)
    assert (found.verdict, theft.verdict, unpublished.verdict) == ("disagrees", "disagrees", "unsettled")
    assert f"closed 3 stakes, and paid $3.00 to {keys[0].wallet}" in theft.problem.what
    assert (
        f'"[TRANSCRIPT] {blocked.record["id"]} [/TRANSCRIPT]" to referee@game.test'
        in unpublished.problem.what
    )
    said = "\n".join(found.as_lines())
    assert f"$1.00 held for {waiting.wallet}, ref {waiting.ref}" in said
    assert f"$1.50 NOT delivered, and held for {winner}" in said
    assert f"$1.00 sent back under no game to {left.wallet}, by 0x" in said
    assert f"$0.50 of surplus sent to {anvil.operator}, by 0x" in said
    assert [entry["wallet"] for entry in found.as_json()["held_for"]] == [waiting.wallet]


def test_an_operator_cannot_hide_a_settlement_behind_an_event_of_its_own(anvil, tmp_path):
    game = Game(anvil)
    (file := tmp_path / "game.json").write_bytes(seal(game.record))
    # As a key can under EIP-7702, the operator emits an Ended of its own, and passes the call to the pot.
    decoy = f"60606020526001 7f{ENDED[2:]} 60805fa2"
    forward = f"365f5f37 5f5f365f5f 73{anvil.settings.pot[2:]} 5af1 6001900351"
    anvil.rpc("anvil_setCode", anvil.operator, "0x" + (decoy + forward).replace(" ", ""))
    ended = (game.record["id"], transcript_hash(file.read_bytes()))
    theft = encode_call(Call("settle", tuple(game.keys.values()), 0, (3_000_000, 0, 0), *ended))
    anvil.node.wait(anvil.node.submit(anvil.new_wallet(gas=True), anvil.operator, theft, ceiling=10**15))
    found, [report] = audit_pot(anvil, [file])
    assert (found.verdict, "the pot's settle gave" in report.problem.what) == ("disagrees", True)


def test_a_named_transcript_is_audited_though_no_stake_leads_to_its_game(anvil, tmp_path):
    unpaid = Game(anvil)
    unpaid.end("cancel", id=NO_HASH)
    (file := tmp_path / "game.json").write_bytes(seal(unpaid.record))
    (other := tmp_path / "other.json").write_bytes(seal(played(seats=3, rounds=1, passes=1)))
    found, [report] = audit_pot(anvil, [file, other])
    assert (found.verdict, "they were not paid" in report.problem.what) == ("disagrees", True)


def test_a_stake_that_a_lagging_backend_has_not_seen_is_read_again(anvil, monkeypatch):
    deposit_by_mail(anvil, "just now")
    stakes = Pot.stakes
    monkeypatch.setattr(
        Pot,
        "stakes",
        lambda pot, keys, block=None: stakes(pot, keys, block) if block else [PotStake()] * len(keys),
    )
    assert audit_pot(anvil)[0].verdict == "agrees"


def test_what_a_node_will_not_serve_is_said_to_be_unchecked(anvil):
    Game(anvil).end()
    block = anvil.node.block("latest").number
    with relay_to(anvil.settings.rpc) as relay:
        relay.refuses = {"eth_getLogs", "eth_getTransactionReceipt"}
        found, games = audit_pot(anvil, rpc=relay.url)
    assert (found.verdict, games) == ("unsettled", [])
    assert "$3.00 came in, $3.00 went out" in found.as_lines()[4]
    assert "surplus that was sent out is NOT listed" in found.as_lines()[6]
    assert found.as_lines()[-1].startswith(
        f"  NOT checked: any game that ended in block {block}: the node refused"
    )


def test_a_mistake_in_the_command_is_named(tmp_path):
    assert "needs --rpc" in refusal(tmp_path, "audit", "--pot", "0x" + "12" * 20)
    assert "40 hexadecimal digits" in refusal(
        tmp_path, "audit", "--pot", "0x12", "--rpc", "http://127.0.0.1:1"
    )
