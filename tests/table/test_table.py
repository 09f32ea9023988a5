import json
import re

import pytest

from referee.store import rows
from referee.table.open_turn import OpenTurn
from referee.table.table import Table
from referee.table.transcript import as_json
from tests.table.bench import POT, START, Bench


@pytest.fixture
def bench():
    return Bench(passes=0)


def all_vote(bench, but=""):
    bench.move("VOTE", **{seat: "A" if seat != "A" else "B" for seat in "ABCDEF" if seat not in but})


def test_a_bad_block_is_bounced_by_name_while_the_rest_stands_and_the_deadline_stays(bench):
    before = bench.table.closing_time()
    bounce = bench.send("A", "[VOTE KEY] B [/VOTE] [NOTES KEY] never closed", after=600)
    assert "- NOTES: it has no closing tag" in bounce.body
    assert "What stands: VOTE B." in bounce.body
    assert "Reply by 2027-01-02 14:15:00 UTC" in bounce.body
    assert (bench.standing, bench.table.closing_time()) == ([("A", "VOTE", None, "B")], before)


@pytest.mark.parametrize(
    ("tag", "most"), [("TO B", 1000), ("NOTES", 4000), ("THOUGHT", 2000), ("MODEL", 100)]
)
def test_text_at_its_limit_stands_whole_and_past_it_is_dropped(tag, most):
    bench, name = Bench(), tag.split()[0]
    assert f"the limit is {most}" in bench.send("A", f"[{tag} KEY] {'가' * (most + 1)} [/{name}]").body
    assert bench.send("A", f"[{tag} KEY] {'가' * most} [/{name}]") is None
    assert [move[3] for move in bench.standing] == ["가" * most]


def test_a_later_mail_replaces_by_its_signed_date_and_then_by_arrival(bench):
    bench.send("A", "[VOTE KEY] C [/VOTE]", after=5, date=START + 4)
    bench.send("A", "[VOTE KEY] B [/VOTE] [NOTES KEY] kept [/NOTES]", after=9, date=START + 1)
    assert [move[3] for move in bench.standing] == ["kept", "C"]
    bench.send("A", "[VOTE KEY] D [/VOTE]", after=10, date=START + 4)
    assert [move[3] for move in bench.standing] == ["kept", "D"]


def test_a_turn_closes_thirty_quiet_seconds_after_the_last_answer(bench):
    all_vote(bench)
    assert bench.table.closing_time() == START + 30
    bench.send("A", "[VOTE KEY] C [/VOTE]", after=20)
    assert bench.table.closing_time() == START + 50
    bench.send("A", "Thanks!", after=25)
    assert bench.table.closing_time() == START + 50
    bench.send("A", "[VOTE KEY] D [/VOTE]", after=899)
    assert bench.table.closing_time() <= START + 901


@pytest.mark.parametrize(
    "mails",
    [
        [],
        ["[NOTES KEY] no vote [/NOTES]"],
        ["[VOTE KEY] B [/VOTE] [NOTES] no key [/NOTES]"],
        ["[VOTE KEY] B [/VOTE] [NOTES] no key [/NOTES]", "[MODEL KEY] m [/MODEL]"],
    ],
)
def test_a_turn_stays_open_for_a_seat_that_has_not_answered_cleanly(bench, mails):
    all_vote(bench, but="A")
    for mail in mails:
        bench.send("A", mail)
    assert bench.table.closing_time() >= START + 900


def test_model_alone_is_no_answer():
    bench = Bench()
    bench.move("NOTES", **dict.fromkeys("BCDEF", "n"))
    bench.move("MODEL", A="m")
    assert bench.table.closing_time() >= START + 900
    bench.move("NOTES", A="n")
    assert bench.table.closing_time() == START + 30


def test_a_mail_counts_up_to_the_deadline_and_no_later(bench):
    assert bench.send("A", "[VOTE KEY] B [/VOTE]", after=900) is None
    assert "- VOTE:" in bench.send("B", "[VOTE KEY] A [/VOTE]", after=900.5, date=START).body
    assert bench.standing == [("A", "VOTE", None, "B")]


