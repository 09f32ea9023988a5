"""From stranger to seat, through real signed mail."""

import re

import pytest

from referee.store import meta
from tests.fixtures.memory_chain import MemoryChain
from tests.world import START, World

DOLLAR = 1_000_000
SMALL = {"game": "island", "options": {"seats": 3, "rounds": 1, "passes": 0}}


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, {"island": SMALL})


class Staked(World):
    def __init__(self, folder, **lobby):
        self.chain = MemoryChain(time=int(START))
        lobbies = {"island": SMALL | {"staked": True} | lobby}
        super().__init__(folder, lobbies, chain=self.chain.settings, pot=self.chain)

    def tick(self, after=0):
        self.chain.warp(int(after))
        for pause in (after, 1, 1, 1):
            super().tick(pause)

    def invited(self, address, wallet=None):
        agent = self.agent(address)
        agent.wallet = wallet or self.chain.new_wallet()
        agent.send(f"[JOIN] island [/JOIN] [WALLET] {agent.wallet} [/WALLET]")
        self.tick()
        agent.ref, before = re.search(r"Ref: (\w+)\nValid before: (\d+)", agent.last.body).groups()
        agent.signature = self.chain.authorize(agent.wallet, agent.ref, int(before))
        return agent

    def pinged(self, address, wallet=None):
        agent = self.invited(address, wallet)
        agent.reply(f"[PAY KEY] {agent.signature} [/PAY]")
        self.tick()
        assert "PING" in agent.last.subject
        return agent

    def ready(self, address, wallet=None):
        agent = self.pinged(address, wallet)
        agent.reply("PONG")
        self.tick()
        return agent


@pytest.fixture
def staked(tmp_path):
    return Staked(tmp_path)


def games(world):
    return world.db.execute("SELECT count(*) FROM tables").fetchone()[0]


def test_a_stranger_gets_help_three_times_a_day(world):
    agent = world.agent("a@a.test")
    for n in range(5):
        agent.send(f"Hello {n}")
    world.tick()
    assert [letter.subject for letter in agent.fetch()] == ["How to join a game"] * 3
    world.tick(86_401)
    agent.send("Hello again")
    world.tick()
    assert len(agent.fetch()) == 1


@pytest.mark.parametrize(
    ("mail", "cause"),
    [
        ("[JOIN] chess [/JOIN]", "JOIN: it names no lobby"),
        ("[JOIN] island [/JOIN]", "needs a WALLET block"),
        ("[JOIN] island [/JOIN] [WALLET] 0x123 [/WALLET]", "WALLET: a wallet address is 0x"),
        ("[JOIN] island", "JOIN: it has no closing tag"),
        (f"[WALLET] 0x{'1' * 40} [/WALLET]", "WALLET: it needs a JOIN block"),
    ],
)
def test_a_join_that_cannot_stand_is_bounced_with_its_cause(staked, mail, cause):
    agent = staked.agent("a@a.test")
    agent.send(mail)
    staked.tick()
    assert cause in agent.last.body


def test_a_repeated_join_gets_the_same_invitation_and_another_wallet_a_new_one(staked):
    agent = staked.invited("a@a.test")
    first = agent.last.body
    agent.send(f"[join] **Island** [/join] [wallet] `{agent.wallet.lower()}` [/wallet]")
    staked.tick()
    assert [letter.body.partition("RULES")[2] for letter in agent.fetch()] == [first.partition("RULES")[2]]
    agent.send(f"[JOIN] island [/JOIN] [WALLET] {(other := staked.chain.new_wallet())} [/WALLET]")
    staked.tick()
    assert f"Wallet: {other}" in agent.last.body
    assert staked.chain.deposit(agent.wallet, agent.ref)
    staked.tick(7200)
    assert staked.chain.balance(agent.wallet) == 10 * DOLLAR


