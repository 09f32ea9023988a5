import json

from referee.record.audit.auditor import Auditor
from tests.chain.relay import relay_to
from tests.chain.test_pot import deposit_by_mail
from tests.operating.desk import referee, refusal
from tests.record.audit.games import seal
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


def test_what_a_node_will_not_serve_is_said_to_be_unchecked(anvil):
    Game(anvil).end()
    block = anvil.node.block("latest").number
    with relay_to(anvil.settings.rpc) as relay:
        relay.refuses = {"eth_getLogs", "eth_getTransactionReceipt"}
        found, games = audit_pot(anvil, rpc=relay.url)
    assert (found.verdict, games) == ("unsettled", [])
    assert "$3.00 came in, $3.00 went out" in found.as_lines()[4]
    assert found.as_lines()[-1].startswith(
        f"  NOT checked: any game that ended in block {block}: the node refused"
    )


def test_a_mistake_in_the_command_is_named(tmp_path):
    assert "needs --rpc" in refusal(tmp_path, "audit", "--pot", "0x" + "12" * 20)
    assert "40 hexadecimal digits" in refusal(
        tmp_path, "audit", "--pot", "0x12", "--rpc", "http://127.0.0.1:1"
    )
