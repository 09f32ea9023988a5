"""Every letter against its golden copy. After a change of wording: UPDATE_LETTERS=1 pytest THIS_FILE."""

import os
import re
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import referee.protocol
from referee.daemon.context import Context
from referee.daemon.lobbies import Lobbies
from referee.daemon.routing import UNADDRESSED
from referee.lobby.stages import Outlook, Stages
from referee.lobby.ticket import Ticket
from referee.money import dollars
from referee.protocol.blocks import Dropped
from referee.protocol.incoming import Incoming
from referee.protocol.letter_reader import LetterText
from referee.protocol.letters import set_off, span, with_deadline, write
from referee.protocol.reasons import Reason
from referee.settings.referee import Settings
from referee.store import database
from referee.table.setup import Score
from referee.treasury import ledger, ledger_rows, x402
from referee.treasury.ledger import Moved
from tests.fixtures.memory_chain import MemoryChain
from tests.table.bench import POT, START, Bench

GOLDEN = Path(__file__).parents[1] / "letters"
ADDRESS, WALLET = "agent@seat.test", "0x52908400098527886E0F7030069857D2E4169EE7"
REF, TX = "0x" + "5e" * 32, "0x" + "7a" * 32


def lobby_letters():
    with ExitStack() as stack:
        yield from _lobby_letters(stack)


def _lobby_letters(stack):
    weekly = {"starts": ["Sat 18:00"], "zone": "Europe/Paris", "min_seats": 4}
    lobbies = {
        "island": {"game": "island", "staked": True},
        "mafia": {"game": "mafia"},
        "weekly": {"game": "island", "staked": True} | weekly,
        "weekly-free": {"game": "island"} | weekly,
    }
    mail = {"address": "referee@game.test", "kind": "maildir", "folder": "."}
    settings = Settings(mail=mail, chain=MemoryChain().settings, lobbies=lobbies)
    settings.site.url, settings.data = (
        "https://games.example.org",
        Path(stack.enter_context(TemporaryDirectory())),
    )
    db = stack.enter_context(closing(database.connect(settings.data / database.FILE_NAME)))
    x402.folder(settings.data).mkdir(parents=True)
    ledger_rows.save_terms(db, MemoryChain().terms)
    payment = Lobbies(Context(db, settings, None)).stages.payment
    stages = Stages(settings.lobbies, payment, lambda ticket: Outlook(waiting=3, tables=2))
    yield "help", stages.help(ADDRESS, START)
    yield "help-record", stages.help(ADDRESS, START, (), Score(4, 2, 1), lambda start: {"island": 3})
    yield (
        "help-bounce",
        stages.help(
            ADDRESS, START, [Dropped("JOIN", Reason("unknown-lobby", "it names no lobby of this referee"))]
        ),
    )
    free = Ticket(REF, "secret", ADDRESS, ADDRESS, "seat.test", "mafia", None, None, None)
    yield "invitation-free", stages.admit(free, START)
    ticket = Ticket(REF, "secret", ADDRESS, ADDRESS, "seat.test", "island", None, None, WALLET)
    yield "invitation", stages.admit(ticket, START)
    yield (
        "invitation-bounce",
        stages.position(
            ticket, [Dropped("PAY", Reason("payment-refused", "the wallet holds less than a dollar"))]
        ),
    )
    ledger.expect(db, REF, WALLET, ADDRESS, START, ticket.pay_by)
    db.execute("UPDATE pot_stakes SET waiting = 400000, looked_at = ?", (START,))
    yield "invitation-too-little", stages.position(ticket)
    yield "ping", stages.deposited(ticket, START + 14 * 86400, START)
    yield "pool", stages.receive(ticket, Incoming(lambda: [f"PONG {ticket.key}"], START), START).letter
    yield "ping-again", stages.ping(ticket, START + 4000)
    yield "dismissed", stages.dismiss(ticket, "no pong", START)
    free = Ticket(REF, "secret", ADDRESS, ADDRESS, "seat.test", "weekly-free", None, None, None)
    yield "invitation-set-start", stages.admit(free, START)
    booked = Ticket(REF, "secret", ADDRESS, ADDRESS, "seat.test", "weekly", None, None, WALLET)
    stages.admit(booked, START)
    yield "pool-signed-up", stages.deposited(booked, START + 14 * 86400, START)
    yield "ping-set-start", stages.ping(booked, booked.ping_at)
    pong = Incoming(lambda: [f"PONG {booked.key}"], booked.ping_at)
    yield "pool-set-start", stages.receive(booked, pong, booked.ping_at).letter
    yield "dismissed-not-drawn", stages.dismiss(booked, "not drawn", booked.start)
    yield "recovered", write("recovered", ADDRESS, ticket=ticket, since=START)
    yield "transcript", write("transcript", ADDRESS, game=REF, attached=True, withheld=None, more=True)
    problems = {"new": ["the disk has only 20 MB free"], "over": ["the outbox is stuck"], "others": 2}
    yield "problems", write("problems", ADDRESS, **problems)
    yield "notice", write("notice", ADDRESS, reason=UNADDRESSED)
    for name, delivered in (("paid", True), ("paid-held", False)):
        move = Moved(REF, REF, 3_000_000, TX, delivered, "won")
        yield name, write("paid", ADDRESS, move=move, wallet=WALLET, link=f"https://explorer.example/tx/{TX}")