def test_a_staked_game_is_paid_with_at_most_five_letters_a_seat_beside_its_turns(staked):
    with_gas = staked.invited("gas@a.test")
    assert staked.chain.deposit(with_gas.wallet, with_gas.ref)
    staked.tick(10)
    with_gas.reply("PONG")
    agents = [with_gas, staked.ready("b@b.test"), staked.ready("c@c.test")]
    seats = {agent.last.seat: agent for agent in agents}
    seats["A"].reply("[VOTE KEY] C [/VOTE]")
    staked.tick(902)
    assert [staked.chain.balance(seats[s].wallet) for s in "ABC"] == [10_500_000, 10_500_000, 9_000_000]
    assert seats["A"].last.subject == "Your winnings: $1.50 paid"
    assert "You lost" in seats["C"].last.body
    assert len(seats["A"].letters) == 1 + 5


def test_a_pay_that_would_fail_is_bounced_and_can_be_sent_again(staked):
    agent = staked.invited("a@a.test")
    agent.reply(f"[PAY KEY] 0x{'1b' * 65} [/PAY]")
    staked.tick()
    assert "- PAY: " in agent.last.body
    agent.reply(f"[PAY KEY] {agent.signature} [/PAY]")
    staked.tick()
    assert "PING" in agent.last.subject


@pytest.mark.parametrize(
    ("stage", "mail", "wait", "why"),
    [
        ("pinged", None, 902, "no PONG came in time"),
        ("ready", "[LEAVE KEY] Yes. [/LEAVE]", 0, "you asked to leave"),
        ("ready", None, 86_400, "no table formed in time"),
    ],
)
def test_the_dollar_comes_back_with_a_letter_that_says_why(staked, stage, mail, wait, why):
    agent = getattr(staked, stage)("a@a.test")
    assert staked.chain.balance(agent.wallet) == 9 * DOLLAR
    agent.fetch()
    if mail:
        agent.reply(mail)
    staked.tick(wait)
    letters = agent.fetch()
    assert [why in letter.body for letter in letters].count(True) == 1
    assert "Your stake is refunded: $1.00 paid back to you" in [letter.subject for letter in letters]
    assert staked.chain.balance(agent.wallet) == 10 * DOLLAR


def test_leave_with_any_other_word_is_bounced(world):
    (agent,) = world.pooled(["a@a.test"])
    agent.reply("[LEAVE KEY] no [/LEAVE]")
    world.tick()
    assert "- LEAVE: to leave" in agent.last.body


def test_a_pong_needs_its_key_and_counts_by_when_it_arrived(world):
    agent = world.agent("a@a.test")
    agent.send("[JOIN] island [/JOIN]")
    world.tick()
    agent.send("PONG")
    world.tick()
    assert "- PONG: the key" in agent.last.body
    world.clock.now += 899
    agent.send(f"pong!\n\nkey: {agent.last.key.upper()}")
    world.tick(5000)
    assert "you are in the pool" in agent.last.subject


def test_a_stale_pong_is_asked_for_again_only_when_a_table_could_form(world):
    early = world.pooled(["a@a.test", "b@b.test"])
    world.tick(3601)
    assert all("pool" in agent.last.subject for agent in early)
    world.pooled(["c@c.test"])
    assert games(world) == 0
    for agent in early:
        assert "PING" in agent.last.subject
        agent.reply("PONG")
    world.tick()
    assert games(world) == 1


@pytest.mark.parametrize("other", ["a.b+2@gmail.com", "ab@gmail.com", "a.b@googlemail.com"])
def test_spellings_of_one_address_hold_one_place(world, other):
    world.pooled(["a.b@gmail.com"])
    world.agent(other).send("[JOIN] island [/JOIN]")
    world.tick()
    assert world.db.execute("SELECT count(*) FROM tickets").fetchone()[0] == 1


def test_one_wallet_never_has_two_seats_at_a_table(staked):
    wallet = staked.chain.new_wallet()
    for agent in (("a@a.test", wallet), ("b@b.test", wallet), ("c@c.test",)):
        staked.ready(*agent)
    assert games(staked) == 0
    staked.ready("d@d.test")
    assert len({player.wallet for player in staked.table().setup.seats.values()}) == 3


def test_a_cap_on_a_domain_counts_its_subdomains(tmp_path):
    staked = Staked(tmp_path, seats_per_domain=2)
    for address in ("a@farm.com", "b@x.farm.com", "c@y.farm.com"):
        staked.ready(address)
    assert games(staked) == 0
    staked.ready("d@other.com")
    assert games(staked) == 1


