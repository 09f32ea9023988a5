"""Playing an experiment to its end, or to a pause.

One thread writes every file, and plays every table that has a model at it. Others only wait for replies.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue

from seats.brains.brain import BrainError, CutOff, NoMove, OutOfUsage, Reply
from seats.brains.usage import NO_USAGE, Bill, Budget, Usage, priced
from seats.simulation import cores
from seats.simulation.cast import Cast, with_notes
from seats.simulation.experiment import Experiment, Trial
from seats.simulation.folder import Contents, Folder
from seats.simulation.match import Match, Request

CONCURRENCY = 32
COMMAND_CONCURRENCY = 8  # each is a whole program in memory


@dataclass(frozen=True, slots=True)
class Report:
    """Of the whole experiment, earlier runs into the same folder included."""

    games: int
    planned: int
    replies: int
    repairs: int
    tokens: int
    paused: str | None


def bill_of(contents: Contents, cast: Cast, games: Iterable[str]) -> Bill:
    """A reply that had no cost when it was saved gets the prices that its brain has now."""
    bill = Bill()
    for game in games:
        _, actors = cast.seat(Trial.named(game))
        for seat, usage in contents.usages[game]:
            bill.add(game, actors[seat].brain.model, priced(usage, actors[seat].settings.prices))
    return bill


class Run:
    def __init__(self, experiment: Experiment, out: Path) -> None:
        self._experiment = experiment
        self._cast = Cast(experiment)
        self._folder = Folder(out, experiment)
        self._cast.follow(self._folder.identity)
        kinds = {brain.kind for brain in experiment.every_brain}
        self._shareable = kinds == {"scripted"} and not any(plan.notes for plan in experiment.plans.values())
        self._limit = experiment.concurrency or (COMMAND_CONCURRENCY if "command" in kinds else CONCURRENCY)
        self._names = [trial.name for trial in experiment.trials()]
        self._unplayed = deque(t for t in experiment.trials() if t.name not in self._folder.finished)
        self._waiting: deque[Request] = deque()
        self._asked: dict[Future[Reply], Request] = {}
        self._answered: SimpleQueue[Future[Reply]] = SimpleQueue()
        self._budget = Budget.parse(experiment.budget) if experiment.budget else None
        self._notes: dict[str, dict[str, str]] = defaultdict(dict)  # by arm, then by player
        for game, notes in self._folder.notes.items():
            self._notes[Trial.named(game).arm] |= notes
        self._noting: dict[str, set[tuple[str, str]]] = {}  # by game in play: its arm with each player
        self._paused: str | None = None
        self.planned = len(self._names)
        self.games = self.planned - len(self._unplayed)
        self.bill = bill_of(self._folder, self._cast, self._folder.usages)

    def pause(self, reason: str) -> None:
        """Nothing more is asked. Replies on their way are paid for, so they are awaited and saved."""
        self._paused = self._paused or reason

    def play(self, progress: Callable[[], object] = lambda: None) -> Report:
        with closing(self._folder), ThreadPoolExecutor(self._limit) as pool:
            while True:
                if self._waiting and self._may_ask():
                    request = self._waiting.popleft()
                    future = pool.submit(request.actor.brain.reply, request.question, request.match.seconds)
                    self._asked[future] = request
                    future.add_done_callback(self._answered.put)
                elif self._may_begin():
                    self._begin(progress)
                elif self._asked:
                    self._collect(self._answered.get())
                else:
                    return self._report()
                progress()

    def _may_begin(self) -> bool:
        if not self._unplayed or self._waiting or self._paused or len(self._asked) >= self._limit:
            return False
        # A player's next game waits for the notes of its last.
        players = self._players(self._unplayed[0]) if self._noting else set()
        return all(map(players.isdisjoint, self._noting.values()))

    def _players(self, trial: Trial) -> set[tuple[str, str]]:
        return {(trial.arm, actor.name) for actor in self._cast.seat(trial)[1].values() if actor.keeps_notes}

    def _begin(self, progress: Callable[[], object]) -> None:
        """Starts the next game, or plays all that are left if they can be shared out."""
        folder, trials = self._folder, self._unplayed
        workers = cores.workers_for(len(trials), self._limit) if self._shareable else 0
        if workers < 2 or any(folder.has_begun(trial.name) for trial in trials):
            trial = trials.popleft()
            setup, actors = self._cast.seat(trial)
            if any(actor.keeps_notes for actor in actors.values()):
                setup = with_notes(setup, self._notes[trial.arm])
                self._noting[trial.name] = self._players(trial)
            match = Match(trial.name, setup, actors)
            self._advance(match, match.begin())
            return
        for game in cores.play_all(self._cast, folder, list(trials), workers, lambda: bool(self._paused)):
            trials.popleft()
            folder.save_game(game.name, game.lines, game.repairs)
            folder.finish(game.name, game.transcript)
            self.games += 1
            progress()

    def _may_ask(self) -> bool:
        if self._paused or len(self._asked) >= self._limit:
            return False
        if self._budget is None or self._budget.allows(self.bill, len(self._asked)):
            return True
        if reason := self._budget.stop_reason(self.bill):
            self.pause(reason)
        return False

    def _collect(self, future: Future[Reply]) -> None:
        request = self._asked.pop(future)
        try:
            reply = future.result()
        except NoMove as error:  # the model's own doing, and so one of its tries
            model, cut = request.actor.brain.model, isinstance(error, CutOff)
            reply = Reply("", model, error.usage.tokens, error.usage, cut=cut)
        except BrainError as error:
            trouble = "is out of credit or usage" if isinstance(error, OutOfUsage) else "gave no reply"
            return self._failed(request, f"{trouble}: {error}", error.usage)
        if reply.warning:  # it would measure the server and not the model
            return self._failed(request, f"did not get its whole letter: {reply.warning}", reply.usage)
        self._folder.save(request, reply)
        self._spend(request, reply.usage)
        return self._advance(request.match, request.match.take(request, reply))

    def _failed(self, request: Request, what: str, usage: Usage) -> None:
        self.pause(f"{request.actor.brain.model} {what}")
        if usage != NO_USAGE:
            self._folder.save_failure(request, usage)
            self._spend(request, usage)

    def _spend(self, request: Request, usage: Usage) -> None:
        self.bill.add(request.match.name, request.actor.brain.model, usage)
        if self._budget:
            self._budget.note(usage)

    def _advance(self, match: Match, requests: list[Request]) -> None:
        """Plays on for as long as every reply is saved or scripted."""
        folder, seconds = self._folder, match.seconds
        for request in requests:  # which grows as it is walked
            if not (reply := folder.saved(request)):
                if not request.actor.scripted:
                    self._waiting.append(request)
                    continue
                reply = request.actor.brain.reply(request.question, seconds)
                folder.save(request, reply)
            requests += match.take(request, reply)
        if match.finished:
            folder.finish(match.name, match.table.transcript, match.notes)
            if self._noting.pop(match.name, None):
                self._notes[Trial.named(match.name).arm] |= match.notes
            self.games += 1

    def _report(self) -> Report:
        folder = self._folder
        replies, repairs = (
            sum(map(counts.__getitem__, self._names)) for counts in (folder.replies, folder.repairs)
        )
        paused = self._paused if self.games < self.planned else None
        return Report(self.games, self.planned, replies, repairs, self.bill.total.tokens, paused)