def test_an_earlier_key_and_a_rivals_key_move_nothing(bench):
    earlier = bench.table.key("A")
    bench.close()
    assert bench.send("A", f"[VOTE {earlier}] B [/VOTE]").kind == "bounce"
    assert bench.send("A", f"[VOTE {bench.table.key('B')}] C [/VOTE]").kind == "bounce"
    assert bench.standing == []
    assert bench.send("A", f"[VOTE KEY] D [/VOTE] [VOTE {earlier}] B [/VOTE]") is None


def test_three_answers_and_twenty_mails_a_turn(bench):
    answers = [bench.send("A", "[VOTE] B [/VOTE]" if n % 2 else "Hello") for n in range(19)]
    assert [answer.kind for answer in answers if answer] == ["reminder", "bounce", "reminder"]
    bench.move("VOTE", A="B")
    bench.move("VOTE", A="C")
    assert bench.standing == [("A", "VOTE", None, "B")]
    bench.close()
    assert bench.send("A", "Hello").kind == "reminder"


def test_automatic_mail_is_read_and_is_answered_only_for_a_dropped_block(bench):
    assert bench.send("A", "I am out of the office.", automatic=True) is None
    assert bench.send("A", "[VOTE KEY] B [/VOTE] [NOTES KEY] x", automatic=True).kind == "bounce"
    assert bench.standing == [("A", "VOTE", None, "B")]


def test_a_join_from_a_seat_gets_the_open_turn_and_records_no_model(bench):
    assert bench.send("A", "[JOIN] island [/JOIN] [MODEL] other [/MODEL]").kind == "reminder"
    assert bench.standing == []


def test_the_transcript_holds_no_address_and_no_key():
    bench = Bench(pot=POT)
    assert "a mail address" in bench.send("A", "[TO B KEY] Write to A@seat.test [/TO]").body
    bench.finish()
    sealed = bench.table.transcript.decode()
    keys = {key for letter in bench.post for key in re.findall(r"\(key (\w+)\)", letter.subject)}
    assert len(keys) == 16 * 6
    assert not any(secret in sealed for secret in (*keys, "seat.test", "secret"))
    assert json.loads(sealed) == as_json(bench.table.record)


def test_an_address_is_bounced_alike_whether_or_not_it_is_at_the_table():
    bench = Bench()
    bounces = {bench.send("A", f"[NOTES KEY] {who}@seat.test [/NOTES]").body for who in ("a", "b", "nobody")}
    assert len(bounces) == 1 and "reasons=holds-address" in bounces.pop()


def test_a_quoted_block_is_bounced_unless_one_like_it_stands():
    bench, reply = Bench(), "[NOTES KEY] Steady. [/NOTES]\n> Shall we?\n> [TO C KEY] Yes. [/TO]"
    assert "- TO C: it opens on a quoted line" in bench.send("A", reply).body
    assert bench.send("A", "[TO C KEY] Yes. [/TO]") is None
    assert bench.send("A", reply) is None


def test_a_cancelled_game_returns_every_stake():
    bench = Bench(pot=POT)
    bench.vote_out("A")
    assert [letter.kind for letter in bench.table.cancel("why")] == ["result"] * 6
    assert (bench.table.record.winners, bench.table.closing_time()) == ((), None)
    assert bench.table.record.payouts == dict.fromkeys("ABCDEF", 1_000_000)


def test_a_table_rebuilt_from_its_rows_writes_the_same_letters():
    bench = Bench("mafia")
    bench.move("SAY", A="one", B="two")
    bench.vote_out("C")
    bench.skip_to("vote")
    bench.move("VOTE", A="B")
    table = bench.table
    closed = [(c.played.moves, c.played.tally, c.slips) for c in table.play.closed]
    again = Table(table.setup, closed, rows.load(OpenTurn, rows.dump(table.open_turn)))
    assert again.close(START) == table.close(START)
