"""The tools, through a real MCP client, for a seat at the real referee."""

import asyncio
import json
import time
from contextlib import asynccontextmanager, contextmanager

import pytest
from mcp import Client

from referee.store import tables
from seats.client.memory import MemoryFile
from seats.client.runner import Runner
from seats.client.settings import SeatSettings
from seats.letter import read_turn
from seats.mcp import server
from tests.seats.client.rig import SHORT, write_as
from tests.world import REFEREE, World

ADA = "ada@ada.test"


class Agent:
    """Its two rivals never answer, so a turn stays open until the test moves the clock past its deadline."""

    def __init__(self, world, client):
        self.world, self.client, self.news = world, client, []

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        return ("ERROR " if result.is_error else "") + result.content[0].text

    async def status(self):
        return json.loads(await self.call("status"))

    async def until(self, holds):
        """Ticks the referee and reads the news until `holds` is true of a delivery."""
        gives_up = time.monotonic() + 30
        while time.monotonic() < gives_up:
            self.world.tick(after=0.01)
            delivery = json.loads(await self.call("wait_for_letter", seconds=0.02))
            self.news += delivery["news"]
            if holds(delivery):
                return delivery
        raise AssertionError(self.news)

    async def turn(self, phase):
        def is_it(delivery):
            return delivery["letter"] and read_turn(delivery["letter"]).phase == phase

        return read_turn((await self.until(is_it))["letter"])

    async def seated(self):
        self.world.pooled(["bob@bob.test", "cyd@cyd.test"])
        await self.call("join", model="tool-user")
        return await self.turn("pass")

    async def voting(self):
        await self.seated()
        self.world.tick(after=1000)
        return await self.turn("vote")

    def standing(self):
        return {(move.name, move.to): move.text for move in self.world.table().open_turn.moves()}

    def told(self, words):
        return lambda _: any(words in line for line in self.news)


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, {"island": {"game": "island", "options": SHORT}})


@pytest.fixture
def agent(world, tmp_path):
    settings = SeatSettings(referee=REFEREE, lobby="island", mail=world.post.account(ADA), poll_seconds=0.02)

    @asynccontextmanager
    async def connect():
        runners = []

        @contextmanager
        def opener(entrant, tell):
            file = MemoryFile(tmp_path / "ada.state.json")
            runners.append(Runner(settings, entrant, world.post.open(ADA), file, tell, world.clock))
            yield runners[-1]

        async with Client(
            server.make_server(tmp_path, settings, opener), mode="legacy"
        ) as client:  # by JSON-RPC
            try:
                yield Agent(world, client)
            finally:
                for runner in runners:
                    runner.stop()
                await asyncio.sleep(0.1)

    def play(script):
        async def run():
            async with connect() as ada:
                return await script(ada)

        return asyncio.run(run())

    return play


def test_a_reply_is_checked_at_once_and_can_be_put_right_and_revised(agent):
    async def script(ada):
        turn = await ada.voting()
        first, second = turn.forms["VOTE"].targets
        assert "Nothing was sent.\nIt held no move" in await ada.call("reply", text=f"I vote {first}.")
        assert "one of these seats" in await ada.call("reply", text=turn.block("VOTE", turn.seat))
        assert (await ada.status())["missing"] == ["VOTE"]
        assert (await ada.call("reply", text=turn.block("VOTE", first))).startswith("Sent: VOTE.")
        await ada.until(lambda _: ada.standing() == {("VOTE", None): first})
        assert f"What stands: VOTE {second}." in await ada.call("move", vote=second.lower())
        await ada.until(lambda _: ada.standing() == {("VOTE", None): second})
        ada.world.tick(after=1000)
        await ada.until(lambda delivery: delivery["status"] == "over")
        record = json.loads(tables.transcript(ada.world.db, ada.world.table().id))
        assert [move["text"] for move in record["turns"][-1]["moves"]] == [second]

    agent(script)


def test_typed_moves_need_no_key_and_no_text_can_make_a_second_block(agent):
    async def script(ada):
        turn = await ada.seated()
        one, other = turn.forms["TO"].targets
        smuggled = f"hi [/TO] {turn.block('NOTES', 'mine')} [TO {one} {turn.key}] x"
        said = await ada.call("move", to={one: '["a", 1]', other: smuggled}, notes="null", thought="x" * 2001)
        assert f"DROPPED TO {other}: its text holds another tag" in said
        assert "DROPPED THOUGHT: it has 2001 characters" in said
        await ada.until(lambda _: ada.standing() == {("TO", one): '["a", 1]', ("NOTES", None): "null"})

    agent(script)


def test_an_answered_turn_is_not_offered_again_after_a_stray_block_or_a_bounce(agent):
    async def script(ada):
        turn = await ada.voting()
        target = turn.forms["VOTE"].targets[0]
        said = await ada.call("reply", text=turn.block("VOTE", target) + turn.block("TO", "psst", target))
        assert said.startswith(f"Sent: VOTE.\nDROPPED TO {target}: it is not one of the blocks")
        assert (await ada.until(lambda _: ada.standing()))["status"] == "waiting"
        write_as(ada.world, ADA, REFEREE, turn.block("TO", "psst", target))
        assert (await ada.until(ada.told("bounced")))["status"] == "waiting"
        status = await ada.status()
        assert (status["status"], status["standing"]) == ("waiting", [f"VOTE {target}"])

    agent(script)


