from concurrent.futures import ThreadPoolExecutor

import pytest

from referee.errors import UserError
from seats.brains.brain import BrainError
from seats.mcp.handoff import Handoff


def test_a_reply_to_a_closed_turn_is_not_sent_for_the_next_one():
    handoff = Handoff("agent")
    with ThreadPoolExecutor() as threads:
        first = threads.submit(handoff.reply, "turn 1", 30)
        assert handoff.take(30) == handoff.take(0) == ([], "turn 1")
        second = threads.submit(handoff.reply, "turn 2", 30)
        with pytest.raises(BrainError):
            first.result()
        with pytest.raises(UserError, match="wait_for_letter"):
            handoff.answer("meant for turn 1")
        assert handoff.take(30) == ([], "turn 2")
        handoff.answer("meant for turn 2")
        assert second.result().text == "meant for turn 2"
    assert handoff.take(0) == ([], None)
