"""Slow work on a thread of its own, so that one seat's model or node keeps no other seat waiting."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from seats.brains.brain import BrainError

Result = TypeVar("Result")


def in_background(work: Callable[[], Result], wake: threading.Event) -> Future[Result]:
    """On a daemon thread: an executor's would keep the process alive until a model had answered."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
        wake.set()

    threading.Thread(target=run, daemon=True).start()
    return future


def too_slow(seconds: float) -> BrainError:
    return BrainError(f"it did not answer in the {max(0, seconds):.0f} seconds that were left")


def within(seconds: float, call: Callable[[], Result]) -> Result:
    """Python cannot stop a call, so one that overruns is left behind in a thread that holds up nothing."""
    if seconds <= 0:
        raise too_slow(seconds)
    outcome = in_background(call, ended := threading.Event())
    if not ended.wait(seconds):
        raise too_slow(seconds)
    return outcome.result()
