"""Real `referee` processes between Cyrus and anvil, with players around them."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from referee.chain.pot import ENDED, ending
from referee.mail.message import read_mail
from referee.money import DOLLAR
from referee.store import database
from referee.table.transcript import transcript_hash
from tests.chain.relay import API_KEY, relay_to
from tests.faults.gateway import gateway_to
from tests.faults.players import Correspondent, Player
from tests.fixtures.chain import anvil_chain
from tests.world import REFEREE

DAY = 86400
FINALITY = 8
PATIENCE = 120  # seconds for any one thing to come about


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(part)}" for key, part in value.items()) + "}"
    return json.dumps(value)


class Stage(ExitStack):
    """With `mail` "jmap" Cyrus tells the referee the time. With "gateway" or "imap" a test can move it."""

    def __init__(self, folder, cyrus):
        super().__init__()
        self.folder, self.cyrus, self.data = folder, cyrus, folder / "data"
        self.lines, self.chain, self.mining, self._process = [], None, True, None
        self.shift, self._entries = 0, []

    def set_up(self, *, staked=True, mail="gateway", limits=None, **options):
        account = self.cyrus.account(REFEREE, "imap" if mail == "imap" else "jmap")
        self.secret_file = account.secret_file
        options = {"seats": 3, "rounds": 1, "passes": 0, "turn_seconds": DAY, "quiet_seconds": 0} | options
        times = dict.fromkeys(("ping_seconds", "pong_seconds"), DAY)
        settings = {
            "poll_seconds": 0.1,
            "limits": limits or {},
            "mail": account.model_dump(mode="json", exclude_none=True),
            "lobbies": {"island": {"game": "island", "staked": staked, "options": options} | times},
        }
        if mail == "gateway":
            self.gateway = self.enter_context(gateway_to(self.cyrus.ports["http"]))
            settings["mail"]["url"] = self.gateway.url
        if staked:
            self.chain = self.enter_context(anvil_chain(confirmations=2, finality=FINALITY))
            self.node = self.enter_context(relay_to(self.chain.settings.rpc))
            chain = self.chain.settings.model_dump(mode="json", exclude_none=True)
            settings["chain"] = chain | {"rpc": self.node.url, "poll_seconds": 0.3}
        lines = (f"{key} = {toml(value)}\n" for key, value in settings.items())
        (self.folder / "referee.toml").write_text("".join(lines))
        self.players = [
            self._kept(Player(self.cyrus, f"p{n}@d{n}.test", self.chain)) for n in range(options["seats"])
        ]
        self.skip(0)
        if staked:
            self.chain.mine(FINALITY + 2)
        return self

    def correspondent(self, address):
        return self._kept(Correspondent(self.cyrus, address))

    def _kept(self, agent):
        self.callback(agent.mailbox.close)
        return agent

    # The referee.

    def launch(self, *arguments):
        launcher = [sys.executable, Path(__file__).with_name("launcher.py"), self.folder / "shift"]
        process = subprocess.Popen(
            [*launcher, arguments[0], "-v", *arguments[1:]],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        process.reader = threading.Thread(target=self._read_log, args=(process,))
        process.reader.start()
        self.callback(self._end, process)
        return process

    def _end(self, process):
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        self.finish(process)
        process.stdout.close()
        process.stderr.close()

    def finish(self, process):
        process.wait(PATIENCE)
        process.reader.join()
        return process.returncode

    def tick(self):
        return self.finish(self.launch("tick"))

    def start(self, *arguments):
        self._process = self.launch("run", *arguments)
        return self._process

    def stop(self):
        self._process.terminate()
        assert self.finish(self._process) == 0
        self._process = None

    def skip(self, seconds):
        """Moves the referee's clock."""
        self.shift += seconds
        (draft := self.folder / "shift.new").write_text(str(self.shift))
        draft.replace(self.folder / "shift")

    def logged(self, event=None):
        return [entry for entry in self._entries if event in (None, entry["event"])]

    def _read_log(self, process):
        for line in process.stderr:
            self.lines.append(line)
            with suppress(ValueError):
                self._entries.append(json.loads(line))

    def warnings(self):
        """What cron would mail to the operator."""
        return {entry["event"] for entry in self.logged() if entry["level"] != "info"}

    def query(self, sql):
        with closing(database.connect(self.data / database.FILE_NAME, read_only=True)) as db:
            return [tuple(row) for row in db.execute(sql)]

    # The game.

    def until(self, condition, *, answering=(), hurry=False, patience=PATIENCE):
        """`hurry` moves the referee's clock on meanwhile, through its rests."""
        ends = time.monotonic() + patience
        while True:
            for player in self.players:
                player.fetch()
            if condition():
                return
            assert time.monotonic() < ends, "".join(self.lines[-30:])
            assert not self._process or self._process.poll() is None, "".join(self.lines[-30:])
            for player in answering:
                player.answer()
            if self.chain and self.mining:
                self.chain.mine()
            self.skip(5 * hurry)
            time.sleep(0.15)

    def until_logged(self, event, **how):
        self.until(lambda: self.logged(event), **how)

    def seat(self):
        """Starts the referee and plays up to the first turn, whose letters are left unanswered."""
        self.start()
        for player in self.players:
            player.join()
        self.until_seated()
        return self

    def until_seated(self):
        while not all(player.got("round") for player in self.players):
            self.until(lambda: any(self._in_lobby()) or all(player.got("round") for player in self.players))
            for player in self._in_lobby():
                player.answer()
        self.until(lambda: not self.query("SELECT 1 FROM outbox"))  # so the turn's time has begun
        self.players.sort(key=lambda player: player.seat)
        for player in self.players:
            player.unanswered = player.got("round")

    def _in_lobby(self):
        return [player for player in self.players if player.unanswered and not player.got("round")]

    def move(self):
        for player in self.players:
            player.answer()

    def play_out(self, dollars=(9, 10.5, 10.5), *, hurry=True, deaf=()):
        """Plays to the end, and checks the transcript, the letters, the chain and the log."""
        hearing = [player for player in self.players if player not in deaf]
        self.until(lambda: all(player.got("the result") for player in hearing), answering=hearing)
        sealed = {
            read_mail(player.got("the result")[0].raw).attachment("transcript.json") for player in hearing
        }
        assert len(sealed) == 1
        record = json.loads(transcript := sealed.pop())
        played = [(n, *move.values()) for n, turn in enumerate(record["turns"], 1) for move in turn["moves"]]
        assert sorted(played) == sorted(move for player in self.players for move in player.moves)
        if self.chain:
            self._check_payment(record, transcript, dollars, hearing, hurry)
        self.check_log()
        return record

    def _check_payment(self, record, transcript, dollars, hearing, hurry):
        chain, players = self.chain, sorted(self.players, key=lambda player: player.seat)
        winners = [player for player in hearing if player.seat in record["winners"]]
        self.until(
            lambda: not chain.balance(chain.settings.pot) and all(p.got(" paid") for p in winners),
            hurry=hurry,
        )
        assert tuple(chain.balance(player.account.address) / DOLLAR for player in players) == dollars
        assert all(len(player.got(" paid")) == 1 for player in winners)
        (log,) = chain.node.logs(chain.settings.pot, [ENDED], 0, chain.node.block("latest").number)
        assert ending(chain.node, log["transactionHash"]).transcript_hash == transcript_hash(transcript)

    def check_log(self):
        text = "".join(self.lines)
        keys = [letter.key for player in self.players for letter in player.got("(key ")]
        secrets = [
            API_KEY,
            self.secret_file.read_text(),
            *([self.chain.operator_key[2:]] if self.chain else []),
        ]
        for secret in (
            "Traceback",
            "set_aside",
            *keys,
            *secrets,
            *(player.address for player in self.players),
        ):
            assert secret not in text
