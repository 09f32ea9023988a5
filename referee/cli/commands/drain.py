import json
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json


def drain(
    off: Annotated[bool, typer.Option("--off", help="Take new players again.")] = False,
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Seat nobody new, and let the games in play end.

    From the next tick JOINs are refused, and players who wait get their stakes back. Run it again to see
    what is left.
    """
    import time

    from referee.operations import requests
    from referee.operations.status import read_status
    from referee.settings.referee import load_settings
    from referee.store import meta

    settings = load_settings(config)
    with requests.requests(settings) as db:
        meta.put(db, meta.DRAINING, not off)
    state = read_status(settings, time.time())
    left = {
        "tables": len(state.tables),
        "players": sum(sum(lobby.players.values()) for lobby in state.lobbies),
        "stakes": state.money.open_stakes if state.money else 0,
        "transactions": state.money.open_transactions if state.money else 0,
        "letters": state.mail.outbox,
    }
    drained = not off and not any(left.values())
    if as_json:
        typer.echo(json.dumps({"draining": not off, "drained": drained} | left))
    elif off:
        typer.echo("The lobbies take new players again.")
    elif drained:
        typer.echo(
            "Drained: no player, stake or letter is left. `referee drain --off` opens the lobbies again."
        )
    else:
        counts = ", ".join(f"{name} {count}" for name, count in left.items() if count)
        typer.echo(f"Draining. Keep the referee running until none of these is left: {counts}.")
