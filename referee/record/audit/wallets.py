"""Holding a transcript's wallets to its players' JOINs and invitations.

The chain shows only that the transcript's wallets were paid, and an operator can stake under a player's ref
with a wallet of its own.
"""

import re
from collections.abc import Iterator

from referee.protocol.blocks import read_bodies
from referee.protocol.vocabulary import LOBBY
from referee.record.audit.correspondence import Correspondence
from referee.record.audit.replay import Replayed
from referee.record.audit.saved_mail import Saved
from referee.record.audit.verdict import Check, Disagreement, Unsettled


def check_wallets(game: Replayed, mail: Correspondence, check: Check) -> None:
    if not game.setup.pot or not mail.letters.get(game.play.id):
        return
    referee = mail.referee(game.play.id)
    letters = (letter for letter in mail.letters[game.play.id] if letter.saved.sender == referee)
    addresses = {letter.seat: letter.to for letter in letters if letter.seat in game.setup.seats}
    check.facts["wallets"] = checked = []
    for seat, address in sorted(addresses.items()):
        player, where = game.setup.seats[seat], f"seats.{seat}"
        invited = [letter for letter in mail.invitations[address] if letter.saved.sender == referee]
        own = [letter for letter in invited if letter.value("Ref") == player.ref]
        joins = (saved for saved in mail.sent_by(address) if referee in saved.recipients)
        sources = {
            "JOIN": {wallet: saved.file for saved in joins for wallet in _wallets_in(saved)},
            "invitation": {letter.value("Wallet").lower(): letter.saved.file for letter in own or invited},
        }
        for source, named in sources.items():
            if named and (player.wallet or "").lower() not in named:
                wallet, file = named.popitem()
                what = f"it is {player.wallet}, but the {source} {file} has {wallet}"
                raise Disagreement(f"{where}.wallet", what)
        if invited and not own:
            raise Unsettled(f"{where}.ref", f"it is in no invitation here, such as {invited[-1].saved.file}")
        if found := [source for source, named in sources.items() if named]:
            checked.append(seat)
            check.lines.append(f"the wallet of seat {seat} is the one in its {' and its '.join(found)}")
        else:
            check.cautions.append(f"the wallet of seat {seat} was not checked: add its JOIN and invitation")


def _wallets_in(saved: Saved) -> Iterator[str]:
    for block in read_bodies(saved.mail.bodies(), None, vocabulary=LOBBY).blocks:
        if block.name == "WALLET":
            yield from re.findall("0x[0-9a-f]{40}", "".join(block.text.lower().split()))
