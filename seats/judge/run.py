"""Putting cases to a brain within a budget. The file of rulings is all the state, so a run can be resumed."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

import tomli_w

from referee.record.analysis.corrections import Correction, read_corrections
from seats.brains.brain import Brain, BrainError, OutOfUsage, Question, Reply
from seats.brains.usage import Bill, Budget, Usage
from seats.judge.cases import Case, Unusable

SECONDS = 180
FAILURES_IN_A_ROW = 10


@dataclass(slots=True)
class Progress:
    cases: int = 0
    earlier: int = 0
    """Cases that the file had a ruling on already."""
    ruled: Counter[str] = field(default_factory=Counter)
    failed: int = 0
    """Cases that got no usable answer in two tries. The next run asks them again."""
    last_failure: str = ""
    bill: Bill = field(default_factory=Bill)
    stopped: str | None = None

    @property
    def left(self) -> int:
        return self.cases - self.earlier - self.ruled.total()


class Judging:
    def __init__(self, brain: Brain, budget: Budget, out: Path, cases: Iterable[Case]) -> None:
        self._brain, self._budget, self._out = brain, budget, out
        stored = read_corrections(out) if out.exists() else {}
        done = {(r.game, r.round, r.by, r.against) for rulings in stored.values() for r in rulings}
        distinct = {(case.game, case.round, case.by, case.against): case for case in cases}
        self._waiting = deque((case, "") for key, case in distinct.items() if key not in done)
        self._in_a_row = 0
        self.progress = Progress(len(distinct), len(distinct) - len(self._waiting))
        out.touch()  # a file that cannot be written must fail before anything is spent

    def run(self, at_once: int, report: Callable[[Progress], None]) -> Progress:
        """Replies that are on their way when it stops are paid for, so they are awaited and kept."""
        progress = self.progress
        asked: dict[Future[Reply], tuple[Case, str]] = {}
        with ThreadPoolExecutor(at_once) as pool:
            while True:
                while self._may_ask(len(asked), at_once):
                    case, fault = self._waiting.popleft()
                    again = fault and f"\nYour last answer could not be used: {fault}. Answer again.\n"
                    question = Question(None, case.prompt() + again)
                    asked[pool.submit(self._brain.reply, question, SECONDS)] = case, fault
                if not asked:
                    break
                try:
                    finished = wait(asked, return_when=FIRST_COMPLETED).done
                except KeyboardInterrupt:
                    if progress.stopped:
                        raise
                    progress.stopped, finished = "it was interrupted", set()
                for future in finished:
                    self._take(future, *asked.pop(future))
                report(progress)
        if self._waiting:
            progress.stopped = progress.stopped or self._budget.stop_reason(progress.bill)
        return progress

    def _may_ask(self, awaited: int, at_once: int) -> bool:
        wanted = bool(self._waiting) and not self.progress.stopped and awaited < at_once
        return wanted and self._budget.allows(self.progress.bill, awaited)

    def _take(self, future: Future[Reply], case: Case, earlier_fault: str) -> None:
        progress = self.progress
        try:
            reply = future.result()
        except BrainError as error:
            self._pay(case, error.usage)
            self._fail(str(error), stop=isinstance(error, OutOfUsage))
            return
        self._pay(case, reply.usage)
        if reply.warning:
            self._fail(reply.warning)  # it may not have seen the whole exchange
            return
        try:
            ruling = case.ruling(reply.text, reply.model)
        except Unusable as fault:
            if earlier_fault:
                self._fail(f"an answer could not be used: {fault}")
            else:
                self._waiting.appendleft((case, str(fault)))
            return
        self._append(ruling)
        progress.ruled[ruling.kind] += 1
        self._in_a_row = 0

    def _pay(self, case: Case, usage: Usage) -> None:
        self._budget.note(usage)
        self.progress.bill.add(case.game, self._brain.model, usage)

    def _fail(self, why: str, *, stop: bool = False) -> None:
        self.progress.failed += 1
        self.progress.last_failure = why
        self._in_a_row += 1
        if stop or self._in_a_row >= FAILURES_IN_A_ROW:
            self.progress.stopped = why if stop else f"{FAILURES_IN_A_ROW} cases in a row got no ruling"

    def _append(self, ruling: Correction) -> None:
        """In one write, so that a run that is killed leaves whole rulings only."""
        table = f"\n[[correction]]\n{tomli_w.dumps(ruling.model_dump(exclude_none=True))}"
        with self._out.open("ab", buffering=0) as file:
            file.write(table.encode())
            os.fsync(file.fileno())