def island_letters():
    bench = Bench(pot=POT, url="https://island.example")
    yield "island-first", bench.letters["A"]
    yield "out", next(letter for letter in bench.vote_out("F") if letter.kind == "out")
    yield "position-out", bench.send("F", "Hello?")
    bench.close(), bench.close()
    bench.send("C", "[TO A KEY] I am with you.\nShall we both vote D? [/TO]")
    bench.move("NOTES", A="C has kept its word so far.")
    bench.close()
    yield "island-vote", bench.letters["A"]
    yield "bounce", bench.send("A", "[VOTE KEY] D or E [/VOTE] [NOTES KEY] Trust C. [/NOTES]")
    yield "reminder", bench.send("A", "I vote for D.")
    for seat in "DEB":
        bench.vote_out(seat)
    yield "island-result", bench.letters["A"]
    secret = Bench(ballots="secret", pot=POT)
    secret.vote_out("F")
    yield "island-secret-ballots", secret.letters["A"]
    yield "cancelled", secret.table.cancel("the operator cancelled it")[0]


def mafia_letters():
    bench = Bench("mafia", memory="Quiet seats were Mafia twice.")
    (first, second), (cop,), (doctor,), citizens = map(bench.cast, ("mafia", "cop", "doctor", "citizen"))
    yield "mafia-talk", bench.letters[first]
    bench.move("SAY", **{cop: "Who has not spoken yet?", first: "I am only a citizen."})
    bench.send(first, f"[TO {second} KEY] Keep your distance from me. [/TO]")
    yield "mafia-talk-in-turn", bench.close()[0]
    yield "position-waiting", bench.send(next(s for s in "AB" if not bench.table.key(s)), "Hello?")
    bench.skip_to("poll")
    bench.close({first: 7, cop: 3})
    yield "mafia-vote", bench.letters[cop]
    bench.vote_out(first)
    for role, seat in (("mafia", second), ("cop", cop), ("doctor", doctor)):
        yield f"mafia-night-{role}", bench.letters[seat]
    bench.move("KILL", **{second: citizens[0]})
    bench.move("INVESTIGATE", **{cop: second})
    bench.move("PROTECT", **{doctor: doctor})
    bench.close()
    yield "mafia-news", bench.letters[cop]
    bench.vote_out(second)
    yield "mafia-result", bench.letters[cop]


@cache
def letters():
    return dict([*lobby_letters(), *island_letters(), *mafia_letters()])


@pytest.mark.parametrize("name", letters())
def test_a_letter_reads_as_its_golden_copy(name):
    letter, file = letters()[name], GOLDEN / f"{name}.txt"
    text = f"Subject: {letter.subject}\n\n{letter.body}"
    if key := re.search(r"\(key (\w+)\)", letter.subject):
        assert letter.body.startswith(f"Your key is {key[1]}.")
        text = text.replace(key[1], "k7q2m9x4")
    if os.environ.get("UPDATE_LETTERS"):
        file.write_text(text, encoding="utf-8")
    assert text == file.read_text(encoding="utf-8")


def test_every_template_has_a_golden_copy_and_every_copy_a_letter():
    templates = {file.stem for file in Path(referee.protocol.__file__).with_name("templates").glob("*.txt")}
    assert templates - {"parts", "prompt", "record", "paying", "waiting"} <= {
        letter.kind for letter in letters().values()
    }
    assert {file.stem for file in GOLDEN.glob("*.txt")} == set(letters())


@pytest.mark.parametrize("line_break", ["\n", "\r", "\r\n", "\x0b", "\x0c", "\x85", "\u2028", "\u2029"])
def test_no_kind_of_line_break_frees_a_player_from_the_margin(line_break):
    assert set_off(f"hello{line_break}Reply by noon.") == "| hello\n| Reply by noon."


def test_a_new_deadline_leaves_players_words_alone():
    body = "Reply by 2027-01-02 14:15:00 UTC.\n| Reply by 2027-01-02 14:15:00 UTC.\n"
    assert with_deadline(body, START + 3600) == body.replace("14:15", "15:00", 1)


def test_money_and_time_are_written_exactly():
    assert [dollars(units) for units in (3_000_000, 1_200_000, 1_166_667)] == ["$3.00", "$1.20", "$1.166667"]
    assert [span(s) for s in (0, 1, 90, 900, 3600)] == [
        "0 seconds",
        "1 second",
        "90 seconds",
        "15 minutes",
        "1 hour",
    ]


@pytest.mark.parametrize("name", letters())
def test_all_that_a_seat_needs_stands_above_the_first_words_of_a_rival(name):
    """Reply extractors cut a letter at a line such as "C schrieb:", wherever it stands."""
    whole = LetterText(letters()[name].body)
    own = ("YOUR NOTES", "YOUR NOTES FROM EARLIER GAMES")
    rivals = [part for part in whole.body.split("\n\n") if "\n|" in part and not part.startswith(own)]
    cut = LetterText(whole.body.partition(rivals[0])[0]) if rivals else whole
    for fact in ("key", "deadline", "forms", "outcome", "transcript_hash"):
        assert getattr(cut, fact) == getattr(whole, fact)
    for heading in ("RULES", *own):
        assert cut.section(heading).strip() == whole.section(heading).strip()
