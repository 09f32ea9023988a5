"""What a game's page says of its money, against a real chain."""

import re
import subprocess
import sys

import pytest
from lxml import html
from structlog.testing import capture_logs

from referee.chain.networks import NETWORKS
from referee.operations import hiding
from referee.site.configuration import PublicChain
from referee.store import tables
from referee.treasury import ledger
from tests.chain.relay import relay_to
from tests.fixtures.chain import anvil_chain
from tests.site.show import Show, hosted, rows_of, text_of
from tests.treasury.rig import AnvilWorld

LOBBY = {"game": "island", "staked": True, "options": {"seats": 3, "rounds": 1, "passes": 0}}


@pytest.fixture
def staked(tmp_path):
    """Three stakes at a table, where all vote against A."""
    with anvil_chain() as local, relay_to(local.settings.rpc) as relay, capture_logs():
        chain = AnvilWorld(local, relay)
        show = Show(tmp_path, {"island": LOBBY}, chain=chain.settings, start=chain.time)
        show.chain = chain
        show.game = show.start("island")
        for player in show.players:
            player.edit = lambda text, letter: f"[VOTE {letter.key}] A [/VOTE]"
        yield show


def page(show):
    return show.get(f"/en/games/{show.game}/")


def assert_paid_is_what_the_chain_delivered(show):
    paid = {who: amount for _, who, _, amount in rows_of(page(show))}
    assert paid == {
        f"{player.name} {player.wallet}": f"${show.chain.balance(player.wallet) / 1e6 - 9:.2f}"
        for player in show.players
    }
    return sorted(paid.values())


def audit(show, folder, *words):
    command = [sys.executable, "-m", "referee", *words]
    command = [word.replace("NODE_URL", show.chain.local.settings.rpc) for word in command]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_payouts_name_all_that_is_involved_and_the_command_shown_checks_them(staked, tmp_path):
    staked.finish(staked.game)
    staked.tick(60)
    assert assert_paid_is_what_the_chain_delivered(staked) == ["$0.00", "$1.50", "$1.50"]
    text, settings = text_of(page(staked)), staked.chain.settings
    assert f"Chaina local test chain (31337) Tokenthe token “Test Dollar” {settings.token}" in text
    assert f"Pot$3.00 {settings.pot}" in text
    assert (
        f'href="https://explorer.example/tx/{ledger.payment(staked.db, staked.game).tx}"' in page(staked).text
    )
    (tmp_path / f"{staked.game}.json").write_bytes(staked.get(f"/games/{staked.game}.json").data)
    done = audit(staked, tmp_path, *html.fromstring(page(staked).text).findtext(".//pre").split()[1:])
    assert (
        done.returncode == 0 and re.search(r"(?m)^  chain ", done.stdout) and "not checked" not in done.stdout
    )


def test_a_held_payout_is_shown_as_paid_only_once_it_is_delivered(staked):
    winner = next(player for player in staked.players if player.last.seat == "B")
    staked.chain.blacklist(winner.wallet)
    staked.finish(staked.game)
    staked.tick(60)
    assert assert_paid_is_what_the_chain_delivered(staked) == ["$0.00", "$0.00", "$1.50"]
    assert "has not reached its wallet" in page(staked).text
    staked.chain.blacklist(winner.wallet, False)
    for _ in range(2):
        staked.tick(86_400)
    assert assert_paid_is_what_the_chain_delivered(staked) == ["$0.00", "$1.50", "$1.50"]
    assert "has not reached its wallet" not in page(staked).text


def test_a_cancelled_games_stakes_are_shown_going_home(staked):
    tables.request_cancel(staked.db, staked.game, "a test")
    staked.tick(60)
    assert assert_paid_is_what_the_chain_delivered(staked) == ["$1.00"] * 3


