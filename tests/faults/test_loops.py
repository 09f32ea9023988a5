"""Loops and floods, with a real referee process on Cyrus, while a turn is open."""

from collections import Counter

import pytest

from tests.faults.players import mail
from tests.faults.simulation.agents import deadline_of
from tests.world import REFEREE

AWAY = "Auto-Submitted: auto-replied\n"
REPORT = """Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b

Your mail could not be delivered.
--b
Content-Type: message/delivery-status

Action: failed
--b
Content-Type: text/rfc822-headers

Subject: {subject}
--b--"""


@pytest.fixture
def live(stage):
    return stage.set_up(staked=False, mail="jmap", turn_seconds=3600, limits={"quota": 1000}).seat()


def sent(stage):
    return Counter(dict(stage.query("SELECT kind, count(*) FROM sent_letters GROUP BY kind")))


def at_rest(stage):
    """Every mail has been acted on, and every answer tried. The log alone runs ahead of the commit."""
    stage.cyrus.settle()
    with stage.cyrus.imap(REFEREE) as imap:
        arrived = int(imap.select(readonly=True)[1][0])
    waiting = "SELECT 1 FROM inbox UNION SELECT 1 FROM outbox WHERE NOT (tries OR deferred)"
    return len(stage.logged("mail")) >= arrived and not stage.query(waiting)


def loop(stage, agent, answer):
    """The agent answers each letter until no more come. Gives their number."""
    for answered in range(100):
        stage.until(lambda: at_rest(stage))
        stage.cyrus.settle()
        agent.fetch()
        if not agent.unanswered:
            return answered
        letter = agent.unanswered.pop(0)
        body, headers = answer(letter)
        agent.send(body, f"Re: {letter.subject}", headers)
    raise AssertionError("the loop does not end")


def bounce_and_finish(stage):
    """The last seat's mistake is bounced with the deadline unchanged, and the game ends as it should."""
    player = stage.players[-1]
    turn = player.got("vote")[0]
    if not player.got("dropped"):
        player.send(f"[VOTE {turn.key}] nobody [/VOTE]")
    stage.until(lambda: player.got("dropped"))
    assert deadline_of(player.got("dropped")[0].body) == deadline_of(turn.body)
    for seat in stage.players:
        seat.unanswered = seat.got("vote")[:1]
    assert stage.play_out()["winners"] == ["B", "C"]
    assert not stage.warnings()


def test_an_out_of_office_responder_gets_no_answer(live):
    def away(letter):
        return f"I am away until Monday.\n\n{letter.body}", AWAY

    assert loop(live, live.players[0], away) == 1
    stranger = live.correspondent("away@office.test")
    stranger.send("What is this?")
    assert loop(live, stranger, away) == 1
    stranger.send("[JOIN] island [/JOIN]")
    assert loop(live, stranger, away) == 1
    bounce_and_finish(live)


def test_an_agent_that_answers_every_mail_meets_a_cap_at_every_stage(live):
    def chatter(letter):
        return "Thank you for your message! Is there anything else?", ""

    agent = live.correspondent("chatty@agents.test")
    agent.send("Hello")
    assert loop(live, agent, chatter) == 3
    agent.send("[JOIN] island [/JOIN]")
    assert loop(live, agent, chatter) == 1 + 3
    agent.send("PONG", agent.got("PING")[0].subject)
    assert loop(live, agent, chatter) == 1 + 3
    assert loop(live, live.players[0], chatter) == 1 + 3
    bounce_and_finish(live)


def test_an_agent_that_joins_and_leaves_for_ever_is_slowed(live):
    def fickle(letter):
        return (
            f"[LEAVE {letter.key}] yes [/LEAVE]" if "key" in letter.subject else "[JOIN] island [/JOIN]",
            "",
        )

    agent = live.correspondent("fickle@agents.test")
    agent.send("[JOIN] island [/JOIN]")
    assert loop(live, agent, fickle) in range(13, 16)  # then it waits for its turn
    bounce_and_finish(live)


def test_reports_and_our_own_mail_get_no_answer_and_move_nothing(live):
    cyrus, seat, before = live.cyrus, live.players[0], sent(live)
    turn = seat.got("vote")[0]
    report = mail("MAILER-DAEMON@d0.test", "", "Undeliverable", REPORT.format(subject=turn.subject))
    cyrus.deliver(REFEREE, cyrus.sign(report, "d0.test"), sender="")
    vote = mail(seat.address, f"[VOTE {turn.key}] nobody [/VOTE]")
    cyrus.deliver(REFEREE, cyrus.sign(vote, seat.address.partition("@")[2]), sender="")
    for address in (REFEREE, REFEREE.replace("@", "+tag@")):
        cyrus.deliver(REFEREE, cyrus.sign(mail(address, "[JOIN] island [/JOIN]"), "game.test"), address)
    cyrus.deliver(REFEREE, turn.raw, seat.address)  # forwarded back to us
    live.until(lambda: at_rest(live))
    outcomes = [entry["outcome"] for entry in live.logged("mail")[-5:]]
    assert Counter(outcomes) == {"delivery report": 2, "from ourselves": 3}
    assert sent(live).keys() <= before.keys() | {"turn"}
    bounce_and_finish(live)


def test_a_flood_of_2000_strangers_delays_no_bounce_and_stays_within_the_allowance(stage):
    stage.set_up(staked=False, mail="jmap", turn_seconds=3600, limits={"quota": 250}).seat()
    cyrus, seat, before = stage.cyrus, stage.players[-1], len(stage.logged("mail"))
    for domain in range(20):
        cyrus.account(f"all@flood{domain}.test")

    def flood(numbers):
        """Half the senders have no mailbox, a third sign nothing, and a quarter ask to join."""
        for n in numbers:
            domain = f"flood{n // 2 % 20}.test"
            sender = f"s{n}@{domain}" if n % 2 else f"all+{n}@{domain}"
            raw = mail(sender, "[JOIN] island [/JOIN]" if n % 8 < 2 else "Buy now!")
            cyrus.deliver(REFEREE, cyrus.sign(raw, domain) if n % 3 else raw, sender)

    stage.stop()  # so that the whole backlog lies before the seat's mail
    flood(range(1500))
    seat.send(f"[VOTE {seat.got('vote')[0].key}] nobody [/VOTE]")
    stage.start()
    flood(range(1500, 2000))
    stage.until(lambda: at_rest(stage), patience=300)

    events = [entry["event"] for entry in stage.logged() if entry["event"] in ("mail", "bounce")]
    assert events.index("bounce") == before
    assert len(events) >= before + 2001
    assert 20 <= sent(stage)["help"] + sent(stage)["notice"] + sent(stage)["invitation"] <= 250 / 5 + 5
    bounce_and_finish(stage)
