import json
import time
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json
from referee.cli.shell import printable


def backup(
    target: Annotated[
        str, typer.Argument(metavar="PATH", help="The file to write, or a folder for one named by the time.")
    ],
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Copy the database, safely while the referee runs.

    The copy holds the secrets of games in play, and no key or password. No referee runs on it until
    `referee recover` has.
    """
    from referee.operations.backup import back_up
    from referee.settings.referee import load_settings

    data = load_settings(config).data
    if target.endswith("/"):
        Path(target).mkdir(mode=0o700, parents=True, exist_ok=True)
    file = back_up(data, Path(target), time.time())
    typer.echo(
        json.dumps({"file": str(file), "bytes": file.stat().st_size}) if as_json else printable(str(file))
    )