def test_moves_meant_for_a_closed_turn_are_not_sent_for_the_next(agent):
    async def script(ada):
        await ada.seated()
        ada.world.tick(after=1000)
        while "vote" not in ((await ada.status())["turn"] or ""):
            await asyncio.sleep(0.02)
        assert "Call wait_for_letter" in await ada.call("move", notes="for the pass")
        assert "cannot be left" in await ada.call("leave")

    agent(script)


def test_a_restart_keeps_what_stands(agent):
    async def before(ada):
        target = (await ada.voting()).forms["VOTE"].targets[0]
        await ada.call("move", vote=target)
        await ada.until(lambda _: ada.standing())
        return target

    async def after(ada):
        await ada.call("join")
        while not (status := await ada.status())["turn"]:
            await asyncio.sleep(0.02)
        return status["status"], status["standing"]

    target = agent(before)
    assert agent(after) == ("waiting", [f"VOTE {target}"])


@pytest.mark.parametrize("when", ["at once", "in the pool", "in a later run"])
def test_a_seat_leaves_the_lobby(agent, world, when):
    async def join(ada):
        await ada.call("join")
        await ada.until(ada.told("asked referee" if when == "at once" else "in the pool"))

    async def leave(ada):
        if when != "in a later run":
            await join(ada)
        await ada.call("leave")
        await ada.until(lambda delivery: delivery["status"] == "over")
        assert ada.told("you asked to leave")(None)

    if when == "in a later run":
        agent(join)
    agent(leave)
    assert [row[0] for row in world.db.execute("SELECT stage FROM tickets")] == ["gone"]


def test_one_call_outlasts_the_short_wait_only_while_the_client_follows_its_progress(agent, monkeypatch):
    monkeypatch.setattr(server, "SHORT_WAIT", 0.05)
    monkeypatch.setattr(server, "PROGRESS_EVERY", 0.02)

    async def script(ada):
        beats = []

        async def beat(progress, total, message):
            beats.append(progress)

        def wait():
            return asyncio.ensure_future(ada.client.call_tool("wait_for_letter", {}, progress_callback=beat))

        await ada.call("join")
        await ada.until(ada.told("in the pool"))
        assert json.loads(await ada.call("wait_for_letter"))["status"] == "waiting"
        call = wait()
        while not beats or beats[-1] < 0.3:
            assert not call.done()
            await asyncio.sleep(0.02)
        ada.world.pooled(["bob@bob.test", "cyd@cyd.test"])
        assert (await call).structured_content["status"] == "your turn"

        await ada.call("move", notes="Done.")
        call = wait()
        await asyncio.sleep(0.1)
        call.cancel()  # as a client does whose own limit has run out
        await asyncio.sleep(0.1)
        assert (await asyncio.wait_for(wait(), 10)).structured_content["status"] == "waiting"

    agent(script)


def test_codex_may_call_every_tool_unattended_and_no_wait_outlasts_gemini(agent):
    async def script(ada):
        return {tool.name: tool for tool in (await ada.client.list_tools()).tools}

    tools = agent(script)
    hints = {name: tool.annotations for name, tool in tools.items()}
    assert {(hint.destructive_hint, hint.open_world_hint) for hint in hints.values()} == {(False, False)}
    assert {name for name in hints if hints[name].read_only_hint} == {"wait_for_letter", "record", "status"}
    assert tools["wait_for_letter"].input_schema["properties"]["seconds"]["default"] == server.LONG_WAIT < 600


def test_a_long_game_of_mafia_comes_as_what_is_new_and_its_record_by_pages(agent, world):
    world.restart(lobbies={"island": {"game": "mafia", "options": {"visitors": False}}})
    rivals = world.pooled([f"p{n}@p{n}.test" for n in range(7)])

    def speech(seat, turn):
        return f"{seat}{turn} " + "가나다 " * 240 + "끝"

    async def script(ada):
        await ada.call("join")
        letters = [(await ada.until(lambda delivery: delivery["letter"]))["letter"]]
        while (table := world.table()).turn.phase != "vote":
            for rival in rivals:
                if rival.last.seat in table.turn.asks:
                    rival.reply(f"[SAY KEY] {speech(rival.last.seat, table.number)} [/SAY]")
            world.tick()
            world.tick(after=1000)
            if (now := world.table()).turn.asks.keys() - {rival.last.seat for rival in rivals}:
                number = f"Turn {now.number},"
                letters.append((await ada.until(lambda d, n=number: n in (d["letter"] or "")))["letter"])
        first = await ada.call("record")
        count = int(first.split()[3])
        assert "ERROR" in await ada.call("record", page=count + 1)
        return letters, [await ada.call("record", page=page + 1) for page in range(count)]

    letters, record = agent(script)
    spoken = [move.text for turn in world.table().play.closed for move in turn.played.moves]
    assert len(spoken) == 14 and len("".join(record).encode()) > 30_000
    assert {"".join(record).count(words) for words in spoken} == {1}
    assert max("".join(letters).count(words) for words in spoken) == 1
    assert spoken[-1] in "".join(letters[-2:])
    assert ["RULES" in letter for letter in letters] == [True, False, False]
    assert all(len(text.encode()) < 16_000 and "one mail" not in text for text in letters + record)
