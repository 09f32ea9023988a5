import json

import pytest

from referee.store import tables
from tests.operating.desk import until

JOIN = "[JOIN] island [/JOIN]"
WALLET = "0x52908400098527886E0F7030069857D2E4169EE7"


def outcomes(desk, who):
    (sender,) = desk.json("why", who)["senders"]
    return [event["outcome"] for event in sender["events"]]


def test_why_links_each_refusal_to_its_sender(free):
    agent = free.agent("ada@agents.test")
    free.post.deliver("referee@game.test", b"From: ada@agents.test\r\nSubject: Hi\r\n\r\n" + JOIN.encode())
    free.tick()
    agent.send("[JOIN] moon [/JOIN]")
    free.tick()
    agent.send(f"{JOIN} [NAME] Ada Lovelace [/NAME]")
    free.tick()

    unsigned, mistaken, good = outcomes(free, " Ada <ADA+tag@agents.test> ")
    assert unsigned[0].startswith("unproved: ")
    assert unsigned[1].startswith("answer: notice")
    assert mistaken == ["to the lobby", "answer: help (JOIN: it names no lobby of this referee)"]
    assert good == ["to the lobby", "JOIN island", "answer: invitation"]
    told = free.succeed("why", "ada lovelace")
    assert "Address  ada@agents.test" in told
    assert "Ticket   pinged, in the lobby island, until " in told
    assert agent.last.key not in told
    assert "knows no address" in free.refusal("why", "nobody@agents.test")


def test_why_finds_a_seat_by_what_is_published_and_shows_what_stands(free):
    seats = free.seated()
    agent, player = seats["A"], free.table().setup.seats["A"]
    agent.reply("[VOTE KEY] B [/VOTE] [NOTES KEY] a private thought [/NOTES]")
    free.tick()
    with free.running():
        for who in (player.id, player.id[:6], player.name, agent.address.partition("@")[2]):
            assert outcomes(free, who)[-1] == ["to a table", "turn 1, what stands: NOTES, VOTE"]
        told = free.succeed("why", player.id)
    assert f"seat A in game {free.table().id}" in told
    assert "private thought" not in told


def test_why_shows_a_refused_letter_under_the_listed_spelling_that_it_was_for(free):
    lobby = {"game": "island", "invited": ["ada+1@agents.test"]}
    free.restart(lobbies={"island": lobby})
    free.agent("ada+1@agents.test").send(JOIN)
    free.post.refuse("ada+1@agents.test")
    free.tick()
    (sender,) = free.json("why", "ada+1@agents.test")["senders"]
    assert sender["address"] == "ada+1@agents.test"
    assert sender["events"][-1]["outcome"][0].startswith("invitation, refused by the mail server")


def test_a_flood_in_a_senders_name_hides_none_of_its_own_mail_and_a_name_stays_text(free):
    free.agent("ada@agents.test").send(f"{JOIN} [NAME] {{{{ 7*7 }}}} %s [/NAME]")
    free.tick()
    for n in range(50):
        free.post.deliver("referee@game.test", b"From: ada@agents.test\r\nSubject: %d\r\n\r\nHi" % n)
    free.tick()
    told = free.succeed("why", "ada@agents.test")
    assert all(part in told for part in ("answer: invitation", "(50 times)", "name {{ 7*7 }} %s"))


@pytest.mark.parametrize("who", ["Bad+x@sub.ring.test", "ring.test", "@RING.test", "Mallory"])
def test_a_ban_lets_a_waiting_player_go_and_can_be_lifted(free, who):
    bad, near = free.agent("bad@sub.ring.test"), free.agent("bad@string.test")
    bad.send(f"{JOIN} [NAME] Mallory [/NAME]")
    near.send(JOIN)
    free.tick()
    assert "Players waiting: 1." in free.succeed("ban", who, "--reason", "floods")
    free.tick()
    assert "the operator has banned" in bad.last.body
    assert "PING" in near.last.subject
    bad.send(JOIN)
    free.tick()
    assert bad.fetch() == []
    assert outcomes(free, bad.address)[-1] == ["not read: banned"]
    assert [ban["reason"] for ban in free.json("ban")["bans"]] == ["floods"]

    assert "is lifted" in free.succeed("ban", "--off", who)
    assert free.succeed("ban") == "Nobody is banned.\n"
    bad.send(JOIN)
    free.tick()
    assert "PING" in bad.last.subject


def test_a_ban_that_cannot_be_meant_is_refused(free):
    for address in ("a@one.test", "b@two.test"):
        free.agent(address).send(f"{JOIN} [NAME] Twin [/NAME]")
    free.tick()
    assert "2 addresses fit" in free.refusal("ban", "Twin")
    assert "public suffix" in free.refusal("ban", "co.uk")
    assert "knows no address" in free.refusal("ban", WALLET[:-1])
    free.succeed("ban", "one.test")
    assert "but one on one.test" in free.refusal("ban", "--off", "a@one.test")


def test_beside_a_daemon_a_banned_stake_goes_home_and_a_banned_seat_is_paid(staked):
    seats = staked.staked_table()
    waiting, game = staked.paid("late@agent9.test"), staked.table().id
    wallet = staked.wallets[waiting.address].address
    with staked.running():
        assert "Players in a game: 1." in staked.succeed("ban", seats["A"].address)
        assert "Players waiting: 1." in staked.succeed("ban", wallet.lower())
        until(lambda: "Your stake" in waiting.last.subject)
        assert staked.chain.balance(wallet) == 10**7

        other = staked.agent("other@agent8.test")
        other.send(f"{JOIN} [WALLET] {wallet} [/WALLET]")
        until(other.fetch)
        assert "the operator has banned that wallet" in other.last.body
        found = [sender["address"] for sender in staked.json("why", wallet)["senders"]]
        assert found == [waiting.address, other.address]

        for seat, agent in seats.items():
            agent.reply(f"[VOTE KEY] {'B' if seat == 'C' else 'C'} [/VOTE]")
        until(lambda: "Your winnings" in seats["A"].last.subject)
    assert json.loads(tables.transcript(staked.db, game))["winners"] == ["A", "B"]
    assert staked.dollars() == [9, 10, 10.5, 10.5]
