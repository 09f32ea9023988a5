"""One seat's turn, with brains that fail in every way, on a clock that the test moves."""

import threading

import pytest

from referee.table.moves import read_answer
from seats.brains.brain import BrainError, CutOff, OutOfUsage, Refused
from seats.client import answering
from seats.client.lineup import Lineup
from seats.client.memory import OpenTurn
from seats.client.replies import bodies, faults
from tests.seats.brains.letters import new_table
from tests.seats.client.rig import Recorded

VOTE, HANG = "[VOTE] B [/VOTE]", object()
FAILURES = {
    "401": BrainError("HTTP 401"),
    "spent": OutOfUsage("no credit"),
    "refusal": Refused("it refused"),
    "cut": CutOff("cut off"),
    "crash": ZeroDivisionError(),
    "prose": "I would rather not.",
    "bad vote": "[VOTE] everyone [/VOTE] [THOUGHT] Hm [/THOUGHT]",
    "hang": HANG,
}


class Desk:
    """Runs each brain as it is asked. One that hangs answers when the test says so."""

    def __init__(self, monkeypatch, *behaviours):
        self.now, self.hung, self.behaviours = 1000, [], list(behaviours)
        self.brains = [Recorded(lambda _, n=n: self._behave(n), f"m{n}") for n in range(len(behaviours))]
        self.lineup = Lineup(self.brains[0], self.brains[1:])
        self.answering = answering.Answering(self.lineup, threading.Event(), lambda text: None)
        monkeypatch.setattr(answering, "in_background", self._think)

    def _behave(self, number):
        if isinstance(behaviour := self.behaviours[number], Exception):
            raise behaviour
        return behaviour

    def _think(self, work, wake):
        future = answering.Future()
        try:
            reply = work()
            self.hung.append((future, reply)) if reply.text is HANG else future.set_result(reply)
        except Exception as error:
            future.set_exception(error)
        return future

    def play(self, meanwhile=lambda second: None):
        """A vote of 180 seconds. Gives the second at which it was sent, and the models that mails named."""
        table = new_table(passes=0)
        [letter, *_] = table.begin(start := self.now)
        facts = {"key": table.key("A"), "subject": "", "message_id": None, "round": 1}
        turn, named = OpenTurn(letter=letter.body, deadline=start + 180, **facts), []
        for self.now in range(start, start + 180):
            meanwhile(self.now - start)
            for mail in self.answering.advance(turn, self.now):
                blocks = {block.name: block.text for block in read_answer(turn.view, mail).blocks}
                named += [blocks["MODEL"]] if "MODEL" in blocks else []
                if "VOTE" in blocks:
                    return self.now - start, named
                answering.bounced(turn, faults(mail, turn.view))
        return None, named


@pytest.mark.parametrize("second", FAILURES.values(), ids=FAILURES)
@pytest.mark.parametrize("first", FAILURES.values(), ids=FAILURES)
def test_whatever_two_brains_do_the_one_that_works_moves_in_time(monkeypatch, first, second):
    desk = Desk(monkeypatch, first, second, VOTE)
    sent_at, named = desk.play()
    assert sent_at < 160 and named[-1] == "m2"
    report = desk.lineup.report(desk.now)
    assert ([failure.model for failure in report.failures], report.stand_in) == (["m0", "m1"], "m2")
    assert "YOU REPLIED" not in desk.brains[2].letters[0]


def test_a_slow_model_keeps_its_turn_for_two_thirds_of_the_time_and_later_if_it_is_first(monkeypatch):
    for answers_at, bench in ((105, VOTE), (150, HANG), (150, "Only prose.")):
        desk = Desk(monkeypatch, HANG, bench)

        def answer(second, desk=desk, answers_at=answers_at):
            if second == answers_at:
                future, reply = desk.hung[0]
                future.set_result(reply._replace(text=VOTE))

        sent_at, named = desk.play(answer)
        assert sent_at == answers_at and named[-1:] in ([], ["m0"])
        assert desk.lineup.report(desk.now).stand_in is None


def test_a_passing_error_costs_a_model_no_turn(monkeypatch):
    desk = Desk(monkeypatch, BrainError("busy"), VOTE)
    sent_at, named = desk.play(lambda second: second == 5 and desk.behaviours.__setitem__(0, VOTE))
    assert sent_at < 10 and not named and not desk.brains[1].letters


def test_the_error_decides_how_soon_a_model_has_its_seat_back(monkeypatch):
    for error, next_turn in ((OutOfUsage("no credit"), ["m1"]), (Refused("it refused"), [])):
        desk = Desk(monkeypatch, error, VOTE)
        assert desk.play()[1] == ["m1"]
        desk.behaviours[0] = VOTE
        desk.now += 60
        assert desk.play() == (0, next_turn)
        desk.now += 900
        assert desk.play() == (0, [])


def test_with_no_brain_that_works_each_is_still_tried_in_the_next_turn(monkeypatch):
    desk = Desk(monkeypatch, OutOfUsage("no credit"), OutOfUsage("no credit"))
    assert desk.play() == (None, []) and desk.lineup.report(desk.now).working_since is None
    desk.behaviours[1] = VOTE
    assert desk.play()[1] == ["m1"]


@pytest.mark.parametrize(
    "text",
    [
        VOTE,
        f"{VOTE} [NOTES] cut o",
        f"<think> cut off {VOTE}",
        f"musing </think> {VOTE}",
        f"{VOTE} [MODEL] someone else [/MODEL]",
        "[/MODEL] ``` prose",
        "",
    ],
)
def test_the_model_block_survives_whatever_the_brain_writes(text):
    table = new_table(passes=0)
    table.begin(0)
    view = table.view("A")
    read = [block for body in bodies(text, view, "spare[1m]") for block in read_answer(view, body).blocks]
    assert [block.text for block in read if block.name == "MODEL"][-1] == "spare(1m)"
    assert set(read_answer(view, text).blocks) <= set(read)
