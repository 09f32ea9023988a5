"""One player's way through the protocol.

    idle -> joining -> invited -> waiting -> seated -> over -> idle

Letters can come twice, late, out of order or not at all. So `hear` only moves the position forwards, `act`
does whatever the position still calls for, and after a silence the seat asks the referee where it stands.
"""

import json
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from referee.durations import backoff
from referee.errors import UserError
from referee.protocol.letter_reader import Cause
from referee.protocol.letters import FOR_PROGRAMS
from referee.protocol.reasons import TRY_LATER
from referee.record.audit.replay import replay
from referee.record.audit.verdict import Check, Problem
from referee.table.view import FILE_NAME
from referee.table.viewer import Viewer, afterword
from seats.brains.background import in_background
from seats.client.answering import Answerer, Answering, bounced
from seats.client.lineup import Lineup
from seats.client.memory import Invoice, Memory, OpenTurn, Ping, Position, Stage
from seats.client.news import Kind, News
from seats.client.post import Post
from seats.client.received import Received
from seats.client.settings import SeatSettings
from seats.client.trial import Trials
from seats.client.wallet import Wallet
from seats.letter import NO_BLOCK, view_of

REMEMBERED = 100  # letters, and games
LONGEST_REST = 3600
LONGEST_SILENCE = 6 * 3600  # at a table, where a day can pass between letters
_OF_A_GAME = ("turn", "reminder", "result")


@dataclass(frozen=True)
class Entrant:
    address: str
    lineup: Lineup | Answerer  # brains that the seat asks, or an agent that calls it
    name: str | None = None
    games: int | None = 1  # None is for ever
    trials: Trials | None = None  # of the line-up, before the seat joins or answers a PING


