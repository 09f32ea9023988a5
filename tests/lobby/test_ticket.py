"""A ticket changes stage only as its table of transitions allows."""

import re
from itertools import product
from pathlib import Path
from typing import get_args

import pytest

import referee
from referee.lobby.ticket import TRANSITIONS, Event, IllegalTransition, Stage, Ticket


@pytest.mark.parametrize(("stage", "event"), list(product(get_args(Stage), get_args(Event))))
def test_a_transition_that_is_not_in_the_table_raises_and_changes_nothing(stage, event):
    ticket = Ticket("ref", "secret", "a@a.test", "a@a.test", "a.test", "island", None, None, None, stage)
    if event in TRANSITIONS[stage]:
        ticket.advance(event)
        assert ticket.stage == TRANSITIONS[stage][event]
    else:
        with pytest.raises(IllegalTransition):
            ticket.advance(event)
        assert ticket.stage == stage


def test_any_live_ticket_can_be_closed_so_one_that_cannot_be_read_may_be_too():
    assert {stage for stage, events in TRANSITIONS.items() if events.get("closed") != "gone"} == {"gone"}


def test_nothing_else_sets_a_stage():
    sources = Path(referee.__file__).parent.rglob("*.py")
    assignment = re.compile(r"\.stage(, [\w.]+)* = ")
    assert [file.name for file in sources if assignment.search(file.read_text("utf-8"))] == ["ticket.py"]