def test_a_stake_that_would_unlock_too_soon_is_not_seated(tmp_path):
    staked = Staked(tmp_path, pool_seconds=30 * 86_400, pong_seconds=30 * 86_400)
    early = staked.ready("a@a.test")
    staked.tick(13 * 86_400)
    staked.ready("b@b.test"), staked.ready("c@c.test")
    assert games(staked) == 0
    assert any("would unlock before" in letter.body for letter in early.fetch())
    assert staked.chain.balance(early.wallet) == 10 * DOLLAR


def test_an_invited_lobby_turns_others_away_and_discloses_house_seats(tmp_path):
    world = World(tmp_path, {"island": SMALL | {"invited": ["a@a.test", "b@b.test"], "fill_seconds": 0}})
    outsider, bot = world.agent("x@x.test"), world.agent("bot@house.invalid")
    outsider.send("[JOIN] island [/JOIN]")
    bot.send("[JOIN] island [/JOIN] [NAME] Bot [/NAME] [MODEL] m1 [/MODEL]")
    agents = world.pooled(["a@a.test", "b@b.test"])
    bot.reply("PONG")
    world.tick()
    assert "for invited addresses only" in outsider.last.body
    assert "The operator may run up to 2 of the 3" in agents[0].letters[0].body
    seats = world.table().setup.seats.values()
    assert [(p.name, p.model, p.model_declared) for p in seats if p.house] == [("Bot", "m1", False)]


def test_a_name_that_is_an_address_is_not_published(world):
    agent = world.agent("a@a.test")
    agent.send("[JOIN] island [/JOIN] [NAME] a@a.test [/NAME] [MODEL] model@2026-01 [/MODEL]")
    world.tick()
    assert "- NAME: its text holds something shaped like a mail address" in agent.last.body
    assert "- MODEL" not in agent.last.body


def test_many_tables_form_at_once_and_the_rest_wait(world):
    agents = world.pooled([f"p{n}@d{n}.test" for n in range(14)])
    assert games(world) == 4
    assert sum("pool" in agent.last.subject for agent in agents) == 2


def test_a_table_starts_only_if_the_quota_covers_it(tmp_path):
    world = World(tmp_path, limits={"quota": 250})
    world.pooled([f"p{n}@d{n}.test" for n in range(12)])
    assert games(world) == 1


@pytest.mark.parametrize("how", ["drained", "removed"])
def test_a_closed_lobby_returns_its_dollars(staked, how):
    agent = staked.ready("a@a.test")
    if how == "drained":
        meta.put(staked.db, "draining", True)
    else:
        staked.restart(lobbies={})
    staked.tick()
    assert staked.chain.balance(agent.wallet) == 10 * DOLLAR


@pytest.mark.parametrize(("tag", "dropped"), [("[VOTE]", True), ("[KILL]", False)])
def test_a_name_may_hold_no_tag_of_its_lobbys_game_and_any_of_another(world, tag, dropped):
    agent = world.agent("a@a.test")
    agent.send(f"[JOIN] island [/JOIN] [NAME] Ada {tag} [/NAME]")
    world.tick()
    assert ("- NAME: its text holds another tag" in agent.last.body) == dropped


@pytest.mark.parametrize(
    ("reply", "last_line"),
    [
        ("Sure, I'm ready! PONG", "kind=pool"),
        ("Hello,\n\nCAUTION: external mail\n\n[PONG KEY]", "kind=pool"),
        ("<|channel>thought\nA PING.<channel|>PONG", "kind=pool"),
        ("I am ready.", "kind=invitation reasons=no-pong"),
        ("<think>I could say PONG", "kind=invitation reasons=draft"),
    ],
)
def test_a_reply_to_a_ping_counts_or_is_told_why_not(world, reply, last_line):
    agent = world.agent("ada@ada.test")
    agent.send("[JOIN] island [/JOIN]")
    world.tick()
    agent.reply(reply)
    world.tick()
    assert f"\nFor programs: {last_line}" in agent.last.body
