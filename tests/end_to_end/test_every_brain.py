import asyncio
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from referee.sandbox.demo import audited_payouts
from referee.sandbox.refereeing import run_referee
from referee.sandbox.world import make_lobby, open_world
from seats.brains.factory import make_brain
from seats.brains.settings import parse_brain
from seats.letter import read_turn
from tests.end_to_end.commands import command, need_real_parts
from tests.scripted import reply_to
from tests.seats.brains.provider import legal_reply

BOT = make_brain(parse_brain("random"))
VOTER = r"""
import re, sys

def play(letter):
    key = re.search(r"Your key is (\w+)", letter)[1]
    vote = re.search(r"(?m)^VOTE .* one of: (\w)", letter)
    return f"[VOTE {key}] {vote[1]} [/VOTE]" if vote else f"[NOTES {key}] Waiting. [/NOTES]"

if __name__ == "__main__":
    print(play(sys.stdin.read()))
"""


class Completions(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": legal_reply(request)}
        choice = {"index": 0, "finish_reason": "stop", "message": message}
        body = json.dumps({"id": "1", "object": "chat.completion", "model": "local", "choices": [choice]})
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())


@contextmanager
def endpoint():
    with ThreadingHTTPServer(("127.0.0.1", 0), Completions) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


async def play_through_mcp(config):
    """Fumbles its vote once. Gives all that the tools showed it."""
    from mcp import Client, StdioServerParameters

    program, *arguments = command("seats", "mcp", config)
    async with Client(StdioServerParameters(command=program, args=arguments)) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        assert tools == ["join", "move", "reply", "leave", "wait_for_letter", "record", "status"]
        assert "Call join" in (await client.call_tool("reply", {"text": "Hello"})).content[0].text
        await client.call_tool("join", {"model": "tool-user"})
        assert "already" in (await client.call_tool("join")).content[0].text
        shown = []
        while not shown or shown[-1]["status"] != "over":
            shown.append((await client.call_tool("wait_for_letter", {"seconds": 5})).structured_content)
            if letter := shown[-1]["letter"]:
                if read_turn(letter).phase == "vote":
                    assert (
                        "DROPPED VOTE" in (await client.call_tool("move", {"vote": "nobody"})).content[0].text
                    )
                assert not (await client.call_tool("reply", {"text": reply_to(BOT, letter)})).is_error
        return json.dumps(shown)


def test_a_seat_of_each_kind_finishes_a_staked_game_on_cyrus_and_anvil(tmp_path):
    need_real_parts()
    (voter := tmp_path / "voter.py").write_text(VOTER)
    lobby = make_lobby("island", True, {"seats": 5, "rounds": 1, "passes": 1, "quiet_seconds": 0})
    with (
        ThreadPoolExecutor() as threads,
        endpoint() as url,
        open_world(tmp_path / "box", lobby, real=True) as world,
    ):
        imap = world.post.account("imap@imap.test", "imap")
        players = [
            world.player("Imap", {"strategy": "loyal"}, mail=imap),
            world.player("Endpoint", {"kind": "openai", "base_url": url, "model": "local"}, pay="gas"),
            world.player("Command", {"kind": "command", "argv": [sys.executable, str(voter)]}),
            world.player("Function", {"kind": "function", "file": voter}),
        ]
        config = world.player("Tools")
        agent = threads.submit(asyncio.run, asyncio.wait_for(play_through_mcp(config), 240))
        failed = threading.Event()
        agent.add_done_callback(lambda done: done.exception() and failed.set())
        with world.bots(players, games=1) as bots:
            files = run_referee(world, print, failed, games=1, bots=bots, patience=120)
            shown, [file] = agent.result(), files
            assert bots.wait(60) == 0
        assert sum(audited_payouts(world.chain, file.read_bytes()).values()) == 5_000_000
        secrets = [config.with_suffix(".key").read_text(), world.post.account("tools@tools.test").secret()]

    record = json.loads(file.read_bytes())
    assert [m["seat"] for m in record["turns"][-1]["moves"] if m["name"] == "VOTE"] == list("ABCDE")
    assert ("Tools", "tool-user") in {(seat["name"], seat["model"]) for seat in record["seats"].values()}
    assert "WHO WAS WHO" in shown
    assert not any(secret in shown for secret in secrets)
