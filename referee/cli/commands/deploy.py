from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json


def deploy(
    again: Annotated[
        bool, typer.Option("--again", help="Deploy a new pot, though this key has deployed one before.")
    ] = False,
    move: Annotated[
        bool,
        typer.Option("--move", help="Move a drained referee to a new pot or key, and keep all its records."),
    ] = False,
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Deploy the pot, and record it in the configuration.

    It also writes the standard JSON input that block explorers verify. Running it twice deploys once.
    """
    from referee.cli.output import report
    from referee.operations.deploy import deploy_once, move_to_new_pot
    from referee.settings.referee import load_settings

    settings = load_settings(config)
    done = move_to_new_pot(settings, config) if move else deploy_once(settings, config, again=again)
    report("deploy", vars(done), as_json, config=config, has_file=config.exists())
