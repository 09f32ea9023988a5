"""An experiment, and the games that it stands for.

The games of a pair share their seed, and so their roles and seating. They differ only in what their
arms set: options, brains, personas or long-term notes.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from referee.games import DEFAULT_GAME, GAMES
from referee.lobby.settings import GameName
from referee.settings.files import load_toml, mistakes
from referee.table.play import digest
from seats.brains.settings import BrainSettings, Persona, parse_brain, read_persona, shipped_persona
from seats.brains.usage import Budget

EXAMPLES = Path(__file__).parent
LINE_UP = "loyal betrayer loyal random loyal quiet betrayer loyal"
SOLE_ARM = "game"
# Of a run's folder. In format 1 every game had the same line-up, and the seed alone seated it. Up to format 2
# every reply was a text, and transcripts had their first format.
FORMAT = 3

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$")]  # it becomes part of file names


class Trial(NamedTuple):
    """One game of an experiment."""

    arm: str
    pair: int

    @property
    def name(self) -> str:
        return f"{self.arm}-{self.pair:05}"

    @classmethod
    def named(cls, name: str) -> Self:
        arm, _, pair = name.rpartition("-")
        return cls(arm, int(pair))


def _checked_budget(given: object) -> str | None:
    if given is None:
        return None
    Budget.parse(given)
    return str(given)


Amount = Annotated[str | None, BeforeValidator(_checked_budget)]
Personas = list[Persona]
Notes = bool | list[str]  # whether all players carry notes from game to game, or the models that do


class Arm(BaseModel):
    """What it does not set is the experiment's. Any other field is an option of the game."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    brains: list[BrainSettings] | None = Field(None, description="The brains of this arm.")
    personas: Personas | None = Field(None, description="The personas of this arm.")
    long_term_notes: Notes | None = Field(None, description="Who keeps long-term notes in this arm.")


class Plan(NamedTuple):
    """How one arm is played."""

    line_up: list[BrainSettings]
    personas: list[str]
    notes: Notes

    def keeps_notes(self, brain: BrainSettings) -> bool:
        return self.notes if isinstance(self.notes, bool) else brain.model_name in self.notes

    def identity(self) -> dict[str, Any]:
        return {
            "brains": digest([_essence(brain) for brain in self.line_up]),
            "personas": digest([read_persona(shipped_persona(name)) for name in self.personas]),
            "long_term_notes": self.notes,
        }


class Experiment(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    name: str = Field("simulation", min_length=1, max_length=100, description="What reports call it.")
    game: GameName = Field(DEFAULT_GAME, description="The game to play.")
    games: int = Field(1, ge=1, le=1_000_000, description="Games in each arm.")
    seed: int = Field(0, description="Draws seats and roles.")
    options: dict[str, Any] = Field({}, description="The game's options, for every arm.")
    arms: dict[Name, Arm] = Field({}, description="The variants to compare, each with what it changes.")
    brains: list[BrainSettings] = Field([], max_length=100, description="Who plays; scripts by default.")
    personas: Personas = Field([], description="Shipped personas, dealt in turn to the models' seats.")
    long_term_notes: Notes = Field(False, description="True, or the models that keep notes between games.")
    concurrency: int | None = Field(None, ge=1, le=1000, description="Replies awaited at once.")
    budget: Amount = Field(None, description="Pause when this is spent: tokens, or dollars such as $5.")

    @model_validator(mode="after")
    def _fits_its_game(self) -> Self:
        try:
            _ = self.arm_options
        except ValidationError as error:
            raise ValueError(f"in the options of {self.game}, {mistakes(error)}") from None
        for arm, plan in self.plans.items():
            models = [brain.model_name for brain in plan.line_up]
            if len(models) != len(next(iter(self.plans.values())).line_up):
                raise ValueError(f"every arm needs as many brains as the others, and {arm} has {len(models)}")
            if plan.notes and not GAMES[self.game].remembers:
                raise ValueError(f"{GAMES[self.game].title} has no long-term notes")
            if isinstance(plan.notes, list) and not set(plan.notes) <= set(models):
                raise ValueError(f"long_term_notes may name only the models that play: {', '.join(models)}")
        return self

    @cached_property
    def arm_options(self) -> dict[str, dict[str, Any]]:
        """Every option of each arm, defaults too."""
        model = GAMES[self.game].options
        arms = {name: arm.model_extra or {} for name, arm in self.arms.items()} or {SOLE_ARM: {}}
        return {arm: model.model_validate(self.options | own).model_dump() for arm, own in arms.items()}

    @cached_property
    def plans(self) -> dict[str, Plan]:
        """A line-up may have fewer brains than a table has seats, or more."""
        return {
            name: Plan(
                arm.brains or self.brains or [parse_brain(strategy) for strategy in LINE_UP.split()],
                self.personas if arm.personas is None else arm.personas,
                self.long_term_notes if arm.long_term_notes is None else arm.long_term_notes,
            )
            for name, arm in (self.arms or {SOLE_ARM: Arm()}).items()
        }

    @property
    def every_brain(self) -> list[BrainSettings]:
        return [brain for plan in self.plans.values() for brain in plan.line_up]

    @cached_property
    def varies(self) -> list[str]:
        """What the arms differ in, besides options."""
        parts: dict[str, Callable[[Plan], object]] = {
            "model": lambda plan: [brain.model_name for brain in plan.line_up],
            "persona": lambda plan: [plan.personas, [brain.persona_name for brain in plan.line_up]],
            "notes": lambda plan: [plan.keeps_notes(brain) for brain in plan.line_up],
        }
        return [
            name for name, part in parts.items() if len({digest(part(p)) for p in self.plans.values()}) > 1
        ]

    def trials(self) -> Iterator[Trial]:
        """Interleaved, so that a provider's bad hour, or a pause, falls on all arms alike."""
        return (Trial(arm, pair) for pair in range(1, self.games + 1) for arm in self.arm_options)

    def identity(self) -> dict[str, Any]:
        """All that shapes a game. The number of games, the budget, keys and prices are no part of it."""
        plans = {arm: plan.identity() for arm, plan in self.plans.items()}
        first = plans[min(plans)]
        return {
            "format": FORMAT,
            "name": self.name,
            "game": self.game,
            "rules": GAMES[self.game].rules,
            "seed": self.seed,
            "options": self.arm_options,
            **first,
            "arms": {arm: plan for arm, plan in plans.items() if plan != first},
        }

    def differences(self, identity: Mapping[str, Any]) -> list[str]:
        """The parts in which a stored identity is not ours. What its release did not have is the default."""
        stored = {"long_term_notes": False, "arms": {}, **identity, "format": FORMAT}
        with suppress(ValidationError):
            model, arms = GAMES[self.game].options, stored["options"].items()
            stored["options"] = {arm: model.model_validate(own).model_dump() for arm, own in arms}
        return [part for part, ours in self.identity().items() if stored.get(part) != ours]


def _essence(brain: BrainSettings) -> list[Any]:
    settings = brain.model_dump(
        exclude_defaults=True, exclude={"key_env", "pass_env", "file", "persona_file", "prices"}
    )
    return [settings, brain.persona_text, brain.file and brain.file.read_bytes().hex()]


def read_experiment(file: Path) -> Experiment:
    """From a file, or by the name of a shipped example."""
    examples = {Path(example.stem): example for example in EXAMPLES.glob("*.toml")}
    experiment = load_toml(Experiment, file if file.is_file() else examples.get(file, file))
    if "name" not in experiment.model_fields_set:
        experiment.name = file.stem
    return experiment
