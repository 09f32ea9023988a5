"""An audit from start to end: the replay, then the chain and the mail if they are given.

The chain client and the mail reader load only when they are asked for.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from referee.chain.interface import ChainFault
from referee.chain.payment import checksum, read_hash
from referee.errors import UserError
from referee.money import dollars
from referee.record.audit.replay import replay
from referee.record.audit.verdict import Check, Disagreement, Problem, Report, Unsettled, clipped
from referee.record.reader import Malformed, NoTranscript, read_bytes, read_json

if TYPE_CHECKING:
    from referee.chain.pot import Ending
    from referee.record.audit.whole_pot import PotReport, Progress

NODE_URL = re.compile(r"https?://(?:[^\s/\[\]]*@)?(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::\d+)?(?:[/?]\S*)?")
NODE_SECONDS = 30
PATIENCE = 120  # seconds for which one call waits out a node's rate limit


class Auditor:
    """Its methods raise nothing for what a transcript, a node or a mail holds: the report says it."""

    def __init__(self, rpc: str | None = None, mail: Path | None = None) -> None:
        self._rpc, self._node, self._mail = rpc or "", None, None
        if rpc is not None:
            if not NODE_URL.fullmatch(rpc):
                raise UserError("--rpc takes a node's URL, beginning with http:// or https://")
            from referee.chain.node import Node

            self._node = Node(rpc, NODE_SECONDS, PATIENCE)
        if mail is not None:
            from referee.record.audit.correspondence import Correspondence
            from referee.record.audit.saved_mail import load

            self._mail = Correspondence(load(mail))

    def audit(self, transcript: Path | bytes, source: str = "transcript") -> Report:
        return self._audit(transcript, str(transcript) if isinstance(transcript, Path) else source, None)

    def audit_transaction(self, tx: str, file: Path | None = None) -> Report:
        """Starts from a payout. The transcript is `file`, or else is fetched from the URL on chain."""
        if self._node is None:
            raise UserError("--tx needs --rpc, the URL of a node of that chain")
        from referee.record.audit.payment import ending_behind

        report = Report(tx := read_hash(tx, "--tx"))
        with _checking(report, "chain"):
            return self._audit_ending(ending_behind(self._node, tx), file, tx)
        return report

    def audit_pot(
        self, address: str, files: Sequence[Path], each: Callable[[Report], None], progress: "Progress"
    ) -> "PotReport":
        """Its books, and every game that it has ended. `each` gets the games' reports as they are made.

        A transcript is taken from `files` if one has its game's id, and else from the URL on chain.
        """
        if self._node is None:
            raise UserError("--pot needs --rpc, the URL of a node of that chain")
        from referee.record.audit.payment import describe, open_pot
        from referee.record.audit.whole_pot import PotReport, WholePot

        try:
            address = checksum(address.strip())
        except ValueError as error:
            raise UserError(f"--pot: {error}") from None
        found, whole = PotReport(f"pot {address}"), None
        with _checking(found, "chain") as check:
            pot = open_pot(self._node, address)
            describe(pot, self._node.number("eth_chainId"), check)
            whole = WholePot(pot, found.unchecked, progress)
            if whole.read():
                whole.check_books(check)
        by_id = {game: file for file in files if (game := _game_in(file, address))}
        for game, report in self._games(whole.endings(), by_id) if whole else ():
            found.games[report.verdict] += 1
            if report.problem and report.problem.where == "node":
                found.unchecked.append(f"the payment of game {game}: {report.problem.what}")
            each(report)
        if whole:
            found.lists = whole.lists(check)
        return found

    def _games(self, endings: Iterable["Ending"], files: dict[str, Path]) -> Iterator[tuple[str, Report]]:
        """A game whose stakes were sent back under no id has no ending, so only its file can show it."""
        left = dict(files)
        for end in endings:
            left.pop(end.game_id, None)
            report = Report(f"game {end.game_id}")
            with _checking(report, "chain"):
                report = self._audit_ending(end, files.get(end.game_id), report.source)
            yield end.game_id, report
        yield from ((game, self.audit(file)) for game, file in left.items())

    def _audit_ending(self, end: "Ending", file: Path | None, source: str) -> Report:
        from referee.record.audit.download import allowed_beside, download

        paid = ", ".join(f"{dollars(move.amount)} to {move.wallet}" for move in end.movements if move.amount)
        did = f"transaction {end.tx} closed {len(end.movements)} stakes, and paid {paid or 'nothing'}"
        named = int(end.transcript_hash, 16) and int(end.game_id, 16)
        if not named and not end.cancelled:  # a referee settles only by a transcript
            raise Disagreement("hash", f"stakes were taken under a zero hash or id, for no game: {did}")
        if not named:
            raise Unsettled("hash", f"game {end.game_id} was cancelled with no transcript: {did}")
        if file is None and (not end.url or end.url.startswith("mailto:")):
            ask = f'Mail "[TRANSCRIPT] {end.game_id} [/TRANSCRIPT]" to {clipped(end.url[7:])}'
            get = f"{ask}, save the answer's attachment" if end.url else "Get the file from a result letter"
            again = f"name it beside --pot, or run: referee audit transcript.json --tx {end.tx} --rpc URL"
            raise Unsettled("url", f"the chain names no site for it: {did}. {get}, and {again}")
        return self._audit(file or download(end.url, allowed_beside(self._rpc)), str(file or source), end)

    def _audit(self, transcript: Path | bytes, source: str, start: "Ending | None") -> Report:
        report, game = Report(source), None
        with _checking(report, "replay") as check:
            game = replay(read_bytes(transcript) if isinstance(transcript, Path) else transcript, check)
        if game is None:
            return report
        if self._node:
            from referee.record.audit.payment import check_payment

            with _checking(report, "chain") as check:
                check_payment(game, self._node, check, start)
        elif game.setup.pot:
            check.cautions.append("the payment was not checked: give --rpc")
        if self._mail:
            from referee.record.audit.receipts import check_mail

            with _checking(report, "mail") as check:
                check_mail(game, self._mail, check)
        elif game.setup.lobby and not game.setup.pot:
            check = report.checks["replay"]
            check.cautions.append("nothing shows that this is the game that was played: give --mail")
        return report


def _game_in(file: Path, pot: str) -> str | None:
    """The id in a transcript that claims to be of that pot."""
    try:
        document = read_json(read_bytes(file))
        return str(document["id"]) if str(document["pot"]["address"]).lower() == pot.lower() else None
    except (UserError, LookupError, TypeError):
        return None


@contextmanager
def _checking(report: Report, name: str) -> Iterator[Check]:
    check = report.checks[name] = Check()
    try:
        yield check
    except Problem as problem:
        check.problem = problem
    except NoTranscript as error:
        check.problem = (Disagreement if isinstance(error, Malformed) else Unsettled)(error.where, error.what)
    except ChainFault as fault:
        check.problem = Unsettled("node", str(fault))
