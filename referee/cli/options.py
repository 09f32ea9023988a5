"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_CONFIG = Path("referee.toml")

Config = Annotated[Path, typer.Option("--config", envvar="REFEREE_CONFIG", help="The configuration file.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Log every step, not only trouble.")]

# For the local worlds of `demo`, `sandbox` and `rehearse`.
Game = Annotated[str | None, typer.Option(metavar="NAME", help="The game to play, if not the default one.")]
Real = Annotated[bool, typer.Option("--real", help="Use a real mail server and node: Cyrus and anvil.")]
Data = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where to keep its files. By default, a new folder.")
]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", "-o", metavar="NAME=VALUE", help="A game option, such as rounds=2."),
]
