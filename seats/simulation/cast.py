"""Who sits where in each game of an experiment."""

from typing import NamedTuple

from referee.games import GAMES
from referee.table.play import digest
from referee.table.setup import Player, Setup, seating
from seats.brains.brain import Brain
from seats.brains.factory import make_brain
from seats.simulation.experiment import Experiment, Trial

EPOCH = 1_767_225_600  # a simulation's clock starts at 2026-01-01, so that its transcripts repeat


class Actor(NamedTuple):
    brain: Brain
    player: Player
    scripted: bool


class Cast:
    def __init__(self, experiment: Experiment) -> None:
        """Makes each brain once, so that a missing key or program shows before anything is played."""
        self._experiment = experiment
        self._brains: dict[tuple[int, str | None], Brain] = {}
        self._actors: dict[tuple[int, str | None], Actor] = {}
        for place in range(len(experiment.line_up)):
            self._actor(place, experiment.personas[0] if experiment.personas else None)

    def seat(self, trial: Trial) -> tuple[Setup, dict[str, Actor]]:
        """Players draw their code names, and personas move on by one code name with each pair."""
        experiment, personas = self._experiment, self._experiment.personas
        options = experiment.arm_options[trial.arm]
        seed = digest(["simulation", experiment.seed, trial.pair])
        places = {_ref(place): place for place in range(options["seats"])}
        actors = {
            seat: self._actor(places[ref], personas[(n + trial.pair) % len(personas)] if personas else None)
            for n, (seat, ref) in enumerate(seating(seed, places).items())
        }
        setup = Setup(
            game=experiment.game,
            rules=GAMES[experiment.game].rules,
            options=options,
            seed=seed,
            secret=f"keys {seed}",
            seats={seat: actor.player for seat, actor in actors.items()},
            started=EPOCH + trial.pair,
            experiment={"name": experiment.name, "arm": trial.arm, "pair": trial.pair}
            if experiment.arms
            else None,
        )
        return setup, actors

    def _actor(self, place: int, persona: str | None) -> Actor:
        if (place, persona) not in self._actors:
            line_up = self._experiment.line_up
            entry = place % len(line_up)
            settings = line_up[entry]
            if settings.takes_persona and not settings.persona_name:
                settings = settings.model_copy(update={"persona": persona})
            if (kind := (entry, settings.persona_name)) not in self._brains:
                self._brains[kind] = make_brain(settings)
            brain = self._brains[kind]
            name = f"{brain.model} {place + 1}"
            player = Player(
                address=str(place),
                id=name,
                name=name,
                ref=_ref(place),
                model=brain.model,
                model_declared=False,
                persona=settings.persona_name,
            )
            self._actors[place, persona] = Actor(brain, player, settings.kind == "scripted")
        return self._actors[place, persona]


def _ref(place: int) -> str:
    return f"0x{place + 1:064x}"
