import json
from dataclasses import asdict
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json
from referee.cli.shell import printable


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
    from referee.operations.deploy import deploy_once, move_to_new_pot
    from referee.settings.referee import load_settings

    settings = load_settings(config)
    done = move_to_new_pot(settings, config) if move else deploy_once(settings, config, again=again)
    if as_json:
        typer.echo(json.dumps(asdict(done)))
        return
    lines = {
        "new": [f"Deployed the pot {done.pot} on chain {done.chain_id}."],
        "found": [f"This key has already deployed the pot {done.pot}, so none was deployed."],
        "configured": [f"The configuration already names the pot {done.pot}, so none was deployed."],
    }[done.origin]
    if not done.recorded and not config.exists():
        lines += ["Add this to the environment:", f"REFEREE_CHAIN__POT={done.pot}"]
    elif not done.recorded:
        lines += [f"{config} could not be changed. Set this line under [chain]:", f'pot = "{done.pot}"']
    elif done.origin != "configured":
        lines += [f"Recorded it in {config}. Next: referee doctor"]
    if done.moved_from:
        lines += [f"The referee has left the pot {done.moved_from}. Players' settings must name the new one."]
        step = "referee recover" if done.needs_recovery else "referee drain --off"
        lines += [f"Before it runs again: {step}, then referee backup"]
    lines += [
        "",
        'To publish its source, choose "Solidity (standard JSON input)" on a block explorer:',
        f"  Input      {done.standard_json}",
        f"  Contract   {done.contract}",
        f"  Compiler   {done.compiler}",
        f"  Arguments  {done.constructor_arguments}",
    ]
    for line in lines:
        typer.echo(printable(line))
