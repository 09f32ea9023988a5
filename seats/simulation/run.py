"""Playing an experiment to its end, or to a pause.

One thread writes every file, and plays every table that has a model at it. Others only wait for replies.
"""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from seats.brains.asker import Asker
from seats.brains.brain import BrainError, CutOff, NoMove, OutOfUsage, Reply
from seats.brains.usage import NO_USAGE, Bill, Budget, Usage, priced
from seats.simulation import cores
from seats.simulation.cast import Cast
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
        self._cast = Cast(experiment)
        self._folder = Folder(out, experiment)
        self._cast.follow(self._folder.identity)
        kinds = {brain.kind for brain in experiment.every_brain}
        self._shareable = kinds == {"scripted"} and not any(plan.notes for plan in experiment.plans.values())
        at_once = experiment.concurrency or (COMMAND_CONCURRENCY if "command" in kinds else CONCURRENCY)
        self._names = [trial.name for trial in experiment.trials()]
        self._unplayed = deque(t for t in experiment.trials() if t.name not in self._folder.finished)
        self._noting: dict[str, set[tuple[str, str]]] = {}  # by game in play: its arm with each player
        self.planned = len(self._names)
        self.games = self.planned - len(self._unplayed)
        self.bill = bill_of(self._folder, self._cast, self._folder.usages)
        budget = Budget.parse(experiment.budget) if experiment.budget else None
        self.asker = Asker[Request](at_once, budget, self.bill)

    def play(self, progress: Callable[[], object] = lambda: None) -> Report:
        with closing(folder := self._folder):
            for request, future in self.asker.answers(Request.ask, lambda: self._begin(progress)):
                self._collect(request, future)
                progress()
        replies = sum(folder.replies[name] for name in self._names)
        repairs = sum(folder.repairs[name] for name in self._names)
        paused = self.asker.paused if self.games < self.planned else None
        return Report(self.games, self.planned, replies, repairs, self.bill.total.tokens, paused)

    def _begin(self, progress: Callable[[], object]) -> bool:
        """Starts the next game if it may start, or plays all that are left if they can be shared out."""
        folder, trials = self._folder, self._unplayed
        workers = cores.workers_for(len(trials), self.asker.at_once) if self._shareable else 0
        if workers > 1 and not any(trial.name in folder.replies for trial in trials):
            for game in cores.play_all(self._cast, folder, list(trials), workers, lambda: self.asker.paused):
                trials.popleft()
                folder.save_game(game.name, game.lines, game.repairs)
                folder.finish(game.name, game.transcript)
                self.games += 1
                progress()
            return True
        if not trials:
            return False
        trial = trials[0]
        setup, actors = self._cast.seat(trial, lambda player: folder.notes[trial.arm].get(player, ""))
        noting = {(trial.arm, actor.name) for actor in actors.values() if actor.keeps_notes}
        if not all(map(noting.isdisjoint, self._noting.values())):
            return False  # a player's next game waits for the notes of its last
        self._noting[trial.name] = noting
        match = Match(trials.popleft().name, setup, actors)
        self._advance(match, match.begin())
        progress()
        return True

    def _collect(self, request: Request, future: Future[Reply]) -> None:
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
        self.asker.spend(request.match.name, request.actor.brain.model, reply.usage)
        return self._advance(request.match, request.match.take(request, reply))

    def _failed(self, request: Request, what: str, usage: Usage) -> None:
        self.asker.pause(f"{request.actor.brain.model} {what}")
        if usage != NO_USAGE:
            self._folder.save_failure(request, usage)
            self.asker.spend(request.match.name, request.actor.brain.model, usage)

    def _advance(self, match: Match, requests: list[Request]) -> None:
        """Plays on for as long as every reply is saved or scripted."""
        folder = self._folder
        for request in requests:  # which grows as it is walked
            if not (reply := folder.saved(request)):
                if not request.actor.scripted:
                    self.asker.waiting.append(request)
                    continue
                reply = request.ask()
                folder.save(request, reply)
            requests += match.take(request, reply)
        if match.finished:
            folder.finish(match.name, match.table.transcript, match.notes)
            del self._noting[match.name]
            self.games += 1
