import time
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
    from referee.cli.output import report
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
    facts = {"draining": not off, "drained": not off and not any(left.values())}
    report("drain", facts | left, as_json, left=left)
