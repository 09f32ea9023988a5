"""Who sits where in each game of an experiment."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from referee.games import GAMES
from referee.table.play import digest, draw
from referee.table.setup import FORMAT, Player, Setup, seating
from seats.brains.brain import Brain
from seats.brains.factory import make_brain
from seats.brains.settings import BrainSettings
from seats.env.env import EPOCH, refs
from seats.simulation.experiment import Experiment, Trial
from seats.simulation.schedule import Schedule

Notes = Callable[[str], str]  # a player's long-term notes


class Actor(NamedTuple):
    brain: Brain
    name: str  # of the player. A brain with two seats at a table is two players
    settings: BrainSettings
    keeps_notes: bool  # from game to game

    @property
    def scripted(self) -> bool:
        return self.settings.kind == "scripted"


class Cast:
    def __init__(self, experiment: Experiment, make: Callable[[BrainSettings], Brain] = make_brain) -> None:
        """Makes each brain once, so that a missing key or program shows before anything is played."""
        self._experiment, self._make, self._game = experiment, make, GAMES[experiment.game]
        self._brains: dict[str, Brain] = {}  # by their settings
        self._actors: dict[tuple[str, int, str | None], Actor] = {}
        self._schedules: dict[tuple[str, ...], Schedule] = {}
        self.follow(experiment.identity())
        for arm, plan in experiment.plans.items():
            for number in range(len(plan.line_up)):
                self._actor(arm, number, plan.personas[0] if plan.personas else None)

    def follow(self, identity: Mapping[str, Any]) -> None:
        """A folder's games go on as they began: with its options, and its format's way of seating."""
        self._options = identity["options"]
        self._parsed = {arm: self._game.options.model_validate(own) for arm, own in self._options.items()}
        self._format = identity.get("format", 1)

    def seat(self, trial: Trial, notes: Notes = lambda _: "") -> tuple[Setup, dict[str, Actor]]:
        """Personas move on by one code name with each pair."""
        experiment, personas = self._experiment, self._experiment.plans[trial.arm].personas
        options = self._options[trial.arm]
        seed = digest(["simulation", experiment.seed, trial.pair])
        seated = seating(seed, refs(options["seats"]))
        if self._format > 1:
            numbers = self._numbers(trial, seed, list(seated))
        else:
            numbers = {seat: int(ref, 16) - 1 for seat, ref in seated.items()}
        actors = {
            seat: self._actor(
                trial.arm, numbers[seat], personas[(n + trial.pair) % len(personas)] if personas else None
            )
            for n, seat in enumerate(seated)
        }
        label = {"name": experiment.name, "arm": trial.arm, "pair": trial.pair}
        label |= {"varies": experiment.varies} if experiment.varies else {}
        setup = Setup(
            game=experiment.game,
            rules=self._game.rules,
            options=options,
            seed=seed,
            secret=f"keys {seed}",
            seats={seat: _player(actor, seat, seated[seat], notes) for seat, actor in actors.items()},
            started=EPOCH + trial.pair,
            experiment=label if experiment.arms else None,
            format=FORMAT if self._format > 2 else 1,
        )
        return setup, actors

    def _numbers(self, trial: Trial, seed: str, seats: list[str]) -> dict[str, int]:
        """The player in each seat. The seed deals the roles, and the schedule then says who gets which.

        In a game without roles it shares out the code names.
        """
        game, brains = self._game, len(self._experiment.plans[trial.arm].line_up)
        roles = game.roles(game.start(self._parsed[trial.arm], partial(draw, seed))[0])
        places = sorted((roles.get(seat, seat), seat) for seat in seats)
        if (dealt := tuple(role for role, _ in places)) not in self._schedules:
            self._schedules[dealt] = Schedule(brains, dealt, self._experiment.seed)
        numbers, seated = {}, Counter[int]()
        for (_, seat), brain in zip(places, self._schedules[dealt].game(trial.pair - 1), strict=True):
            numbers[seat] = brain + brains * seated[brain]
            seated[brain] += 1
        return numbers

    def _actor(self, arm: str, number: int, persona: str | None) -> Actor:
        if (arm, number, persona) not in self._actors:
            plan = self._experiment.plans[arm]
            settings = plan.line_up[number % len(plan.line_up)]
            if settings.takes_persona and not settings.persona_name:
                settings = settings.model_copy(update={"persona": persona})
            if (kind := settings.model_dump_json()) not in self._brains:
                self._brains[kind] = self._make(settings)
            name, notes = f"{settings.model_name} {number + 1}", plan.keeps_notes(settings)
            self._actors[arm, number, persona] = Actor(self._brains[kind], name, settings, notes)
        return self._actors[arm, number, persona]


def _player(actor: Actor, seat: str, ref: str, notes: Notes) -> Player:
    name, model, persona = actor.name, actor.brain.model, actor.settings.persona_name
    memory = notes(name) if actor.keeps_notes else ""
    return Player(seat, name, name, ref, model=model, model_declared=False, persona=persona, memory=memory)