def test_a_decided_game_that_was_cancelled_on_chain_says_so(staked):
    staked.chain.down = True
    staked.finish(staked.game)
    assert "not confirmed on chain yet" in page(staked).text and "data-every" in page(staked).text
    staked.chain.down = False
    staked.tick(15 * 86_400)
    staked.tick(600)
    assert assert_paid_is_what_the_chain_delivered(staked) == ["$1.00"] * 3
    assert "cancelled on chain" in page(staked).text
    assert [row[2] for row in rows_of(page(staked))] == ["$0.00", "$1.50", "$1.50"]


def test_an_audit_from_the_payout_says_that_the_transcript_is_withheld(staked, tmp_path):
    with hosted(staked) as url:
        staked.restart(site=staked.settings.site.model_copy(update={"url": url}))
        staked.finish(staked.game)
        staked.tick(60)
        from_payout = ["audit", "--tx", ledger.payment(staked.db, staked.game).tx, "--rpc", "NODE_URL"]
        assert audit(staked, tmp_path, *from_payout).returncode == 0
        hiding.hide(staked.db, "game", staked.game, "a court order", staked.clock())
        done = audit(staked, tmp_path, *from_payout)
    assert done.returncode == 1
    assert 'unsettled: the operator withholds this transcript, saying "a court order"' in done.stdout
    (tmp_path / "transcript.json").write_bytes(tables.transcript(staked.db, staked.game))
    shown = html.fromstring(page(staked).text).findtext(".//pre")
    assert audit(staked, tmp_path, *shown.split()[1:]).returncode == 0


@pytest.mark.parametrize(
    ("network", "token", "words"),
    [
        ("base", None, "one unit of USDC on Base. It is real money."),
        ("base-sepolia", None, "one unit of test USDC on Base Sepolia. It is play money"),
        ("base", "0x" + "1" * 40, "one unit of the token “USDC” on Base. To join"),
    ],
)
def test_a_staked_lobby_says_what_its_dollar_is(played, monkeypatch, network, token, words):
    known = NETWORKS[network]
    chain = PublicChain(chain_id=known.chain_id, token=token or known.token, token_name="USDC")
    monkeypatch.setattr(played.configuration, "chain", chain)
    assert words in text_of(played.get("/en/")) and words in text_of(played.get("/en/rules/"))


@pytest.mark.parametrize(
    ("chain_id", "explorer", "node"),
    [
        (8453, "https://basescan.org", "https://mainnet.base.org"),
        (84532, "https://sepolia.basescan.org", "https://sepolia.base.org"),
    ],
)
def test_a_game_on_base_links_to_its_explorer_and_shows_an_audit_that_passes(
    tmp_path, monkeypatch, chain_id, explorer, node
):
    """Anvil has Base's chain id, and stands in for the public node that the page names."""
    monkeypatch.setattr("referee.sandbox.chain.LOCAL_CHAIN_ID", chain_id)
    with anvil_chain() as local, relay_to(local.settings.rpc) as relay, capture_logs():
        chain = AnvilWorld(local, relay)
        show = Show(tmp_path, {"island": LOBBY}, chain=chain.settings, start=chain.time)
        show.chain, show.configuration.chain.explorer = chain, None
        show.game = show.start("island")
        show.finish(show.game)
        show.tick(60)
        tree, tx = html.fromstring(page(show).text), ledger.payment(show.db, show.game).tx
        addresses = [chain.settings.pot, chain.settings.token, *(player.wallet for player in show.players)]
        assert set(tree.xpath("//*[@id='payouts']//a/@href[starts-with(., 'http')]")) == {
            f"{explorer}/tx/{tx}",
            *(f"{explorer}/address/{address}" for address in addresses),
        }
        command = tree.findtext(".//pre")
        assert command == f"referee audit {show.game}.json --tx {tx} --rpc {node}"
        (tmp_path / f"{show.game}.json").write_bytes(show.get(f"/games/{show.game}.json").data)
        done = audit(show, tmp_path, *command.replace(node, "NODE_URL").split()[1:])
    assert done.returncode == 0 and "not checked" not in done.stdout
