"""Checking a replayed game against its players' JOINs, and the letters that they were sent."""

import re
from collections.abc import Iterator

from referee.protocol.addresses import canonical
from referee.protocol.blocks import read_bodies
from referee.protocol.vocabulary import LOBBY
from referee.record.audit.correspondence import Correspondence, Letter
from referee.record.audit.replay import Replayed
from referee.record.audit.saved_mail import Saved
from referee.record.audit.sent_moves import SentMoves
from referee.record.audit.verdict import Check, Disagreement, Unsettled, counted


def check_mail(game: Replayed, mail: Correspondence, check: Check) -> None:
    if not mail.letters.get(game.play.id):
        raise _absent(game, mail)
    referee = mail.referee(game.play.id)
    letters = [letter for letter in mail.letters[game.play.id] if letter.saved.sender == referee]
    seats = _by_seat(game, letters)
    if game.setup.pot:
        check.facts["wallets"] = []
        for seat, own in seats.items():
            _check_wallet(game, mail, seat, own[0], check)
    receipts = {(letter.seat, letter.turn) for letter in letters if letter.turn is not None}
    results = {letter.seat for letter in letters if letter.transcript_hash}
    for letter in letters:
        if letter.turn is not None:
            _check_receipt(game, letter, letter.turn)
    for letter in letters:
        if letter.transcript_hash:
            game.match(letter.transcript_hash, f"the result letter {letter.saved.file}", check)
    for own in seats.values():
        _check_one_game(game, mail, own)
    check.facts.update(
        referee=referee, seats=list(seats), receipts=len(receipts), results=len(results), moves=0
    )
    if not receipts and not results:
        raise Unsettled("mail", "nothing was checked: it holds no turn letter and no result of this game")
    check.lines.append(
        f"letters from {referee} to {', '.join(seats)} bear this id; {counted(len(receipts), 'receipt')} "
        f"and the hash in {counted(len(results), 'result')} match"
    )
    SentMoves(game, mail, referee, seats, check).check()

    players = {canonical(letter.to) for letter in letters}
    for letter in mail.letters[game.play.id]:
        if letter.saved.sender != referee and canonical(letter.saved.sender) not in players:
            what = f"it passes for a letter of this game, but is from {letter.saved.sender}, not {referee}"
            raise Unsettled(letter.saved.file, what)
    recorded = sum(move.seat in seats for closed in game.play.closed for move in closed.played.moves)
    if recorded and not check.facts["moves"]:
        what = f"the letters match, but none of the {recorded} moves of {', '.join(seats)} could be checked"
        raise Unsettled("mail", f"{what}: add the mail that the player sent")


def _absent(game: Replayed, mail: Correspondence) -> Disagreement | Unsettled:
    games = [other for other, letters in mail.letters.items() if letters]
    for letter in (letter for other in games for letter in mail.letters[other]):
        if letter.transcript_hash in (game.hash, game.sealed_hash):
            return Disagreement(
                "id", f"{letter.saved.file} gives this transcript as that of game {letter.game}"
            )
    others = f"; it has letters of {counted(len(games), 'other game')}, such as {games[-1]}" if games else ""
    return Unsettled("mail", f"nothing was checked: it holds no letter with this game's id{others}")


def _by_seat(game: Replayed, letters: list[Letter]) -> dict[str, list[Letter]]:
    seats: dict[str, list[Letter]] = {}
    seat_of: dict[str, str] = {}
    for letter in letters:
        where, own = f"seats.{letter.seat}", seats.setdefault(letter.seat, [])
        own.append(letter)
        if letter.seat not in game.setup.seats:
            raise Disagreement(where, f"there is no such seat, yet {letter.saved.file} is written to it")
        if letter.to != own[0].to:
            raise Disagreement(where, f"its letters went to two addresses; see {letter.saved.file}")
        if (earlier := seat_of.setdefault(letter.to, letter.seat)) != letter.seat:
            raise Disagreement(where, f"{letter.saved.file} gives it to the address that had seat {earlier}")
    return dict(sorted(seats.items()))


def _check_wallet(game: Replayed, mail: Correspondence, seat: str, letter: Letter, check: Check) -> None:
    """The chain shows only that the transcript's wallets were paid, and an operator can stake under a
    player's ref with a wallet of its own."""
    player, where, referee = game.setup.seats[seat], f"seats.{seat}", letter.saved.sender
    invited = [one for one in mail.invitations[letter.to] if one.saved.sender == referee]
    own = [one for one in invited if one.value("Ref") == player.ref]
    joins = (saved for saved in mail.sent_by(letter.to) if referee in saved.recipients)
    sources = {
        "JOIN": {wallet: saved.file for saved in joins for wallet in _wallets_in(saved)},
        "invitation": {one.value("Wallet").lower(): one.saved.file for one in own or invited},
    }
    for source, named in sources.items():
        if named and (player.wallet or "").lower() not in named:
            wallet, file = named.popitem()
            raise Disagreement(
                f"{where}.wallet", f"it is {player.wallet}, but the {source} {file} has {wallet}"
            )
    if invited and not own:
        raise Unsettled(f"{where}.ref", f"it is in no invitation here, such as {invited[-1].saved.file}")
    if found := [source for source, named in sources.items() if named]:
        check.facts["wallets"].append(seat)
        check.lines.append(f"the wallet of seat {seat} is the one in its {' and its '.join(found)}")
    else:
        check.cautions.append(f"the wallet of seat {seat} was not checked: add its JOIN and invitation")


def _wallets_in(saved: Saved) -> Iterator[str]:
    for block in read_bodies(saved.mail.bodies(), None, vocabulary=LOBBY).blocks:
        if block.name == "WALLET":
            yield from re.findall("0x[0-9a-f]{40}", "".join(block.text.lower().split()))


def _check_receipt(game: Replayed, letter: Letter, number: int) -> None:
    """A letter bears the receipt of the turn before its own. A cancelled game had one more turn open."""
    play, file = game.play, letter.saved.file
    turns = [closed.turn for closed in play.closed] + ([play.turn] if play.turn else [])
    if not 1 <= number <= len(turns):
        raise Disagreement("turns", f"{file} is of turn {number}, which the transcript never reaches")
    where, receipt = (
        (f"turns[{number - 2}].receipt", play.closed[number - 2].receipt) if number > 1 else ("id", play.id)
    )
    if letter.receipt != receipt:
        raise Disagreement(
            where, f"it is {receipt}, but {file} has {letter.receipt}: the record has changed since"
        )
    if letter.seat not in turns[number - 1].asks:
        raise Disagreement(
            f"turns[{number - 1}].asked", f"it leaves out seat {letter.seat}, which {file} asks"
        )


def _check_one_game(game: Replayed, mail: Correspondence, own: list[Letter]) -> None:
    """An address plays one game at a time, so a turn letter under another id shows a change of seed."""
    last, turns = own[-1].saved, {letter.turn for letter in own}
    received = [letter for letter in mail.received[own[0].to] if letter.saved.sender == last.sender]
    ended = {game.play.id, *(letter.game for letter in received if letter.transcript_hash)}
    for letter in received:
        date = letter.saved.date
        during = date is not None and last.date is not None and game.setup.started <= date < last.date
        if during and letter.game not in ended and letter.turn is not None and letter.turn not in turns:
            raise Disagreement(
                "id", f"{letter.saved.file} came during this game, and has the id {letter.game}"
            )
