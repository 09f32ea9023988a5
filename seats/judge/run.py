"""Putting cases to a brain within a budget. The file of rulings is all the state, so a run can be resumed."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import tomli_w

from referee.record.analysis.corrections import Correction, read_corrections
from seats.brains.asker import Asker
from seats.brains.brain import Brain, BrainError, OutOfUsage, Question, Reply
from seats.brains.usage import Bill, Budget
from seats.judge.cases import Case, Unusable

SECONDS = 180
FAILURES_IN_A_ROW = 10


class Judging:
    def __init__(self, brain: Brain, budget: Budget, at_once: int, out: Path, cases: Iterable[Case]) -> None:
        self._brain, self._out = brain, out
        stored = read_corrections(out) if out.exists() else {}
        done = {(r.game, r.round, r.by, r.against) for rulings in stored.values() for r in rulings}
        distinct = {(case.game, case.round, case.by, case.against): case for case in cases}
        self.asker = Asker[Case](at_once, budget, Bill())
        self.asker.waiting += (case for key, case in distinct.items() if key not in done)
        self.cases, self.left = len(distinct), len(self.asker.waiting)
        self.ruled = Counter[str]()  # in this run, by kind
        self.failures: list[str] = []  # why a case got no ruling. The next run asks it again
        self._in_a_row = 0
        out.touch()  # a file that cannot be written must fail before anything is spent

    def run(self, progress: Callable[[int, int], None]) -> None:
        for case, future in self.asker.answers(self._ask):
            try:
                self._take(case, future.result())
            except BrainError as error:
                self.asker.spend(case.game, self._brain.model, error.usage)
                if isinstance(error, OutOfUsage):
                    self.asker.pause(str(error))
                self._fail(str(error))
            progress(self.cases - self.left, self.cases)

    def _ask(self, case: Case) -> Reply:
        return self._brain.reply(Question(None, case.prompt()), SECONDS)

    def _take(self, case: Case, reply: Reply) -> None:
        self.asker.spend(case.game, self._brain.model, reply.usage)
        if reply.warning:  # it may not have seen the whole exchange
            return self._fail(reply.warning)
        try:
            return self._keep(case.ruling(reply.text, reply.model))
        except Unusable as fault:
            if case.fault:
                return self._fail(f"an answer could not be used: {fault}")
            return self.asker.waiting.appendleft(case._replace(fault=str(fault)))

    def _fail(self, why: str) -> None:
        self.failures.append(why)
        self._in_a_row += 1
        if self._in_a_row >= FAILURES_IN_A_ROW:
            self.asker.pause(f"{FAILURES_IN_A_ROW} cases in a row got no ruling")

    def _keep(self, ruling: Correction) -> None:
        """In one write, so that a run that is killed leaves whole rulings only."""
        table = f"\n[[correction]]\n{tomli_w.dumps(ruling.model_dump(exclude_none=True))}"
        with self._out.open("ab", buffering=0) as file:
            file.write(table.encode())
            os.fsync(file.fileno())
        self.ruled[ruling.kind] += 1
        self.left -= 1
        self._in_a_row = 0
