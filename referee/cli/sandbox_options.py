"""What `referee demo`, `referee sandbox` and `seats show` share."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

Game = Annotated[str | None, typer.Option(metavar="NAME", help="The game to play, if not the default one.")]
Port = Annotated[int, typer.Option(min=0, max=65_535, help="The site's port on this machine; 0 picks one.")]
Real = Annotated[bool, typer.Option("--real", help="Use a real mail server and node: Cyrus and anvil.")]
Data = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where to keep its files. By default, a new folder.")
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", "-o", metavar="NAME=VALUE", help="A game option, such as rounds=2."),
]


def game_options(given: list[str] | None) -> dict[str, Any]:
    """The lobby checks the names and the values."""
    options = {}
    for option in given or ():
        name, _, value = map(str.strip, option.partition("="))
        try:
            options[name] = tomllib.loads(f"value = {value}")["value"]
        except (tomllib.TOMLDecodeError, RecursionError):
            options[name] = value
    return options
