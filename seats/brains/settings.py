"""A brain as a TOML table or as one word."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, HttpUrl, model_validator

from referee.errors import UserError
from referee.mail.settings import Variable
from referee.table.play import MODEL_LIMIT
from seats.brains.usage import Prices

Strategy = Literal["random", "loyal", "betrayer", "quiet", "careless"]
Preset = Literal["claude", "codex", "antigravity", "gemini"]

_PROMPTED = {"model", "persona", "persona_file", "prices"}
_ENDPOINT = _PROMPTED | {"base_url", "key_env", "reasoning_effort", "max_tokens", "temperature"}
_SETTINGS = {
    "scripted": {"strategy", "seed"},
    "openai": _ENDPOINT,
    "anthropic": _ENDPOINT,
    "command": _PROMPTED | {"preset", "argv", "pass_env", "reasoning_effort"},
    "function": {"model", "file", "function", "prices"},
}
_OUR_VARIABLES = ("SEAT_", "SEATS_", "REFEREE_")
PERSONAS = Path(__file__).parent.parent / "personas"  # text files that tell a model who to be
PERSONA_LIMIT = 20_000


def shipped_persona(name: str) -> Path:
    files = {file.stem: file for file in sorted(PERSONAS.glob("*.txt"))}
    if name not in files:
        raise ValueError(f"the personas are {', '.join(files)}; name a file of your own with persona_file")
    return files[name]


def read_persona(file: Path) -> str:
    try:
        text = file.read_text(encoding="utf-8-sig").strip()
    except FileNotFoundError:
        raise UserError(f"there is no persona file {file}") from None
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text; save it as UTF-8") from None
    if len(text) > PERSONA_LIMIT:
        raise UserError(f"{file} is too long for a persona; the limit is {PERSONA_LIMIT} characters")
    return text


def _url(url: str) -> str:
    try:
        return str(HttpUrl(url))
    except ValueError:
        raise ValueError("must be a URL such as http://127.0.0.1:8080/v1") from None


def _not_ours(name: str) -> str:
    if name.startswith(_OUR_VARIABLES):
        raise ValueError(
            "no brain gets a variable of the seat or the referee: they hold wallet and mail secrets"
        )
    return name


Persona = Annotated[str, AfterValidator(lambda name: shipped_persona(name).stem)]
_Url = Annotated[str, AfterValidator(_url)]
_Variable = Annotated[Variable, AfterValidator(_not_ours)]


class BrainSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    kind: Literal["scripted", "openai", "anthropic", "command", "function"] = Field(
        "scripted", description="What plays: a script, an endpoint in either format, a program or a function."
    )

    strategy: Strategy = Field("loyal", description="How a script plays.")
    seed: int = Field(0, description="Varies a script's choices.")

    model: str | None = Field(
        None, min_length=1, max_length=MODEL_LIMIT, description="The model to ask for, and to record."
    )
    persona: Persona | None = Field(None, description="One of the shipped personas, such as diplomat.")
    persona_file: Path | None = Field(None, description="A text file with a persona of your own.")
    prices: Prices | None = Field(None, description="What tokens cost, where the provider does not say.")

    base_url: _Url | None = Field(None, description="The endpoint's address, if it is not the maker's own.")
    key_env: _Variable | None = Field(None, description="The environment variable that holds its key.")
    reasoning_effort: str | None = Field(
        None, pattern=r"^[\w-]+$", description="How hard an endpoint or a preset thinks, such as low."
    )
    max_tokens: int | None = Field(None, ge=1, description="The most that an endpoint writes in one reply.")
    temperature: float | None = Field(None, ge=0, description="An endpoint's sampling temperature.")

    preset: Preset | None = Field(None, description="An agent program to run on your own login.")
    argv: list[str] | None = Field(None, min_length=1, description="A program of your own, with arguments.")
    pass_env: list[_Variable] = Field([], description="Further environment variables that the program gets.")

    file: Path | None = Field(None, description="The Python file that holds the function.")
    function: str = Field("play", description="The function's name.")

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if stray := self.model_dump(exclude_defaults=True).keys() - _SETTINGS[self.kind] - {"kind"}:
            raise ValueError(f"a brain of kind {self.kind!r} has no setting {', '.join(sorted(stray))}")
        if self.is_endpoint and not self.model:
            raise ValueError(f"a brain of kind {self.kind!r} needs a model")
        if self.kind == "command" and bool(self.preset) == bool(self.argv):
            raise ValueError("a brain of kind 'command' needs either preset or argv")
        if self.kind == "command" and self.reasoning_effort and self.preset in (None, "gemini"):
            raise ValueError(
                "only the presets claude, codex and antigravity have an option for reasoning_effort"
            )
        if self.kind == "function" and not self.file:
            raise ValueError("a brain of kind 'function' needs a file")
        if self.persona and self.persona_file:
            raise ValueError("give persona or persona_file, not both")
        return self

    @property
    def is_endpoint(self) -> bool:
        return "base_url" in _SETTINGS[self.kind]

    @property
    def model_name(self) -> str:
        """What records call it."""
        if self.kind == "scripted":
            return f"scripted-{self.strategy}"
        own = f"{self.file.name}:{self.function}" if self.file else Path((self.argv or [""])[0]).name
        return (self.model or self.preset or own)[:MODEL_LIMIT]

    @property
    def takes_persona(self) -> bool:
        return "persona" in _SETTINGS[self.kind]

    @property
    def persona_name(self) -> str | None:
        return self.persona_file.stem if self.persona_file else self.persona

    @property
    def persona_text(self) -> str:
        file = shipped_persona(self.persona) if self.persona else self.persona_file
        return read_persona(file) if file else ""


def parse_brain(text: str) -> BrainSettings:
    """A strategy, a preset, or FILE.py:FUNCTION."""
    table: dict[str, Any]
    file, _, function = text.rpartition(":")
    if text in get_args(Strategy):
        table = {"strategy": text}
    elif text in get_args(Preset):
        table = {"kind": "command", "preset": text}
    elif file.endswith(".py") and function:
        table = {"kind": "function", "file": file, "function": function}
    elif text.endswith(".py"):
        table = {"kind": "function", "file": text}
    else:
        words = ", ".join((*get_args(Strategy), *get_args(Preset)))
        raise UserError(f"there is no brain {text!r}; write one of {words}, or FILE.py:FUNCTION")
    return BrainSettings(**table)
