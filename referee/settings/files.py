"""Reading a TOML file into a model, with each mistake named."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from referee.errors import UserError
from referee.mail.settings import MailSettings
from referee.toml_file import BACKSLASH, read_toml

Model = TypeVar("Model", bound=BaseModel)
Place = tuple[int | str, ...]

PREFIX = "REFEREE_"
NO_SUCH = "there is no such setting"


class FileAndEnvironment(BaseSettings):
    """Settings that come from the file, and over it from the environment."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_nested_delimiter="__", hide_input_in_errors=True)

    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[PydanticBaseSettingsSource, ...]:
        return sources["env_settings"], sources["init_settings"]


def has_settings(file: Path) -> bool:
    """The environment alone will do if it names a mailbox. A file that was asked for by name must exist."""
    named = {name.upper() for name in os.environ} & {f"{PREFIX}MAIL", f"{PREFIX}MAIL__ADDRESS"}
    return file.exists() or (file == Path("referee.toml") and bool(named))


def load_toml(model: Callable[..., Model], file: Path) -> Model:
    """Relative paths in the file are taken from its own folder, so cron's directory does not matter."""
    reads_environment = isinstance(model, type) and issubclass(model, FileAndEnvironment)
    environment_alone = reads_environment and not file.exists() and has_settings(file)
    try:
        loaded = model(**({} if environment_alone else read_toml(file)))
    except ValidationError as error:
        raise UserError(
            f"{'the environment' if environment_alone else file}: {mistakes(error, model)}"
        ) from None
    _anchor(loaded, file)
    return loaded


def mistakes(error: ValidationError, model: object = None) -> str:
    """Each setting that is wrong, and how; never its value, which may be a secret."""
    named = ((_name(place, model), what) for place, what in explained(error, model))
    return "; ".join(f"{name}: {what}" if name else what for name, what in named)


def explained(error: ValidationError, model: object) -> Iterator[tuple[Place, str]]:
    for mistake in error.errors():
        place, what = mistake["loc"], mistake["msg"].removeprefix("Value error, ")
        if mistake["type"] == "extra_forbidden":
            what = NO_SUCH + _hint(place, model)
        elif mistake["type"] == "missing":
            what = "this setting is needed"
        elif mistake["type"] == "model_type":
            what = "this must be a [section] of settings"
        yield tuple(part for part in place if part != "[key]"), what


def did_you_mean(word: str, names: Iterable[str]) -> str:
    """Words to append to a refusal; none if no name is near."""
    near = get_close_matches(word, list(names), n=1)
    return f" (did you mean {near[0]}?)" if near else ""


def setting_paths(model: object) -> Iterator[tuple[str, ...]]:
    """Every setting of a model and of its sections, but not of sections that the user names."""
    for name, inner in _fields(model).items():
        yield (name,)
        yield from ((name, *path) for path in setting_paths(inner))


def _hint(place: Place, model: object) -> str:
    """TOML puts a line in the section above it, so a right name is often in the wrong section."""
    word, section = str(place[-1]).lower(), model
    for part in place[:-1]:
        section = _fields(section).get(str(part)) or _item(section)
    homes = [path[:-1] for path in setting_paths(model) if path[-1] == word]
    if homes and word not in _fields(section):
        where = (f"under [{'.'.join(home)}]" if home else "above the first section" for home in homes)
        return f" (it belongs {' or '.join(where)})"
    return did_you_mean(word, _fields(section))


def _fields(kind: Any) -> dict[str, Any]:
    """The fields of the model that an annotation stands for, each with its own annotation."""
    if isinstance(kind, type) and not get_origin(kind) and issubclass(kind, BaseModel):
        return {name: field.annotation for name, field in kind.model_fields.items()}
    if get_origin(kind) in (dict, list, tuple):
        return {}
    return next(filter(None, map(_fields, get_args(kind))), {})


def _item(kind: Any) -> Any:
    """What a dictionary or a list holds."""
    if get_origin(kind) in (dict, list):
        return get_args(kind)[-1]
    return next(filter(None, map(_item, get_args(kind))), None)


def _name(place: Place, model: object) -> str:
    """The environment overrides the file, so a mistake in a setting that it holds is its own."""
    name = ".".join(map(str, place))
    if prefix := getattr(model, "model_config", {}).get("env_prefix"):
        variable = (prefix + "__".join(map(str, place))).upper()
        if variable in map(str.upper, os.environ):
            return f"{name}, from the environment's {variable}"
    return name


def _anchor(value: Any, file: Path) -> None:
    if isinstance(value, MailSettings):
        value.anchor(file.absolute().parent)
    if isinstance(value, BaseModel):
        for name in type(value).model_fields:
            if isinstance(part := getattr(value, name), Path):
                if re.search(r"[\b\t\n\f\r]", str(part)):  # as in "C:\new", which is valid TOML
                    raise UserError(f"{file}: {name}: {BACKSLASH}")
                expanded = os.path.expanduser(part)  # noqa: PTH111 (Path raises on "~nobody")
                vars(value)[name] = file.absolute().parent / expanded
            else:
                _anchor(part, file)
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            _anchor(part, file)
