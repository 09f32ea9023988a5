"""Checking a game's recorded moves against the mail that its players sent.

Each mail is read by a real table, so what it would have bounced is never missed from the record. A sent
copy does not prove that it arrived, so a move that is merely absent is a disagreement only if the referee
answered that mail and said that the block stands.
"""

import re
from collections import Counter
from dataclasses import replace
from math import inf
from typing import NamedTuple

from referee.games.rules import Move
from referee.protocol.addresses import canonical
from referee.protocol.blocks import label, written_blocks
from referee.protocol.escapes import unbackslash
from referee.protocol.html import unescape
from referee.protocol.incoming import Incoming
from referee.protocol.keys import keys_in
from referee.protocol.letter_reader import LetterText
from referee.protocol.vocabulary import vocabulary_of
from referee.record.audit.correspondence import Correspondence, Letter
from referee.record.audit.replay import Replayed
from referee.record.audit.saved_mail import Saved
from referee.record.audit.verdict import Check, Disagreement, Unsettled, counted, shown
from referee.table.open_turn import ANSWERS_A_TURN, MAILS_A_TURN, Hand, OpenTurn
from referee.table.play import Closed
from referee.table.table import Table
from referee.table.window import Window

TRANSIT = 10  # seconds; a mail sent nearer than this to a turn's closing may well have missed it
_MARKUP = re.compile(r"<[a-zA-Z/!][^<>]*+>")


class _Sent(NamedTuple):
    saved: Saved
    key: str
    move: Move


class _KeyedTable(Table):
    """A table that takes a key from a letter, as the secret that made the keys is never published."""

    _key: str | None = None

    def key(self, seat: str) -> str | None:
        return self._key

    def accepted(self, seat: str, saved: Saved, key: str) -> list[_Sent]:
        self._key = key
        self.open_turn = OpenTurn(Window(0, inf, inf), 0, 0, {seat: Hand(answers=ANSWERS_A_TURN)})
        self.receive(seat, Incoming(saved.mail.bodies, 0))
        return [_Sent(saved, key, move) for move in self.open_turn.moves()]

    def written(self, seat: str, saved: Saved, key: str) -> list[_Sent]:
        return [
            _Sent(saved, key, Move(seat, block.name, block.to, block.text))
            for body in saved.mail.bodies()
            for block in written_blocks(body, key, vocabulary_of(self.play.game))
        ]


