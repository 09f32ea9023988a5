"""A quick batch of seeds, and bugs planted to show that the invariants catch them."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from referee.daemon.context import Context
from referee.lobby.pool import Pool
from referee.post import inbox, office, outbox, sending, waits
from referee.post.transport import Transport
from referee.store import meta, tickets
from referee.table import viewer
from referee.treasury import closing, ledger, snapshot, watching
from tests.faults.simulation.invariants import Violation
from tests.faults.simulation.seed import run_seed

BATCH = 200


def test_the_invariants_hold_through_a_batch_of_seeds():
    counts = sum(map(run_seed, range(BATCH)), Counter())
    moments = ("commit", "committed", "changes", "after download", "send", "after send", "after stakes")
    assert all(counts[f"killed at {moment}"] for moment in moments)
    assert counts["games of island"] > BATCH / 2
    assert counts["letters deferred"] > counts["letters to hogs"] > 20 * counts["seeds with hogs"] > BATCH
    assert all(counts[f"turns stalled by {way}"] for way in ("fill", "flood", "report"))
    assert counts["games of mafia"] > BATCH / 10
    assert counts["games staked"] > BATCH / 2 > counts["games cancelled"] > 0
    assert min(counts[f"games {how}"] for how in ("filled", "smaller", "at a set start")) >= BATCH / 40
    assert min(counts[f"paid by {way}"] for way in ("transfer", "x402", "mail", "gas")) > BATCH / 4
    assert counts["sent back from a deposit address"] > BATCH / 10
    assert counts["moves on time"] > 10 * BATCH


def test_a_seed_gives_the_same_letters_in_any_process():
    def checksum(hash_seed):
        command = [sys.executable, "-m", "tests.faults.simulation", "1", "6"]
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        output = subprocess.check_output(command, cwd=Path(__file__).parents[2], env=environment, text=True)
        return next(line for line in output.splitlines() if "checksum" in line)

    assert checksum("1") == checksum("2")


def cursor_is_committed_before_its_mail(patch):
    note = Transport._note

    def hasty(self, listing, now):
        meta.put(self._db, "mail_cursor", listing.cursor)
        self._db.execute("COMMIT")
        self._db.execute("BEGIN")
        note(self, listing, now)

    patch(Transport, "_note", hasty)


def turns_close_over_unread_mail(patch):
    patch(inbox, "holding", lambda *_: None)


def an_outage_moves_no_deadline(patch):
    patch(waits, "outage", lambda *_: None)


def our_own_quota_is_blamed_on_recipients(patch):
    patch(sending.Round, "_check_provider", lambda *_: None)


def every_seat_sees_every_event(patch):
    patch(viewer, "visible", lambda events, seat: list(events))


def the_log_quotes_refusals(patch):
    patch(sending, "without_addresses", lambda text: text)


def prizes_go_to_the_next_seat(patch):
    settle = ledger.settle

    def rotated(db, game, digest, url, payouts, now):
        first, *rest = payouts.values()
        settle(db, game, digest, url, dict(zip(payouts, [*rest, first], strict=True)), now)

    patch(ledger, "settle", rotated)


def a_payment_is_announced_at_every_look(patch):
    untold = watching._new_payments
    patch(watching, "_new_payments", lambda row: row.told.clear() or untold(row))


def a_deposit_address_is_forgotten_once_it_has_paid(patch):
    refund = snapshot.refund_call
    patch(
        closing,
        "refund_call",
        lambda row, *rest: None if row.game_id and row.chain.waiting else refund(row, *rest),
    )


def a_dismissed_player_is_not_repaid(patch):
    patch(ledger, "give_back", lambda *_: None)


def a_late_letter_moves_no_deadline(patch):
    patch(waits, "letter_late", lambda *_: None)


def a_table_keeps_what_a_failed_commit_did(patch):
    patch(Context, "forget_tables", lambda _: None)


def the_house_does_not_wait(patch):
    patch(Pool, "_has_waited", lambda self, table, seconds: any(not ticket.house for ticket in table))


def the_house_is_drawn_like_anyone(patch):
    fill = Pool._fill
    patch(Pool, "_fill", lambda self, order, *rest: fill(self, order[:1] + order[:0:-1], *rest))


def a_set_start_is_drawn_at_the_first_pongs(patch):
    refs = tickets.refs_to_draw
    patch(tickets, "refs_to_draw", lambda db, lobby, now: refs(db, lobby, now + 3600))


def each_address_passes_for_a_domain(patch):
    patch(office, "registered_domain", lambda address: address)


def lobby_letters_go_before_a_games(patch):
    due = outbox.due
    patch(outbox, "due", lambda *given: sorted(due(*given), key=lambda letter: -letter[1].rank))


def a_wait_has_no_end_of_grace(patch):
    patch(waits.Wait, "within_grace", lambda self, closes: closes)


def a_mail_that_waits_on_dns_is_awaited_for_ever(patch):
    holding = inbox.holding
    patch(inbox, "holding", lambda db, people, closing, until: holding(db, people, closing, until + 10**6))


PLANTED = {
    a_wait_has_no_end_of_grace: "no turn is stretched",
    a_mail_that_waits_on_dns_is_awaited_for_ever: "no turn is stretched",
    each_address_passes_for_a_domain: "hogs delay nobody",
    lobby_letters_go_before_a_games: "hogs delay nobody",
    the_house_does_not_wait: "tables form as promised",
    the_house_is_drawn_like_anyone: "tables form as promised",
    a_set_start_is_drawn_at_the_first_pongs: "tables form as promised",
    cursor_is_committed_before_its_mail: "no move is lost",
    turns_close_over_unread_mail: "no move is lost",
    an_outage_moves_no_deadline: "no move is lost",
    our_own_quota_is_blamed_on_recipients: "every seat has its time",
    every_seat_sees_every_event: "secrecy",
    the_log_quotes_refusals: "secrecy",
    prizes_go_to_the_next_seat: "money",
    a_payment_is_announced_at_every_look: "money",
    a_deposit_address_is_forgotten_once_it_has_paid: "everything ends",
    a_dismissed_player_is_not_repaid: "everything ends",
    a_late_letter_moves_no_deadline: "no move is lost",
    a_table_keeps_what_a_failed_commit_did: "nothing raises",
}


@pytest.mark.parametrize("plant", PLANTED, ids=lambda plant: plant.__name__)
def test_the_batch_catches_a_planted_bug(plant, monkeypatch):
    plant(monkeypatch.setattr)
    for seed in range(BATCH):
        try:
            run_seed(seed)
        except Violation as violation:
            if str(violation).startswith(PLANTED[plant]):
                print(f"caught by seed {seed}: {violation}")
                return
    pytest.fail("no seed caught it")


RARE = {
    772: "DNS fails for a move while our clock is hours ahead",
    834: "a clock a little slow",
    884: "a hog's dismissals all at once",
    1093: "the clock jumps a day ahead between deciding and sending",
    3366: "downloads fail before any has worked",
    9071: "a late draw, with players in for the next start",
}


@pytest.mark.parametrize("seed", RARE, ids=RARE.values())
def test_a_rare_seed_breaks_no_invariant(seed):
    assert run_seed(seed)["seeds"] == 1
