"""Asking brains many questions at once, within a budget, for the simulator and the judge."""

import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Generic, TypeVar

from seats.brains.brain import Reply
from seats.brains.usage import Bill, Budget, Usage

Job = TypeVar("Job")


class Asker(Generic[Job]):
    def __init__(self, at_once: int, budget: Budget | None, bill: Bill) -> None:
        self.at_once, self.bill, self._budget = at_once, bill, budget
        self.waiting: deque[Job] = deque()
        self.paused: str | None = None

    def pause(self, reason: str) -> None:
        """Nothing more is asked. Replies on their way are paid for, so they are awaited and taken."""
        self.paused = self.paused or reason

    def spend(self, game: str, model: str, usage: Usage) -> None:
        self.bill.add(game, model, usage)
        if self._budget:
            self._budget.note(usage)

    def answers(
        self, ask: Callable[[Job], Reply], refill: Callable[[], bool] = lambda: False
    ) -> Iterator[tuple[Job, Future[Reply]]]:
        """Each waiting job as its reply arrives. With room and none waiting, `refill` may find work."""
        asked: dict[Future[Reply], Job] = {}
        answered: SimpleQueue[Future[Reply]] = SimpleQueue()
        with ThreadPoolExecutor(self.at_once) as pool:
            while True:
                room = not self.paused and len(asked) < self.at_once
                if room and self.waiting and self._affords(len(asked)):
                    future = pool.submit(ask, job := self.waiting.popleft())
                    asked[future] = job
                    future.add_done_callback(answered.put)
                elif not (room and not self.waiting and refill()):
                    if not asked:
                        return
                    future = answered.get()
                    yield asked.pop(future), future

    def _affords(self, awaited: int) -> bool:
        if self._budget and (reason := self._budget.stop_reason(self.bill)):
            self.pause(reason)
        return not self._budget or self._budget.allows(self.bill, awaited)

    @contextmanager
    def paused_by_signals(self) -> Iterator[None]:
        """The first Ctrl-C pauses, and a second one ends the process."""

        def interrupt(number: int, frame: object) -> None:
            signal.signal(number, signal.SIG_DFL)
            self.pause("it was interrupted")

        before = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
