"""An experiment, and the games that it stands for.

Arms differ in game options alone. Seed, seating, brains and personas are shared by the games of a
pair, so no arm can be played by another model than its partner.
"""

from collections.abc import Iterator, Mapping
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
    field_validator,
    model_validator,
)

from referee.games import DEFAULT_GAME, GAMES
from referee.lobby.settings import GameName
from referee.settings.files import load_toml, mistakes
from referee.table.play import digest
from seats.brains.personas import read_persona, shipped_persona
from seats.brains.settings import BrainSettings, parse_brain
from seats.brains.usage import Budget

EXAMPLES = Path(__file__).parent
LINE_UP = "loyal betrayer loyal random loyal quiet betrayer loyal"
SOLE_ARM = "game"
FORMAT = 2  # of a run's folder. In format 1 every game had the same line-up, and the seed alone seated it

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


class Experiment(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    name: str = Field("simulation", min_length=1, max_length=100)
    game: GameName = DEFAULT_GAME
    games: int = Field(1, ge=1, le=1_000_000)  # in each arm
    seed: int = 0
    options: dict[str, Any] = {}
    arms: dict[Name, dict[str, Any]] = {}
    brains: list[BrainSettings] = Field([], max_length=100)
    personas: list[str] = []
    long_term_notes: bool = False  # carried from game to game
    concurrency: int | None = Field(None, ge=1, le=1000)
    budget: Annotated[str | None, BeforeValidator(_checked_budget)] = None  # tokens, or dollars such as "$5"

    @field_validator("personas")
    @classmethod
    def _personas_exist(cls, personas: list[str]) -> list[str]:
        for persona in personas:
            shipped_persona(persona)
        return personas

    @model_validator(mode="after")
    def _fits_its_game(self) -> Self:
        try:
            _ = self.arm_options
        except ValidationError as error:
            raise ValueError(f"in the options of {self.game}, {mistakes(error)}") from None
        if self.long_term_notes and not GAMES[self.game].remembers:
            raise ValueError(f"{GAMES[self.game].title} has no long-term notes")
        return self

    @cached_property
    def arm_options(self) -> dict[str, dict[str, Any]]:
        """Every option of each arm, defaults too."""
        model = GAMES[self.game].options
        arms = self.arms or {SOLE_ARM: {}}
        return {arm: model.model_validate(self.options | own).model_dump() for arm, own in arms.items()}

    @cached_property
    def line_up(self) -> list[BrainSettings]:
        """There may be fewer than a table has seats, or more."""
        return self.brains or [parse_brain(strategy) for strategy in LINE_UP.split()]

    def trials(self) -> Iterator[Trial]:
        """Interleaved, so that a provider's bad hour, or a pause, falls on all arms alike."""
        return (Trial(arm, pair) for pair in range(1, self.games + 1) for arm in self.arm_options)

    def identity(self) -> dict[str, Any]:
        """All that shapes a game. The number of games, the budget, keys and prices are no part of it."""
        return {
            "format": FORMAT,
            "name": self.name,
            "game": self.game,
            "rules": GAMES[self.game].rules,
            "seed": self.seed,
            "options": self.arm_options,
            "brains": digest([_essence(brain) for brain in self.line_up]),
            "personas": digest([read_persona(shipped_persona(name)) for name in self.personas]),
            "long_term_notes": self.long_term_notes,
        }

    def differences(self, identity: Mapping[str, Any]) -> list[str]:
        """The parts in which a stored identity is not ours. What its release did not have is the default."""
        stored = {"long_term_notes": False, **identity, "format": FORMAT}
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