class Seat:
    def __init__(
        self,
        entrant: Entrant,
        settings: SeatSettings,
        wallet: Wallet | None,
        memory: Memory,
        post: Post,
        tell: Callable[[News], None],
        wake: threading.Event,
        now: float,
    ) -> None:
        self.entrant, self._settings, self._wallet = entrant, settings, wallet
        self._post, self._tell, self._wake = post, tell, wake
        lineup, warn = entrant.lineup, partial(self._say, kind="trouble")
        self._answering = Answering(lineup, wake, warn) if isinstance(lineup, Lineup) else lineup
        purse = wallet and (wallet.address, wallet.settings.chain_id, wallet.settings.pot)
        where = json.dumps([settings.referee, settings.lobby, purse])
        if entrant.address not in memory.seats or memory.seats[entrant.address].venue != where:
            memory.seats[entrant.address] = Position(venue=where)
        self.at = memory.seats[entrant.address]
        if self.at.stage == "joining":  # the JOIN may have been refused, and its cause put right since
            self.at.stage = "idle"
        self.played = 0
        self.leaving = False  # set from any thread: give up the place in the lobby, and join no more
        self._left_with: str | None = None
        self._now = self._heard_at = now
        self._silences = self._setbacks = 0
        self._rest_until = 0.0
        self._paid = False
        self._deposit: Future[None] | None = None

    @property
    def done(self) -> bool:
        return self.played == self.entrant.games or (self.leaving and self.at.stage == "idle")

    @property
    def _ask_at(self) -> float:
        """No letter is due while a turn is open, and each question costs the referee one."""
        longest = LONGEST_SILENCE if self.at.stage == "seated" else LONGEST_REST
        wait = backoff(self._silences + 1, self._settings.silence_seconds, longest)
        return max(self._heard_at, self.at.turn.deadline if self.at.turn else 0) + wait

    def hear(self, letter: Received, now: float) -> None:
        """Raises UserError if the seat cannot go on."""
        at, self._now = self.at, now
        if letter.fingerprint in at.seen or (letter.game in at.ended and letter.kind in _OF_A_GAME):
            return
        at.seen = [*at.seen[-REMEMBERED:], letter.fingerprint]
        self._heard_at = now
        match letter.kind:
            case "paid":
                self._say(letter.opening)
            case "notice":
                self._say(" ".join(letter.body.partition(FOR_PROGRAMS)[0].split()), "trouble")
            case "bounce":
                self._bounce(letter)
            case _ if letter.date < at.dated:
                return
            case "help":
                self._help(letter)
            case "turn" | "reminder" | "out" | "result":
                at.dated = letter.date
                self._at_table(letter)
            case "invitation" | "ping" | "pool" | "dismissed" if at.stage not in ("seated", "over"):
                at.dated = letter.date
                self._in_lobby(letter)

    def act(self, now: float) -> None:
        """Raises UserError if the seat cannot go on."""
        at, turn, self._now = self.at, self.at.turn, now
        for body in self._answering.advance(turn, now):
            assert turn
            self._post.queue(f"Re: {turn.subject}", body, turn.message_id)
        if trials := self.entrant.trials:
            trials.game = (turn and turn.view.game) or trials.game
            warn = partial(self._say, kind="trouble")
            trials.advance(now, self._wake, warn, start=not (turn and turn.wanted))
        if self.leaving:
            self._leave()
        elif at.ping and (not trials or trials.allow(now, joining=False)):
            self._post.queue(f"Re: {at.ping.subject}", f"PONG {at.ponged}", at.ping.message_id)
            at.ping = None
            self._say("answered the PING")
        noting = turn and (turn.wanted or now < turn.replied_at + self._settings.pause_seconds)
        if at.stage == "over" and (self.leaving or not noting):
            self._finish()
        if self.done or now < self._rest_until:
            return
        if at.stage == "idle":
            if not trials or trials.allow(now, joining=True):
                self._join()
        elif at.bill and not self._paid and not self.leaving:
            self._pay(at.bill)
        elif now > self._ask_at:
            self._break_silence()

    def _in_lobby(self, letter: Received) -> None:
        at = self.at
        at.key = letter.key or None
        if self.leaving and at.stage != "idle":
            self._enter("idle" if letter.kind == "dismissed" else "waiting")
            self._say(letter.opening)
        elif letter.kind == "dismissed":
            if at.stage in ("invited", "waiting") and "banned" in letter.reasons:
                self._enter("idle")
                raise UserError(letter.opening)
            if at.stage in ("invited", "waiting"):
                self._set_back(letter.opening)
        elif letter.kind == "pool":
            if at.stage != "idle":
                self._enter("waiting")
                self._say(letter.opening)
        elif letter.kind == "invitation" and letter.lobby != self._settings.lobby:
            self._say(f"ignored an invitation to the lobby {letter.lobby}", "trouble")
        elif letter.kind == "invitation" and letter.value("Ref"):
            self._invited(letter)
        elif letter.kind == "invitation" and not letter.deadline:  # a free set start, whose PING comes later
            if at.stage == "joining":
                self._enter("waiting")
                self._say("signed up for a set start")
        elif at.stage != "idle" and (letter.key != at.ponged or at.asked or _cause(letter, "PONG")):
            self._enter("waiting")
            at.ponged, at.ping = letter.key, Ping(subject=letter.subject, message_id=letter.message_id)

    def _invited(self, letter: Received) -> None:
        """One dollar for one JOIN of ours, however many invitations come."""
        at, wallet = self.at, self._wallet
        if not wallet or letter.value("Wallet") != wallet.address:
            self._say("ignored an invitation for a wallet that is not ours", "trouble")
        elif at.stage == "joining":
            bill = wallet.agree(letter, self._now)
            self._enter("invited")
            at.bill, self._paid, self._deposit = bill, False, None
        elif at.bill and letter.key == at.bill.key:
            if (cause := _cause(letter, "PAY")) and cause.code != TRY_LATER:
                raise UserError(f"the referee did not take the payment: {cause.words}")
            if cause:  # the same signature again, so it can pay only once
                self._paid = False
                self._rest(f"the payment was put off: {cause.words}")
            elif at.asked:
                at.asked = self._paid = False

    def _pay(self, bill: Invoice) -> None:
        wallet = self._wallet
        assert wallet
        if wallet.settings.pay == "mail":
            self._post.queue(f"Payment (key {bill.key})", f"[PAY {bill.key}] {wallet.authorize(bill)} [/PAY]")
            self._paid = True
            self._say(f"signed a dollar to the pot {wallet.settings.pot}")
        elif self._deposit is None:
            self._post.save()  # the dollar counts against the cap before it can move
            self._deposit = in_background(partial(wallet.deposit, bill), self._wake)
        elif self._deposit.done():
            error, self._deposit = self._deposit.exception(), None
            self._paid = error is None
            if error:
                self._rest(f"the deposit failed: {error}")
            else:
                self._say(f"deposited a dollar in the pot {wallet.settings.pot}")

    def _help(self, letter: Received) -> None:
        """The referee has us in no lobby and no game."""
        at, dropped = self.at, letter.dropped
        if at.stage == "joining" and (cause := _cause(letter, "JOIN", "WALLET")):
            if cause.code != TRY_LATER:
                raise UserError(f"the referee refused the JOIN to {self._settings.lobby}: {cause.words}")
            self._set_back(f"the JOIN was refused: {cause.words}")
        elif at.asked and not dropped and at.stage == "seated":
            self._say("the game is over, and its result never came", "trouble")
            self._finish()
        elif at.asked and not dropped and at.stage in ("invited", "waiting"):
            self._set_back("the referee has let us go")

    def _at_table(self, letter: Received) -> None:
        at = self.at
        if letter.kind == "result":
            self._enter("over")
            at.game, at.turn = letter.game, _open_turn(letter)
            at.ended = [*at.ended[-REMEMBERED:], letter.game]
            self._say(f"{letter.opening} {letter.verdict}", "result", letter)
        elif letter.kind == "out":
            if at.stage == "seated":
                at.turn = None
                self._say(letter.opening, "out", letter)
        elif letter.game != at.game or letter.number > at.number:
            self._enter("seated")
            at.game, at.number, at.turn = letter.game, letter.number, _open_turn(letter)
            self._say(letter.opening)
        elif at.turn and at.turn.key == letter.key:
            at.asked = False
            if letter.standing or letter.kind != "reminder":
                return
            if (anew := _open_turn(letter)) and anew.deadline > at.turn.deadline:
                at.turn = anew
                self._say("the turn has been given its time again")
            elif bounced(at.turn, NO_BLOCK):
                self._say("the reply held no block; repairing it", "trouble")

    def _bounce(self, letter: Received) -> None:
        at = self.at
        if at.stage == "joining" and letter.game not in at.ended:
            self._enter("seated")
        elif at.turn and letter.dropped:
            causes = "; ".join(f"{cause.block}: {cause.words}" for cause in letter.dropped)
            repairing = at.turn.key == letter.key and bounced(at.turn, letter.body)
            self._say(f"bounced{', and repairing' if repairing else ''}. {causes}", "trouble", letter)

    def _join(self) -> None:
        entrant, wallet = self.entrant, self._wallet
        if wallet:
            wallet.check_cap()
        blocks = {
            "JOIN": self._settings.lobby,
            "WALLET": wallet and wallet.address,
            "NAME": entrant.name,
            "MODEL": self._answering.model,
            "ATTACH": FILE_NAME,
        }
        lines = [f"[{name}] {text} [/{name}]" for name, text in blocks.items() if text]
        # The address says whom the JOIN is for, where our provider signs no To.
        self._post.queue("JOIN", "\n".join([f"For {self._settings.referee}", *lines]))
        self.at.stage, self._heard_at = "joining", self._now
        self._say(f"asked {self._settings.referee} to join {self._settings.lobby}")

    def _leave(self) -> None:
        """Each letter of the lobby may bring a new key, and a LEAVE with the old one is bounced."""
        at = self.at
        if at.stage == "seated":
            self.leaving = False
            self._say("the game has begun, and cannot be left", "trouble")
        elif at.stage in ("invited", "waiting") and at.key and at.key != self._left_with:
            self._left_with = at.key
            self._post.queue(f"Leaving (key {at.key})", f"[LEAVE {at.key}] yes [/LEAVE]")
        elif at.stage in ("invited", "waiting") and not (at.key or at.asked):
            self._break_silence()

    def _break_silence(self) -> None:
        self._silences, self._heard_at = self._silences + 1, self._now
        if self.at.stage == "joining":
            self._join()
        else:
            at = self.at
            at.asked, key = True, at.turn.key if at.turn else at.bill.key if at.bill else at.ponged
            subject = f"Position (key {key})" if key else "Position"
            self._post.queue(subject, "No letter has come for a while. Where do I stand?")

    def _finish(self) -> None:
        self.played, self._setbacks = self.played + 1, 0
        self._enter("idle")

    def _set_back(self, why: str) -> None:
        self._enter("idle")
        self._rest(why)

    def _rest(self, why: str) -> None:
        seconds = backoff(self._setbacks + 1, max(self._settings.pause_seconds, 1), LONGEST_REST)
        self._setbacks, self._rest_until = self._setbacks + 1, self._now + seconds
        self._say(f"{why.rstrip('.')}. Trying again in {seconds:.0f} s", "trouble")

    def _enter(self, stage: Stage) -> None:
        at = self.at
        if stage != at.stage or not at.asked:  # the same position again is no reason to ask sooner
            self._silences = 0
        at.stage, at.asked, at.bill, at.turn, at.ping = stage, False, None, None, None
        self._rest_until = 0

    def _say(self, text: str, kind: Kind = "step", letter: Received | None = None) -> None:
        self._tell(News(self.entrant.address, kind, text, letter))


def _cause(letter: Received, *blocks: str) -> Cause | None:
    return next((cause for cause in letter.dropped if cause.block in blocks), None)


def _open_turn(letter: Received) -> OpenTurn | None:
    if (view := view_of(letter.body, letter.attached)) is None:
        return None
    if letter.transcript:  # a result has no turn.json, since its transcript holds all
        with suppress(Problem, UserError, KeyError):
            source, turn = replay(letter.transcript, Check()), afterword([view.seat])
            keyless = Viewer(source.setup, source.play).views(turn, view.deadline)[view.seat]
            view = replace(keyless, key=view.key)
    return OpenTurn(
        key=view.key,
        subject=letter.subject,
        message_id=letter.message_id,
        letter=letter.body,
        deadline=view.deadline,
        attached=view.to_json().decode() if view.game else None,
    )