class SentMoves:
    def __init__(
        self, game: Replayed, mail: Correspondence, referee: str, seats: dict[str, list[Letter]], check: Check
    ) -> None:
        self._game, self._mail, self._referee, self._letters, self._check = game, mail, referee, seats, check
        self._sent = {
            seat: sent
            for seat, letters in seats.items()
            if any(map(self._to_referee, sent := mail.sent_by(letters[0].to)))
        }
        players = dict(game.setup.seats)
        for seat, letters in seats.items():
            keys = tuple(letter.key for letter in letters if letter.key)
            players[seat] = replace(players[seat], address=letters[0].to, old_keys=keys)
        self._table = _KeyedTable(replace(game.setup, seats=players))
        self._doubts: list[Unsettled] = []
        self._missing_letters: Counter[str] = Counter()

    def check(self) -> None:
        check = self._check
        if silent := [seat for seat in self._letters if seat not in self._sent]:
            check.cautions.append(f"the moves of {', '.join(silent)} were NOT checked: no sent mail is here")
        for index, closed in enumerate(self._game.play.closed):
            for seat in self._letters:
                if seat in closed.turn.asks:
                    self._check_turn(index, closed, seat)
            self._table.play.close(closed.played.moves, closed.played.tally)
        if self._sent:
            moves = counted(check.facts["moves"], "recorded move")
            check.lines.append(f"sent mail of {', '.join(self._sent)} holds {moves}")
        for seat, turns in self._missing_letters.items():
            check.cautions.append(f"seat {seat}'s letter is missing for {counted(turns, 'turn')}")
        if self._doubts:
            check.cautions += [str(doubt) for doubt in self._doubts[1:]]
            raise self._doubts[0]

    def _check_turn(self, index: int, closed: Closed, seat: str) -> None:
        letters = [letter for letter in self._letters[seat] if letter.turn == index + 1]
        if not letters:
            self._missing_letters[seat] += 1
        if seat not in self._sent:
            return
        keys = {letter.key for letter in letters if letter.key}
        # With its letter missing, a turn's reply is one whose key belongs to no other turn.
        placed = set() if keys else self._mail.placed_keys(self._letters[seat][0].to)
        replies = [
            (saved, key)
            for saved in self._sent[seat]
            for key in sorted(saved.keys & keys if keys else saved.keys - placed)
        ]
        sent = held = [block for saved, key in replies for block in self._table.accepted(seat, saved, key)]
        same = _same
        if old := any(letter.before_0_3 for letter in letters or self._letters[seat] if letter.turn):
            # Those releases took some blocks that are now bounced, and bounced some that are now read.
            same = _same_but_for_escapes
            written = [block for saved, key in replies for block in self._table.written(seat, saved, key)]
            sent, held = [block for block in sent if _is_plain(block, written)], sent + written
        holders: dict[tuple[str, str | None], list[Saved]] = {}
        for number, move in enumerate(closed.played.moves):
            if move.seat == seat:
                rivals = [block for block in held if block.move[:3] == move[:3]]
                holders[move.name, move.to] = [b.saved for b in rivals if same(b.move.text, move.text)]
                if holders[move.name, move.to]:
                    self._check.facts["moves"] += 1
                else:
                    self._unsent(f"turns[{index}].moves[{number}]", move, rivals if keys else [])
        if not keys:
            return
        closing = self._earliest_closing(closed, letters, list(holders.values()))
        for block in reversed(sent):
            standing = holders.get((block.move.name, block.move.to))
            if standing is None or (standing and _replaces(block.saved, standing)):
                self._unrecorded(f"turns[{index}].moves", block, letters[0], closing, old=old)

    def _unsent(self, where: str, move: Move, rivals: list[_Sent]) -> None:
        if rivals:
            saved, _, sent = rivals[-1]
            recorded, written = _from_difference(move.text, sent.text)
            what = f"{_named(move)} is recorded as {recorded}, but {saved.file} has {written}"
            raise Disagreement(where, f"{what}; unless a mail is missing here, it was changed")
        what = f"no sent mail holds {_named(move)}, {shown(move.text)}"
        self._doubts.append(Unsettled(where, f"{what}; if the sent mail is complete, the move was made up"))

    def _unrecorded(self, where: str, block: _Sent, letter: Letter, closing: float, *, old: bool) -> None:
        saved, key, move = block
        what = f"{_named(move)}, {shown(move.text)}, in {saved.file} is not recorded"
        answers = self._mail.answers(saved, self._referee)
        in_turn = [answer for answer in answers if key in keys_in(answer.mail.subject)]
        for answer in in_turn:
            if LetterText(answer.text).stands(label(move), move.text):
                raise Disagreement(where, f"{what}, though the referee's answer {answer.file} says it stands")
        if in_turn and not old:
            why = f"the referee's answer {in_turn[0].file} did not take it, and this program would have"
            self._doubts.append(Unsettled(where, f"{what}; {why}"))
            return
        if in_turn:
            excuse = "an earlier release of the referee bounced it"
        elif any(answer.time is None or answer.time + TRANSIT > closing for answer in answers):
            excuse = "the referee answered that its turn was over"
        elif not self._to_referee(saved):
            excuse = "it was not addressed to the referee"
        elif saved.oversize:
            excuse = "the mail is over 1 MB"
        elif saved.time is not None and saved.time + TRANSIT > closing:
            excuse = "the turn may have closed before it came"
        elif self._rank(move.seat, saved, letter) > MAILS_A_TURN:
            excuse = f"a table reads {MAILS_A_TURN} mails a turn"
        else:
            why = "it was sent in time, so it was lost or delayed on the way, or not proved, or left out"
            self._doubts.append(Unsettled(where, f"{what}; {why}"))
            return
        self._check.cautions.append(f"{what}: {excuse}")

    def _earliest_closing(self, closed: Closed, letters: list[Letter], holders: list[list[Saved]]) -> float:
        """The deadline, unless the record shows that every seat had answered: then it could close early."""
        deadline = min((letter.deadline for letter in letters if letter.deadline), default=inf)
        hands = {seat: Hand() for seat in closed.turn.asks}
        for move in closed.played.moves:
            hands[move.seat].take([move], False, (0, 0))
        if not (closed.turn.closes_early and all(hands[s].answered(f) for s, f in closed.turn.asks.items())):
            return deadline
        answered = max((mails[0].time or 0 for mails in holders if mails), default=0)
        return min(deadline, answered + self._game.play.options.quiet_seconds)

    def _rank(self, seat: str, saved: Saved, letter: Letter) -> int:
        """The most mails that the seat can have sent in this turn, up to and with this one."""
        opened, until = letter.saved.date or 0, saved.time or 0
        return sum(opened <= (other.time or 0) <= until for other in self._sent[seat])

    def _to_referee(self, saved: Saved) -> bool:
        return canonical(self._referee) in map(canonical, saved.recipients)


def _is_plain(block: _Sent, written: list[_Sent]) -> bool:
    """Whether every release reads the block alike: it is in square brackets, unescaped, and has no draft."""
    alike = [w.move.text for w in written if w.saved is block.saved and w.move[:3] == block.move[:3]]
    square = any(re.search(rf"(?i)\[\W*{block.move.name}", body) for body in block.saved.mail.bodies())
    return square and bool(alike) and all(_same(text, block.move.text) for text in alike)


def _replaces(saved: Saved, holders: list[Saved]) -> bool:
    """Two mails of one second may have arrived in either order."""
    return saved.date is not None and all(
        held.date is not None and held.date < saved.date for held in holders
    )


def _same(sent: str, recorded: str) -> bool:
    return sent == recorded or _unwrapped(sent) == _unwrapped(recorded)


def _same_but_for_escapes(sent: str, recorded: str) -> bool:
    """Release 0.2.0 undid escapes and dropped HTML in a block's text, if the prose around it had any."""
    texts = (_MARKUP.sub("", unescape(unbackslash(text))) for text in (sent, recorded))
    return _same(sent, recorded) or (
        len(recorded) < len(sent) and len({"".join(t.split()) for t in texts}) == 1
    )


def _unwrapped(text: str) -> list[str]:
    """Ignores wrapping, which a provider may change, and the > that an mbox puts before "From"."""
    return re.sub(r"(?m)^>+(?=From )", "", text).split()


def _from_difference(one: str, other: str) -> tuple[str, str]:
    """Both texts, from just before their first difference."""
    alike = next(
        (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )
    start = max(0, alike - 30)
    return shown("..." * bool(start) + one[start:]), shown("..." * bool(start) + other[start:])


def _named(move: Move) -> str:
    return f"seat {move.seat}'s {label(move)}"
